"""A table as it was read: groups of trials, settings, notes, claims and observed figures."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import chain, islice, repeat
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

import numpy as np

from condbench.design.channels import bits, unique_cue
from condbench.design.errors import Place
from condbench.design.settings import Array, General, Setting, plainly
from condbench.design.text import fold

OBSERVED = "observed"  # starts a line of figures, and is what their label is for

_FOR_ANY_CHANNEL = ("label", "start")  # they hold in a group that never has it active
_PLAIN = r"(?!.* in )[^\W\d][-\w ]*"  # a stage's name that a setting's key can hold


class Outcome(IntEnum):
    NOTHING = 0
    F = 1
    PROBE = 2


class Event(NamedTuple):
    """What a column holds: a set of channels and its mark in the F row, each with its amount."""

    cues: int
    outcome: Outcome
    size: float = 1.0  # of F, and never 0
    levels: tuple[float, ...] = ()  # of the cues, lowest bit first; none if all are 1
    chance: float = 1.0  # that F comes

    @property
    def is_rest(self) -> bool:
        return not self.cues and self.outcome == Outcome.NOTHING

    @property
    def is_probe(self) -> bool:
        return self.outcome == Outcome.PROBE

    @property
    def cue_levels(self) -> dict[int, float]:
        """The level of each cue, by its place among the channels."""
        return dict(zip(bits(self.cues), self.levels or repeat(1.0), strict=False))


Trial = tuple[Event, ...]  # its periods, in order


class Shuffle(NamedTuple):
    """A stretch of a group's trials, in equal blocks, each of which is shuffled."""

    start: int
    stop: int
    blocks: int = 1


class Group(NamedTuple):
    """A design: stages of trials, each stage in a fixed order or shuffled."""

    name: str
    title: str
    place: Place
    channels: tuple[str, ...]
    trials: tuple[Trial, ...]  # each kind, once
    sequence: Array  # indices into `trials`
    ends: Array  # the length of `sequence` at the end of each stage
    shuffles: tuple[Shuffle, ...] = ()
    context_first: bool = False  # whether the channels may be reordered to put it first
    responses: Array | None = None  # a participant's, by trial; NaN where there is none
    reinforcer: str = ""  # the one that it learns about, in a table that has several

    @property
    def events(self) -> Iterator[Event]:
        """The periods of every kind of trial."""
        return chain.from_iterable(self.trials)

    @property
    def is_random(self) -> bool:
        """Whether its orders can differ, by a shuffle or a chance."""
        return bool(self.shuffles) or self.has_draws

    @property
    def has_draws(self) -> bool:
        """A chance of 0, as where only another reinforcer comes, leaves nothing to draw."""
        return any(0 < event.chance < 1 for event in self.events)

    @property
    def has_chance(self) -> bool:
        return any(event.chance < 1 for event in self.events)

    @property
    def written_name(self) -> str:
        """G, for a group called G for food. Any other group's name is its own."""
        return self.name.removesuffix(f" for {self.reinforcer}") if self.reinforcer else self.name

    def for_reinforcer(self, reinforcer: str) -> "Group":
        """The group as one of those into which several reinforcers split it."""
        name, title = (text and f"{text} for {reinforcer}" for text in (self.name, self.title))
        return self._replace(name=name, title=title, reinforcer=reinforcer)


class Source(IntEnum):
    """Where a setting was given. A later source beats an earlier one at every scope."""

    HEADER = 0  # of a design table
    FILE = 1
    CALLER = 2
    BENCH = 3


Stages = Mapping[str, tuple[int, ...]]  # by group


class SettingKey(NamedTuple):
    """What stands before a setting's colon."""

    setting: Setting[Any]
    channel: str | None = None
    stage: str | None = None
    group: str | None = None  # may still end in "during STAGE", as a group's own name may

    def __str__(self) -> str:
        return _key_text(self.setting.name, self.channel, self.stage, self.group)


def _key_text(name: str, channel: str | None, stage: str | None, group: str | None) -> str:
    """A key as a table writes it. A colon in the group's name would end it, so is left out."""
    words = name, channel, stage and f"during {stage}", group and f"in {group.replace(':', ' ')}"
    return " ".join(filter(None, words))


