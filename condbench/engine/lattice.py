"""Which units a group has, and which of them each machine learns about."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations
from math import comb
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design import limits
from condbench.design.channels import bits
from condbench.design.columns import Amounts, lay_out
from condbench.design.errors import InputError
from condbench.design.settings import General, Setting
from condbench.design.table import Table
from condbench.design.text import listed
from condbench.machines import MACHINES
from condbench.machines.column import Learners
from condbench.machines.machine import Machine

_MANY_CHANNELS = 16
_AMOUNTS = {
    Amounts.SIZES: "sizes of F",
    Amounts.NEGATIVE_SIZES: "sizes below 0",
    Amounts.LEVELS: "levels of a cue",
}


class Lattice:
    """A unit for each set of at most `span` channels that some column lights together."""

    def __init__(self, table: Table, group: str) -> None:
        self.columns, self.place = lay_out(table, group), table.groups[group].place
        self.settings, channels = table.settings[group], self.columns.channels
        self.sweep_size = len(table.swept[0].value) if table.swept else 0
        limits.TRACE.check(self.columns.orders.size * max(self.sweep_size, 1), self.place)
        self._defaults: dict[tuple[type[Machine], Setting[Any]], Any] = {}
        self.span: int = self.settings.value(General.span) or limits.CHANNELS.most
        if subset_count(len(channels.own), self.span) > limits.UNITS.most:
            limits.UNITS.check(len(self._found), self.place)

    def __contains__(self, unit: int) -> bool:
        return unit in self._found

    @cached_property
    def units(self) -> list[int]:
        return in_order(self._found)

    def holding_context(self, unit: int) -> list[int]:
        """The units that hold the one context, if there is one and this unit does; or else all."""
        context = self.columns.context
        return self._holding_context if context.bit_count() == 1 and unit & context else self.listed

    @cached_property
    def listed(self) -> list[int]:
        """The units; but of very many channels, the commonest come first."""
        channels, columns = len(self.columns.channels.own), self.columns
        if channels <= _MANY_CHANNELS:
            return self.units
        uses = Counter[int]()
        for event, count in zip(columns.events, np.bincount(columns.order).tolist(), strict=False):
            uses.update({1 << place: count for place in bits(event.cues)})
        return sorted(self.units[:channels], key=lambda unit: -uses[unit]) + self.units[channels:]

    @cached_property
    def _holding_context(self) -> list[int]:
        return [unit for unit in self.listed if unit & self.columns.context]

    def value(self, machine: type[Machine], setting: Setting[Any]) -> Any:
        """A setting for the whole group. The machine may work its default out from the columns."""
        if self.settings.entry(setting.name):
            return self.settings.value(setting)
        if (machine, setting) not in self._defaults:
            default = machine.default_for(setting, self.columns, self.settings)
            self._defaults[machine, setting] = default
        return self._defaults[machine, setting]

    def check(self, machine: type[Machine]) -> None:
        """Refuses a machine that cannot run this group."""
        if lacking := self.columns.amounts & ~machine.takes:
            able = [name for name, other in MACHINES.items() if self.columns.amounts in other.takes]
            cause = (
                f"{machine.name} takes no {listed([_AMOUNTS[each] for each in lacking], word='or')}"
            )
            raise InputError(cause, self.place, f"These do: {listed(able, len(able))}.")
        for setting in machine.settings.values():
            self.value(machine, setting)

    def learners(self, machine: type[Machine]) -> list[int]:
        """The sets of channels for which a machine keeps numbers."""
        match machine.learners:
            case Learners.CHANNELS:
                unique_cues = machine.settings.get("unique-cues")
                events = (
                    self.columns.events if unique_cues and self.settings.value(unique_cues) else ()
                )
                taught = {event.cues for event in events if not event.is_probe}
                compounds = [cues for cues in taught if cues.bit_count() > 1]
                channels = [1 << place for place in range(len(self.columns.channels.own))]
                return channels + in_order(compounds)
            case Learners.UNITS:
                return self.units
            case Learners.COUNTERS:
                return [0, *self.units]
            case Learners.PATTERNS:
                return in_order(self.columns.cue_sets)

    @cached_property
    def _found(self) -> set[int]:
        found: set[int] = set()
        for cues in sorted(self.columns.cue_sets, key=int.bit_count, reverse=True):
            if cues not in found:
                limits.UNITS.check(subset_count(cues.bit_count(), self.span), self.place)
                found.update(subsets(cues, self.span)[1:])
                limits.UNITS.check(len(found), self.place)
        return found


_made: WeakKeyDictionary[Table, dict[str, Lattice]] = WeakKeyDictionary()


def lattice_of(table: Table, group: str) -> Lattice:
    """Machines share a group's columns and units for as long as its table lives."""
    made = _made.setdefault(table, {})
    return made.get(group) or made.setdefault(group, Lattice(table, group))


def subsets(cues: int, span: int) -> list[int]:
    """The sets of at most `span` channels within `cues`, the empty one first."""
    singles = [1 << place for place in bits(cues)]
    if len(singles) > span:
        return [sum(some) for size in range(span + 1) for some in combinations(singles, size)]
    found = [0]
    for single in singles:
        found += [subset | single for subset in found]
    return found


def subset_count(channels: int, span: int) -> int:
    return sum(comb(channels, size) for size in range(1, min(channels, span) + 1))


def in_order(sets: Iterable[int]) -> list[int]:
    """By size, and then as words are, by their first channels."""
    first_channel_first = sorted(sets, key=lambda members: bin(members)[:1:-1], reverse=True)
    return sorted(first_channel_first, key=int.bit_count)
