"""The last checks on a table, which must wait for the caller's machine and settings."""

from collections.abc import Sequence

from condbench.design.columns import context_of, lay_out, without_probes
from condbench.design.errors import Problems
from condbench.design.settings import General
from condbench.design.table import Claim, Group, ResolvedSetting, Source, Table
from condbench.design.text import listed, quoted
from condbench.machines import MACHINES, machine_of, settings_of
from condbench.machines.machine import ChannelMachine, Machine


def check_design(table: Table) -> None:
    """Refuse what would silently mean something else, under any machine."""
    problems = Problems()
    for group in table.groups.values():
        if table.settings[group.name].value(General.idle) and _probe_decides_context(table, group):
            cause = f"in {quoted(group.name)}, only a probe comes without X, so is X the context?"
            mend = "Add context: X, and the idle columns hold X. With context: none they are rest."
            problems.add(cause, group.place, mend)
    for claim in table.claims:
        if unit := _one_unit(table, claim):
            context = listed(context_of(table, table.groups[claim.readings[0].group]))
            mend = f"A unit gains the context, {context}. If it is a cue, add context: none."
            cause = f"both sides of this claim read ◊[{unit}]"
            problems.add(cause, claim.place, mend if context else "")
    problems.raise_any()


def ready(table: Table) -> list[str]:
    """Refuses a table that cannot run as it was meant. Gives remarks on one that can."""
    check_design(table)
    problems, machine = Problems(), machine_of(table)
    is_named = any(entry.name == General.machine.name for entry in table.entries)
    for entry in lacking(table, machine):
        owners = [name for name, other in MACHINES.items() if entry.name in other.settings]
        if any(entry.name == each.name for each in table.swept):
            mend = f"It is a setting of {listed(owners)}."
            problems.add(f"{machine.name} has no {entry.name} to sweep", entry.place, mend)
        elif entry.source == Source.FILE and not is_named:
            cause = f"no machine is named, and {machine.name}, the default, has no {entry.name}"
            problems.add(cause, entry.place, f"Add a line such as machine: {owners[0]}")
    for entry in table.swept:
        if len(entry.value) != len(table.swept[0].value):
            problems.add("the lists of a sweep must be of one length", entry.place)
    for entry in table.entries:  # a table may have been read before its machine was known
        setting = machine.settings.get(entry.name)
        scope = "channel" if entry.channel else "stage" if entry.stages else None
        if setting and (not setting.accepts(entry.value) or scope not in (None, setting.scope)):
            problems.add(f"{machine.name}'s {entry.name} cannot be set like this", entry.place)
    problems.raise_any()
    names = (entry.name for entry in lacking(table, machine))
    remarks = [f"{name} has no effect, as {machine.name} has no such setting" for name in names]
    if not any(own.value(ChannelMachine.unique_cues) for own in table.settings.values()):
        heads = [table.key_of(entry) for entry in table.entries if entry.is_for_a_compound]
        remarks += [f"{head} has no effect, as unique-cues is off" for head in heads[:1]]
    return [*table.warnings, *remarks]


def unused_by_all(table: Table, machines: Sequence[type[Machine]]) -> list[str]:
    names = set.intersection(*({entry.name for entry in lacking(table, each)} for each in machines))
    return [f"{name} has no effect, as no machine here has it" for name in sorted(names)]


def lacking(table: Table, machine: type[Machine]) -> list[ResolvedSetting]:
    """The first entry of each setting that a machine does not have."""
    first: dict[str, ResolvedSetting] = {}
    for entry in table.entries:
        first.setdefault(entry.name, entry)
    return [entry for name, entry in first.items() if name not in settings_of(machine)]


def _probe_decides_context(table: Table, group: Group) -> bool:
    taught = without_probes(group)
    has_cues = any(event.cues for trial in taught.trials for event in trial)
    return has_cues and context_of(table, taught) != context_of(table, group)


def _one_unit(table: Table, claim: Claim) -> str:
    """The name of the unit, if both sides of a claim come to the same reading."""
    first, second = claim.readings[0], claim.readings[-1]
    if len(claim.readings) == 1 or (first.response, first.group) != (second.response, second.group):
        return ""
    differing = set(first.channels) ^ set(second.channels)
    ends = table.groups[first.group].ends
    when = {int(ends[-1 if each.stage is None else each.stage]) for each in (first, second)}
    if len(when) > 1 or not differing <= set(context_of(table, table.groups[first.group])):
        return ""
    columns = lay_out(table, first.group)
    units = {unit for each in claim.readings for unit in columns.units_meant(each)[0]}
    return columns.channels.name(units.pop()) if len(units) == 1 else ""