class ResolvedSetting(NamedTuple):
    """A setting whose value is read, and whose channel, group and stages are found in a table."""

    name: str
    value: Any
    source: Source
    place: Place
    channel: str | None = None
    group: str | None = None
    stages: Stages | None = None

    @property
    def is_for_a_compound(self) -> bool:
        return bool(self.channel and self.channel[0] == "[")


class Note(NamedTuple):
    text: str
    scope: str  # as it was written
    stages: Stages
    machine: str | None = None  # that it is about, if it names one


class Reading(NamedTuple):
    """A unit's credit, its whole p̂ (its response), or the mean v at the probes of just its set."""

    measure: Literal["credit", "response", "probe"]
    channels: tuple[str, ...]
    group: str
    stage: int | None


class Claim(NamedTuple):
    text: str
    relation: str  # <, >, =, on or off
    readings: tuple[Reading, ...]
    number: float | None  # that a lone reading is compared with
    place: Place


class Observed(NamedTuple):
    """Animals' mean responses, over equal blocks of the columns that hold some sets of cues."""

    scope: str  # as it was written
    cue_sets: tuple[tuple[str, ...], ...]
    group: str
    stages: tuple[int, ...] | None  # None for all
    figures: tuple[float, ...]  # NaN where one is missing
    place: Place


class Settings:
    """The entries that bear on one group, and which of them wins."""

    def __init__(self, entries: Iterable[ResolvedSetting], group: Group) -> None:
        self._best: dict[tuple[str, str | int | None], ResolvedSetting] = {}
        self.entries = sorted(entries, key=lambda e: (e.source, e.group is not None))
        for entry in self.entries:
            fits = entry.name != General.stages.name or len(entry.value) == len(group.ends)
            is_here = entry.channel is None or entry.channel in group.channels
            if fits and (is_here or entry.name in _FOR_ANY_CHANNEL or entry.is_for_a_compound):
                scopes = entry.stages.get(group.name, ()) if entry.stages else (entry.channel,)
                self._best.update(((entry.name, scope), entry) for scope in scopes)

    def entry(self, name: str, scope: str | int | None = None) -> ResolvedSetting | None:
        """The winner for the whole group, or for one channel or stage of it."""
        narrow, wide = self._best.get((name, scope)), self._best.get((name, None))
        return narrow if narrow and (not wide or narrow.source >= wide.source) else wide

    def value(self, setting: Setting[Any], scope: str | int | None = None) -> Any:
        if entry := self.entry(setting.name, scope):
            return entry.value
        default = setting.default
        return self.value(default, scope) if isinstance(default, Setting) else default

    def given(self) -> list[tuple[str, str | int | None]]:
        """The name and the scope of each entry that wins."""
        return [key for key, entry in self._best.items() if self.entry(*key) is entry]

    def scopes(self, name: str) -> list[str | int]:
        """The channels or stages that have a value of their own."""
        return [scope for known, scope in self.given() if known == name and scope is not None]


