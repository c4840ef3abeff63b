"""The panels as text, and the bench as an app. Each loads its drawing library when it is called."""

import os
from contextvars import Context
from numbers import Integral
from typing import TYPE_CHECKING

from condbench.api.functions import TableOrName, prepared
from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.design.text import column_number
from condbench.formats import paths
from condbench.formats.machine_spec import MachineSpec
from condbench.formats.opening import Options

if TYPE_CHECKING:
    from textual.app import App


def render(
    table: TableOrName,
    panel: str = "bench",
    *,
    machine: MachineSpec | None = None,
    group: str | None = None,
    column: int | str = 1,
    unit: str | None = None,
    size: tuple[int, int] = (80, 24),
    **settings: object,
) -> str:
    """One panel as text, the same in any environment. `size` is that of the terminal."""
    from condbench.panels.named import panel_named, view_of
    from condbench.panels.text import Size, as_text
    from condbench.scenes.builder import SceneBuilder

    is_size = isinstance(size, tuple | list) and len(size) == 2
    if not (is_size and all(isinstance(side, Integral) and 0 < side < 1_000 for side in size)):
        raise InputError("a size is a width and a height, as in (80, 24), each under 1000")
    if (ready := prepared(table, machine, settings)).swept:
        raise InputError("a panel takes one value for a setting")
    view = view_of(ready, group, _column(column), unit)
    return as_text(Context().run(panel_named, panel, SceneBuilder(ready), view, Size(*size)))


def bench(
    table: TableOrName = "kamin",
    *,
    machine: MachineSpec | None = None,
    group: str | None = None,
    column: int | str = 1,
    unit: str | None = None,
    **settings: object,
) -> "App[None]":
    """The Textual app, to `run` or to test."""
    from condbench.app.app import BenchApp
    from condbench.app.document import Document
    from condbench.panels.named import view_of

    if not isinstance(table, Table | str | os.PathLike):
        raise InputError(f"a table is given by its path or name, not by {type(table).__name__}")
    source = table if isinstance(table, Table) else paths.locate(table)
    document = Document(source, Options.of_keywords(machine, settings))
    return BenchApp(document, view_of(document.study.table, group, _column(column), unit))


def _column(column: int | str) -> int:
    if (number := column_number(str(column))) is None:
        raise InputError(f'a column is a whole number from 0, or "end", not {column}')
    return number
