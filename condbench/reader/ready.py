"""The last checks on a table, which must wait for the caller's machine and settings."""

from condbench.design.columns import context_of, lay_out
from condbench.design.errors import Problems
from condbench.design.settings import General
from condbench.design.table import Claim, Entry, Group, Outcome, Source, Table
from condbench.design.text import listed, quoted
from condbench.machines import MACHINES, settings_of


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


def check_machine(table: Table) -> None:
    """A setting of another machine, where none is named, is a sign that one was meant."""
    if any(entry.name == General.machine.name for entry in table.entries):
        return
    problems = Problems()
    for entry in lacking(table):
        if entry.source == Source.FILE:
            owners = [name for name, machine in MACHINES.items() if entry.name in machine.settings]
            cause = f"no machine is named, and {table.machine}, the default, has no {entry.name}"
            mend = f"Add a line such as machine: {owners[0]}" if owners else ""
            problems.add(cause, entry.place, mend)
    problems.raise_any()


def lacking(table: Table) -> list[Entry]:
    """The first entry of each setting that the table's machine does not have."""
    known = settings_of(MACHINES[table.machine])
    first: dict[str, Entry] = {}
    for entry in table.entries:
        if entry.name not in known:
            first.setdefault(entry.name, entry)
    return list(first.values())


def _probe_decides_context(table: Table, group: Group) -> bool:
    learned = tuple(trial for trial in group.trials if trial.outcome != Outcome.PROBE)
    without_probes = context_of(table, group._replace(trials=learned))
    return without_probes != context_of(table, group) and any(trial.cues for trial in learned)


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
