"""The functions that `import condbench` offers, but for fitting.

The panels and the app are imported when they are first called for.
"""

import os
import warnings
from collections.abc import Mapping
from contextvars import Context
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from condbench.api.run import Run
from condbench.design.errors import InputError, Place
from condbench.design.table import Table
from condbench.design.text import column_number, listed, quoted
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.formats.checks import check_runnable
from condbench.formats.log_columns import Names
from condbench.formats.opening import MachineSpec, Options, open_sheet, open_table, open_text
from condbench.formats.sheet import sheet_of_columns
from condbench.results.claims import Verdict, verdicts

if TYPE_CHECKING:
    from textual.app import App

    from condbench.scenes.view import View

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
    participant: Names = None,
    cues: Names = None,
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
    return open_sheet(sheet_of_columns(data), Options.of_keywords(None, keywords))


def _source(table: TableOrName) -> Table | Path:
    return table if isinstance(table, Table) else paths.locate(table)


def _table_to_run(
    source: TableOrName, machine: MachineSpec | None, settings: Mapping[str, object]
) -> Table:
    table = open_table(_source(source), Options.of_keywords(machine, settings))
    for warning in check_runnable(table):
        warnings.warn(warning, stacklevel=3)
    return table


# Running


def run(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> dict[str, Run]:
    """Run every group, by name and in the file's order. Settings beat those of the file."""
    if (table := _table_to_run(table, machine, settings)).swept:
        raise InputError("run takes one value for a setting; sweep takes many")
    return _runs(table)


def sweep(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> dict[str, Run]:
    """Run every group at each value of some settings. Arrays gain a leading axis.

    Several lists of one length move together. A run that diverges is NaN, and marked in
    its group's `diverged`.
    """
    if not (table := _table_to_run(table, machine, settings)).swept:
        raise InputError("a sweep needs a list of values, as in rate=[0.1, 0.2, 0.3]")
    return _runs(table)


def _runs(table: Table) -> dict[str, Run]:
    return {name: Run(traces) for name, traces in run_groups(table, trace=True).items()}


def check(
    table: TableOrName, machine: MachineSpec | None = None, **settings: object
) -> list[Verdict]:
    """The verdict on each of a table's claims. With a list of values, it holds arrays."""
    table = _table_to_run(table, machine, settings)
    return verdicts(table, run_groups(table))


# Drawing


def render(
    table: TableOrName,
    panel: str = "bench",
    *,
    machine: MachineSpec | None = None,
    group: str | None = None,
    column: int | str = 1,
    unit: str | None = None,
    view: str = "plots",
    size: tuple[int, int] = (80, 24),
    ascii: bool = False,
    **settings: object,
) -> str:
    """One panel as text, the same in any environment. `size` is that of the terminal."""
    from condbench.panels.glyphs import ascii_only
    from condbench.panels.named import panel_named
    from condbench.panels.text import Size, as_text
    from condbench.scenes.builder import SceneBuilder

    is_pair = isinstance(size, tuple | list) and len(size) == 2
    if not (is_pair and all(isinstance(side, Integral) and 0 < side < 1_000 for side in size)):
        raise InputError("a size is a width and a height, as in (80, 24), each under 1000")
    if (table := _table_to_run(table, machine, settings)).swept:
        raise InputError("a panel takes one value for a setting")
    chosen, context = _view(table, group, column, unit, view), Context()
    context.run(ascii_only.set, ascii)
    return as_text(context.run(panel_named, panel, SceneBuilder(table), chosen, Size(*size)))


def bench(
    table: TableOrName = "kamin",
    *,
    machine: MachineSpec | None = None,
    group: str | None = None,
    column: int | str = 1,
    unit: str | None = None,
    view: str = "plots",
    **settings: object,
) -> "App[None]":
    """The Textual app, to `run` or to test."""
    from condbench.app.app import BenchApp
    from condbench.app.document import Document

    document = Document(_source(table), Options.of_keywords(machine, settings))
    return BenchApp(document, _view(document.builder.table, group, column, unit, view))


def _view(
    table: Table, group: str | None, column: int | str, unit: str | None, page: str
) -> "View":
    from condbench.panels.named import view_of
    from condbench.scenes.view import VIEWS, Page

    if (number := column_number(str(column))) is None:
        raise InputError(f'a column is a whole number from 0, or "end", not {column}')
    if page not in VIEWS:
        raise InputError(f"no view {quoted(str(page))}; the views are {listed(VIEWS)}")
    return replace(view_of(table, group, number, unit), page=Page(page))
