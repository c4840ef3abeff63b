"""A table as it was read: groups of trials, settings, notes and claims."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from condbench.design.errors import Place
from condbench.design.settings import Array, General, Setting
from condbench.design.text import fold


class Outcome(IntEnum):
    NOTHING = 0
    F = 1
    PROBE = 2


class Trial(NamedTuple):
    """What a column holds: a set of channels, and its mark in the F row."""

    cues: int
    outcome: Outcome

    @property
    def is_rest(self) -> bool:
        return not self.cues and self.outcome == Outcome.NOTHING


class Group(NamedTuple):
    """A design: stages of trials, each stage in a fixed order or shuffled."""

    name: str
    title: str
    place: Place
    channels: tuple[str, ...]
    trials: tuple[Trial, ...]  # each kind, once
    sequence: Array  # indices into `trials`
    ends: Array  # the length of `sequence` at the end of each stage
    shuffled: tuple[int, ...] = ()  # stages
    context_first: bool = False  # whether the channels may be reordered to put it first


class Source(IntEnum):
    """Where a setting was given. A later source beats an earlier one at every scope."""

    FILE = 0
    CALLER = 1
    BENCH = 2


Stages = Mapping[str, tuple[int, ...]]  # by group


class Entry(NamedTuple):
    """One `name: value`, with its scope resolved."""

    name: str
    value: Any
    source: Source
    place: Place
    channel: str | None = None
    group: str | None = None
    stages: Stages | None = None


class Note(NamedTuple):
    text: str
    stages: Stages
    place: Place


class Reading(NamedTuple):
    response: bool  # the whole p̂ rather than the credit
    channels: tuple[str, ...]
    group: str
    stage: int | None


class Claim(NamedTuple):
    text: str
    relation: str  # <, >, =, on or off
    readings: tuple[Reading, ...]


class Settings:
    """The entries that bear on one group, and which of them wins."""

    def __init__(self, entries: Iterable[Entry], group: Group) -> None:
        self._best: dict[tuple[str, str | int | None], Entry] = {}
        for entry in sorted(entries, key=lambda e: (e.source, e.group is not None)):
            fits = entry.name != General.stages.name or len(entry.value) == len(group.ends)
            if fits and (entry.channel is None or entry.channel in group.channels):
                scopes = entry.stages.get(group.name, ()) if entry.stages else (entry.channel,)
                self._best.update(((entry.name, scope), entry) for scope in scopes)

    def entry(self, name: str, scope: str | int | None = None) -> Entry | None:
        """The winner for the whole group, or for one channel or stage of it."""
        narrow, wide = self._best.get((name, scope)), self._best.get((name, None))
        return narrow if narrow and (not wide or narrow.source >= wide.source) else wide

    def value(self, setting: Setting[Any], scope: str | int | None = None) -> Any:
        if entry := self.entry(setting.name, scope):
            return entry.value
        default = setting.default
        return self.value(default, scope) if isinstance(default, Setting) else default

    def scopes(self, name: str) -> list[str | int]:
        """The channels or stages that have a value of their own."""
        return [
            scope
            for (known, scope), entry in self._best.items()
            if known == name and scope is not None and self.entry(name, scope) is entry
        ]


@dataclass(frozen=True, eq=False)
class Table:
    file: str
    groups: Mapping[str, Group] = field(repr=False)
    description: tuple[str, ...] = field(default=(), repr=False)  # paragraphs
    entries: tuple[Entry, ...] = field(default=(), repr=False)
    notes: tuple[Note, ...] = field(default=(), repr=False)
    claims: tuple[Claim, ...] = field(default=(), repr=False)

    @cached_property
    def channels(self) -> dict[str, str]:
        """Every channel's spelling, by its folded name."""
        return {fold(name): name for group in self.groups.values() for name in group.channels}

    @cached_property
    def settings(self) -> dict[str, Settings]:
        by_group = defaultdict(list)
        for entry in self.entries:
            by_group[entry.group].append(entry)
        return {n: Settings(by_group[None] + by_group[n], g) for n, g in self.groups.items()}

    @cached_property
    def swept(self) -> list[Entry]:
        """The entries that hold a list of values."""
        return [entry for entry in self.entries if isinstance(entry.value, np.ndarray)]

    @property
    def name(self) -> str:
        return PurePath(self.file).stem or self.file

    @property
    def machine(self) -> str:
        return str(next(iter(self.settings.values())).value(General.machine))

    def stage_names(self, group: str) -> tuple[str, ...]:
        return self.settings[group].value(General.stages) or ()
