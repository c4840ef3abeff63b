"""Lays settings over a table, whether from its file, the command line, the bench or Python."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from condbench.design import limits
from condbench.design.columns import length
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import General, plainly
from condbench.design.table import Entry, Source, Table
from condbench.design.text import counted, fold, listed
from condbench.machines import SETTINGS
from condbench.reader.heads import Head, read_head, setting_called, split
from condbench.reader.names import find_channels, find_group, find_machine, find_stages, split_group

Given = tuple[str, object, Place]  # a setting's head, its value, and where it stands

ORIGINS = {Source.CALLER: "--set", Source.BENCH: "settings"}  # what errors call them


def written(text: str, place: Place) -> Given:
    if parts := split(text):
        return *parts, place
    words = re.fullmatch(r"(.+?)[\s,;]+([^\s;]+)", text)
    mend = f"Write {words[1]}: {words[2]}" if words else "Write name=value, as in rate=0.2."
    raise InputError("a setting needs a colon or = before its value", place, mend)


def changed(table: Table, texts: Iterable[str], source: Source = Source.CALLER) -> Table:
    """The table with settings such as `alpha A=0.3` laid over it."""
    places = (Place(ORIGINS[source], line, 1, text) for line, text in enumerate(texts, 1))
    return with_settings(table, [written(place.text, place) for place in places], source)


def keywords(settings: Mapping[str, object]) -> Iterator[Given]:
    """Python's keywords. A mapping gives values by channel or, for beta and lambda, by stage."""
    for key, value in settings.items():
        if isinstance(value, Mapping):
            during = "during " * (getattr(setting_called(key), "scope", None) == "stage")
            yield from keywords({f"{key} {during}{scope}": each for scope, each in value.items()})
        else:
            shown = f"{key}={value}" if isinstance(value, str | int | float) else key
            yield key, value, Place("<keyword>", 1, 1, shown)


def with_settings(
    table: Table, given: Iterable[Given], source: Source, problems: Problems | None = None
) -> Table:
    """Mistakes are raised together, unless the caller is gathering `problems` of its own."""
    found, given = problems or Problems(), list(given)
    for naming in (True, False):  # the stages are named first, as other settings may name them
        entries = []
        for head, value, place in given:
            if fold(head).startswith(General.stages.name) == naming:
                with found.caught():
                    entries += _entries(table, read_head(head, place), value, source, place)
        if entries:
            table = replace(table, entries=(*table.entries, *entries))
    if source == Source.FILE:
        _check_repeats(table.entries, found)
    columns = 0
    with found.caught():
        for name, group in table.groups.items():
            idle = table.settings[name].entry(General.idle.name)
            columns += length(table, group)
            limits.COLUMNS.check(columns, idle.place if idle else group.place)
    if not problems:
        found.raise_any()
    return table


def scope_of(table: Table, head: Head, source: Source, place: Place) -> Entry:
    """What a head is for in this table, as an entry with no value yet."""
    setting, channel, stage, group = head
    if group and not stage:
        group, stage = split_group(table, group, "during")
    _check_scope(head._replace(stage=stage), place)
    group = group and find_group(table, group, place)
    stages = find_stages(table, stage, group, place) if stage else None
    channel = channel and _channel(table, channel, group, place.after(len(setting.name)))
    return Entry(setting.name, None, source, place, channel, group, stages)


def _entries(table: Table, head: Head, given: object, source: Source, place: Place) -> list[Entry]:
    """One entry; or none, if the table has no groups in which to look its names up."""
    at = place.text.rfind(given) if isinstance(given, str) and given else -1
    at_value = place.at(at) if at >= 0 else place
    try:
        value = head.setting.read(given)
    except ValueError as error:
        raise InputError(str(error), at_value) from None
    if head.setting is General.machine:
        value = find_machine(" ".join(value), at_value)
    if not table.groups:
        return []
    entry = scope_of(table, head, source, place)
    if head.setting is General.context:
        value = _context(table, value, at_value)
    if head.setting is General.stages:
        value = _stage_names(table, value, entry.group, at_value)
    return [entry._replace(value=value)]


def _check_scope(head: Head, place: Place) -> None:
    for scope, word in (("channel", head.channel), ("stage", head.stage)):
        if word and head.setting.scope != scope:
            able = listed([name for name, other in SETTINGS.items() if other.scope == scope])
            cause = f"{head.setting.name} cannot be set for one {scope}"
            raise InputError(
                cause, place.after(len(head.setting.name)).of(word), f"Only {able} can."
            )
    if head.group and head.setting is General.machine:
        raise InputError("the machine is chosen for the whole table", place.of(head.group))


def _channel(table: Table, name: str, group: str | None, place: Place) -> str:
    channel, *more = find_channels(table, name, place)
    if more:
        mend = f"Give {listed([channel, *more])} a line each."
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


def _check_repeats(entries: tuple[Entry, ...], problems: Problems) -> None:
    """A setting holds for the whole file, so two values for one scope are a mistake."""
    first: dict[object, Entry] = {}
    for entry in entries:
        count = len(entry.value) if entry.name == General.stages.name else 0
        key = (entry.name, count, entry.channel, entry.group, repr(entry.stages))
        if (other := first.setdefault(key, entry)).value != entry.value:
            cause = f"line {other.place.line} has already set this to {plainly(other.value)}"
            mend = f"A setting holds for the whole file. For one group: {entry.name} in GROUP: …"
            problems.add(cause, entry.place, mend)
