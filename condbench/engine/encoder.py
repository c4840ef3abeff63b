"""Turns trials into the arrays that a machine's learners see."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Outcome
from condbench.engine.lattice import Lattice
from condbench.machines.machine import Column, Learners

_TABLE_CELLS = 2**20  # learners × kinds of trial, up to which all are encoded at once

# A column, and the learners that it is narrowed to, if it is.
Narrowed = tuple[Column, Array | None]


class _Packed(NamedTuple):
    words: Array  # 64 channels to a word, words first
    size: Array
    outcome: Array


class Encoder:
    def __init__(self, lattice: Lattice, kind: Learners) -> None:
        self.lattice, self.kind = lattice, kind
        self.trials = lattice.columns.trials
        self.sets = lattice.learners(kind)
        self.is_wide = len(self.sets) * len(self.trials) > _TABLE_CELLS
        self._learners = self._pack(self.sets)
        self._kinds = self._pack([t.cues for t in self.trials], [t.outcome for t in self.trials])
        self.one = lru_cache(2 * _TABLE_CELLS // max(len(self.sets), 1))(self._one)

    @cached_property
    def index(self) -> dict[int, int]:
        return {members: index for index, members in enumerate(self.sets)}

    @cached_property
    def bases(self) -> Array:
        """The index of each learner's base, or 0 where that is no learner."""
        base = self.lattice.columns.base
        return np.array([self.index.get(base(members), 0) for members in self.sets], dtype=int)

    def within(self, sets: Iterable[int]) -> Array:
        """The indices of the units that lie within any of these sets."""
        index, found = self.index, set[int]()
        for cues in sets:
            if cues.bit_count() > 9:  # testing every learner is quicker than listing subsets
                outside = self._learners.words & ~self._pack([cues]).words
                found.update(np.flatnonzero(~outside.any(axis=0)).tolist())
            else:
                found.update(index[part] for part in self.lattice.subsets(cues) if part in index)
        return np.sort(np.fromiter(found, int, len(found)))

    def _one(self, kind: int, batch_axes: int, local: bool) -> Narrowed:
        """One kind of trial for every run of a batch."""
        table, among = self._table_of(np.array([kind]), local)
        at = (slice(None), 0 if self.is_wide else kind, *[None] * batch_axes)
        fields = (part[at].copy() if part.ndim > 1 else part[at[1]].item() for part in table)
        return Column._make(fields), among

    def many(self, kinds: Array, local: bool = False) -> Narrowed:
        """A kind of trial for each run of a batch."""
        table, among = self._table_of(kinds, local)
        return (table if self.is_wide else cast(Column, _Picked(table, kinds))), among

    def ask(self, sets: Sequence[int], batch_axes: int = 0) -> Narrowed:
        """Probes of any sets, along a new first batch axis."""
        by_unit = self.kind in (Learners.UNITS, Learners.UNITS_AND_EMPTY_SET)
        among = self.within(sets) if by_unit and len(self.sets) > 256 else None
        kinds = np.arange(len(sets)).reshape(-1, *[1] * batch_axes)
        return self._encode(self._pack(sets), kinds, among), among

    def _table_of(self, kinds: Array, local: bool) -> Narrowed:
        if not self.is_wide:
            return self._table, None
        among = self.within(self.trials[k].cues for k in set(kinds.flat)) if local else None
        return self._encode(self._kinds, kinds, among), among

    @cached_property
    def _table(self) -> Column:
        return self._encode(self._kinds, np.arange(len(self.trials)), None)

    def _pack(self, sets: Sequence[int], outcomes: Sequence[Outcome] = ()) -> _Packed:
        words = len(self.lattice.columns.channels.own) // 64 + 1
        own = (1 << 64 * words) - 1
        packed = b"".join([(members & own).to_bytes(8 * words, "little") for members in sets])
        return _Packed(
            np.frombuffer(packed, "<u8").reshape(-1, words).T,
            np.fromiter(map(int.bit_count, sets), float, len(sets)),
            np.array(outcomes) if outcomes else np.full(len(sets), Outcome.PROBE),
        )

    def _encode(self, packed: _Packed, kinds: Array, among: Array | None) -> Column:
        rows = (slice(None) if among is None else among, *[None] * kinds.ndim)
        sizes, size, outcome = self._learners.size[rows], packed.size[kinds], packed.outcome[kinds]
        overlap = np.zeros((len(sizes), *kinds.shape))
        given = packed.words[:, kinds]
        for word in np.flatnonzero(given.reshape(len(given), -1).any(axis=1)):
            overlap += np.bitwise_count(self._learners.words[word][rows] & given[word])
        counted = (size > 0) | (outcome != int(Outcome.NOTHING))
        lit = (overlap == sizes) & counted
        return Column(
            lit=lit.astype(float),
            exact=(lit & (sizes == size)).astype(float),
            overlap=overlap,
            sizes=sizes.repeat(kinds.shape[0], axis=1),
            size=size,
            k=np.maximum(lit.sum(axis=0), 1.0),
            f=(outcome == int(Outcome.F)).astype(float),
            counted=counted.astype(float),
            probe=outcome == int(Outcome.PROBE),
        )


class _Picked:
    """Columns out of a table of them. Only the fields that a machine reads are gathered."""

    def __init__(self, table: Column, kinds: Array) -> None:
        self._table, self._kinds = table, kinds

    def __getattr__(self, name: str) -> Array:
        field: Array = getattr(self._table, name).take(self._kinds, axis=-1, mode="clip")
        setattr(self, name, field)
        return field
