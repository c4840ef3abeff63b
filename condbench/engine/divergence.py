"""Finds the runs whose rule blows up."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Outcome
from condbench.engine.batch import quietly
from condbench.engine.driver import Driver
from condbench.machines.machine import ROUNDING

_HUGE = 1e15  # no sound state comes near it, within the settings' ranges
_MOST_PULL = 2 + ROUNDING  # a column that corrects over twice its error leaves a larger one
_CELLS_AT_ONCE = 2**20


class DivergenceError(InputError):
    """A run whose figures would grow without bound."""


@quietly
def diverged(driver: Driver) -> Array:
    """Which runs of the batch diverge."""
    marked = np.zeros(driver.batch.shape, dtype=bool)
    for _, _, pulls in _pulls(driver):
        marked |= (pulls > _MOST_PULL).any(axis=0)
    if not marked.all():
        for part in driver.state(len(driver.encoder.lattice.columns)).values():
            marked |= ~(abs(part) < _HUGE).all(axis=tuple(range(part.ndim - marked.ndim)))
    return marked


@quietly
def refusal(driver: Driver, name: str) -> DivergenceError:
    """Where and why the run called `name`, which does diverge, does so."""
    lattice, overshoots = driver.encoder.lattice, []
    for stretch, kinds, pulls in _pulls(driver):
        by_kind = np.zeros(len(lattice.columns.trials))
        by_kind[kinds] = pulls.reshape(len(kinds), -1).max(axis=1)
        by_column = by_kind[lattice.columns.order[stretch]]
        firsts = np.flatnonzero(by_column > _MOST_PULL)[:1]
        overshoots += [(stretch.start + at + 1, by_column[at]) for at in firsts]
    if overshoots:
        column, pull = min(overshoots)
        cause = f"diverges at column {column}: its active channels' rates sum to {pull:g}, over 2"
    else:
        v, _ = driver.record(lambda machine, state: np.zeros(()), 0)
        column = np.argwhere(abs(v) > _HUGE)[:, 0].min(initial=len(v) - 1) + 1
        cause = f"has diverged by column {column}"
    most_active = max(map(int.bit_count, lattice.columns.cue_sets))
    return DivergenceError(f"{name} {cause}", lattice.place, driver.machine(0).advice(most_active))


def _pulls(driver: Driver) -> Iterator[tuple[slice, Array, Array]]:
    """Columns, some kinds of trial among them, and the share of its error that each corrects."""
    encoder, columns = driver.encoder, driver.encoder.lattice.columns
    at_once = _CELLS_AT_ONCE // (max(len(encoder.sets), 1) * driver.batch.runs) + 1
    for start, stop in pairwise(driver.spells) if driver.machine(0).pull else ():
        pull = driver.machine(start, more_axes=1).pull
        assert pull
        kinds = np.flatnonzero(np.bincount(columns.order[start:stop]))
        kinds = kinds[[columns.trials[kind].outcome != Outcome.PROBE for kind in kinds]]
        for at in range(0, len(kinds), at_once):
            some = kinds[at : at + at_once]
            column, _ = encoder.many(some.reshape(-1, *[1] * len(driver.batch.shape)))
            yield slice(start, stop), some, pull(column)
