"""Turns events into the arrays that a machine's learners see."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from condbench.design import limits
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array
from condbench.design.table import Event, Outcome
from condbench.engine.lattice import subset_count, subsets
from condbench.machines.column import Column, Learners, Sets

BY_LEARNER = ("lit", "exact", "overlap", "sizes", "context")
_FEW_CHANNELS = 9  # up to this, listing a set's subsets is quicker than testing every learner
_FEW_RUNS = 8
_MANY_UNITS = 256  # past this, a probe of a machine by unit does not visit them all
_MANY_SETS = 32  # past this, one sum over the whole lattice answers for every set

Fields = dict[str, Array]  # of columns, with the columns' axes last


class _Packed(NamedTuple):
    words: Array  # 64 channels to a word, words first
    size: Array


class Encoder:
    def __init__(self, learners: Learners, sets: Sets, span: int, events: Sequence[Event]) -> None:
        self.learners, self.sets, self.events, self._span = learners, sets, events, span
        self.is_wide = max(len(sets), 64) * len(events) > AT_ONCE
        self._word_count = max([0, *sets.members]).bit_length() // 64 + 1
        self._members = self._pack(sets.members)
        self._is_context = np.array(
            [not each & ~sets.taught_context for each in sets.members], float
        )
        self._packed = self._pack([event.cues for event in events])
        self.outcomes = np.array([event.outcome for event in events], np.int8)
        self._f = np.array([event.size for event in events]) * (self.outcomes == Outcome.F)
        self.is_rest = (self._packed.size == 0) & (self.outcomes == Outcome.NOTHING)
        self.is_probe = self.outcomes == Outcome.PROBE
        self.lit_by = lru_cache(2**16)(self._lit_by)
        self._kept_probes = lru_cache(32)(self._probes)
        self._kept_columns = lru_cache(256)(self._column)
        self._whole = cache(lambda batch_axes: list(split(self._table, batch_axes)))

    @cached_property
    def lit_counts(self) -> Array:
        """How many learners each event lights."""
        if not self.learners.is_by_unit:
            return np.array([len(self.lit_by(event.cues)) for event in self.events])
        sizes = self._packed.size.astype(int).tolist()
        by_size = {size: subset_count(size, self._span) for size in set(sizes)}
        return np.array([by_size[size] + (self.learners == Learners.COUNTERS) for size in sizes])

    def columns(self, indices: Array) -> Iterable[Column]:
        """One for each row of some indices into the events. The other axes are the batch."""
        if indices.size == len(indices):  # the runs share their columns
            if self.is_wide:
                return split(self.encode(indices.ravel()), indices.ndim - 1)
            return map(self._whole(indices.ndim - 1).__getitem__, indices.ravel().tolist())
        if self.is_wide:
            return (column_of(self.encode(row)) for row in indices)
        if indices[0].size <= _FEW_RUNS:  # which often meet the same events together again
            rows = map(tuple, indices.reshape(len(indices), -1).tolist())
            return (self._kept_columns(row, indices.shape[1:]) for row in rows)
        return self.picked(self._table, indices)

    def _column(self, row: tuple[int, ...], shape: tuple[int, ...]) -> Column:
        indices = np.array(row).reshape(shape)
        return _Picked(self._table, indices, any(self.is_probe[at] for at in row))

    def picked(self, table: Fields, indices: Array) -> Iterator[Column]:
        probed = self.is_probe[indices].reshape(len(indices), -1).any(axis=1).tolist()
        rows = np.ascontiguousarray(indices, np.intp)
        return (_Picked(table, *each) for each in zip(rows, probed, strict=True))

    def encode(self, indices: Array, among: Array | None = None) -> Fields:
        """For every learner, or for those `among`, whose axes after its first are the columns'."""
        packed = _Packed(self._packed.words[:, indices], self._packed.size[indices])
        fields = self._fields(packed, self.outcomes[indices], among)
        if self.learners == Learners.CHANNELS and self._levels:
            levels, starts = self._levels
            nth = np.maximum(fields["lit"].cumsum(axis=0, dtype=int) - 1, 0)
            fields["lit"] *= levels[starts[indices] + nth]
        return fields | {"f": self._f[indices]}

    @cached_property
    def _levels(self) -> tuple[Array, Array] | None:
        """Each event's cues' levels and then 1 for its unique cue, and where each event's start."""
        if not any(event.levels for event in self.events):
            return None
        by_event = ((*(e.levels or [1] * e.cues.bit_count()), 1) for e in self.events)
        counts = self._packed.size.astype(int) + 1
        return np.fromiter(chain.from_iterable(by_event), float), counts.cumsum() - counts

    def probes(self, sets: tuple[int, ...], batch_axes: int) -> list[Column]:
        """Any sets as probes, in pieces. The few that a bench or a claim asks for are kept."""
        is_small = len(sets) * len(self.sets) <= _MANY_UNITS**2
        return (self._kept_probes if is_small else self._probes)(sets, batch_axes)

    def _probes(self, sets: tuple[int, ...], batch_axes: int) -> list[Column]:
        if self.learners.is_by_unit and len(self.sets) > _MANY_UNITS:
            return [_SparseProbes(self, sets, batch_axes)]
        at_once = AT_ONCE // (len(self.sets) + 1) + 1
        pieces = (sets[at : at + at_once] for at in range(0, len(sets), at_once))
        return [column_of(self.probe_fields(piece, batch_axes)) for piece in pieces]

    def probe_fields(self, sets: Sequence[int], batch_axes: int) -> Fields:
        """Any sets, along a new first axis of the batch."""
        shape, (words, size) = (-1, *[1] * batch_axes), self._pack(sets)
        packed = _Packed(words.reshape(len(words), *shape), size.reshape(shape))
        return self._fields(packed, np.full(packed.size.shape, int(Outcome.PROBE)), None)

    @cached_property
    def _table(self) -> Fields:
        return self.encode(np.arange(len(self.events)))

    def _lit_by(self, cues: int) -> Array:
        """The indices of the learners that a set lights."""
        if cues.bit_count() > _FEW_CHANNELS:
            outside = self._members.words & ~self._pack([cues]).words
            within = np.flatnonzero(~outside.any(axis=0))
        else:
            span = self._span if self.learners.is_by_unit else 99
            found = map(self.sets.index.get, subsets(cues, span))
            within = np.array(sorted(index for index in found if index is not None), np.intp)
        if self.learners == Learners.CHANNELS:
            return within[_is_cue_of(self._members.size[within], cues.bit_count())]
        return within

    def _pack(self, sets: Sequence[int]) -> _Packed:
        count = self._word_count
        own = (1 << 64 * count) - 1
        packed = b"".join([(members & own).to_bytes(8 * count, "little") for members in sets])
        sizes = np.fromiter(map(int.bit_count, sets), float, len(sets))
        return _Packed(np.frombuffer(packed, "<u8").reshape(-1, count).T, sizes)

    def _fields(self, packed: _Packed, outcome: Array, among: Array | None) -> Fields:
        rows: Any = (slice(None), *[None] * outcome.ndim) if among is None else among
        sizes = self._members.size[rows]
        overlap = np.zeros((len(sizes), *outcome.shape))
        for own, theirs in zip(self._members.words, packed.words, strict=True):
            overlap += np.bitwise_count(own[rows] & theirs)
        counted = (packed.size > 0) | (outcome != int(Outcome.NOTHING))
        lit = (overlap == sizes) & counted
        if self.learners == Learners.CHANNELS:
            lit &= _is_cue_of(sizes, packed.size)
        return {
            "lit": lit.astype(float),
            "exact": (lit & (sizes == packed.size)).astype(float),
            "overlap": overlap,
            "sizes": np.broadcast_to(sizes, overlap.shape),
            "context": np.broadcast_to(self._is_context[rows], overlap.shape),
            "size": packed.size,
            "k": np.maximum(lit.sum(axis=0), 1.0),
            "f": np.zeros(outcome.shape),
            "counted": counted.astype(float),
            "probe": outcome == int(Outcome.PROBE),
        }


