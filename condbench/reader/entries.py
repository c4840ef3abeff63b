"""Reads settings, from a file, the command line, the bench or Python, in one notation."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from condbench.design import limits
from condbench.design.columns import length
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import NUMBER, General, Names, Setting, plainly
from condbench.design.table import Entry, Source, Table
from condbench.design.text import counted, fold, listed, nearest, quoted
from condbench.machines import MACHINES, SETTINGS
from condbench.reader.names import find_channels, find_group, find_stages

Given = tuple[str, object, Place]  # a setting's name and scope, its value, and where it stands

_KNOWN = "|".join(name.replace("-", "[-_ ‐‑–]?") for name in sorted(SETTINGS, reverse=True))
_HEAD = re.compile(
    rf"(?P<name>{_KNOWN})_?(?:\s+(?!(?:in|during)\s)(?P<channel>\S+))?"
    r"(?:\s+during\s+(?P<stage>.+?))?(?:\s+in\s+(?P<group>.+?))?(?:\s+during\s+(?P<late>.+))?",
    re.IGNORECASE,
)


def setting_name(text: str) -> str:
    letters = re.sub("[-_ ‐‑–]", "", fold(text))
    return next((name for name in SETTINGS if name.replace("-", "") == letters), letters)


def split(text: str) -> tuple[str, str]:
    """`alpha A: 0.3` or `alpha A=0.3` as its head and its value."""
    at = text.find(":") if ":" in text else text.rfind("=")
    head, value = (text[:at], text[at + 1 :]) if at >= 0 else (text, "")
    return " ".join(head.split()), value.strip(" \t;").removeprefix(",").strip()


def looks_like_setting(text: str) -> bool:
    """Including the slips that would otherwise pass for a title, and so be lost."""
    head, value = split(text[:2_000])
    if ":" not in text and "=" not in text:
        name, _, value = head.rpartition(" ")
        known = _HEAD.fullmatch(name)
        plain = name.islower() or "." in value
        return bool(known and ((plain and re.fullmatch(NUMBER, value)) or _is_word_value(value)))
    simple = bool(re.fullmatch(NUMBER, value)) or _is_word_value(value)
    if known := _HEAD.fullmatch(head):
        setting = SETTINGS[setting_name(known["name"])]
        if known.lastgroup == "name" or simple:
            return True
        fits = not known["channel"] or setting.scope == "channel"
        return fits and (isinstance(setting, Names) or bool(re.fullmatch(r"\S+", value)))
    if ":" not in text or not re.fullmatch(r"[^\W\d_][-\w' ]*", head):
        return False
    return simple or (head.islower() and bool(nearest(head, SETTINGS, 0.85)))


def _is_word_value(value: str) -> bool:
    return value.lower() in ("on", "off", *MACHINES)


def written(text: str, place: Place) -> Given:
    head, value = split(text)
    if ":" not in text and "=" not in text:
        name, _, value = head.rpartition(" ")
        mend = f"Write {name}: {value}." if name else "Write it as name=value, as in rate=0.2."
        raise InputError("a setting needs a name, a colon or =, and a value", place, mend)
    return head, value, place


def changed(table: Table, texts: Iterable[str], source: Source = Source.CALLER) -> Table:
    """The table with settings such as `alpha A=0.3` laid over it."""
    origin = "--set" if source == Source.CALLER else "setting"
    given = [written(text, Place(origin, line, 1, text)) for line, text in enumerate(texts, 1)]
    return with_settings(table, given, source)


def keywords(settings: Mapping[str, object]) -> Iterator[Given]:
    """Python's keywords. A mapping gives values by channel or, for beta and lambda, by stage."""
    for key, value in settings.items():
        staged = getattr(SETTINGS.get(setting_name(key)), "scope", None) == "stage"
        if isinstance(value, Mapping):
            yield from keywords({f"{key} {'during ' * staged}{k}": v for k, v in value.items()})
        else:
            shown = f"{key}={value}" if isinstance(value, str | int | float) else key
            yield key, value, Place("<keyword>", 1, 1, shown)


