"""Finds the best point of the unit cube for many problems at once.

A scan of the whole cube, and then differential evolution from the best of it. Every generation
of every problem is one batch, which SciPy's optimisers cannot do.
"""

from collections.abc import Callable

import numpy as np

from condbench.design.settings import Array
from condbench.engine import progress

# Given some of the problems and problems × candidates × dimensions, gives each candidate's worth.
Objective = Callable[[Array, Array], Array]

_SCAN = (128, 512, 2_048)  # points, for one, two, and three or more dimensions
_MEMBERS = 20  # for each dimension
_GENERATIONS = 200
_SETTLED = 2e-3  # in the worth of the better half of a population
_CROSSOVER, _LEADERS = 0.9, 0.3  # the share of a trial that is new; that of members that lead


def maximise(objective: Objective, problems: int, dimensions: int, seed: int) -> Array:
    """Problems × dimensions."""
    rng, everyone = np.random.default_rng(seed), np.arange(problems)
    scan = _spread_out(_SCAN[min(dimensions, len(_SCAN)) - 1], dimensions, rng)
    points = np.broadcast_to(scan, (problems, *scan.shape))
    points, worth = _best(points, objective(everyone, points), _MEMBERS * dimensions)
    active = everyone
    for generation in range(_GENERATIONS):
        progress.report(max(1 - len(active) / problems, generation / _GENERATIONS))
        is_open = worth[active, 0] - worth[active, worth.shape[1] // 2] > _SETTLED
        if not is_open.any():
            break
        if is_open.mean() < 0.75:  # a smaller batch has to be built anew
            active = active[is_open]
        trials = _trials(points[active], rng)
        tried = objective(active, trials)
        is_better = tried >= worth[active]
        kept = np.where(is_better[..., None], trials, points[active])
        points[active], worth[active] = _best(kept, np.maximum(tried, worth[active]), kept.shape[1])
    return points[:, 0]


def _spread_out(count: int, dimensions: int, rng: np.random.Generator) -> Array:
    """Steps of irrational length, wrapped round. A margin is clipped, to try the faces."""
    ratio = 2.0
    for _ in range(30):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    steps = ratio ** -np.arange(1.0, dimensions + 1)
    points = (rng.random(dimensions) + np.arange(count)[:, None] * steps) % 1
    return np.clip(points * 1.04 - 0.02, 0, 1)


def _best(points: Array, worth: Array, count: int) -> tuple[Array, Array]:
    order = np.argsort(-worth, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(points, order[..., None], 1), np.take_along_axis(worth, order, 1)


def _trials(points: Array, rng: np.random.Generator) -> Array:
    """Each member moves towards a leader, and by the difference of two others."""
    problems, members, _ = points.shape

    def some(among: int) -> Array:
        return points[np.arange(problems)[:, None], rng.integers(among, size=(problems, members))]

    reach = rng.uniform(0.4, 1, (problems, members, 1))
    moved = points + reach * (
        some(int(_LEADERS * members)) - points + some(members) - some(members)
    )
    return np.where(rng.random(points.shape) < _CROSSOVER, moved, points).clip(0, 1)
