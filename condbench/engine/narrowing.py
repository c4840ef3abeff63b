"""Speeds up a machine with many learners, of which a column lights few: a step sees only those."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from math import prod
from typing import Any

import numpy as np

from condbench.design.channels import bits
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array
from condbench.engine.batch import Batch
from condbench.engine.encoder import Encoder, Fields, split
from condbench.engine.scan import Step, advance
from condbench.machines import is_local
from condbench.machines.column import Column
from condbench.machines.machine import LEARNER, Machine, State

_LEAST_CELLS = 1_500  # learners × runs, below which picking some out costs more than it saves
_MOST_LIT = 1 / 8  # the share of the learners, above which it does too


class Narrowing:
    def __init__(self, batch: Batch) -> None:
        self._batch, self._encoder = batch, batch.encoder
        self._is_shared = batch.sequences.size == len(batch)
        self._column = lru_cache(2**16)(self._encoded)
        self._alike: dict[tuple[int, ...], Column] = {}

    @cached_property
    def share(self) -> float:
        """Of the learners, that a step is shown. It is 1 where narrowing would not pay."""
        machine, encoder, count = self._batch.machine(0), self._encoder, len(self._encoder.sets)
        if not is_local(machine) or count * prod(self._batch.shape) < _LEAST_CELLS:
            return 1
        lit, sequences = encoder.lit_counts, self._batch.sequences
        if self._is_shared:
            seen = float(lit[sequences].mean())
        else:  # every run is shown as many as the most that any is
            seen = float(lit.max()) if lit.max() * len(lit) <= 4 * AT_ONCE else count
        return seen / count if seen < _MOST_LIT * count else 1

    def scan(self, machine: Machine, state: State, pieces: Iterable[Array]) -> Iterator[Step]:
        """Through some pieces of the sequences. Each state is good only until the next."""
        parts = [name for name, axes in machine.state.items() if axes[:1] == (LEARNER,)]
        state = {name: np.array(part) for name, part in state.items()}
        by_run = np.indices(self._batch.shape, sparse=True)

        def places(among: Array, array: Array) -> Any:
            if self._is_shared:
                return among
            lengths = array.shape[-len(by_run) :]
            runs = (each if size > 1 else 0 for each, size in zip(by_run, lengths, strict=True))
            return among, *runs

        for column, among in chain.from_iterable(map(self._columns, pieces)):
            own = machine.picking(lambda each, among=among: each[places(among, each)])
            lit = {name: state[name][places(among, state[name])] for name in parts}
            after, terms = advance(own, state | lit, column)
            for name in parts:
                state[name][places(among, state[name])] = after[name]
            state = after | {name: state[name] for name in parts}
            yield state, terms

    def _columns(self, indices: Array) -> Iterator[tuple[Column, Array]]:
        if self._is_shared:
            return map(self._column, indices.ravel().tolist())
        among, table = self._table
        rows = (among.take(row, axis=-1) for row in indices)
        return zip(self._encoder.picked(table, indices), rows, strict=True)

    def _encoded(self, index: int) -> tuple[Column, Array]:
        """An event as its lit learners see it, and their indices."""
        encoder, event = self._encoder, self._encoder.events[index]
        among = encoder.lit_by(event.cues)

        def encoded() -> Column:
            fields = encoder.encode(np.array([index]), among[:, None])
            return next(split(fields, len(self._batch.shape)))

        if not encoder.learners.is_by_unit or event.size != 1:
            return encoded(), among
        # To the units that they light, events look alike if their contexts lie alike among them.
        key = event.outcome, *(encoder.sets.taught_context >> bit & 1 for bit in bits(event.cues))
        if key not in self._alike:
            self._alike[key] = encoded()
        return self._alike[key], among

    @cached_property
    def _table(self) -> tuple[Array, Fields]:
        """For each event, the learners that it lights, padded with some that it does not."""
        encoder, most = self._encoder, int(self._encoder.lit_counts.max())
        among = np.array([_padded(encoder, event.cues, most) for event in encoder.events]).T
        return among, encoder.encode(np.arange(len(encoder.events)), among)


def _padded(encoder: Encoder, cues: int, count: int) -> Array:
    lit = encoder.lit_by(cues)
    return np.append(lit, np.setdiff1d(np.arange(count), lit, assume_unique=True))[:count]
