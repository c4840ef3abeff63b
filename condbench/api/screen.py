"""The panels and the app, from Python."""

from contextvars import Context
from numbers import Integral
from typing import TYPE_CHECKING

from condbench.api.functions import TableOrName, source_of, table_to_run
from condbench.design.errors import InputError
from condbench.formats.options import MachineSpec, Options
from condbench.panels.boxes import Size
from condbench.panels.named import panel_named, view_of
from condbench.panels.terminal import ascii_only
from condbench.panels.text import as_text
from condbench.scenes.builder import SceneBuilder

if TYPE_CHECKING:
    from textual.app import App

__all__ = ["bench", "render"]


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
    is_pair = isinstance(size, tuple | list) and len(size) == 2
    if not (is_pair and all(isinstance(side, Integral) and 0 < side < 1_000 for side in size)):
        raise InputError("a size is a width and a height, as in (80, 24), each under 1000")
    if (table := table_to_run(table, machine, settings)).swept:
        raise InputError("a panel takes one value for a setting")
    chosen, context = view_of(table, group, column, unit, view), Context()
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
    from condbench.app.app import BenchApp  # `render` does not wait for Textual
    from condbench.app.document import Document

    document = Document(source_of(table), Options.of_keywords(machine, settings))
    return BenchApp(document, view_of(document.builder().table, group, column, unit, view))
