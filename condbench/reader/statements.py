"""Reads what a table says about its groups: notes on stages, claims and observed figures."""

import math
import re

import numpy as np

from condbench.design.channels import Channels
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER
from condbench.design.table import OBSERVED, Claim, Group, Note, Observed, Reading, Stages, Table
from condbench.design.text import listed, quoted
from condbench.reader.lines import number_of, read_at
from condbench.reader.names import (
    find_channels,
    find_group,
    find_machine,
    find_stages,
    find_written_group,
    split_group,
)

NOTE = re.compile(r"(?!Note (?:that|to|on|for|about|the) )(?i:note)\s+([^:\s][^:]*):(.*)")
CLAIM = re.compile(r"(?i)expect\s*:")
OBSERVED_LINE = re.compile(r"(?i)observed\s+([^:\s].{0,500}):([^:]*)")
FIGURES = (
    "After the colon write only figures, with a comma and a space between them, as in 0.21, 0.36.\n"
    "Write NA for a missing one, and # before a remark."
)

_MISSING = ("na", "nan", "n/a")
_LAMP = re.compile(r"(?i)(.+) is (on|off)")
_RELATION = re.compile(" ?([<>=]+|[≤≥≠]) ?")
_READING = re.compile(r"(?i)(response )?([^ +]+(?: ?\+ ?[^ +]+)*+)(?: after (.+?))??(?: in (.+))?")
_FLIPPED = {"<": ">", ">": "<", "=": "="}
_FORMS = (
    "Write expect: B in Blocking < B in Control, with <, > or =, or expect: A > 0.5,\n"
    "or expect: response A in Rested after test is on (or off). XA? reads the probes of XA."
)


def read_note(table: Table, text: str, place: Place) -> Note:
    """The note in `note STAGE [in GROUP] [under MACHINE]: text`."""
    note = NOTE.match(text)
    assert note
    scope, words, after = note[1].strip(), " ".join(note[2].split()), place.after(len("note"))
    try:
        return Note(words, scope, _stages_of_note(table, scope, after))
    except InputError:  # a stage's or a group's own name may hold the word under
        if not (parts := re.fullmatch(r"(?i)(.+)\s+under\s+(.+?)(\s+in\s+.+)?", scope)):
            raise
    machine = find_machine(parts[2], after.of(parts[2]))
    return Note(words, scope, _stages_of_note(table, parts[1] + (parts[3] or ""), after), machine)


def _stages_of_note(table: Table, scope: str, place: Place) -> Stages:
    try:
        return find_stages(table, scope, None, place)
    except InputError:
        if not (parts := re.fullmatch(r"(?i)(.+?)\s+in\s+(.+)", scope)):
            raise
    return find_stages(table, parts[1], find_written_group(table, parts[2], place), place)


def read_claim(table: Table, text: str, place: Place) -> Claim:
    body = " ".join(text.partition(":")[2].split()).removesuffix(".")
    place = place.at(place.text.find(":") + 1)
    if len(body) > 1_000:
        raise InputError("this is too long to be a claim", place, _FORMS)
    errors = []
    for relation, sides in _ways_to_split(body):
        try:
            if relation not in (*_FLIPPED, "on", "off"):
                cause = f"a claim compares by <, > or =, not {relation}"
                raise InputError(cause, place.of(relation))
            if len(sides) == 2 and re.fullmatch(NUMBER, sides[0]):
                relation, sides = _FLIPPED[relation], sides[::-1]
            number = read_at(place.of(sides[-1]), number_of, sides[-1]) if len(sides) == 2 else None
            sides = sides if number is None else sides[:1]
            readings = tuple(_reading(table, side, place.of(side)) for side in sides)
            if relation in ("on", "off") and readings[0].measure == "probe":
                mend = "Compare it with a number, as in XA? > 0.1."
                raise InputError("a probe has no lamp", place.of("?"), mend)
            return Claim(body, relation, readings, number, place.of(body[:1]))
        except InputError as error:
            errors.append(error)
    where = place.of(body[:1])
    raise errors[0] if errors else InputError("a claim needs <, >, = or is on", where, _FORMS)


def compares_readings(table: Table, text: str) -> bool:
    """Whether text is a claim but for its first word. `N = 24` is none, even if N is a cue."""

    def is_reading(side: str) -> bool:
        parts = _READING.fullmatch(side)
        try:
            return bool(parts and find_channels(table, parts[2].removesuffix("?"), Place("")))
        except InputError:
            return False

    for relation, sides in _ways_to_split(text.removesuffix(".")):
        numbers = [side for side in sides if relation != "=" and re.fullmatch(NUMBER, side)]
        if 0 < sum(map(is_reading, sides)) == len(sides) - len(numbers):
            return True
    return False


def _ways_to_split(body: str) -> list[tuple[str, tuple[str, ...]]]:
    """Each relation and its sides that a claim could have: a group's name may hold a sign."""
    signs = sorted(_RELATION.finditer(body), key=lambda sign: -len(sign[0]))[:9]
    ways: list[tuple[str, tuple[str, ...]]]
    ways = [(lamp[2].lower(), (lamp[1],))] if (lamp := _LAMP.fullmatch(body)) else []
    return ways + [(sign[1], (body[: sign.start()], body[sign.end() :])) for sign in signs]