def _is_cue_of(sizes: Array, set_size: Array | int) -> Array:
    """Of the cues within a set, by their sizes: a unique cue comes with just its own set."""
    return np.asarray((sizes == 1) | (sizes == set_size))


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

    def __init__(self, table: Fields, indices: Array, any_probe: bool) -> None:
        self._table, self._indices, self.any_probe = table, indices, any_probe

    def __getattr__(self, name: str) -> Array:
        if name not in self._table:
            raise AttributeError(f"a column has no {name}")
        field: Array = self._table[name]
        if field.strides[-1] or field.ndim == 1:
            field = field.take(self._indices, axis=-1, mode="clip")
        else:  # it is the same for every event
            field = field[:, 0].reshape(-1, *[1] * self._indices.ndim)
        setattr(self, name, field)
        return field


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
        return self._encoder.probe_fields(self._sets, self._axes)

    def total(self, values: Array) -> Array:
        if not self._is_plain(values):
            return super().total(values)
        sums = np.zeros((len(self._rows), *values.shape[2:]))
        looked_up = (self._rows >= 0) & (len(self._rows) > _MANY_SETS)
        if looked_up.any():
            sums[looked_up] = self._encoder.sets.summed(values[:, 0])[self._rows[looked_up]]
        for at in np.flatnonzero(~looked_up).tolist():
            if self._sets[at] or self._rows[at] >= 0:
                sums[at] = values[self._encoder.lit_by(self._sets[at]), 0].sum(axis=0)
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
