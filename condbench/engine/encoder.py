"""Turns events into the arrays that a machine's learners see."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Event, Outcome
from condbench.engine.lattice import subset_count, subsets
from condbench.machines.column import Column, Learners, Sets

TABLE_CELLS = 2**20  # learners × kinds of event, up to which all are encoded at once

BY_LEARNER = ("lit", "exact", "overlap", "sizes", "context")
_FEW_CHANNELS = 9  # up to this, listing a set's subsets is quicker than testing every learner

Fields = dict[str, Array]  # of columns, with the columns' axes last


class _Packed(NamedTuple):
    words: Array  # 64 channels to a word, words first
    size: Array


class Encoder:
    def __init__(self, kind: Learners, sets: Sets, span: int, events: Sequence[Event]) -> None:
        self.kind, self.sets, self.events, self._span = kind, sets, events, span
        self.is_wide = max(len(sets), 64) * len(events) > TABLE_CELLS
        self._word_count = max([0, *sets.members]).bit_length() // 64 + 1
        self._learners = self._pack(sets.members)
        self._is_context = np.array(
            [not each & ~sets.taught_context for each in sets.members], float
        )
        self._packed = self._pack([event.cues for event in events])
        self.outcomes = np.array([event.outcome for event in events], np.int8)
        self.is_rest = (self._packed.size == 0) & (self.outcomes == Outcome.NOTHING)
        self.is_probe = self.outcomes == Outcome.PROBE
        self.within = lru_cache(2**16)(self._within)
        self._whole = cache(lambda batch_axes: list(split(self._table, batch_axes)))

    @cached_property
    def lit_counts(self) -> Array:
        """How many learners lie within each event."""
        if not self.kind.is_by_unit:
            return np.array([len(self.within(event.cues)) for event in self.events])
        sizes = self._packed.size.astype(int).tolist()
        by_size = {size: subset_count(size, self._span) for size in set(sizes)}
        return np.array([by_size[size] + (self.kind == Learners.COUNTERS) for size in sizes])

    def columns(self, kinds: Array) -> Iterable[Column]:
        """One for each row of some indices into the events. The other axes are the batch."""
        if kinds.size == len(kinds):  # the runs share their columns
            if self.is_wide:
                return split(self.encode(kinds.ravel()), kinds.ndim - 1)
            return map(self._whole(kinds.ndim - 1).__getitem__, kinds.ravel().tolist())
        if self.is_wide:
            return (column_of(self.encode(row)) for row in kinds)
        return self.picked(self._table, kinds)

    def picked(self, table: Fields, kinds: Array) -> Iterator[Column]:
        probed = self.is_probe[kinds].reshape(len(kinds), -1).any(axis=1).tolist()
        rows = np.ascontiguousarray(kinds, np.intp)
        return (_Picked(table, *each) for each in zip(rows, probed, strict=True))

    def encode(self, kinds: Array, among: Array | None = None) -> Fields:
        """For every learner, or for those `among`, whose axes after its first are the columns'."""
        packed = _Packed(self._packed.words[:, kinds], self._packed.size[kinds])
        return self._fields(packed, self.outcomes[kinds], among)

    def probes(self, sets: Sequence[int], batch_axes: int) -> Fields:
        """Any sets, along a new first axis of the batch."""
        shape, (words, size) = (-1, *[1] * batch_axes), self._pack(sets)
        packed = _Packed(words.reshape(len(words), *shape), size.reshape(shape))
        return self._fields(packed, np.full(packed.size.shape, int(Outcome.PROBE)), None)

    @cached_property
    def _table(self) -> Fields:
        return self.encode(np.arange(len(self.events)))

    def _within(self, cues: int) -> Array:
        """The indices of the learners that lie within a set."""
        if cues.bit_count() > _FEW_CHANNELS:
            outside = self._learners.words & ~self._pack([cues]).words
            return np.flatnonzero(~outside.any(axis=0))
        found = map(self.sets.index.get, subsets(cues, self._span if self.kind.is_by_unit else 99))
        return np.array(sorted(index for index in found if index is not None), np.intp)

    def _pack(self, sets: Sequence[int]) -> _Packed:
        count = self._word_count
        own = (1 << 64 * count) - 1
        packed = b"".join([(members & own).to_bytes(8 * count, "little") for members in sets])
        sizes = np.fromiter(map(int.bit_count, sets), float, len(sets))
        return _Packed(np.frombuffer(packed, "<u8").reshape(-1, count).T, sizes)

    def _fields(self, packed: _Packed, outcome: Array, among: Array | None) -> Fields:
        rows: Any = (slice(None), *[None] * outcome.ndim) if among is None else among
        sizes = self._learners.size[rows]
        overlap = np.zeros((len(sizes), *outcome.shape))
        for own, theirs in zip(self._learners.words, packed.words, strict=True):
            overlap += np.bitwise_count(own[rows] & theirs)
        counted = (packed.size > 0) | (outcome != int(Outcome.NOTHING))
        lit = (overlap == sizes) & counted
        if self.kind == Learners.CHANNELS:
            lit &= (sizes == 1) | (sizes == packed.size)  # a unique cue comes with just its set
        return {
            "lit": lit.astype(float),
            "exact": (lit & (sizes == packed.size)).astype(float),
            "overlap": overlap,
            "sizes": np.broadcast_to(sizes, overlap.shape),
            "context": np.broadcast_to(self._is_context[rows], overlap.shape),
            "size": packed.size,
            "k": np.maximum(lit.sum(axis=0), 1.0),
            "f": (outcome == int(Outcome.F)).astype(float),
            "counted": counted.astype(float),
            "probe": outcome == int(Outcome.PROBE),
        }


def column_of(fields: dict[str, Any]) -> Column:
    column, probe = Column(), fields["probe"]
    vars(column).update(fields, any_probe=probe if isinstance(probe, bool) else probe.any())
    return column


def split(table: Fields, batch_axes: int) -> Iterator[Column]:
    """Each column of a table, with plain numbers where a field is not by learner."""
    pad = (..., *[None] * batch_axes)
    fields = [
        np.ascontiguousarray(field.T)[pad] if name in BY_LEARNER else field.tolist()
        for name, field in table.items()
    ]
    return (column_of(dict(zip(table, row, strict=True))) for row in zip(*fields, strict=True))


class _Picked(Column):
    """Columns out of a table of them. Only the fields that a machine reads are gathered."""

    def __init__(self, table: Fields, kinds: Array, any_probe: bool) -> None:
        self._table, self._kinds, self.any_probe = table, kinds, any_probe

    def __getattr__(self, name: str) -> Array:
        if name not in self._table:
            raise AttributeError(f"a column has no {name}")
        field: Array = self._table[name].take(self._kinds, axis=-1, mode="clip")
        setattr(self, name, field)
        return field
