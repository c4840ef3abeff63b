"""The last checks on a table, which must wait for the caller's machine and settings."""

from condbench.design.columns import context_of, lay_out, without_probes
from condbench.design.errors import Problems
from condbench.design.settings import General
from condbench.design.table import Claim, Group, ResolvedSetting, Source, Table
from condbench.design.text import listed, quoted
from condbench.engine.lattice import lattice_of
from condbench.machines import MACHINES, machine_of, settings_of
from condbench.machines.machine import ChannelMachine, Machine


def check_design(table: Table) -> None:
    """Refuse what would silently mean something else, under any machine."""
    problems = Problems()
    for group in table.groups.values():
        is_idle = table.settings[group.name].value(General.idle)
        if (is_idle or table.claims) and _probe_decides_context(table, group):
            cause = f"in {quoted(group.name)}, only a probe comes without X, so is X the context?"
            idle = "Add context: X, and the idle columns hold X. With context: none they are rest."
            claims = "Add context: X, and a claim about A reads ◊[XA]; or context: none, for ◊[A]."
            problems.add(cause, group.place, idle if is_idle else claims)
    for observed in table.observed:
        with problems.caught():
            lattice_of(table, observed.group).columns.blocks(observed)
    for claim in table.claims:
        if unit := _one_unit(table, claim):
            context = listed(context_of(table, table.groups[claim.readings[0].group]))
            mend = f"A unit gains the context, {context}. If it is a cue, add context: none."
            cause = f"both sides of this claim read ◊[{unit}]"
            problems.add(cause, claim.place, mend if context else "")
    problems.raise_any()


def check_runnable(table: Table) -> list[str]:
    """Refuse a table that cannot run as it was meant, and return warnings on one that can."""
    check_design(table)
    problems, machine = Problems(), machine_of(table)
    is_named = any(given.name == General.machine.name for given in table.entries)
    for given in lacking(table, machine):
        owners = [name for name, other in MACHINES.items() if given.name in other.settings]
        if any(given.name == each.name for each in table.swept):
            mend = f"It is a setting of {listed(owners)}."
            problems.add(f"{machine.name} has no {given.name} to sweep", given.place, mend)
        elif given.source == Source.FILE and not is_named:
            cause = f"no machine is named, and {machine.name}, the default, has no {given.name}"
            problems.add(cause, given.place, f"Add a line such as machine: {owners[0]}")
    for given in table.swept:
        if len(given.value) != len(table.swept[0].value):
            problems.add("the lists of a sweep must be of one length", given.place)
    for given in table.entries:  # a table may have been read before its machine was known
        setting = machine.settings.get(given.name)
        scope = "channel" if given.channel else "stage" if given.stages else None
        if setting and (not setting.accepts(given.value) or scope not in (None, setting.scope)):
            problems.add(f"{machine.name}'s {given.name} cannot be set like this", given.place)
    problems.raise_any()
    names = (given.name for given in lacking(table, machine))
    warnings = [f"{name} has no effect, as {machine.name} has no such setting" for name in names]
    if not any(own.value(ChannelMachine.unique_cues) for own in table.settings.values()):
        keys = [table.key_of(given) for given in table.entries if given.is_for_a_compound]
        warnings += [f"{key} has no effect, as unique-cues is off" for key in keys[:1]]
    return [*table.warnings, *warnings, *machine.warnings(table)]


def lacking(table: Table, machine: type[Machine]) -> list[ResolvedSetting]:
    """Each setting that a machine does not have, where it is first given."""
    first: dict[str, ResolvedSetting] = {}
    for given in table.entries:
        first.setdefault(given.name, given)
    return [given for name, given in first.items() if name not in settings_of(machine)]


def _probe_decides_context(table: Table, group: Group) -> bool:
    taught = without_probes(group)
    has_cues = any(event.cues for event in taught.events)
    return has_cues and context_of(table, taught) != context_of(table, group)


def _one_unit(table: Table, claim: Claim) -> str:
    """The name of the unit, if both sides of a claim come to the same reading."""
    first, second = claim.readings[0], claim.readings[-1]
    if len(claim.readings) == 1 or (first.measure, first.group) != (second.measure, second.group):
        return ""
    if first.measure == "probe":  # it gains no context
        is_same = (set(first.channels), first.stage) == (set(second.channels), second.stage)
        return "+".join(first.channels) if is_same else ""
    differing = set(first.channels) ^ set(second.channels)
    ends = table.groups[first.group].ends
    when = {int(ends[-1 if each.stage is None else each.stage]) for each in (first, second)}
    if len(when) > 1 or not differing <= set(context_of(table, table.groups[first.group])):
        return ""
    columns = lay_out(table, first.group)
    units = {unit for each in claim.readings for unit in columns.units_meant(each)[0]}
    return columns.channels.name(units.pop()) if len(units) == 1 else ""
