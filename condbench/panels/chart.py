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
from condbench.design.table import Outcome
from condbench.panels.glyphs import BRAILLE, ascii_only
from condbench.panels.notation import format_number, style_of
from condbench.panels.text import (
    BOLD,
    CURSOR,
    DIM,
    REINFORCER,
    Line,
    Size,
    Span,
    block,
    clickable,
    clipped,
    fit,
    line,
    titled,
    width_of,
)
from condbench.scenes.plots import Plot, Series
from condbench.scenes.scene import Scene

DOTS = 4  # of braille, down a cell
_MIDDLE = 1.5  # of a cell, in dots
_MOST_APART = 6  # rows between ticks
_OVERHANG = _MIDDLE / DOTS  # how far a value may lie beyond the middle of the last row
_SHARES = "·▁▂▃▄▅▆▇█"  # of the columns in one cell at which the reinforcer comes
_marks: WeakKeyDictionary[Plot, dict["XScale", str]] = WeakKeyDictionary()
DOT_BITS = (0x40, 0x04, 0x02, 0x01)  # of the left half of a cell, from the bottom
Styler = Callable[[Series], str]
_LEFT_DOTS = 0x47
_NO_BLANKS = re.compile("[^ ]+")
_LEVEL = "lamp"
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
def y_scale_for(limits: tuple[float, float], rows: int) -> YScale:
    """The finest scale with round ticks that holds the limits, and 0."""
    low, high = limits if limits[1] - limits[0] > 1e-9 else (0, 0.1)
    power = math.floor(math.log10((high - low) / rows))
    steps = [each * 10.0**p for p in range(power, power + 3) for each in (1, 2, 2.5, 5)]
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
        axis += line((marks[-1], f"{CURSOR} {REINFORCER}")) if has_cursor else []
    axis += line(("─" * (x_scale.cells - here - 1), DIM))
    corner = line(fit((plot.marks_name, REINFORCER), gutter - 1, right=True), ("└", DIM))
    return [(corner, axis), (fit("", gutter), _names(plot, x_scale, margin))]


def _marks_of(plot: Plot, x_scale: XScale) -> str:
    """A mark for each column as the table has it or, where a cell holds several, their share."""
    if x_scale not in (made := _marks.setdefault(plot, {})):
        assert plot.marks is not None
        cells = x_scale.dots(np.arange(1, len(plot.marks) + 1)) // 2
        marks = np.full(x_scale.cells, " ")
        if x_scale.length <= x_scale.cells:
            marks[cells] = np.array(list("·1?"))[plot.marks]
        else:
            counts = np.bincount(cells)
            shares = np.bincount(cells, plot.marks == Outcome.F) / np.maximum(counts, 1)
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
        if stop - start > 3:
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
    stops = np.append(starts[1:], len(x)) - 1
    low, high = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    pairs = np.where(y[starts] <= y[stops], [low, high], [high, low])
    return x[starts].repeat(2), pairs.ravel("F")


def _distinct(x: Array, y: Array) -> tuple[Array, Array]:
    rows = y.max() + 1
    return np.divmod(np.unique(x * rows + y), rows)


class _Label(NamedTuple):
    row: int
    start: int
    spans: Line


def plot_panel(scene: Scene, plot: Plot, size: Size, title: Line | None = None) -> list[Line]:
    def style(series: Series) -> str:
        return DIM if series.is_faint else style_of(scene, series.unit)

    body = chart(plot, scene.column - plot.offset, Size(size.width, size.height - 1), style)
    return block([title or titled(plot.title, size.width), *body], size.height)


