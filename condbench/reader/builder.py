"""Builds a group, whether it was written as rows, a trial list, a peer's design or a log."""

from collections.abc import Iterable, Sequence
from math import gcd

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import Array
from condbench.design.table import Event, Group, Outcome, Shuffle, Trial


class GroupBuilder:
    def __init__(self, room: int = limits.COLUMNS.most, channels: Sequence[str] = ()) -> None:
        """The group may fill `room` columns. Any `channels` that are given keep their order."""
        self._room, self._length = room, 0
        self._channels = {name: bit for bit, name in enumerate(channels)}
        self._has_own_order = bool(channels)
        self._kinds: dict[Trial, int] = {}
        self._sequences: list[Array] = []  # of indices into the kinds
        self._ends: list[int] = []
        self._shuffles: list[Shuffle] = []

    @property
    def has_cues(self) -> bool:
        return bool(self._kinds and self._channels)

    def set_of(self, cues: Sequence[str], place: Place) -> int:
        """The set of these cues. A channel takes the next free bit when it is first met."""
        if len(set(cues)) < len(cues):
            twice = next(name for name in cues if cues.count(name) > 1)
            raise InputError(f"{twice} stands twice in one trial", place, "Write each cue once.")
        members = sum(1 << self._channels.setdefault(name, len(self._channels)) for name in cues)
        limits.CHANNELS.check(len(self._channels), place)
        return members

    def add_stage(self, parts: Iterable[tuple[int, Trial, Place]], ordering: str) -> None:
        """Add counted trials. `ordering` is empty, mix, blocks, rand or blocks/rand."""
        counts, kinds, start = [], [], self._length
        for count, trial, place in parts:
            self._length += count
            self._check_room(place)
            if count:
                counts.append(count)
                kinds.append(self._kind_of(trial))
        blocks = gcd(*counts) if "blocks" in ordering and counts else 1
        sequence = np.tile(np.array(kinds, int).repeat(np.array(counts, int) // blocks), blocks)
        if ordering == "mix" and counts:
            places = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
            sequence = sequence[places.argsort(kind="stable")]
        self._sequences.append(sequence)
        self._ends.append(self._length)
        if "rand" in ordering:
            self._shuffles.append(Shuffle(start, self._length, blocks))

    def add_sequence(
        self, trials: Sequence[Trial], sequence: Array, stage_lengths: Sequence[int] = ()
    ) -> None:
        """Add trials in the order of `sequence`, which indexes them. By default it is one stage."""
        kinds = np.zeros(len(trials), int)
        used = np.flatnonzero(np.bincount(sequence))
        kinds[used] = [self._kind_of(trials[at]) for at in used.tolist()]
        self._sequences.append(kinds[sequence])
        self._ends += (self._length + np.cumsum(stage_lengths or [len(sequence)])).tolist()
        self._length += len(sequence)

    def group(self, title: str, place: Place, responses: Array | None = None) -> Group:
        self._check_room(place)
        return Group(
            name=title,
            title=title,
            place=place,
            channels=tuple(self._channels),
            trials=tuple(self._kinds),
            sequence=np.concatenate(self._sequences),
            ends=np.array(self._ends),
            shuffles=tuple(self._shuffles),
            context_first=not self._has_own_order,
            responses=responses,
        )

    def _kind_of(self, trial: Trial) -> int:
        return self._kinds.setdefault(trial, len(self._kinds))

    def _check_room(self, place: Place) -> None:
        limits.COLUMNS.check(limits.COLUMNS.most - self._room + self._length, place)


def event_for(
    cues: int, levels: Sequence[float], size: float, chance: float, others_come: bool
) -> Event:
    """A column as one reinforcer sees it, given that reinforcer's size there.

    Where only another reinforcer comes, it stays a trial and is no rest, so that it takes as long.
    """
    own_levels = tuple(levels) if any(level != 1 for level in levels) else ()
    if size:
        return Event(cues, Outcome.F, size, own_levels, chance)
    if others_come and not cues:
        return Event(0, Outcome.F, chance=0.0)
    return Event(cues, Outcome.NOTHING, levels=own_levels)


def count_of(digits: str) -> int:
    """The count that digits stand for, or 1 if there are none. A huge one stays past the limit."""
    return int((digits.lstrip("0") or "0")[:12]) if digits else 1
