"""Lays a plot out as a panel: its title, legend, axes and canvas."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.text import with_minus
from condbench.panels.boxes import Box, Size
from condbench.panels.canvas import LEVEL_NAME, Canvas, XScale, YScale, y_scale_for
from condbench.panels.notation import format_number, style_of
from condbench.panels.terminal import BOLD, CURSOR, DIM, REINFORCER, TITLE
from condbench.panels.text import (
    Line,
    as_many_as_fit,
    clickable,
    clipped,
    first_that_fits,
    fit,
    joined,
    line,
    width_of,
)
from condbench.scenes.scene import Plot, Scene, Series

_ROUND, _TIGHT = (1, 2, 2.5, 5), (1, 1.5, 2, 2.5, 4, 5, 6, 8)  # the second wastes fewer rows
Styler = Callable[[Series], str]
_ROWS_WITH_LEGEND = 9  # the least that a chart has, if it gives its legend a row
_SHARES = "·▁▂▃▄"  # of the columns in one cell at which the reinforcer comes
_marks: WeakKeyDictionary[Plot, dict[XScale, str]] = WeakKeyDictionary()
_LEAST_STAGE_NAME = 4  # cells of one that is cut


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


def x_axis(
    plot: Plot, cursor: int, x_scale: XScale, gutter: int, margin: int
) -> list[tuple[Line, Line]]:
    """Two lines, each as its part in the gutter and its part under the canvas."""
    here, has_cursor = x_scale.cell(cursor), 0 < cursor <= plot.length
    if plot.marks is None:
        axis = line(("─" * here, DIM), ("▲", BOLD) if has_cursor else ("─", DIM))
    else:
        marks = _marks_of(plot, x_scale)[: here + 1] if cursor > 0 else "─"
        axis = line((marks[:-1] if has_cursor else marks, REINFORCER))
        if has_cursor:  # a bar would read upside down in reverse
            is_bar = marks[-1] in _SHARES[1:]
            axis += line(("▲", BOLD) if is_bar else (marks[-1], f"{CURSOR} {REINFORCER}"))
        if cursor > 0 and all(series.is_whole for series in plot.series):
            axis += line((_marks_of(plot, x_scale)[here + 1 :], REINFORCER))
    axis += line(("─" * (x_scale.cells - width_of(axis)), DIM))
    corner = line(fit((plot.marks_name, REINFORCER), gutter - 1, right=True), ("└", DIM))
    return [(corner, axis), (fit("", gutter), _names(plot, x_scale, margin))]


def _marks_of(plot: Plot, x_scale: XScale) -> str:
    """A mark for each column as the table has it or, where a cell holds several, their share."""
    if x_scale not in (made := _marks.setdefault(plot, {})):
        assert plot.marks is not None
        cells = x_scale.dots(np.arange(1, len(plot.marks) + 1)) // 2
        marks = np.full(x_scale.cells, " ")
        if x_scale.length <= x_scale.cells:
            marks[cells] = plot.marks
        else:
            counts = np.bincount(cells)
            shares = np.bincount(cells, plot.came) / np.maximum(counts, 1)
            levels = np.minimum(
                np.ceil(shares * (len(_SHARES) - 1)), len(_SHARES) - 2 + (shares == 1)
            )
            marks[: len(counts)] = np.array(list(_SHARES))[levels.astype(int)]
        made[x_scale] = "".join(marks)
    return made[x_scale]


def _names(plot: Plot, x_scale: XScale, margin: int) -> Line:
    """The stages' names, or else numbers at the two ends."""
    spans: Line = []
    starts = [0, *(x_scale.cell(end + 0.5) + 1 for end, _ in plot.stages[:-1])]
    for (_, name), start, stop in zip(
        plot.stages, starts, [*starts[1:], x_scale.cells + margin + 1], strict=False
    ):
        name = name if len(name) < stop - start else name.removeprefix("stage ")
        if stop - start > min(width_of(line(name)), _LEAST_STAGE_NAME):
            spans += line(" " * (start - width_of(spans)), clipped((name, DIM), stop - start - 1))
    labels = plot.labels or ([] if plot.stages else [(1, "1"), (plot.length, f"{plot.length:,}")])
    for column, label in labels:
        start = min(
            max(x_scale.cell(column) - len(label) // 2, 0), x_scale.cells + margin - len(label)
        )
        if start > width_of(spans) or not spans:
            spans += line(" " * (start - width_of(spans)), (label, DIM))
    return spans
