"""Finds the machines, groups, stages and channels that a setting, a note or a claim names."""

import re

from condbench.design.channels import split_unit
from condbench.design.errors import InputError, Place
from condbench.design.table import Stages, Table
from condbench.design.text import fold, listed, nearest, quoted
from condbench.machines import MACHINES


class NotInTableError(InputError):
    """A name that is sound, but that this table does not have."""


def find_machine(name: str, place: Place | None = None) -> str:
    key = re.sub(r"[-_\s‐‑–—]+", "-", fold(name))
    if key not in MACHINES:
        starts = [known for known in MACHINES if known.startswith(key)]
        guess = starts[0] if len(starts) == 1 else nearest(key, MACHINES)
        mend = f"Did you mean {guess}?" if guess else f"The machines are {listed(list(MACHINES))}."
        raise InputError(f"no machine {quoted(name)}", place, mend)
    return key


def split_group(table: Table, text: str, word: str) -> tuple[str, str | None]:
    """`GROUP word STAGE` as its group and its stage. A group's own name may hold the word."""
    parts = re.fullmatch(rf"(?i)(.+) {word} (.+)", text)
    if not parts or any(_key(name).startswith(_key(text)) for name in table.groups):
        return text, None
    return parts[1], parts[2]


def _key(name: str) -> str:
    """A colon would end the head of a setting or a note, so a group's may be left out."""
    return fold(name.replace(":", " ")).strip('"')


def find_group(table: Table, name: str, place: Place | None) -> str:
    """By its name, its title or a unique start of its name, in any letter case."""
    if name in table.groups:
        return name
    key = _key(name)
    for found in (
        [g for g, group in table.groups.items() if key in (_key(g), _key(group.title))],
        [g for g in table.groups if _key(g).startswith(key)],
    ):
        if len(found) == 1:
            return found[0]
    place = place and place.of(name)
    if found:
        raise InputError(f"{quoted(name)} could be {listed(found).replace(' and ', ' or ')}", place)
    there = "the groups are" if len(table.groups) > 1 else "the only group is"
    raise NotInTableError(f"no group {name[:80]}; {there} {listed(list(table.groups))}", place)


def find_stages(table: Table, name: str, group: str | None, place: Place) -> Stages:
    """The stages of that name or number, in one group or in each that has one."""
    key, found = fold(name), {}
    number = re.fullmatch(r"(?:stage )?([0-9]{1,9})", key)
    groups = [group] if group else list(table.groups)
    for each in groups:
        named = tuple(at for at, label in enumerate(table.stage_names(each)) if fold(label) == key)
        if named:
            found[each] = named
        elif number and 0 < int(number[1]) <= len(table.groups[each].ends):
            found[each] = (int(number[1]) - 1,)
    if not found:
        names = list(dict.fromkeys(label for each in groups for label in table.stage_names(each)))
        most = max(len(table.groups[each].ends) for each in groups)
        there = f"the stages are {listed(names)}" if names else f"the last is stage {most:,}"
        mend = "" if names else "Name the stages with a line such as stages: training, test."
        raise NotInTableError(f"no stage {name[:80]}; {there}", place.of(name), mend)
    return found


def find_channels(table: Table, unit: str, place: Place) -> tuple[str, ...]:
    try:
        return split_unit(unit, table.channels)
    except ValueError as error:
        mend = "F is the reinforcer; name the cues alone." if "no channel F;" in str(error) else ""
        raise NotInTableError(str(error), place.of(unit), mend) from None