def with_settings(
    table: Table, given: Iterable[Given], source: Source, problems: Problems | None = None
) -> Table:
    """Mistakes are raised together, unless the caller is gathering `problems` of its own."""
    found = problems or Problems()
    given = list(given)
    naming = [each for each in given if fold(each[0]).startswith("stages")]
    for batch in (naming, [each for each in given if not fold(each[0]).startswith("stages")]):
        entries = []
        for head, value, place in batch:
            with found.caught():
                entries += _entry(table, head, value, source, place)
        if entries:
            table = replace(table, entries=(*table.entries, *entries))
    if source == Source.FILE:
        _check_repeats(table.entries, found)
    columns = 0
    with found.caught():
        for name, group in table.groups.items():
            idle = table.settings[name].entry("idle")
            columns += length(table, group)
            limits.COLUMNS.check(columns, idle.place if idle else group.place)
    if not problems:
        found.raise_any()
    return table


def find_machine(name: str, place: Place | None = None) -> str:
    key = re.sub(r"[-_\s‐‑–—]+", "-", fold(name))
    if key not in MACHINES:
        starts = [known for known in MACHINES if known.startswith(key)]
        guess = starts[0] if len(starts) == 1 else nearest(key, MACHINES)
        mend = f"Did you mean {guess}?" if guess else f"The machines are {listed(list(MACHINES))}."
        raise InputError(f"no machine {quoted(name)}", place, mend)
    return key


def parts_of(head: str, place: Place) -> tuple[Setting[Any], str | None, str | None, str | None]:
    """The setting, channel, group and stage of a head such as `alpha A in Fast`."""
    if not (parts := _HEAD.fullmatch(head)):
        first = head.partition(" ")[0]
        if setting_name(first) in SETTINGS:
            mend = "Write alpha A: 0.3, alpha in GROUP: 0.3 or lambda during STAGE: 2."
            raise InputError(f"cannot tell what {quoted(head)} is for", place, mend)
        guess = nearest(fold(head), SETTINGS) or nearest(fold(first), SETTINGS)
        mend = f"Did you mean {guess}?" if guess else "condbench list --settings names them all."
        raise InputError(f"no such setting as {quoted(head)}", place, mend)
    setting = SETTINGS[setting_name(parts["name"])]
    return setting, parts["channel"], parts["group"], parts["stage"] or parts["late"]


def _entry(table: Table, head: str, given: object, source: Source, place: Place) -> list[Entry]:
    setting, channel, group, stage = parts_of(head, place)
    for scope, word in (("channel", channel), ("stage", stage)):
        if word and setting.scope != scope:
            able = listed([name for name, other in SETTINGS.items() if other.scope == scope])
            cause = f"{setting.name} cannot be set for one {scope}"
            raise InputError(cause, place.of(word), f"Only {able} can.")
    if group and setting is General.machine:
        raise InputError("the machine is chosen for the whole table", place.of(group))
    at_value = place.at(place.text.rfind(given)) if isinstance(given, str) and given else place
    try:
        value = setting.read(given)
    except ValueError as error:
        raise InputError(str(error), at_value) from None
    if setting is General.machine:
        value = find_machine(" ".join(value), at_value)
    if not table.groups:  # they could not be read, so no name can be looked up
        return []
    group = group and find_group(table, group, place)
    if setting is General.context:
        value = _context(table, value, at_value)
    if setting is General.stages:
        value = _stage_names(table, value, group, at_value)
    stages = find_stages(table, stage, group, place) if stage else None
    after_name = place.at(place.column - 1 + len(setting.name))
    channels = find_channels(table, channel, after_name) if channel else (None,)
    if len(channels) > 1:
        mend = f"Give {listed([str(name) for name in channels])} a line each."
        raise InputError(f"no channel {channel}", after_name.of(str(channel)), mend)
    if group and channel and channels[0] not in table.groups[group].channels:
        raise InputError(f"no channel {channel} in {group}", after_name.of(channel))
    return [Entry(setting.name, value, source, place, channels[0], group, stages)]


def _context(table: Table, names: tuple[str, ...], place: Place) -> tuple[str, ...]:
    if [fold(name) for name in names] == ["none"]:
        return ()
    return tuple(channel for name in names for channel in find_channels(table, name, place))


def _stage_names(
    table: Table, names: tuple[str, ...], group: str | None, place: Place
) -> tuple[str, ...]:
    counts = {len(each.ends) for name, each in table.groups.items() if group in (None, name)}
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
        count = len(entry.value) if entry.name == "stages" else 0
        key = (entry.name, count, entry.channel, entry.group, repr(entry.stages))
        if (other := first.setdefault(key, entry)).value != entry.value:
            cause = f"line {other.place.line} has already set this to {plainly(other.value)}"
            mend = f"A setting holds for the whole file. For one group: {entry.name} in GROUP: …"
            problems.add(cause, entry.place, mend)
