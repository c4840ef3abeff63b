"""Lays a plot out as a panel: its title, legend, axes and canvas."""

from collections.abc import Callable
from typing import NamedTuple

from condbench.design.text import with_minus
from condbench.panels.axes import XScale, YScale, x_axis, y_scale_for
from condbench.panels.canvas import LEVEL_NAME, Canvas
from condbench.panels.notation import format_number, style_of
from condbench.panels.text import (
    BOLD,
    DIM,
    TITLE,
    Box,
    Line,
    Size,
    as_many_as_fit,
    clickable,
    first_that_fits,
    fit,
    joined,
    line,
    width_of,
)
from condbench.scenes.scene import Scene
from condbench.scenes.series import Plot, Series

_ROUND, _TIGHT = (1, 2, 2.5, 5), (1, 1.5, 2, 2.5, 4, 5, 6, 8)  # the second wastes fewer rows
Styler = Callable[[Series], str]
_ROWS_WITH_LEGEND = 9  # the least that a chart has, if it gives its legend a row


class Chart(NamedTuple):
    lines: list[Line]
    unlabelled: list[Line]  # a legend's entry for each line that has no label at its end


def plot_panel(
    scene: Scene, plot: Plot, box: Box, title: Line | None = None, aside: Line | None = None
) -> list[Line]:
    """A chart under its title. The legend has a row of its own or, in a low box, the title's."""

    def style(series: Series) -> str:
        return DIM if series.is_faint else style_of(scene, series.unit)

    width, height = box.inside
    has_row = height >= _ROWS_WITH_LEGEND and len(plot.series) + (plot.level is not None) > 1
    body, entries = chart(plot, scene.column - plot.offset, Size(width, height - has_row), style)
    if has_row:
        key = line(("key: " if entries else "", DIM), as_many_as_fit(entries, width - len("key: ")))
        body, entries = [fit(key, width, right=True), *body], []
    least = width_of(entries[0]) + len("  1 more") * (len(entries) > 1) + 2 if entries else 0
    title = title or _title(plot, box.title_width - least)
    key = as_many_as_fit(entries, box.title_width - width_of(title) - 2)
    return box.around(title, body, key or aside or (plot.aside, DIM))


def _title(plot: Plot, width: int) -> Line:
    """The plot's title or, to make room, just its symbol. A click on it asks what it means."""
    mean = f", mean of {plot.orders:,}" if plot.orders > 1 else ""
    symbol = line((plot.title.partition(", ")[0], TITLE), mean)
    whole = line((plot.title, TITLE), mean)
    timed = line((plot.title, TITLE), f" {plot.when}" if plot.when else "", mean)
    return clickable(
        first_that_fits([timed, whole, symbol], max(width, width_of(symbol))),
        f"explain({plot.name!r})",
    )


def chart(plot: Plot, cursor: int, size: Size, style: Styler) -> Chart:
    """The canvas and its axes. A line ends in its name and its value, if they fit just there."""
    axis_rows = _axis_rows(plot, size.height)
    if size.height - axis_rows < 1:
        return Chart([], [])
    y_scale = y_scale_for(plot.limits, size.height - axis_rows, _ROUND if axis_rows else _TIGHT)
    ticks = {row: with_minus(f"{value:z.4g}") for row, value in y_scale.ticks().items()}
    gutter = max([len(plot.marks_name), *map(len, ticks.values())]) + 1
    names, margin = _names_and_margin(plot, y_scale, size.width)
    if (cells := size.width - gutter - margin) < 2:
        return Chart([], [])
    # A few gaps would part F's marks into groups.
    if plot.marks is not None and plot.length < cells < 1.5 * plot.length:
        cells, margin = plot.length, size.width - gutter - plot.length
    x_scale = XScale(plot.length, cells)

    def go(x: int) -> str:
        return f"go({plot.offset + x_scale.column(x)})"

    canvas = Canvas(y_scale, x_scale, margin)
    # What matters most is drawn last, so that it lies on top, and is labelled first.
    for series in sorted(plot.series, key=lambda s: (not s.name, not s.is_faint, BOLD in style(s))):
        canvas.draw(series, names[series], style(series), cursor)
    if plot.level is not None:
        canvas.draw_level(plot.level)
    unlabelled = canvas.place_labels()
    lines = [
        line(
            (ticks.get(at, "").rjust(gutter - 1) + ("┤" if at in ticks else "│"), DIM),
            clickable(row, go),
        )
        for at, row in enumerate(canvas.rows([end for end, _ in plot.stages[:-1] if end]))
    ]
    axis = x_axis(plot, cursor, x_scale, gutter, margin)[:axis_rows]
    return Chart(lines + [line(corner, clickable(rest, go)) for corner, rest in axis], unlabelled)


def _axis_rows(plot: Plot, height: int) -> int:
    """The axis and the names under it, or only the axis, or neither if points need its row."""
    if height >= 7 or (plot.labels and height >= 5):
        return 2
    return 0 if plot.observed else 1


def _names_and_margin(plot: Plot, y_scale: YScale, width: int) -> tuple[dict[Series, str], int]:
    """What to call each line, in words if all of them fit, and the cells that labels need."""
    values = (*plot.limits, *y_scale.ticks().values(), 0.01)
    number, most = 2 + max(len(format_number(each)) for each in values), width // 3 + 3

    def margin(names: dict[Series, str]) -> int:
        at_ends = [name for series, name in names.items() if name and not series.is_in_legend]
        at_ends += [] if plot.level is None else [LEVEL_NAME]
        return max((width_of(line(name)) + number for name in at_ends), default=0)

    names = {series: series.label or series.name for series in plot.series}
    if margin(names) > most:
        names = {series: series.name for series in plot.series}
    together: dict[str, list[str]] = {}  # lines that end at one value share a label
    for series in plot.series:
        if (
            len(series.x)
            and series.x[-1] == plot.length
            and series.name
            and not series.is_in_legend
        ):
            together.setdefault(format_number(series.y[-1]), []).append(names[series])
    shared = [width_of(joined(each, ", ")) + number for each in together.values()]
    return names, max([min(margin(names), most), *(each for each in shared if each <= most)])