def _reading(table: Table, text: str, place: Place) -> Reading:
    if not (parts := _READING.fullmatch(text)):
        raise InputError(f"cannot read {quoted(text)} as a unit in a group", place, _FORMS)
    channels = find_channels(table, parts[2].removesuffix("?"), place)
    name, stage = split_group(table, parts[4], "after", parts[3])
    group = _only_group(table, name, parts[2], place)
    stages = find_stages(table, stage, group, place)[group] if stage else (None,)
    if len(stages) > 1:
        raise InputError(f"more than one stage is called {stage}", place, "Give its number.")
    if not parts[2].endswith("?"):
        return Reading("response" if parts[1] else "credit", channels, group, stages[0])
    reading = Reading("probe", channels, group, stages[0])
    _check_probe(table, reading, place.of(parts[2]))
    return reading


def _only_group(table: Table, name: str | None, unit: str, place: Place) -> str:
    """The group of that name, which a table of one group may leave out."""
    if not name and len(table.groups) > 1:
        mend = f"Write {unit} in GROUP; the groups are {listed(table.group_names)}."
        raise InputError(f"say which group {unit} is read in", place, mend)
    return find_group(table, name or table.group_names[0], place)


def _check_probe(table: Table, reading: Reading, place: Place) -> None:
    """Refuse a reading of probes that its group, or its stage, does not have."""
    group = table.groups[reading.group]
    channels, probes = Channels(group.channels, table.channels), _probes(group, reading.stage)
    if (wanted := channels.set_of(reading.channels)) not in probes:
        where = group.name if reading.stage is None else f"that stage of {group.name}"
        names = [f"{channels.name(cues)}?" for cues in probes]
        mend = f"Its probes are {listed(names)}." if names else "Add one, or leave out the ?."
        raise InputError(f"there is no probe {channels.name(wanted)}? in {where}", place, mend)


def _probes(group: Group, stage: int | None) -> list[int]:
    """The sets of cues that are probed in a group, or in one stage of it."""
    sequence = group.sequence
    if stage is not None:
        sequence = sequence[group.ends[stage - 1] if stage else 0 : group.ends[stage]]
    events = (
        event for kind in np.flatnonzero(np.bincount(sequence)) for event in group.trials[kind]
    )
    return list(dict.fromkeys(event.cues for event in events if event.is_probe))


def starts_with_a_figure(text: str) -> bool:
    first = re.split(r"[\s;%]|,(?!\d)", text.strip(" \t,;"))[0]
    return first.lower() in _MISSING or bool(re.fullmatch(rf"{NUMBER}(?:,.*)?", first))


def read_observed(table: Table, text: str, place: Place) -> Observed:
    """The figures in `observed CUES [in GROUP] [during STAGE]: 0.21, 0.36`."""
    line = OBSERVED_LINE.fullmatch(text)
    assert line
    observed = find_observed(table, " ".join(line[1].split()), place)
    return observed._replace(figures=_figures(line[2], place.at(place.text.rfind(":") + 1)))


def find_observed(table: Table, scope: str, place: Place) -> Observed:
    """What `CUES [in GROUP] [during STAGE]` picks out, with no figures yet."""
    parts = re.fullmatch(r"(?i)(.*?)(?: during (.+?))??(?: in (.+))?", scope)
    assert parts
    cues, after = parts[1], place.after(len(OBSERVED))
    name, stage = split_group(table, parts[3], "during", parts[2])
    cue_sets = tuple(find_channels(table, each.strip(), after) for each in cues.split("/"))
    group = _only_group(table, name, cues, after.of(cues))
    stages = find_stages(table, stage, group, after)[group] if stage else None
    return Observed(scope, cue_sets, group, stages, (), place)


def _figures(text: str, place: Place) -> tuple[float, ...]:
    """The figures that spaces, or commas and spaces, split. A missing one is NaN."""
    words = re.split(r"[,;]?\s+|;", text.strip())
    for separator in set("\t;") & set(text.strip()):
        empty_cell = re.compile(f"{separator} *(?:{separator}|$)")
        if empty := empty_cell.search(place.text, place.column - 1):
            mend = "Write NA for a missing figure, or take the cell out."
            raise InputError("this cell is empty", place.at(empty.start() + 1), mend)
    # 51,78 may be two figures if it stands alone, or among whole numbers that commas split.
    allows_comma = len(words) > 1 and (
        not re.search(r",\s", text) or all("," in word or word.isalpha() for word in words)
    )
    figures = []
    for word in words:
        place = place.of(word)
        is_missing = word.lower() in _MISSING
        figure = math.nan if is_missing else read_at(place, number_of, word.removesuffix("%"))
        if figure is None or word[0] == "," or ("," in word and not allows_comma):
            cause = f"{quoted(word)} is not one figure" if word else "a figure is missing here"
            raise InputError(cause, place, FIGURES)
        if abs(figure) > 1e15:
            raise InputError(f"{quoted(word)} is too large", place)
        figures.append(figure)
        place = place.after(len(word))
    if all(map(math.isnan, figures)):
        raise InputError("every figure here is missing", place, "Take out the line.")
    return tuple(figures)
