"""Finds the runs whose rule blows up."""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

import numpy as np

from condbench.design.errors import InputError, Place
from condbench.design.settings import Array
from condbench.engine.batch import Batch
from condbench.engine.encoder import TABLE_CELLS, column_of
from condbench.engine.scan import quietly
from condbench.engine.timeline import Timeline, watching
from condbench.machines.machine import ROUNDING, Machine, State

_MOST_RATE = 2 + ROUNDING  # a column that corrects over twice its error leaves a larger one


class DivergenceError(InputError):
    """A run whose figures would grow without bound."""


def overshoots(batch: Batch) -> Array:
    """By run: whether some column corrects more than twice its error."""
    marked = np.zeros(batch.shape, bool)
    for _, rates in _rates(batch):
        marked |= (rates > _MOST_RATE).any(axis=0)
    return marked


def is_huge(timeline: Timeline, done: int) -> Array:
    return _is_huge(timeline.batch.machine(0), timeline.state(done))


def diverges(timeline: Timeline) -> bool:
    return bool(overshoots(timeline.batch).any() or is_huge(timeline, len(timeline.batch)).any())


def refusal(timeline: Timeline, name: str, place: Place) -> DivergenceError:
    """Where and why some run of a batch, which does diverge, does so."""
    batch, cause = timeline.batch, ""
    for start, rates in _rates(batch):
        if len(found := np.argwhere(rates > _MOST_RATE)) and not cause:
            cause = f"diverges at column {start + found[0][0] + 1:,}: "
            cause += f"its active channels' rates sum to {rates[tuple(found[0])]:g}, over 2"
    for columns, seen in (
        () if cause else timeline.follow(watching(lambda m, s, _: _is_huge(m, s)), 1)
    ):
        if len(found := np.argwhere(seen[0])):
            cause = f"has diverged by column {columns.start + found[0][0] + 1:,}"
            break
    most_active = max(event.cues.bit_count() for event in batch.encoder.events)
    return DivergenceError(f"{name} {cause}", place, batch.machine(0).advice(most_active))


@quietly
def _is_huge(machine: Machine, state: State) -> Array:
    marked = np.zeros((), bool)
    for name, axes in machine.state.items():
        marked = marked | ~(abs(state[name]) < machine.largest).all(axis=tuple(range(len(axes))))
    return marked


def _rates(batch: Batch) -> Iterator[tuple[int, Array]]:
    """Where the rule could overshoot: a first column, and the total rate there and at the next."""
    encoder, runs = batch.encoder, prod(batch.shape)
    for start, stop in pairwise(batch.edges) if batch.machine(0).total_rate else ():
        total_rate = batch.machine(start).widened.total_rate
        assert total_rate
        kinds = np.arange(len(encoder.events)).reshape(-1, *[1] * len(batch.shape))
        pieces = np.array_split(kinds, len(kinds) * len(encoder.sets) * runs // TABLE_CELLS + 1)
        rates = np.concatenate([total_rate(column_of(encoder.encode(each))) for each in pieces])
        rates[encoder.is_probe] = 0
        if (rates > _MOST_RATE).any():
            yield start, np.take_along_axis(rates, batch.sequences[start:stop], axis=0)
