"""Which units a group has, and which of them each machine learns about."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations
from math import comb

from condbench.design import limits
from condbench.design.channels import bits
from condbench.design.columns import lay_out
from condbench.design.settings import General
from condbench.design.table import Table
from condbench.machines.machine import Learners


class Lattice:
    """A unit for each set of at most `span` channels that some column lights together."""

    def __init__(self, table: Table, group: str) -> None:
        self.columns, self.place = lay_out(table, group), table.groups[group].place
        channels = self.columns.channels
        self.span = table.settings[group].value(General.span) or len(channels.names)
        if self._subset_count(len(channels.own)) > limits.UNITS.most:
            limits.UNITS.check(len(self._found), self.place)

    @cached_property
    def units(self) -> list[int]:
        return _in_order(list(self._found))

    def learners(self, kind: Learners) -> list[int]:
        match kind:
            case Learners.CHANNELS:
                return [1 << place for place in range(len(self.columns.channels.own))]
            case Learners.UNITS:
                return self.units
            case Learners.UNITS_AND_EMPTY_SET:
                return [0, *self.units]
            case Learners.PATTERNS:
                return _in_order(self.columns.cue_sets)

    def subsets(self, cues: int) -> list[int]:
        """The sets within `cues` that the span allows, the empty one first."""
        singles = [1 << place for place in bits(cues)]
        if len(singles) > self.span:
            return [sum(c) for size in range(self.span + 1) for c in combinations(singles, size)]
        found = [0]
        for single in singles:
            found += [subset | single for subset in found]
        return found

    def most_lit(self) -> int:
        return self._subset_count(max(map(int.bit_count, self.columns.cue_sets), default=0))

    def _subset_count(self, channels: int) -> int:
        return sum(comb(channels, size) for size in range(1, min(channels, self.span) + 1))

    @cached_property
    def _found(self) -> set[int]:
        limits.UNITS.check(self.most_lit(), self.place)
        found: set[int] = set()
        for cues in sorted(self.columns.cue_sets, key=int.bit_count, reverse=True):
            if cues not in found:
                found.update(self.subsets(cues)[1:])
                limits.UNITS.check(len(found), self.place)
        return found


def _in_order(sets: Sequence[int]) -> list[int]:
    return sorted(sets, key=lambda members: (members.bit_count(), *bits(members)))
