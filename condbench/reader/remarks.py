"""Reads what a table says about its groups: notes on stages, and claims."""

import re

from condbench.design.errors import InputError, Place
from condbench.design.table import Claim, Note, Reading, Table
from condbench.design.text import listed, nearest, quoted
from condbench.reader.names import find_channels, find_group, find_stages, split_group

_NOTE = re.compile(r"(?!Note (?:that|to|on|for|about|the) )(?i:note)\s+([^:\s][^:]*):(.*)")
_LAMP = re.compile(r"(?i)(.+) is (on|off)")
_READING = re.compile(r"(?i)(response )?([^ +]+(?: ?\+ ?[^ +]+)*+)(?: after (.+?))??(?: in (.+))?")
_FORMS = (
    "Write expect: B in Blocking < B in Control, with <, > or =,\n"
    "or expect: response A in Rested after test is on (or off)."
)


def looks_like_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def looks_like_claim(text: str) -> bool:
    """Including a misspelt one, which would otherwise pass for text and never be checked."""
    if not (head := re.match(r"(?i)(e[a-z]{3,7})\s*([:;]?)\s*", text)):
        return False
    if head[1].lower() == "expect" and head[2]:
        return True
    claim = r"(?i)(response )?[^\s<>=]+( (in|after) .*?)?( ?[<>=]| is (on|off)\.?$)"
    body = text[head.end() :][:500]
    return bool(re.match(claim, body) and nearest(head[1].lower(), ["expect"], 0.8))


def read_note(table: Table, text: str, place: Place) -> Note:
    note = _NOTE.match(text)
    assert note
    stage, words = note[1].strip(), " ".join(note[2].split())
    after_note = place.after(len("note"))
    try:
        return Note(words, find_stages(table, stage, None, after_note), place)
    except InputError:
        if not (scoped := re.fullmatch(r"(?i)(.+?)\s+in\s+(.+)", stage)):
            raise
    group = find_group(table, scoped[2], after_note)
    return Note(words, find_stages(table, scoped[1], group, after_note), place)


def read_claim(table: Table, text: str, place: Place) -> Claim:
    head, colon, body = text.partition(":")
    if not colon or head.strip().lower() != "expect":
        raise InputError("a claim starts with expect:", place, _FORMS)
    body, place = " ".join(body.split()).removesuffix("."), place.at(place.text.find(":") + 1)
    if len(body) > 1_000:
        raise InputError("this is too long to be a claim", place, _FORMS)
    # A group's name may hold a sign of its own, so each place to split is tried in turn.
    signs = sorted(re.finditer(" ?([<>=]+|[≤≥≠]) ?", body), key=lambda sign: -len(sign[0]))
    splits: list[tuple[str, tuple[str, ...]]]
    splits = [(sign[1], (body[: sign.start()], body[sign.end() :])) for sign in signs[:9]]
    if lamp := _LAMP.fullmatch(body):
        splits.insert(0, (lamp[2].lower(), (lamp[1],)))
    errors = []
    for relation, sides in splits:
        try:
            if relation not in ("<", ">", "=", "on", "off"):
                raise InputError(
                    f"a claim compares by <, > or =, not {relation}", place.of(relation)
                )
            readings = tuple(_reading(table, side, place.of(side)) for side in sides)
            return Claim(body, relation, readings)
        except InputError as error:
            errors.append(error)
    where = place.of(body[:1])
    raise errors[0] if errors else InputError("a claim needs <, >, = or is on", where, _FORMS)


def _reading(table: Table, text: str, place: Place) -> Reading:
    if not (parts := _READING.fullmatch(text)):
        raise InputError(f"cannot read {quoted(text)} as a unit in a group", place, _FORMS)
    channels = find_channels(table, parts[2], place)
    name, stage = parts[4], parts[3]
    if name and not stage:
        name, stage = split_group(table, name, "after")
    if not name and len(table.groups) > 1:
        mend = f"Write {parts[2]} in GROUP; the groups are {listed(list(table.groups))}."
        raise InputError(f"say which group {parts[2]} is read in", place, mend)
    group = find_group(table, name or next(iter(table.groups)), place)
    stages = find_stages(table, stage, group, place)[group] if stage else (None,)
    if len(stages) > 1:
        raise InputError(f"more than one stage is called {stage}", place, "Give its number.")
    return Reading(bool(parts[1]), channels, group, stages[0])
