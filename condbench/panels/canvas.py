"""Draws series up to a cursor. Each is rastered once, and a step only uncovers more of it."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.panels.notation import brief, format_number
from condbench.panels.terminal import BOLD, BRAILLE, DIM, ascii_only
from condbench.panels.text import Line, Span, joined, line, width_of
from condbench.scenes.scene import Series

_DOT_BITS = (0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08)  # left and right, from the bottom
_RING = 0x100  # in place of a cell's dots
_LEFT_DOTS = 0x47
_NO_BLANKS = re.compile("[^ ]+")
LEVEL_NAME = "threshold"
DOTS = 4  # of braille, down a cell
_MIDDLE = 1.5  # of a cell, in dots
_MOST_APART = 6  # rows between ticks
_OVERHANG = _MIDDLE / DOTS  # how far a value may lie beyond the middle of the last row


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


_rasters: WeakKeyDictionary[Series, dict[tuple[YScale, XScale], Array]] = WeakKeyDictionary()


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


class _Label(NamedTuple):
    row: int
    start: int
    spans: Line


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


class Canvas:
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
            _End(
                LEVEL_NAME, DIM, level, self._written(level), self._x.cells, "┄", -2, is_level=True
            )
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
