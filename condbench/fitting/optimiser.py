"""Finds the best point of the unit cube for many problems at once.

A scan of the whole cube is followed by differential evolution from the best of it or, along a line,
by ever finer grids. Every round of every problem is one batch, which SciPy's optimisers cannot do.
"""

from collections.abc import Callable

import numpy as np

from condbench.design.settings import Array
from condbench.engine import progress

# Given some of the problems and problems × candidates × dimensions, gives each candidate's worth.
Objective = Callable[[Array, Array], Array]

_SCAN = (63, 512, 2_048)  # points, for one, two, and three or more dimensions
_ZOOMS = (14, 14, 14)  # points in each finer grid, for one dimension
_MEMBERS = 20  # for each dimension
_GENERATIONS, _USUAL_GENERATIONS = 200, 40
_FINER = 4  # so that an edge is found to within _SETTLED / _FINER of the range
_SETTLED = 2e-3  # in the worth of the better half of a population
_CROSSOVER, _LEADERS = 0.9, 0.3  # the share of a trial that is new; that of members that lead


def maximise(objective: Objective, starts: Array, seed: int) -> Array:
    """The best point of each problem, given problems × dimensions of points to try as well."""
    problems, dimensions = starts.shape
    if dimensions == 1:
        return _zoomed(objective, starts)
    rng, everyone = np.random.default_rng(seed), np.arange(problems)
    scan = _spread_out(_SCAN[min(dimensions, len(_SCAN)) - 1] - 1, dimensions, rng)
    points = np.hstack([starts[:, np.newaxis], np.broadcast_to(scan, (problems, *scan.shape))])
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


def _zoomed(objective: Objective, best: Array) -> Array:
    """Along a line, each grid is followed by a finer one between the best point's neighbours."""
    everyone, centres, reach = np.arange(len(best)), np.full(best.shape, 0.5), 0.5
    for count in progress.track([_SCAN[0], *_ZOOMS]):
        grid = (centres + np.linspace(-reach, reach, count)).clip(0, 1)
        points = np.hstack([best, grid])[..., np.newaxis]
        best = centres = points[everyone, objective(everyone, points).argmax(axis=1)]
        reach *= 2 / (count - 1)
    return best


def edge(objective: Objective, best: Array, drop: float, towards: Array, seed: int) -> Array:
    """How far each problem can go along a direction, while its worth is within `drop` of its best.

    The other dimensions are free to make up for it, so this is an end of a profile interval.
    """
    least = objective(np.arange(len(best)), best[:, np.newaxis]) - drop

    def reach(problems: Array, points: Array) -> Array:
        shortfall = least[problems] - objective(problems, points)
        return np.where(shortfall <= 0, _FINER * (1 + points @ towards), -shortfall)

    furthest: Array = maximise(reach, best, seed) @ abs(towards)
    return furthest


def candidates_tried(dimensions: int) -> int:
    """About how many points a search tries for one problem."""
    if dimensions < 2:
        return _SCAN[0] + sum(_ZOOMS) if dimensions else 1
    return _SCAN[min(dimensions, len(_SCAN)) - 1] + _MEMBERS * dimensions * _USUAL_GENERATIONS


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
