"""A chart's two scales, and the x axis with its marks and names."""

import math
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.panels.text import BOLD, CURSOR, DIM, REINFORCER, Line, clipped, fit, line, width_of
from condbench.scenes.series import Plot

DOTS = 4  # of braille, down a cell
_MIDDLE = 1.5  # of a cell, in dots
_MOST_APART = 6  # rows between ticks
_OVERHANG = _MIDDLE / DOTS  # how far a value may lie beyond the middle of the last row
_SHARES = "·▁▂▃▄"  # of the columns in one cell at which the reinforcer comes
_marks: WeakKeyDictionary[Plot, dict["XScale", str]] = WeakKeyDictionary()
_LEAST_STAGE_NAME = 4  # cells of one that is cut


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
