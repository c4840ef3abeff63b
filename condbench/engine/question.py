"""Asks a machine about any sets of channels, without changing it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from condbench.design import limits
from condbench.design.channels import base_of
from condbench.design.settings import Array
from condbench.engine.encoder import TABLE_CELLS, Encoder, Fields, column_of
from condbench.engine.scan import quietly
from condbench.machines.column import Column
from condbench.machines.machine import Machine, State

_MANY_UNITS = 256  # past this, a probe of a machine by unit does not visit them all
_MANY_SETS = 32  # past this, one sum over the whole lattice answers for every set


class Question:
    """Its answers are sets × the batch's axes."""

    def __init__(self, encoder: Encoder, sets: Sequence[int], batch_axes: int) -> None:
        self._encoder, self._sets, self._axes = encoder, sets, batch_axes

    @quietly
    def p_hat(self, machine: Machine, state: State) -> Array:
        state = self._widened(machine, state)
        return np.concatenate([machine.widened.predict(state, probes) for probes in self._probes])

    @quietly
    def credit(self, machine: Machine, state: State) -> Array:
        state, pairs = self._widened(machine, state), zip(self._probes, self._bases, strict=True)
        return np.concatenate([machine.widened.credit(state, *pair) for pair in pairs])

    @cached_property
    def _probes(self) -> list[Column]:
        return self._columns(self._sets)

    @cached_property
    def _bases(self) -> list[Column]:
        return self._columns([base_of(each, self._encoder.sets.context) for each in self._sets])

    def _widened(self, machine: Machine, state: State) -> State:
        return {
            name: np.asarray(state[name])[(*[slice(None)] * len(axes), np.newaxis)]
            for name, axes in machine.state.items()
        }

    def _columns(self, sets: Sequence[int]) -> list[Column]:
        encoder, count = self._encoder, len(self._encoder.sets)
        if encoder.kind.is_by_unit and count > _MANY_UNITS:
            return [_SparseProbes(encoder, sets, self._axes)]
        at_once = TABLE_CELLS // (count + 1) + 1
        pieces = (sets[at : at + at_once] for at in range(0, len(sets), at_once))
        return [column_of(encoder.probes(piece, self._axes)) for piece in pieces]


def question_of(encoder: Encoder, sets: Sequence[int], batch_axes: int) -> Question:
    """A bench's steps and a table's claims ask the same few questions, so those are kept."""
    is_small = len(sets) * len(encoder.sets) <= _MANY_UNITS**2
    return (_kept if is_small else Question)(encoder, tuple(sets), batch_axes)


_kept = lru_cache(64)(Question)


class _SparseProbes(Column):
    """Probes of a wide lattice, which encode every unit only for a rule that asks for that."""

    def __init__(self, encoder: Encoder, sets: Sequence[int], batch_axes: int) -> None:
        self._encoder, self._sets, self._axes = encoder, sets, batch_axes
        self._rows = np.array([encoder.sets.index.get(members, -1) for members in sets])

    def __getattr__(self, name: str) -> Array:
        if name not in Column.__annotations__:
            raise AttributeError(f"a column has no {name}")
        return self._fields[name]

    @cached_property
    def _fields(self) -> Fields:
        limits.STATE.check(len(self._encoder.sets) * len(self._sets), None)
        return self._encoder.probes(self._sets, self._axes)

    def total(self, values: Array) -> Array:
        if not self._is_plain(values):
            return super().total(values)
        sums = np.zeros((len(self._rows), *values.shape[2:]))
        looked_up = (self._rows >= 0) & (len(self._rows) > _MANY_SETS)
        if looked_up.any():
            sums[looked_up] = self._encoder.sets.summed(values[:, 0])[self._rows[looked_up]]
        for at in np.flatnonzero(~looked_up).tolist():
            if self._sets[at] or self._rows[at] >= 0:
                sums[at] = values[self._encoder.within(self._sets[at]), 0].sum(axis=0)
        return sums

    def own(self, values: Array) -> Array:
        if not self._is_plain(values):
            return super().own(values)
        own: Array = values[self._rows, 0]
        own[self._rows < 0] = 0
        return own

    def _is_plain(self, values: Array) -> bool:
        """One number for each learner, and the same for every probe."""
        return values.ndim == self._axes + 2 and values.shape[1] == 1
