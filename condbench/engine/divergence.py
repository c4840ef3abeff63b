"""Finds the runs whose rule blows up."""

from itertools import pairwise

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Outcome
from condbench.engine.batch import quietly
from condbench.engine.driver import Driver

_HUGE = 1e15  # no sound state comes near it, within the settings' ranges
_KINDS_AT_ONCE = 512


class DivergenceError(InputError):
    """A run whose figures would grow without bound."""


@quietly
def diverged(driver: Driver, refuse: str = "") -> Array:
    """Which runs diverge. With `refuse`, the run's name, any that does is an error."""
    columns = driver.encoder.lattice.columns
    marked = _overshooting(driver, refuse)
    for part in driver.state(len(columns)).values():
        marked |= ~(abs(part) < _HUGE).all(axis=tuple(range(part.ndim - len(driver.batch.shape))))
    if refuse and marked.any():
        v, _ = driver.record(lambda machine, state: np.zeros(()), 0)
        column = np.argwhere(abs(v) > _HUGE)[:, 0].min(initial=len(v) - 1)
        raise _refusal(driver, f"{refuse} has diverged by column {column + 1}")
    return marked


def _overshooting(driver: Driver, refuse: str) -> Array:
    """A column that corrects more than twice its error leaves a larger one."""
    columns, axes = driver.encoder.lattice.columns, len(driver.batch.shape)
    marked = np.zeros(driver.batch.shape, dtype=bool)
    for start, stop in pairwise(driver.spells):
        machine, order = driver.machine(start, more_axes=1), columns.order[start:stop]
        if machine.pull is None:
            break
        kinds = np.flatnonzero(np.bincount(order))
        kinds = kinds[[columns.trials[kind].outcome != Outcome.PROBE for kind in kinds]]
        pulls = np.zeros(len(columns.trials))
        for at in range(0, len(kinds), _KINDS_AT_ONCE):
            some = kinds[at : at + _KINDS_AT_ONCE]
            pull = machine.pull(driver.encoder.many(some.reshape(-1, *[1] * axes))[0])
            marked |= (pull > 2 + 1e-12).any(axis=0)
            pulls[some] = pull.reshape(len(some), -1).max(axis=1)
        if refuse and marked.any():
            first = int((pulls[order] > 2 + 1e-12).argmax())
            why = f"its active channels' rates sum to {pulls[order[first]]:g}, which is over 2"
            raise _refusal(driver, f"{refuse} diverges at column {start + first + 1}: {why}")
    return marked


def _refusal(driver: Driver, cause: str) -> DivergenceError:
    lattice = driver.encoder.lattice
    most_active = max(map(int.bit_count, lattice.columns.cue_sets))
    return DivergenceError(cause, lattice.place, driver.machine(0).advice(most_active))