@dataclass(frozen=True, eq=False)
class Table:
    """An experiment as it was read, with any settings that have been laid over it."""

    file: str
    groups: Mapping[str, Group] = field(repr=False)
    description: tuple[str, ...] = field(default=(), repr=False)  # paragraphs
    entries: tuple[ResolvedSetting, ...] = field(default=(), repr=False)
    notes: tuple[Note, ...] = field(default=(), repr=False)
    claims: tuple[Claim, ...] = field(default=(), repr=False)
    reinforcer: str = field(default="F", repr=False)  # or the first of several
    warnings: tuple[str, ...] = field(default=(), repr=False)  # on how its file was read
    amounts: tuple[str, ...] = field(default=(), repr=False)  # the rows that were read as numbers
    observed: tuple[Observed, ...] = field(default=(), repr=False)

    @property
    def question(self) -> str:
        """The description's first paragraph, if there is one."""
        return "".join(self.description[:1])

    @cached_property
    def channels(self) -> dict[str, str]:
        """Every channel's spelling, by its folded name."""
        return {fold(name): name for group in self.groups.values() for name in group.channels}

    @cached_property
    def reinforcers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.reinforcer_of, self.groups))) or (self.reinforcer,)

    def reinforcer_of(self, group: str) -> str:
        return self.groups[group].reinforcer or self.reinforcer

    @cached_property
    def compounds(self) -> set[str]:
        """The unique cue of each set of several channels that some column holds."""
        return {
            unique_cue(group.channels[place] for place in bits(cues))
            for group in self.groups.values()
            for cues in {event.cues for event in group.events}
            if cues.bit_count() > 1
        }

    @cached_property
    def response_range(self) -> tuple[float, float]:
        """The least and the greatest response in a trial log, which must have some."""
        every = [group.responses for group in self.groups.values() if group.responses is not None]
        return float(np.nanmin(np.concatenate(every))), float(np.nanmax(np.concatenate(every)))

    @cached_property
    def channel_names(self) -> tuple[str, ...]:
        return tuple(self.channels.values())

    @cached_property
    def settings(self) -> dict[str, Settings]:
        by_group = defaultdict(list)
        for entry in self.entries:
            by_group[entry.group].append(entry)
        settings = {}
        for name, group in self.groups.items():
            scopes = dict.fromkeys((None, group.written_name, name))  # the narrowest last
            settings[name] = Settings((e for scope in scopes for e in by_group[scope]), group)
        return settings

    @cached_property
    def swept(self) -> list[ResolvedSetting]:
        """The entries that hold a list of values."""
        return [entry for entry in self.entries if isinstance(entry.value, np.ndarray)]

    @property
    def name(self) -> str:
        return PurePath(self.file).stem or self.file

    @property
    def machine(self) -> str:
        return plainly(self.value(General.machine))

    def value(self, setting: Setting[Any]) -> Any:
        """The value of a setting that is for the whole table."""
        return self.settings[self.group_names[0]].value(setting)

    def stage_names(self, group: str) -> tuple[str, ...]:
        return self.settings[group].value(General.stages) or ()

    def key(self, setting: Setting[Any], scope: str | int | None, group: str) -> SettingKey:
        """The key of a setting for a channel, or for a stage of a group."""
        if not isinstance(scope, int):
            return SettingKey(setting, channel=scope)
        return SettingKey(setting, stage=self.stage_key(group, scope))

    def stage_key(self, group: str, stage: int) -> str:
        """A stage's name if that finds it again, or else its number."""
        names = self.stage_names(group)
        is_plain = names and names.count(names[stage]) == 1 and re.fullmatch(_PLAIN, names[stage])
        return names[stage] if is_plain else str(stage + 1)

    def key_of(self, entry: ResolvedSetting) -> str:
        """The key of an entry, as a table would write it."""
        stage = None
        for group, stages in islice((entry.stages or {}).items(), 1):
            stage = self.stage_key(group, stages[0])
        return _key_text(entry.name, entry.channel, stage, entry.group)

    @cached_property
    def group_names(self) -> tuple[str, ...]:
        return tuple(self.groups)

    def groups_called(self, text: str) -> list[str]:
        """The groups that text could mean: by name, by title or by the start of the name."""
        if text in self.groups:
            return [text]
        key, (whole, names) = _group_key(text), self._group_index
        if len(found := whole.get(key, [])) == 1:
            return found
        start = bisect_left(names, (key,))
        return [name for other, name in names[start : start + 100] if other.startswith(key)]

    @cached_property
    def _group_index(self) -> tuple[dict[str, list[str]], list[tuple[str, str]]]:
        whole = defaultdict(list)
        for name, group in self.groups.items():
            for key in {_group_key(name), _group_key(group.title)}:
                whole[key].append(name)
        return whole, sorted((_group_key(name), name) for name in self.groups)

    @cached_property
    def stages_called(self) -> dict[str, Stages]:
        """The stages that each folded name or number means. In a group, a name beats a number."""
        found: dict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
        for name, group in self.groups.items():
            own: dict[str, tuple[int, ...]] = {}
            for stage, label in enumerate(map(fold, self.stage_names(name))):
                own[label] = (*own.get(label, ()), stage)
            numbered = {str(stage + 1): (stage,) for stage in range(len(group.ends))}
            for key, stages in (numbered | own).items():
                found[key][name] = stages
        return dict(found)


def _group_key(name: str) -> str:
    return fold(name.replace(":", " ")).strip('"')
