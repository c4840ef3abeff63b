"""Builds a group from stages of counted trials, in whatever notation they were written."""

from collections.abc import Iterable, Sequence
from math import gcd

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import Array
from condbench.design.table import Group, Shuffle, Trial


class GroupBuilder:
    def __init__(self, room: int) -> None:
        """The group may fill `room` columns."""
        self._room, self._length = room, 0
        self._channels: dict[str, int] = {}
        self._kinds: dict[Trial, int] = {}
        self._stages: list[Array] = []  # of indices into the kinds
        self._shuffles: list[Shuffle] = []

    @property
    def has_cues(self) -> bool:
        return bool(self._kinds and self._channels)

    def set_of(self, cues: Sequence[str], place: Place) -> int:
        """Each channel takes the next free bit when it is first met."""
        if len(set(cues)) < len(cues):
            twice = next(name for name in cues if cues.count(name) > 1)
            raise InputError(f"{twice} stands twice in one trial", place, "Write each cue once.")
        members = sum(1 << self._channels.setdefault(name, len(self._channels)) for name in cues)
        limits.CHANNELS.check(len(self._channels), place)
        return members

    def add_stage(self, parts: Iterable[tuple[int, Trial, Place]], ordering: str) -> None:
        """`ordering` is empty or mix, or holds one or both of blocks and rand."""
        counts, kinds, start = [], [], self._length
        for count, trial, place in parts:
            self._length += count
            limits.COLUMNS.check(limits.COLUMNS.most - self._room + self._length, place)
            if count:
                counts.append(count)
                kinds.append(self._kinds.setdefault(trial, len(self._kinds)))
        blocks = gcd(*counts) if "blocks" in ordering and counts else 1
        sequence = np.tile(np.array(kinds, int).repeat(np.array(counts, int) // blocks), blocks)
        if ordering == "mix" and counts:
            places = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
            sequence = sequence[places.argsort(kind="stable")]
        self._stages.append(sequence)
        if "rand" in ordering:
            self._shuffles.append(Shuffle(start, self._length, blocks))

    def group(self, title: str, place: Place) -> Group:
        return Group(
            name=title,
            title=title,
            place=place,
            channels=tuple(self._channels),
            trials=tuple(self._kinds),
            sequence=np.concatenate(self._stages),
            ends=np.cumsum([len(stage) for stage in self._stages]),
            shuffles=tuple(self._shuffles),
            context_first=True,
        )


def count_of(digits: str) -> int:
    """One, if there are none. A count too long to read is still past the limit."""
    return int((digits.lstrip("0") or "0")[:12]) if digits else 1
