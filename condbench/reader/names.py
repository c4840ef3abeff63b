"""Finds the machines, groups, stages and channels that a setting, a note or a claim names."""

import re
from functools import lru_cache

from condbench.design.channels import split_unit
from condbench.design.errors import InputError, Place
from condbench.design.table import Stages, Table
from condbench.design.text import fold, listed, nearest, quoted
from condbench.machines import MACHINES


class NotInTableError(InputError):
    """A name that is sound, but that this table does not have."""


def _as_spoken(name: str) -> str:
    """The letters of a machine's name, so that "the Rescorla & Wagner model" finds it."""
    return re.sub(
        r"\b(?:the|and|model|rule|machine|filter)\b|['’]s\b|\(\d{4}\)|[\W_]", "", fold(name)
    )


def machine_called(name: str) -> str | None:
    """The machine of that name, however it is spaced, or None."""
    spoken = _as_spoken(name[:80])
    return next((known for known in MACHINES if known.replace("-", "") == spoken), None)


@lru_cache(256)
def machine_near(name: str) -> str | None:
    """The machine that a name is, starts, gives the initials of, or misspells."""
    spoken, known = _as_spoken(name[:80]), {_as_spoken(each): each for each in MACHINES}
    initials = {"".join(w[0] for w in each.split("-")): each for each in MACHINES if "-" in each}
    started = [each for key, each in known.items() if len(spoken) > 3 and key.startswith(spoken)]
    misspelt = known.get(nearest(spoken, known, 0.8) or "")
    return known.get(spoken) or initials.get(spoken) or next(iter(started), misspelt)


def find_machine(name: str, place: Place | None = None) -> str:
    if not (machine := machine_called(name)):
        guess = machine_near(name)
        mend = f"Did you mean {guess}?" if guess else "condbench list names the machines."
        raise InputError(f"no machine {quoted(name)}", place, mend)
    return machine


def split_group(table: Table, text: str, word: str) -> tuple[str, str | None]:
    """`GROUP word STAGE` as its group and its stage. A group's own name may hold the word."""
    parts = re.fullmatch(rf"(?i)(.+) {word} (.+)", text)
    return (parts[1], parts[2]) if parts and not table.groups_called(text) else (text, None)


def find_group(table: Table, name: str, place: Place | None) -> str:
    if len(found := table.groups_called(name)) == 1:
        return found[0]
    place = place and place.of(name)
    if found:
        raise InputError(f"{quoted(name)} could be {listed(found, word='or')}", place)
    there = "the groups are" if len(table.groups) > 1 else "the only group is"
    raise NotInTableError(f"no group {name[:80]}; {there} {listed(table.group_names)}", place)


def find_written_group(table: Table, name: str, place: Place) -> str:
    """A group's name, or G for all of the groups `G for food` that several reinforcers make."""
    found = {table.groups[each].written_name for each in table.groups_called(name)}
    exact = [each for each in found if fold(each) == fold(name)]
    if len(table.groups_called(name)) > 1 and len(exact or found) == 1:
        return (exact or list(found))[0]
    return find_group(table, name, place)


def groups_in(table: Table, group: str | None) -> list[str]:
    """The groups that a name from `find_written_group` stands for. None stands for all."""
    if group is None or group in table.groups:
        return [group] if group else list(table.groups)
    return [f"{group} for {reinforcer}" for reinforcer in table.reinforcers]


def find_stages(table: Table, name: str, group: str | None, place: Place) -> Stages:
    """The stages of that name or number, in one group or in each that has one."""
    stages = table.stages_called.get(re.sub(r"^stage (?=\d+$)", "", fold(name)), {})
    stages = table.stages_called.get(fold(name), stages)
    if group:
        stages = {each: stages[each] for each in groups_in(table, group) if each in stages}
    if stages:
        return stages
    first = groups_in(table, group)[0]
    names, count = table.stage_names(first), len(table.groups[first].ends)
    there = f"the stages are {listed(names)}" if names else f"the last is stage {count:,}"
    mend = "" if names else "Name the stages with a line such as stages: training, test."
    raise NotInTableError(f"no stage {name[:80]}; {there}", place.of(name), mend)


def find_channels(table: Table, unit: str, place: Place) -> tuple[str, ...]:
    try:
        return split_unit(unit, table.channels)
    except ValueError as error:
        named = (
            name for name in table.reinforcers if fold(f"no channel {name};") in fold(str(error))
        )
        mend = "".join(f"{name} is the reinforcer; name the cues alone." for name in named)
        raise NotInTableError(str(error), place.of(unit), mend) from None
