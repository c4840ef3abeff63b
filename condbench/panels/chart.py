"""Draws series up to a cursor. Each is rastered once, and a step only uncovers more of it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.panels.glyphs import BRAILLE, ascii_only
from condbench.panels.notation import brief, format_number, style_of
from condbench.panels.text import (
    BOLD,
    CURSOR,
    DIM,
    REINFORCER,
    TITLE,
    Box,
    Line,
    Size,
    Span,
    as_many_as_fit,
    clickable,
    clipped,
    first_that_fits,
    fit,
    joined,
    line,
    width_of,
)
from condbench.scenes.plots import Plot, Series
from condbench.scenes.scene import Scene

DOTS = 4  # of braille, down a cell
_MIDDLE = 1.5  # of a cell, in dots
_MOST_APART = 6  # rows between ticks
_ROUND, _TIGHT = (1, 2, 2.5, 5), (1, 1.5, 2, 2.5, 4, 5, 6, 8)  # the second wastes fewer rows
_OVERHANG = _MIDDLE / DOTS  # how far a value may lie beyond the middle of the last row
_SHARES = "·▁▂▃▄"  # of the columns in one cell at which the reinforcer comes
_marks: WeakKeyDictionary[Plot, dict["XScale", str]] = WeakKeyDictionary()
_DOT_BITS = (0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08)  # left and right, from the bottom
Styler = Callable[[Series], str]
_LEAST_STAGE_NAME = 4  # cells of one that is cut
_RING = 0x100  # in place of a cell's dots
_LEFT_DOTS = 0x47
_NO_BLANKS = re.compile("[^ ]+")
_LEVEL = "threshold"
_ROWS_WITH_LEGEND = 9  # the least that a chart has, if it gives its legend a row
_rasters: WeakKeyDictionary[Series, dict[tuple["YScale", "XScale"], Array]] = WeakKeyDictionary()


class YScale(NamedTuple):
    rows: int
    zero: int  # its row, from the bottom
    per_row: float
    tick_rows: int  # between ticks

    def dots(self, values: Array) -> Array:
        """The height of each value in dots, from the bottom."""
        return np.floor(self._height(values)).clip(0, self.rows * DOTS - 1).astype(int)  # type: ignore[no-any-return]

    def dot(self, value: float) -> int:
        return min(max(math.floor(self._height(value)), 0), self.rows * DOTS - 1)

    def row(self, value: float) -> int:
        """The row of a value, from the top."""
        return self.rows - 1 - self.dot(value) // DOTS

    def _height(self, values: Any) -> Any:
        return (values / self.per_row + self.zero) * DOTS + _MIDDLE + 0.5 + 1e-9  # a tick rounds up

    def ticks(self) -> dict[int, float]:
        """The value at each tick, by its row from the top."""
        rows = range(self.zero % self.tick_rows, self.rows, self.tick_rows)
        return {self.rows - 1 - row: (row - self.zero) * self.per_row for row in rows}


@lru_cache(64)
def y_scale_for(limits: tuple[float, float], rows: int, ticks: tuple[float, ...]) -> YScale:
    """The finest scale that holds the limits and 0, with ticks at one of some steps × 10ⁿ."""
    low, high = limits if limits[1] - limits[0] > 1e-9 else (0, 0.1)
    power = math.floor(math.log10((high - low) / rows))
    steps = [each * 10.0**p for p in range(power, power + 3) for each in ticks]
    apart = range(1 if rows < 5 else 2, max(min(rows, _MOST_APART + 1), 2))
    # Of two equally fine, the one with more ticks comes first.
    for per_row, tick_rows in sorted(
        (float(f"{step / n:.12g}"), n) for step in steps for n in apart
    ):
        below, above = (max(math.ceil(side / per_row - _OVERHANG), 0) for side in (-low, high))
        if below + above < rows and (tick_rows <= max(below, rows - 1 - below) or rows == 1):
            return YScale(rows, below, per_row, tick_rows)
    return YScale(rows, 0, (high - low) / _OVERHANG, 1)


class XScale(NamedTuple):
    """Columns along some cells, each of which is two dots wide."""

    length: int
    cells: int

    def dots(self, columns: Array) -> Array:
        return np.rint((columns - 1) * self._pitch).astype(int)  # type: ignore[no-any-return]

    def dot(self, column: float) -> int:
        return round((column - 1) * self._pitch)

    def cell(self, column: float) -> int:
        return min(max(self.dot(column) // 2, 0), self.cells - 1)

    def column(self, cell: int) -> int:
        return min(round((2 * cell + 0.5) / self._pitch) + 1, self.length)

    @property
    def _pitch(self) -> float:
        return (2 * self.cells - 1) / max(self.length - 1, 1)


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


def raster(lines: Iterable[tuple[Array, Array]], width: int, height: int, joined: bool) -> Array:
    """The dots of each cell, top row first, for lines through dots (x, y) from bottom left.

    plotext aborts the process on a NaN or a far point, so it only ever sees whole dots that lie
    on its canvas. Its figure is global, so call this from one thread.
    """
    import plotext  # slow to import, and most commands draw nothing

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    counts = {"x": 2 * width, "y": 4 * height}
    for axis, count in counts.items():
        figure.ruler(axis).lim(0, count).ticks([]).alignment(lim="edge")
    for points in lines:
        pairs = zip((_outline if joined else _distinct)(*points), counts.values(), strict=True)
        x, y = ((np.nan_to_num(dots).clip(0, count - 1) + 0.5).tolist() for dots, count in pairs)
        figure.draw(figure.signal(x, y, marker="braille").lines(joined))
    rows = figure.build().string(True).splitlines()
    codes = np.array([[*map(ord, row.ljust(width))] for row in rows[:height]])
    return np.where(codes >> 8 == BRAILLE >> 8, codes & 0xFF, 0)


def _outline(x: Array, y: Array) -> tuple[Array, Array]:
    """The least and the greatest y at each x, in the order of its trend."""
    starts = np.flatnonzero(np.diff(x, prepend=-1))
    stops = np.r_[starts[1:], len(x)] - 1
    low, high = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    pairs = np.where(y[starts] <= y[stops], [low, high], [high, low])
    return x[starts].repeat(2), pairs.ravel("F")


def _distinct(x: Array, y: Array) -> tuple[Array, Array]:
    rows = y.max() + 1
    return np.divmod(np.unique(x * rows + y), rows)


class Chart(NamedTuple):
    lines: list[Line]
    unlabelled: list[Line]  # a legend's entry for each line that has no label at its end


class _Label(NamedTuple):
    row: int
    start: int
    spans: Line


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
    ticks = {row: f"{value:z.4g}".replace("-", "−") for row, value in y_scale.ticks().items()}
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

    canvas = _Canvas(y_scale, x_scale, margin)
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
        at_ends += [] if plot.level is None else [_LEVEL]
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


class _End(NamedTuple):
    """Where a line stops, and what its label says."""

    name: str
    style: str
    value: float | None  # None for a line that only the legend names
    number: str  # that value as it is written
    cell: int  # the first after it
    sample: str = "━"
    rank: int = 0  # the highest has the first choice of a place
    is_level: bool = False


class _Canvas:
    """Cells of braille dots, each of the last line that was drawn through it."""

    def __init__(self, y_scale: YScale, x_scale: XScale, margin: int) -> None:
        self._y, self._x = y_scale, x_scale
        self._dots = np.zeros((y_scale.rows, x_scale.cells + margin), int)
        self._pens = np.zeros_like(self._dots)  # indices into the styles
        self._styles = [DIM]
        self._ends: list[_End] = []
        self._level: float | None = None
        self._labels: list[_Label] = []

    def draw(self, series: Series, name: str, style: str, cursor: int) -> None:
        count = len(series.x) if series.is_whole else int(series.x.searchsorted(cursor, "right"))
        if not count:
            return
        self._styles.append(style)
        if series.is_points and len(series.x) <= self._x.cells:  # few enough for a cell each
            rows = self._y.rows - 1 - self._y.dots(series.y[:count]) // DOTS
            cells = rows, self._x.dots(series.x[:count]) // 2
            self._dots[cells], self._pens[cells] = _RING, len(self._styles) - 1
            self._ends += [_End(name, style, None, "", 0, "o")] if name else []
            return
        cell, is_right = divmod(self._x.dot(int(series.x[count - 1])), 2)
        seen = _raster(series, self._y, self._x)[:, : cell + 1].copy()
        if count < len(series.x):  # the way on to the next point must not show
            allowed = np.full(self._y.rows, _LEFT_DOTS * is_right)
            low, high = sorted(map(self._y.dot, series.y[[max(count - 2, 0), count - 1]]))
            for dot in range(low, high + 1):
                allowed[-1 - dot // DOTS] |= _DOT_BITS[is_right][dot % DOTS]
            seen[:, cell] &= allowed
        under, is_drawn = self._dots[:, : cell + 1], seen > 0
        under[is_drawn] = seen[is_drawn]  # a cell has one colour, so it holds one line
        self._pens[:, : cell + 1][is_drawn] = len(self._styles) - 1
        value = None if series.is_in_legend else float(series.y[count - 1])
        sample, rank = "·" if series.is_points else "━", (BOLD in style) - series.is_faint
        end = _End(name, style, value, self._written(value), cell + 1, sample, rank)
        self._ends += [end] if name else []

    def draw_level(self, level: float) -> None:
        """A dotted line across the canvas, which labels may cover."""
        self._level = level
        self._ends.append(
            _End(_LEVEL, DIM, level, self._written(level), self._x.cells, "┄", -2, is_level=True)
        )

    def _written(self, value: float | None) -> str:
        """A minute value has its digits only on a scale that is fine enough to show it."""
        if value is None:
            return ""
        return f" {brief(value) if self._y.per_row > 0.002 else format_number(value)}"

    def place_labels(self) -> list[Line]:
        """Labels each line at its very end, and returns a legend's entry for each that cannot be.

        Lines that end together at one value share a label.
        """
        is_taken, entries = self._dots > 0, list[Line]()
        together: dict[tuple[int, str], list[_End]] = {}
        for end in sorted(self._ends, key=lambda end: (-end.rank, -abs(end.value or 0))):
            key = (end.cell, end.number) if end.number and not end.is_level else (0, end.name)
            together.setdefault(key, []).append(end)
        for ends in together.values():
            counts = range(len(ends), 0, -1)
            placed = next((count for count in counts if self._place(ends[:count], is_taken)), 0)
            entries += (line((f"{e.sample} {e.name}{e.number}", e.style)) for e in ends[placed:])
        return entries

    def _place(self, ends: list[_End], is_taken: Array) -> bool:
        """Whether there was room for a label at the end of some lines."""
        first = ends[0]
        if first.value is None:
            return False
        row, start = self._y.row(first.value), first.cell
        spans = line(
            " ", joined(((end.name, end.style) for end in ends), ", "), (first.number, first.style)
        )
        if first.is_level:  # it can be named anywhere along its row
            starts = range(start, -1, -1)
        elif self._styles[self._pens[row, start - 1]] in (end.style for end in ends):
            starts = range(start, start + 1)
        else:  # another line lies over its end
            return False
        for start in starts:
            cells = is_taken[row, start : start + width_of(spans) + 1]
            if len(cells) >= width_of(spans) and not cells.any():
                cells[:] = True
                self._labels.append(_Label(row, start, spans))
                return True
        return False

    def rows(self, stage_ends: list[int]) -> Iterator[Line]:
        dots, is_ascii = self._dots.copy(), ascii_only.get()
        if self._level is not None:
            height = self._y.dot(self._level) % DOTS
            cells = dots[self._y.row(self._level), : self._x.cells : 2]
            cells[cells == 0] = _DOT_BITS[0][height]
        glyphs = np.full(dots.shape, ord(" "))
        glyphs[:, [self._x.cell(end + 0.5) for end in stage_ends]] = ord(":" if is_ascii else "┊")
        marks = np.array(
            [ord("*" if BOLD in s else "-" if s == DIM else ".") for s in self._styles]
        )
        glyphs = np.where(dots, marks[self._pens] if is_ascii else BRAILLE + dots, glyphs)
        glyphs[dots == _RING] = ord("o")
        texts = glyphs.astype("<u4").view(f"<U{dots.shape[1]}")[:, 0].tolist()
        for row, (text, pens) in enumerate(zip(texts, self._pens.tolist(), strict=True)):
            spans, at = Line(), 0
            for label in sorted(each for each in self._labels if each.row == row):
                spans += _runs(text[at : label.start], pens[at:], self._styles) + label.spans
                at = label.start + width_of(label.spans)
            yield spans + _runs(text[at:].rstrip(), pens[at:], self._styles)


def _runs(text: str, pens: list[int], styles: list[str]) -> Line:
    """A row as spans. A blank takes its neighbour's style, which makes fewer to send."""
    spans: Line = []
    start, style = 0, ""
    for word in _NO_BLANKS.finditer(text):
        at = word.start()
        for pen, cells in groupby(pens[at : word.end()]):
            if styles[pen] != style:
                spans += [Span(text[start:at], style)] if at else []
                start, style = at, styles[pen]
            at += len([*cells])
    return [*spans, Span(text[start:], style)] if text else []


def _raster(series: Series, y_scale: YScale, x_scale: XScale) -> Array:
    drawn = _rasters.setdefault(series, {})
    if (y_scale, x_scale) not in drawn:
        pieces = [(x_scale.dots(series.x[at]), y_scale.dots(series.y[at])) for at in series.pieces]
        if len(drawn) > 3:
            drawn.clear()
        drawn[y_scale, x_scale] = raster(
            pieces, x_scale.cells, y_scale.rows, joined=not series.is_points
        )
    return drawn[y_scale, x_scale]
