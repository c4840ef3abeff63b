"""A plot's horizontal axis, with the reinforcer's marks along it and the stages named below."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Outcome
from condbench.panels.text import BOLD, CURSOR, DIM, REINFORCER, Line, clipped, fit, line, width_of
from condbench.scenes.plots import Plot

_SHARES = "·▁▂▃▄▅▆▇█"  # of the columns in one cell at which the reinforcer comes
_marks: WeakKeyDictionary[Plot, dict["XScale", str]] = WeakKeyDictionary()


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
    plot: Plot, cursor: int, across: XScale, gutter: int, margin: int
) -> list[tuple[Line, Line]]:
    """Two lines, each as its part in the gutter and its part under the canvas."""
    here, has_cursor = across.cell(cursor), 0 < cursor <= plot.length
    if plot.marks is None:
        axis = line(("─" * here, DIM), ("▲", BOLD) if has_cursor else ("─", DIM))
    else:
        marks = _marks_of(plot, across)[: here + 1] if cursor > 0 else "─"
        axis = line((marks[:-1] if has_cursor else marks, REINFORCER))
        axis += line((marks[-1], f"{CURSOR} {REINFORCER}")) if has_cursor else []
    axis += line(("─" * (across.cells - here - 1), DIM))
    corner = line(fit((plot.marks_name, REINFORCER), gutter - 1, right=True), ("└", DIM))
    return [(corner, axis), (fit("", gutter), _names(plot, across, margin))]


def _marks_of(plot: Plot, across: XScale) -> str:
    """A mark for each column as the table has it or, where a cell holds several, their share."""
    if across not in (made := _marks.setdefault(plot, {})):
        assert plot.marks is not None
        cells = across.dots(np.arange(1, len(plot.marks) + 1)) // 2
        marks = np.full(across.cells, " ")
        if across.length <= across.cells:
            marks[cells] = np.array(list("·1?"))[plot.marks]
        else:
            counts = np.bincount(cells)
            shares = np.bincount(cells, plot.marks == Outcome.F) / np.maximum(counts, 1)
            levels = np.minimum(
                np.ceil(shares * (len(_SHARES) - 1)), len(_SHARES) - 2 + (shares == 1)
            )
            marks[: len(counts)] = np.array(list(_SHARES))[levels.astype(int)]
        made[across] = "".join(marks)
    return made[across]


def _names(plot: Plot, across: XScale, margin: int) -> Line:
    """The stages' names, or else numbers at the two ends."""
    spans: Line = []
    starts = [0, *(across.cell(end + 0.5) + 1 for end, _ in plot.stages[:-1])]
    for (_, name), start, stop in zip(
        plot.stages, starts, [*starts[1:], across.cells + margin + 1], strict=False
    ):
        if stop - start > 3:
            spans += line(" " * (start - width_of(spans)), clipped((name, DIM), stop - start - 1))
    labels = plot.labels or ([] if plot.stages else [(1, "1"), (plot.length, f"{plot.length:,}")])
    for column, label in labels:
        start = min(
            max(across.cell(column) - len(label) // 2, 0), across.cells + margin - len(label)
        )
        if start > width_of(spans) or not spans:
            spans += line(" " * (start - width_of(spans)), (label, DIM))
    return spans
