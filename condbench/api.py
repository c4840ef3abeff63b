"""What `import condbench` offers."""

import os
import warnings
from collections.abc import Mapping

from condbench.design.errors import InputError, Place
from condbench.design.table import Source, Table
from condbench.design.text import listed
from condbench.engine import progress
from condbench.engine.run import Run, runs_of
from condbench.machines import MACHINES, settings_of
from condbench.reader import files
from condbench.reader import parse as reading
from condbench.reader.entries import keywords, with_settings
from condbench.reader.ready import check_design, check_machine, lacking
from condbench.results.claims import Verdict, verdicts

__all__ = ["InputError", "Run", "Table", "Verdict", "check", "load", "parse", "run", "sweep"]

TableOrName = Table | str | os.PathLike[str]


def run(table: TableOrName, machine: str | None = None, **settings: object) -> dict[str, Run]:
    """Run every group, by name and in the file's order. Settings beat those of the file."""
    table = _prepared(table, machine, settings)
    if table.swept:
        raise InputError("run takes one value for a setting; sweep takes many")
    return _worked_out(runs_of(table))


def sweep(table: TableOrName, machine: str | None = None, **settings: object) -> dict[str, Run]:
    """Run every group at each value of some settings. Arrays gain a leading axis.

    Several lists of one length move together. A run that diverges is NaN, and marked in
    its group's `diverged`.
    """
    table = _prepared(table, machine, settings)
    if not table.swept:
        raise InputError("a sweep needs a list of values, as in rate=[0.1, 0.2, 0.3]")
    return _worked_out(runs_of(table))


def check(table: TableOrName, machine: str | None = None, **settings: object) -> list[Verdict]:
    """The verdict on each of a table's claims. With a list of values, it holds arrays."""
    table = _prepared(table, machine, settings)
    runs = runs_of(table)
    for each in progress.track(runs.values()):
        each.refuse_divergence()
    return verdicts(table, runs)


def load(table: str | os.PathLike[str], **settings: object) -> Table:
    """Read a table from a path, or a bundled one by its name."""
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"a table is given by its path or name, not by {type(table).__name__}")
    text, file = files.read_text(files.locate(table))
    return parse(text, file, **settings)


def parse(text: str, file: str = "<text>", **settings: object) -> Table:
    """Read a table from its text. `file` is what errors call it."""
    if not isinstance(text, str):
        raise InputError(f"parse takes a str, not {type(text).__name__}", Place(file))
    given = list(keywords(settings))
    return with_settings(reading.parse(text, file, given), given, Source.CALLER)


def _prepared(table: TableOrName, machine: str | None, settings: Mapping[str, object]) -> Table:
    given = {"machine": machine, **settings} if machine else settings
    if isinstance(table, Table):
        table = with_settings(table, keywords(given), Source.CALLER)
    else:
        table = load(table, **given)
    check_design(table)
    check_machine(table)
    _check_sweep(table)
    for remark in unused(table):
        warnings.warn(remark, stacklevel=3)
    return table


def unused(table: Table) -> list[str]:
    names = (entry.name for entry in lacking(table))
    return [f"{name} has no effect, as {table.machine} has no such setting" for name in names]


def _check_sweep(table: Table) -> None:
    known = settings_of(MACHINES[table.machine])
    for entry in table.swept:
        if entry.name not in known:
            able = [
                name for name, machine in MACHINES.items() if entry.name in settings_of(machine)
            ]
            mend = f"It is a setting of {listed(able)}."
            raise InputError(f"{table.machine} has no {entry.name} to sweep", entry.place, mend)
        if len(entry.value) != len(table.swept[0].value):
            raise InputError("the lists of a sweep must be of one length", entry.place)


def _worked_out(runs: dict[str, Run]) -> dict[str, Run]:
    for each in progress.track(runs.values()):
        each.recorder.warm()
        each.refuse_divergence()
    return runs
