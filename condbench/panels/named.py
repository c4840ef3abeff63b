"""One panel by its name, as `condbench.render` and `condbench show` give it."""

from dataclasses import replace

from condbench.design.errors import InputError, Place
from condbench.design.table import Table
from condbench.design.text import column_number, listed, quoted
from condbench.engine.lattice import lattice_of
from condbench.panels import bench, lattice, table, units
from condbench.panels.boxes import Box, Size, scrolled
from condbench.panels.chart import plot_panel
from condbench.panels.column import column_panel
from condbench.panels.pages import text_of, title_of
from condbench.panels.text import Line
from condbench.reader.names import find_channels, find_group
from condbench.results.claims import with_context
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import PANELS, VIEWS, Capacity, Page, View

_PLOT_ROWS, _COLUMN_ROWS = 14, 9


def view_of(
    table: Table, group: str | None, column: int | str, unit: str | None = None, page: str = "plots"
) -> View:
    """The view of a group, a column, a unit and a page, as a caller writes them."""
    if (number := column_number(str(column))) is None:
        raise InputError(f'a column is a whole number from 0, or "end", not {column}')
    if page not in VIEWS:
        raise InputError(f"no view {quoted(str(page))}; the views are {listed(VIEWS)}")
    group = find_group(table, group, None) if group else table.group_names[0]
    names = _unit_called(table, group, unit) if unit else ()
    return View(group=group, column=number, unit=names, page=Page(page))


def _unit_called(table: Table, group: str, name: str) -> tuple[str, ...]:
    place, own = Place("unit", text=name), lattice_of(table, group)
    members = with_context(own.columns, find_channels(table, name, place))
    if members not in own:
        raise InputError(f"{group} never lights {own.columns.channels.name(members)}", place)
    return own.columns.channels.members(members)


def panel_named(name: str, builder: SceneBuilder, view: View, size: Size) -> list[Line]:
    """The lines of a panel. The bench fills the size; others take the height that they need."""
    if name not in PANELS:
        raise InputError(f"no panel {quoted(name)}; the panels are {listed(PANELS)}")
    if name == "bench":
        size = Size(size.width, max(size.height - 1, 1))  # the last line is the footer's
        selection = builder.select(view)
        scene = builder.build(selection, bench.capacity_of(selection, size))
    else:
        capacity = Capacity(size.height - 2 - units.CAPTION_ROWS, name in ("v", "w"), 0)
        scene = builder.build(builder.select(replace(view, page=Page.PLOTS, plot=name)), capacity)

    def rows(count: int) -> Box:
        return Box(size.width, min(count, size.height))

    match name:
        case "table":
            channels = len(scene.columns.channels.own)
            return table.table_panel(scene, rows(table.rows_needed(channels, Box(*size))))
        case "column":
            return column_panel(scene, rows(_COLUMN_ROWS))
        case "units":
            return units.units_panel(scene, rows(units.rows_needed(scene) + 2 + units.CAPTION_ROWS))
        case "lattice":
            return lattice.lattice_panel(scene, rows(2 * lattice.natural_size(scene).height + 3))
        case "working" | "claims":
            text = text_of(scene, Page(name), size)
            box = rows(len(text) + 1)
            return box.around(title_of(scene, Page(name)), scrolled(text, box.inside.height, 0))
        case "v" | "w":
            return plot_panel(scene, scene.plots[0], rows(_PLOT_ROWS))
    return bench.bench(scene, size)
