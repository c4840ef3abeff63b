"""Reads a setting such as `alpha A in Fast: 0.3`, and lays it over a table."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from condbench.design import limits
from condbench.design.channels import unique_cue
from condbench.design.columns import length
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import NUMBER, General, Label, Setting, plainly
from condbench.design.table import OBSERVED, ResolvedSetting, SettingKey, Source, Table
from condbench.design.text import fold, listed, nearest, quoted
from condbench.machines import SETTINGS
from condbench.machines.machine import Machine
from condbench.reader.names import (
    NotInTableError,
    find_channels,
    find_machine,
    find_stages,
    find_written_group,
    groups_in,
    split_group,
)

GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "θ": "theta", "λ": "lambda", "σ": "sigma"}

_LETTERS = str.maketrans(GREEK | dict.fromkeys("_ ", ""))
_SCOPE = re.compile(r"(?i)(?: (?!in |during )(\S+))?(?: during (.+?))??(?: in (.+))?")
_USUAL_NAMES = {  # what textbooks and other programs call a setting
    "alpha": "learning ?rate|lr|eta",
    "beta-off": "(?:beta|β) ?(?:[-‐‑–−⁻]|minus|neg)",
    "duration": "isi",
    "idle": "iti|inter-? ?trial",
    "lambda": "asymptote",
    "orders": "(?:shuffle|permutation|iteration|repetition|repeat|replication|simulation|run)s",
    "start": "^[vw]0?",
}
_LONGEST_KEY = 500


class WrittenSetting(NamedTuple):
    """A setting whose value is not yet read, and whose names are not yet looked up in a table."""

    key: SettingKey
    value: object  # text, or a value of the setting's own type
    place: Place


class Vocabulary:
    """The settings that a table may give, found by their names as people write them."""

    def __init__(self, settings: Mapping[str, Setting[Any]]) -> None:
        self.settings = settings
        self._by_letters = {_letters(name): setting for name, setting in settings.items()}

    def called(self, name: str) -> Setting[Any] | None:
        return self._by_letters.get(_letters(name))

    def key(self, text: str) -> SettingKey | None:
        """The key that text such as `alpha A in Fast` is, or None if it names no setting."""
        words = text[:_LONGEST_KEY].split(" ")
        for name in (" ".join(words[:2]), words[0]):
            if (setting := self.called(name)) and (scope := _SCOPE.fullmatch(text, len(name))):
                return SettingKey(setting, *scope.groups())
        return None

    def read_key(self, text: str, place: Place) -> SettingKey:
        if not (key := self.key(text)):
            raise self.unknown(text, place)
        return key

    def read(self, place: Place) -> WrittenSetting:
        """The setting that a caller wrote at this place, as in `alpha A=0.3`."""
        if not (parts := split(place.text)):
            mend = "Write name=value, as in rate=0.2."
            raise InputError("a setting needs = or a colon before its value", place, mend)
        return WrittenSetting(self.read_key(parts[0], place), parts[1], place)

    def read_keyword(self, name: str, value: object) -> list[WrittenSetting]:
        """The settings in a Python keyword. A mapping gives one for each channel, or each stage."""
        shown = f"{name}={value}" if isinstance(value, str | int | float) else name
        place = Place("<keyword>", text=shown)
        key = self.read_key(name, place)
        if not isinstance(value, Mapping):
            return [WrittenSetting(key, value, place)]
        if key.setting.scope == "stage":
            return [WrittenSetting(key._replace(stage=str(s)), v, place) for s, v in value.items()]
        return [WrittenSetting(key._replace(channel=str(c)), v, place) for c, v in value.items()]

    def unknown(self, text: str, place: Place) -> InputError:
        """The error for text that is no key, with the setting that it may have meant."""
        first = re.split(r"[\s_(\[]", text)[0]
        if self.called(first) and not usually_called(text):
            mend = "Write alpha A: 0.3, alpha in GROUP: 0.3 or lambda during STAGE: 2."
            return InputError(f"cannot tell what {quoted(text)} is for", place, mend)
        guess = usually_called(text) or nearest(fold(text), self.settings)
        for word in (first, text.rpartition(" ")[2]):
            guess = guess or nearest(fold(word), self.settings)
        mend = f"Did you mean {guess}?" if guess else "condbench list --settings names them all."
        return InputError(f"no such setting as {quoted(text)}", place, mend)


def usually_called(text: str) -> str | None:
    """The setting for which some text holds a usual name, as ITI is for `idle`."""
    usual = _USUAL_NAMES.items()
    found = (name for name, each in usual if re.search(rf"\b(?:{each})(?!\w)", fold(text)))
    return next(found, None)


def vocabulary_of(*machines: type[Machine] | None) -> Vocabulary:
    """The built-in settings and those of these machines, which beat any of the same name."""
    own = {name: each for machine in machines if machine for name, each in machine.settings.items()}
    return Vocabulary(SETTINGS | own)


def split(text: str) -> tuple[str, str] | None:
    """The key and the value of `alpha A: 0.3` or `alpha A=0.3`, or None if it has neither sign."""
    if not (sign := ":" if ":" in text else "=" if "=" in text else ""):
        return None
    key, _, value = text.partition(sign)
    in_group = " in " in key and not fold(key).startswith("stages")
    if in_group and re.fullmatch(rf"\s*{NUMBER}\s*", text.rpartition(sign)[2]):
        key, _, value = text.rpartition(sign)  # the group's name holds the sign too
    return " ".join(key.split()), value.strip(" \t;").removeprefix(",").strip()


def last_value(written: Iterable[WrittenSetting], setting: Setting[Any]) -> Any:
    """The last value given for a setting that it accepts, as it reads it, or None."""
    values = [each.value for each in written if each.key.setting is setting]
    return next((setting.read(value) for value in values[::-1] if setting.accepts(value)), None)


@lru_cache(1_024)
def _letters(name: str) -> str:
    """A dash within a name is nothing, but one that ends it is a sign, as in beta-."""
    return re.sub(r"[-‐‑–](?=.*\w)", "", fold(name).translate(_LETTERS))


def with_settings(
    table: Table,
    written: Iterable[WrittenSetting],
    source: Source,
    problems: Problems | None = None,
) -> Table:
    """The table with these settings laid over it.

    Mistakes are raised together, unless the caller is gathering `problems` of its own.
    """
    found, written = problems or Problems(), list(written)
    stage_names = [each for each in written if each.key.setting is General.stages]
    others = [each for each in written if each.key.setting is not General.stages]
    for some in filter(None, (stage_names, others)):  # the others may name a stage
        entries = list(table.entries)
        for each in some:
            with found.caught():
                entries.append(resolve(table, each, source))
        table = replace(table, entries=tuple(entries))
    if source == Source.FILE:
        _check_repeats([entry for entry in table.entries if entry.source == source], found)
    with found.caught():
        _check_length(table)
    if not problems:
        found.raise_any()
    return table


def resolve(table: Table, written: WrittenSetting, source: Source) -> ResolvedSetting:
    """The setting with its value read and its names found in the table."""
    key, value, place = written
    at = place.text.rfind(value) if isinstance(value, str) and value else -1
    at_value = place.at(at) if at >= 0 else place
    entry = scope_of(table, key, source, place)
    names = _Names(table, entry.group, at_value)
    try:
        return entry._replace(value=key.setting.resolve(value, names))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(str(error), at_value) from None


class _Names(NamedTuple):
    """The `TableNames` of a table, or of one of its groups, for a value at some place."""

    table: Table
    group: str | None
    place: Place

    @property
    def reinforcers(self) -> tuple[str, ...]:
        return self.table.reinforcers

    @property
    def amounts(self) -> tuple[str, ...]:
        return self.table.amounts

    @property
    def stage_counts(self) -> set[int]:
        groups = self.table.groups
        return {len(groups[name].ends) for name in groups_in(self.table, self.group)}

    def find_machine(self, name: str) -> str:
        return find_machine(name, self.place)

    def find_channels(self, unit: str) -> tuple[str, ...]:
        return find_channels(self.table, unit, self.place)


def scope_of(table: Table, key: SettingKey, source: Source, place: Place) -> ResolvedSetting:
    """An entry with no value yet, for the channel, group and stages that a key names."""
    setting, channel, stage, group = key
    after_name = place.after(len(setting.name))
    group, stage = split_group(table, group, "during", stage)
    for scope, word in (("channel", channel), ("stage", stage)):
        if word and setting.scope != scope:
            able = listed([name for name, other in SETTINGS.items() if other.scope == scope])
            cause = f"{setting.name} cannot be set for one {scope}"
            raise InputError(cause, after_name.of(word), f"Only {able} can.")
    if group and setting.is_for_whole_table:
        raise InputError(f"{setting.name} is set for the whole table", place.of(group))
    group = group and find_written_group(table, group, place)
    stages = find_stages(table, stage, group, place) if stage else None
    if isinstance(setting, Label):
        channel = _labelled(table, channel, group, place)
    elif channel:
        channel = _channel(table, channel, group, after_name)
    return ResolvedSetting(setting.name, None, source, place, channel, group, stages)


def _labelled(table: Table, name: str | None, group: str | None, place: Place) -> str:
    """What a label is for: a channel, a reinforcer, or the observed figures."""
    if not name:
        raise InputError("a label is for one channel", place, "Write label A: noise.")
    for other in (*table.reinforcers, *([] if OBSERVED in table.channels else [OBSERVED])):
        if fold(name) == fold(other):
            return other
    return _channel(table, name, group, place.after(len("label")))


def _channel(table: Table, name: str, group: str | None, place: Place) -> str:
    """The one channel, or the compound's unique cue, that a name stands for."""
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
    if group and channel not in table.groups[groups_in(table, group)[0]].channels:
        raise InputError(f"no channel {channel} in {group}", place.of(name))
    return channel


def _check_length(table: Table) -> None:
    """Refuse a table that `idle` or `duration` takes past the limit on columns."""
    columns = 0
    for name, group in table.groups.items():
        cause = table.settings[name].entry("idle") or table.settings[name].entry("duration")
        columns += length(table, group)
        limits.COLUMNS.check(columns, cause.place if cause else group.place)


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
