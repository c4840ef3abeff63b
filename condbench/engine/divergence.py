"""Finds the runs whose rule blows up."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import prod

import numpy as np

from condbench.design.errors import InputError
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array
from condbench.engine.batch import Batch
from condbench.engine.encoder import column_of
from condbench.engine.scan import quietly
from condbench.machines.machine import ROUNDING, Machine, State

_MOST_RATE = 2 + ROUNDING  # a column that corrects over twice its error leaves a larger one


def overshoots(batch: Batch) -> Array:
    """By run: whether some column corrects more than twice its error."""
    marked = np.zeros(batch.shape, bool)
    for _, rates in _rates(batch):
        marked |= (rates > _MOST_RATE).any(axis=0)
    return marked


@quietly
def is_huge(machine: Machine, state: State) -> Array:
    """By run: whether some number of the state is past the machine's bound."""
    marked = np.zeros((), bool)
    for name, axes in machine.state.items():
        marked = marked | ~(abs(state[name]) < machine.largest).all(axis=tuple(range(len(axes))))
    return marked


def refusal(batch: Batch, state_after: Callable[[int], State], name: str) -> InputError:
    """Where and why a batch of one group, which does diverge, does so."""
    machine, place = batch.machine(0), batch.lattices[0].place
    mend = machine.advice(max(event.cues.bit_count() for event in batch.encoder.events))
    for start, rates in _rates(batch):
        if len(found := np.argwhere(rates > _MOST_RATE)):
            cause = f"its active channels' rates sum to {rates[tuple(found[0])]:g}, over 2"
            column = start + found[0][0] + 1
            return InputError(f"{name} diverges at column {column:,}: {cause}", place, mend)
    column = bisect_left(
        range(len(batch)), True, key=lambda done: bool(is_huge(machine, state_after(done)).any())
    )
    return InputError(f"{name} has diverged by column {column:,}", place, mend)


def _rates(batch: Batch) -> Iterator[tuple[int, Array]]:
    """Where the rule could overshoot: a first column, and the total rate there and at the next."""
    encoder, runs = batch.encoder, prod(batch.shape)
    for start, stop in pairwise(batch.edges) if batch.machine(0).total_rate else ():
        total_rate = batch.machine(start).widened.total_rate
        assert total_rate
        events = np.arange(len(encoder.events)).reshape(-1, *[1] * len(batch.shape))
        pieces = np.array_split(events, len(events) * len(encoder.sets) * runs // AT_ONCE + 1)
        rates = np.concatenate([total_rate(column_of(encoder.encode(each))) for each in pieces])
        rates[encoder.is_probe] = 0
        if (rates > _MOST_RATE).any():
            yield start, np.take_along_axis(rates, batch.sequences[start:stop], axis=0)
