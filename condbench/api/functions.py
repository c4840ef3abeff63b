"""Reading a table, running it and checking its claims."""

import os
import warnings
from collections.abc import Mapping

from condbench.api.run import Run
from condbench.design.errors import InputError, Place
from condbench.design.table import Table
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.formats.checks import ready
from condbench.formats.machine_spec import MachineSpec
from condbench.formats.opening import Options, laid_over, open_table, opened
from condbench.results.claims import Verdict, verdicts

TableOrName = Table | str | os.PathLike[str]


def load(
    table: str | os.PathLike[str], machine: MachineSpec | None = None, **settings: object
) -> Table:
    """Read a table from a path, or a bundled one by its name."""
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"a table is given by its path or name, not by {type(table).__name__}")
    return open_table(paths.locate(table), Options.of_keywords(machine, settings))


def parse(
    text: str, file: str = "<text>", machine: MachineSpec | None = None, **settings: object
) -> Table:
    """Read a table from its text. `file` is what errors call it."""
    if not isinstance(text, str):
        raise InputError(f"parse takes a str, not {type(text).__name__}", Place(file))
    options = Options.of_keywords(machine, settings)
    return opened(text, file, options)


def run(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> dict[str, Run]:
    """Run every group, by name and in the file's order. Settings beat those of the file."""
    if (table := prepared(table, machine, settings)).swept:
        raise InputError("run takes one value for a setting; sweep takes many")
    return {name: Run(history) for name, history in run_groups(table, trace=True).items()}


def sweep(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> dict[str, Run]:
    """Run every group at each value of some settings. Arrays gain a leading axis.

    Several lists of one length move together. A run that diverges is NaN, and marked in
    its group's `diverged`.
    """
    if not (table := prepared(table, machine, settings)).swept:
        raise InputError("a sweep needs a list of values, as in rate=[0.1, 0.2, 0.3]")
    return {name: Run(history) for name, history in run_groups(table, trace=True).items()}


def check(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> list[Verdict]:
    """The verdict on each of a table's claims. With a list of values, it holds arrays."""
    table = prepared(table, machine, settings)
    return verdicts(table, run_groups(table))


def prepared(
    table: TableOrName, machine: MachineSpec | None, settings: Mapping[str, object]
) -> Table:
    if isinstance(table, Table):
        table = laid_over(table, Options.of_keywords(machine, settings))
    else:
        table = load(table, machine, **settings)
    for remark in ready(table):
        warnings.warn(remark, stacklevel=3)
    return table
