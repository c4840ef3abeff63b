"""Turns trials into the arrays that a machine's learners see."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import repeat
from typing import NamedTuple, cast
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Outcome, Table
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
        self.is_wide = max(len(self.sets), 64) * len(self.trials) > _TABLE_CELLS
        self._learners = self._pack(self.sets)
        self._kinds = self._pack([t.cues for t in self.trials], [t.outcome for t in self.trials])
        self._is_small = len(self.sets) <= 256
        self.ask = lru_cache(16 if self._is_small else 0)(self._ask)
        self._whole = cache(lambda batch_axes: list(_split(self._table, batch_axes)))
        self._lit_by = lru_cache(2**16)(lambda cues: self.within([cues]))
        self._alike: dict[tuple[int, Outcome, int], Column] = {}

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
        return np.array(sorted(found), dtype=np.int32)

    def each(self, kinds: Array, batch_axes: int, local: bool) -> Iterable[Narrowed]:
        """A column for each of these kinds of trial, the same for every run of a batch."""
        if not self.is_wide:
            return map(self._whole(batch_axes).__getitem__, kinds.tolist())
        if local:
            return (self._narrowed(kind, batch_axes) for kind in kinds.tolist())
        return _split(self._encode(self._kinds, kinds, None), batch_axes)

    def many(self, kinds: Array, local: bool = False) -> Narrowed:
        """One column, with a kind of trial for each run of a batch."""
        if not self.is_wide:
            return cast(Column, _Picked(self._table, kinds)), None
        among = self.within(self.trials[k].cues for k in set(kinds.flat)) if local else None
        return self._encode(self._kinds, kinds, among), among

    def _ask(self, sets: tuple[int, ...], batch_axes: int) -> Narrowed:
        """Probes of any sets, along a new first batch axis."""
        by_unit = self.kind in (Learners.UNITS, Learners.UNITS_AND_EMPTY_SET)
        among = self.within(sets) if by_unit and not self._is_small else None
        kinds = np.arange(len(sets)).reshape(-1, *[1] * batch_axes)
        return self._encode(self._pack(sets), kinds, among), among

    def _narrowed(self, kind: int, batch_axes: int) -> Narrowed:
        """Seen only by the units that they light, trials of one size and outcome are alike."""
        cues, outcome = self.trials[kind]
        among, key = self._lit_by(cues), (cues.bit_count(), outcome, batch_axes)
        if key not in self._alike:
            table = self._encode(self._kinds, np.array([kind]), among)
            self._alike[key], _ = next(_split(table, batch_axes))
        return self._alike[key], among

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
        for own, theirs in zip(self._learners.words, packed.words, strict=True):
            overlap += np.bitwise_count(own[rows] & theirs[kinds])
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


_made: WeakKeyDictionary[Table, dict[str, dict[Learners, Encoder]]] = WeakKeyDictionary()


def encoder_for(table: Table, group: str, kind: Learners) -> Encoder:
    """Machines share a group's columns, lattice and encoders for as long as its table lives."""
    made = _made.setdefault(table, {}).setdefault(group, {})
    if kind not in made:
        lattice = next(iter(made.values())).lattice if made else Lattice(table, group)
        made[kind] = Encoder(lattice, kind)
    return made[kind]


def _split(table: Column, batch_axes: int) -> Iterator[Narrowed]:
    """Each column of a table, with plain numbers where a field is not by learner."""
    pad = (..., *[None] * batch_axes)
    fields = [np.ascontiguousarray(f.T)[pad] if f.ndim > 1 else f.tolist() for f in table]
    return zip(map(Column._make, zip(*fields, strict=True)), repeat(None), strict=False)


class _Picked:
    """Columns out of a table of them. Only the fields that a machine reads are gathered."""

    def __init__(self, table: Column, kinds: Array) -> None:
        self._table, self._kinds = table, kinds

    def __getattr__(self, name: str) -> Array:
        field: Array = getattr(self._table, name).take(self._kinds, axis=-1, mode="clip")
        setattr(self, name, field)
        return field
