"""Finds the groups, stages and channels that a setting, a note or a claim names."""

import re

from condbench.design.channels import split_unit
from condbench.design.errors import InputError, Place
from condbench.design.table import Stages, Table
from condbench.design.text import fold, listed, quoted


def find_group(table: Table, name: str, place: Place | None) -> str:
    """By its name, its title or a unique start of its name, in any letter case."""
    if name in table.groups:
        return name
    key = fold(name).strip('"')
    for found in (
        [g for g, group in table.groups.items() if key in (fold(g), fold(group.title))],
        [g for g in table.groups if fold(g).startswith(key)],
    ):
        if len(found) == 1:
            return found[0]
    place = place and place.of(name)
    if found:
        raise InputError(f"{quoted(name)} could be {listed(found).replace(' and ', ' or ')}", place)
    there = "the groups are" if len(table.groups) > 1 else "the only group is"
    raise InputError(f"no group {name[:80]}; {there} {listed(list(table.groups))}", place)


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
        raise InputError(f"no stage {name[:80]}; {there}", place.of(name), mend)
    return found


def find_channels(table: Table, unit: str, place: Place) -> tuple[str, ...]:
    try:
        return split_unit(unit, table.channels)
    except ValueError as error:
        mend = "F is the reinforcer; name the cues alone." if "no channel F;" in str(error) else ""
        raise InputError(str(error), place.of(unit), mend) from None
