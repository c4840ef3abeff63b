"""Lays settings over a table, whether from its file, the command line, the bench or Python."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from condbench.design import limits
from condbench.design.channels import unique_cue
from condbench.design.columns import length
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import General, plainly
from condbench.design.table import Entry, Head, Source, Table
from condbench.design.text import counted, fold, listed
from condbench.machines import SETTINGS
from condbench.reader.names import (
    NotInTableError,
    find_channels,
    find_group,
    find_machine,
    find_stages,
    split_group,
)


class Given(NamedTuple):
    """A setting whose names are not yet looked up in any table."""

    head: Head
    value: object  # text, or a value of the setting's own type
    place: Place


def with_settings(
    table: Table, given: Iterable[Given], source: Source, problems: Problems | None = None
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


def entry_of(table: Table, head: Head, given: object, source: Source, place: Place) -> Entry:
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


def scope_of(table: Table, head: Head, source: Source, place: Place) -> Entry:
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
    return Entry(setting.name, None, source, place, channel, group, stages)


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


def _check_repeats(entries: Iterable[Entry], problems: Problems) -> None:
    """A setting holds for the whole file, so two values for one scope are a mistake."""
    first: dict[object, Entry] = {}
    for entry in entries:
        count = len(entry.value) if entry.name == General.stages.name else 0
        key = (entry.name, count, entry.channel, entry.group, repr(entry.stages))
        if (other := first.setdefault(key, entry)).value != entry.value:
            cause = f"line {other.place.line} has already set this to {plainly(other.value)}"
            mend = f"A setting holds for the whole file. For one group: {entry.name} in GROUP: …"
            problems.add(cause, entry.place, mend)
