"""Reads a setting such as `alpha A in Fast: 0.3`, and lays it over a table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from condbench.design import limits
from condbench.design.channels import unique_cue
from condbench.design.columns import length
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import NUMBER, General, Setting, plainly
from condbench.design.table import ResolvedSetting, SettingKey, Source, Table
from condbench.design.text import counted, fold, listed, nearest, quoted
from condbench.machines import SETTINGS
from condbench.reader.names import (
    NotInTableError,
    find_channels,
    find_group,
    find_machine,
    find_stages,
    split_group,
)

GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "θ": "theta", "λ": "lambda", "σ": "sigma"}

_LETTERS = str.maketrans(GREEK | dict.fromkeys("-_ ‐‑–", ""))
_SCOPE = re.compile(r"(?i)(?: (?!in |during )(\S+))?(?: during (.+?))??(?: in (.+))?")
_ALSO_SAID = {"learning rate": "alpha", "v": "start", "v0": "start", "w0": "start"}
_LONGEST_HEAD = 500


class Vocabulary:
    """The settings that a table may give, found by their names as people write them."""

    def __init__(self, settings: Mapping[str, Setting[Any]]) -> None:
        self.settings = settings
        self._by_letters = {_letters(name): setting for name, setting in settings.items()}

    def called(self, name: str) -> Setting[Any] | None:
        return self._by_letters.get(_letters(name))

    def head(self, text: str) -> SettingKey | None:
        words = text[:_LONGEST_HEAD].split(" ")
        for name in (" ".join(words[:2]), words[0]):
            if (setting := self.called(name)) and (scope := _SCOPE.fullmatch(text, len(name))):
                return SettingKey(setting, *scope.groups())
        return None

    def read_key(self, text: str, place: Place) -> SettingKey:
        if not (head := self.head(text)):
            raise self.unknown(text, place)
        return head

    def unknown(self, text: str, place: Place) -> InputError:
        first = re.split(r"[\s_(\[]", text)[0]
        if self.called(first):
            mend = "Write alpha A: 0.3, alpha in GROUP: 0.3 or lambda during STAGE: 2."
            return InputError(f"cannot tell what {quoted(text)} is for", place, mend)
        guess = _ALSO_SAID.get(fold(text)) or _ALSO_SAID.get(fold(first))
        guess = guess or nearest(fold(text), self.settings) or nearest(fold(first), self.settings)
        mend = f"Did you mean {guess}?" if guess else "condbench list --settings names them all."
        return InputError(f"no such setting as {quoted(text)}", place, mend)


def split(text: str) -> tuple[str, str] | None:
    """`alpha A: 0.3` or `alpha A=0.3` as its head and its value."""
    if not (sign := ":" if ":" in text else "=" if "=" in text else ""):
        return None
    head, _, value = text.partition(sign)
    in_group = " in " in head and not fold(head).startswith("stages")
    if in_group and re.fullmatch(rf"\s*{NUMBER}\s*", text.rpartition(sign)[2]):
        head, _, value = text.rpartition(sign)  # the group's name holds the sign too
    return " ".join(head.split()), value.strip(" \t;").removeprefix(",").strip()


def _letters(name: str) -> str:
    return fold(name).translate(_LETTERS)


class WrittenSetting(NamedTuple):
    """A setting whose names are not yet looked up in any table."""

    key: SettingKey
    value: object  # text, or a value of the setting's own type
    place: Place


def with_settings(
    table: Table, given: Iterable[WrittenSetting], source: Source, problems: Problems | None = None
) -> Table:
    """Mistakes are raised together, unless the caller is gathering `problems` of its own."""
    found, given = problems or Problems(), list(given)
    for naming in (True, False):  # the stages are named first, as other settings may name them
        entries = []
        for head, value, place in given:
            if (head.setting is General.stages) == naming:
                with found.caught():
                    entries.append(entry_of(table, head, value, source, place))
        if entries:
            table = replace(table, entries=(*table.entries, *entries))
    if source == Source.FILE:
        _check_repeats([entry for entry in table.entries if entry.source == source], found)
    columns = 0
    with found.caught():
        for name, group in table.groups.items():
            cause = table.settings[name].entry("idle") or table.settings[name].entry("duration")
            columns += length(table, group)
            limits.COLUMNS.check(columns, cause.place if cause else group.place)
    if not problems:
        found.raise_any()
    return table


def entry_of(
    table: Table, head: SettingKey, given: object, source: Source, place: Place
) -> ResolvedSetting:
    at = place.text.rfind(given) if isinstance(given, str) and given else -1
    at_value, setting = place.at(at) if at >= 0 else place, head.setting
    try:
        value = setting.read(given)
    except ValueError as error:
        raise InputError(str(error), at_value) from None
    entry = scope_of(table, head, source, place)
    if setting is General.machine:  # the caller's may be a class
        value = given if isinstance(given, type) else find_machine(str(given), at_value)
    if setting is General.context:
        value = _context(table, value, at_value)
    if setting is General.stages:
        value = _stage_names(table, value, entry.group, at_value)
    if setting is General.reinforcer and fold(value) != fold(table.reinforcer):
        mend = "Give it when the table is loaded, or once in its file."
        raise InputError(f"this table's reinforcer is already {table.reinforcer}", at_value, mend)
    return entry._replace(value=value)


def scope_of(table: Table, head: SettingKey, source: Source, place: Place) -> ResolvedSetting:
    """What a head is for in this table, as an entry with no value yet."""
    setting, channel, stage, group = head
    after_name = place.after(len(setting.name))
    if group and not stage:
        group, stage = split_group(table, group, "during")
    for scope, word in (("channel", channel), ("stage", stage)):
        if word and setting.scope != scope:
            able = listed([name for name, other in SETTINGS.items() if other.scope == scope])
            cause = f"{setting.name} cannot be set for one {scope}"
            raise InputError(cause, after_name.of(word), f"Only {able} can.")
    if group and setting in (General.machine, General.reinforcer):
        raise InputError(f"the {setting.name} is chosen for the whole table", place.of(group))
    group = group and find_group(table, group, place)
    stages = find_stages(table, stage, group, place) if stage else None
    if setting is General.label and not channel:
        raise InputError("a label is for one channel", place, "Write label A: noise.")
    if setting is General.label and fold(channel or "") == fold(table.reinforcer):
        channel = table.reinforcer
    else:
        channel = channel and _channel(table, channel, group, after_name)
    return ResolvedSetting(setting.name, None, source, place, channel, group, stages)


def _channel(table: Table, name: str, group: str | None, place: Place) -> str:
    channel, *more = find_channels(table, name, place)
    if more and name[0] + name[-1] == "[]":
        if (compound := unique_cue([channel, *more])) not in table.compounds:
            raise NotInTableError(f"no trial holds just {listed([channel, *more])}", place.of(name))
        return compound
    if more:
        mend = (
            f"Give {listed([channel, *more])} a line each, or write [{name}] for their unique cue."
        )
        raise InputError(f"no channel {name}", place.of(name), mend)
    if group and channel not in table.groups[group].channels:
        raise InputError(f"no channel {channel} in {group}", place.of(name))
    return channel


def _context(table: Table, names: tuple[str, ...], place: Place) -> tuple[str, ...]:
    if [fold(name) for name in names] == ["none"]:
        return ()
    return tuple(channel for name in names for channel in find_channels(table, name, place))


def _stage_names(
    table: Table, names: tuple[str, ...], group: str | None, place: Place
) -> tuple[str, ...]:
    counts = {len(table.groups[name].ends) for name in ([group] if group else table.groups)}
    if len(names) in counts:
        return names
    if 1 in counts and not re.search("[,;|]", place.text[place.column - 1 :]):
        return (" ".join(names),)
    has = " or ".join(f"{count:,}" for count in sorted(counts))
    cause = f"this names {counted(len(names), 'stage')}, but the table has {has}"
    raise InputError(cause, place, "Give each stage one name, with commas between them.")


def _check_repeats(entries: Iterable[ResolvedSetting], problems: Problems) -> None:
    """A setting holds for the whole file, so two values for one scope are a mistake."""
    first: dict[object, ResolvedSetting] = {}
    for entry in entries:
        count = len(entry.value) if entry.name == General.stages.name else 0
        key = (entry.name, count, entry.channel, entry.group, repr(entry.stages))
        if (other := first.setdefault(key, entry)).value != entry.value:
            cause = f"line {other.place.line} has already set this to {plainly(other.value)}"
            mend = f"A setting holds for the whole file. For one group: {entry.name} in GROUP: …"
            problems.add(cause, entry.place, mend)
