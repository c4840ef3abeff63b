"""Reading and running tables, from Python."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from condbench.api.run import Run
from condbench.design.errors import InputError, Place
from condbench.design.table import Table
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.formats.checks import check_runnable
from condbench.formats.opening import open_columns, open_table, open_text
from condbench.formats.options import MachineSpec, OneOrMany, Options
from condbench.results.claims import Verdict, verdicts

TableOrName = Table | str | os.PathLike[str]


# Reading


def load(
    table: str | os.PathLike[str], machine: MachineSpec | None = None, **settings: object
) -> Table:
    """Read a table from a path, or a bundled one by its name."""
    return open_table(paths.locate(table), Options.of_keywords(machine, settings))


def parse(
    text: str, file: str = "<text>", machine: MachineSpec | None = None, **settings: object
) -> Table:
    """Read a table from its text. `file` is what errors call it."""
    if not isinstance(text, str):
        raise InputError(f"parse takes a str, not {type(text).__name__}", Place(file))
    return open_text(text, file, Options.of_keywords(machine, settings))


def from_trials(
    data: Any,
    participant: OneOrMany = None,
    cues: OneOrMany = None,
    outcome: str | None = None,
    response: str | None = None,
    compounds: str | None = None,
    **options: object,
) -> Table:
    """A table from a DataFrame or a mapping of columns, with a row for each trial.

    It takes a log's other options, and any settings, as `load` does.
    """
    columns = {"participant": participant, "cues": cues, "outcome": outcome, "response": response}
    keywords = {**columns, "compounds": compounds, **options}
    return open_columns(data, Options.of_keywords(None, keywords))


def source_of(table: TableOrName) -> Table | Path:
    return table if isinstance(table, Table) else paths.locate(table)


def table_to_run(
    source: TableOrName, machine: MachineSpec | None, settings: Mapping[str, object]
) -> Table:
    table = open_table(source_of(source), Options.of_keywords(machine, settings))
    for warning in check_runnable(table):
        warnings.warn(warning, stacklevel=3)
    return table


# Running


def run(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> dict[str, Run]:
    """Run every group, by name and in the file's order. Settings beat those of the file."""
    if (table := table_to_run(table, machine, settings)).swept:
        raise InputError("run takes one value for a setting; sweep takes many")
    return _runs(table)


def sweep(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> dict[str, Run]:
    """Run every group at each value of some settings. Arrays gain a leading axis.

    Several lists of one length move together. A run that diverges is NaN, and marked in
    its group's `diverged`.
    """
    if not (table := table_to_run(table, machine, settings)).swept:
        raise InputError("a sweep needs a list of values, as in rate=[0.1, 0.2, 0.3]")
    return _runs(table)


def _runs(table: Table) -> dict[str, Run]:
    return {name: Run(traces) for name, traces in run_groups(table, trace=True).items()}


def check(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> list[Verdict]:
    """The verdict on each of a table's claims. With a list of values, it holds arrays."""
    table = table_to_run(table, machine, settings)
    return verdicts(table, run_groups(table))