def chart(plot: Plot, cursor: int, size: Size, style: Styler) -> list[Line]:
    """The canvas and its axes. Each line ends in its name and its value."""
    axis_rows = 1 if size.height < 6 else 2
    if size.height - axis_rows < 1:
        return []
    y_scale = y_scale_for(plot.limits, size.height - axis_rows)
    ticks_at = y_scale.ticks()
    ticks = {row: f"{value:z.4g}".replace("-", "−") for row, value in ticks_at.items()}
    gutter = max([len(plot.marks_name), *map(len, ticks.values())]) + 1
    names = [*(each.name for each in plot.series), "" if plot.level is None else _LEVEL]
    longest = max(width_of(line(name)) for name in names)
    widest = max(len(format_number(each)) for each in (*plot.limits, *ticks_at.values(), 0.001))
    margin = min(longest + 1 + widest, size.width // 3 + 2)
    if (x_scale := XScale(plot.length, size.width - gutter - margin)).cells < 2:
        return []

    def go(x: int) -> str:
        return f"go({plot.offset + x_scale.column(x)})"

    rows = _canvas(plot, cursor, y_scale, x_scale, margin, style)
    lines = [
        line(
            (ticks.get(at, "").rjust(gutter - 1) + ("┤" if at in ticks else "│"), DIM),
            clickable(row, go),
        )
        for at, row in enumerate(rows)
    ]
    axis = x_axis(plot, cursor, x_scale, gutter, margin)[:axis_rows]
    return lines + [line(corner, clickable(rest, go)) for corner, rest in axis]


def _canvas(
    plot: Plot, cursor: int, y_scale: YScale, x_scale: XScale, margin: int, style: Styler
) -> Iterator[Line]:
    shape = (y_scale.rows, x_scale.cells + margin)
    dots, pens, styles, ends = np.zeros(shape, int), np.zeros(shape, int), [DIM], []
    for series in sorted(plot.series, key=lambda each: (not each.is_faint, BOLD in style(each))):
        if (
            count := len(series.x)
            if series.is_whole
            else int(series.x.searchsorted(cursor, "right"))
        ):
            cell, is_right = divmod(x_scale.dot(int(series.x[count - 1])), 2)
            seen = _raster(series, y_scale, x_scale)[:, : cell + 1].copy()
            seen[:, cell] &= 0xFF if is_right else _LEFT_DOTS
            under, is_drawn = dots[:, : cell + 1], seen > 0
            under[is_drawn & (np.bitwise_count(under) > 4)] = 0  # or a dense line would hide it
            under |= seen
            styles.append(style(series))
            pens[:, : cell + 1][is_drawn] = len(styles) - 1
            ends.append((series.name, float(series.y[count - 1]), cell + 1, styles[-1]))
    is_taken, here = (dots > 0).tolist(), x_scale.cell(min(max(cursor, 1), plot.length)) + 1
    if plot.level is not None:
        height = y_scale.dot(plot.level) % DOTS
        dots[y_scale.row(plot.level), : x_scale.cells : 2] |= DOT_BITS[height]
        ends.insert(0, (_LEVEL, plot.level, x_scale.cells, DIM))
    glyphs = np.full(shape, ord(" "))
    glyphs[:, [x_scale.cell(end + 0.5) for end, _ in plot.stages[:-1] if end]] = ord(
        ":" if ascii_only.get() else "┊"
    )
    marks = np.array([ord("*" if BOLD in each else "-" if each == DIM else ".") for each in styles])
    glyphs = np.where(dots, marks[pens] if ascii_only.get() else BRAILLE + dots, glyphs)
    labels = [*_labels(ends[::-1], is_taken, y_scale, here)]
    texts = glyphs.astype("<u4").view(f"<U{shape[1]}")[:, 0].tolist()
    for row, (text, own) in enumerate(zip(texts, pens.tolist(), strict=True)):
        spans, at = Line(), 0
        for label in sorted(each for each in labels if each.row == row):
            spans += _runs(text[at : label.start], own[at:], styles) + label.spans
            at = label.start + width_of(label.spans)
        yield spans + _runs(text[at:].rstrip(), own[at:], styles)


def _labels(
    ends: list[tuple[str, float, int, str]], is_taken: list[list[bool]], y_scale: YScale, here: int
) -> Iterator[_Label]:
    """A label for each line: at its end if that is clear, or else in the nearest clear row."""
    placed: list[tuple[float, _Label]] = []
    for name, value, end, style in ends:
        number, own = line((f" {format_number(value)}", style)), y_scale.row(value)
        nearest = sorted(range(y_scale.rows), key=lambda row: abs(row - own - 0.1))
        later = max(end, here)
        for row, start in [(own, end), *((row, later) for row in nearest)]:
            room = len(is_taken[row]) - start - width_of(number)
            spans = clipped((name, style), room) + number
            cells = is_taken[row][start : start + width_of(spans) + 1]
            if room > 0 and not any(cells):
                is_taken[row][start : start + len(cells)] = [True] * len(cells)
                placed.append((value, _Label(row, start, spans)))
                break
    # Those that stand one above another do so in the order of their values.
    for _, stack in groupby(
        sorted(placed, key=lambda each: (each[1].start, -each[0])), lambda each: each[1].start
    ):
        labels = [label for _, label in stack]
        for row, label in zip(sorted(label.row for label in labels), labels, strict=True):
            yield label._replace(row=row)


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
