"""Draws series up to a cursor. Each is rastered once, and a step only uncovers more of it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from condbench.design.settings import Array
from condbench.panels.glyphs import ascii_only
from condbench.panels.raster import BRAILLE, raster
from condbench.panels.text import ACCENT, BOLD, DIM, REINFORCER, Line, Size, fit, line, width_of

# Each series differs by shape as well as by colour, and no shape is that of a lamp.
PENS = (("◆", "blue"), ("▼", "magenta"), ("+", "green"), ("◇", "cyan"), ("▽", "red"), ("~", ""))
_KEPT = 1_024  # stretches of a long series; more than any terminal has dots across
_GUTTER = 5
_LEFT_DOTS = 0x47


def thinned(x: Array, y: Array, stretch: Array) -> tuple[Array, Array]:
    """The least and the greatest y of each stretch, in the order of its trend."""
    starts = np.flatnonzero(np.diff(stretch, prepend=-1))
    stops = np.append(starts[1:], len(x)) - 1
    low, high = np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)
    pairs = np.where(y[starts] <= y[stops], [low, high], [high, low])
    return np.ravel([x[starts], x[stops]], "F"), pairs.ravel("F")


class Outline:
    """The finite points of a trace, few enough to draw. x counts from 1."""

    def __init__(self, y: Array, x: Array | None = None) -> None:
        finite = np.isfinite(y)
        self.x, self.y = np.flatnonzero(finite) + 1 if x is None else x[finite], y[finite]
        if len(self.x) > 2 * _KEPT:
            self.x, self.y = thinned(self.x, self.y, self.x * _KEPT // self.x[-1])
        self.drawn: dict[object, Array] = {}  # its last few rasters

    def same_as(self, other: "Outline") -> bool:
        return np.array_equal(self.x, other.x) and bool(np.all(abs(self.y - other.y) < 1e-12))


@dataclass(eq=False)
class Plot:
    title: str
    series: Sequence[tuple[str, Outline]]
    limits: tuple[float, float]
    length: int
    ticks: Sequence[tuple[int, str]]
    boundaries: Sequence[int] = ()  # each lies after that column
    marks: Outline | None = None  # shown in a row of their own
    marks_label: str = "F"
    marks_style: str = REINFORCER


def limits_of(outlines: Iterable[Outline], least: float) -> tuple[float, float]:
    """Round limits that hold 0, `least` and every point."""
    values = [each.y for each in outlines if len(each.y)]
    low, high = min([0, *map(np.min, values)]), max([least, *map(np.max, values)])
    step = 10.0 ** math.floor(math.log10((high - low) / 1.5))
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


def legend(plot: Plot, width: int) -> list[Line]:
    lines = [line((plot.title, BOLD))]
    for (label, outline), (marker, colour) in zip(plot.series, PENS, strict=False):
        entry = line(" ", (f"{marker}{label}", colour)) if len(outline.x) else []
        if width_of(lines[-1]) + width_of(entry) > width and len(lines) < 2:
            lines.append([])
        lines[-1] += entry
    return [fit(spans, width) for spans in lines]


def chart(plot: Plot, cursor: int, size: Size) -> list[Line]:
    """The canvas and its axes, without the legend."""
    has_marks, has_ticks = plot.marks is not None and size.height > 4, size.height > 6
    canvas = Size(size.width - _GUTTER - 1, size.height - 1 - has_ticks - has_marks)
    if canvas.width < 4 or canvas.height < 1:
        return []
    labels = _y_labels(plot.limits, canvas.height)
    lines = [
        line(
            fit((labels.get(at, ""), DIM), _GUTTER, True), ("┤" if at in labels else "│", DIM), row
        )
        for at, row in enumerate(_canvas(plot, cursor, canvas))
    ]
    if has_marks and plot.marks:
        cells = np.full(canvas.width, " ")
        cells[_dots(plot, plot.marks.x[plot.marks.x <= cursor], canvas.width) // 2] = "•"
        label = fit((plot.marks_label, plot.marks_style), _GUTTER, True)
        lines.insert(0, line(label, " ", ("".join(cells), plot.marks_style)))
    return lines + _x_axis(plot, cursor, canvas.width)[: 1 + has_ticks]


def _dots(plot: Plot, x: Array | float, width: int) -> Array:
    return _scaled(x, (1, max(plot.length, 2)), 2 * width)


def _heights(limits: tuple[float, float], y: Array | float, height: int) -> Array:
    return _scaled(y, limits, 4 * height)


def _scaled(values: Array | float, limits: tuple[float, float], dots: int) -> Array:
    share = (values - limits[0]) / (limits[1] - limits[0])
    scaled: Array = np.rint(np.minimum(np.maximum(share, 0), 1) * (dots - 1)).astype(int)
    return scaled


def _canvas(plot: Plot, cursor: int, size: Size) -> list[Line]:
    shape = (size.height, size.width)
    dots, pens, glyphs = np.zeros(shape, int), np.zeros(shape, int), np.full(shape, ord(" "))
    glyphs[:, _dots(plot, np.add(plot.boundaries, 0.5), size.width) // 2] = ord("┊")
    heads = []
    for pen, (_, outline) in enumerate(plot.series[: len(PENS)], 1):
        if count := int(outline.x.searchsorted(cursor, "right")):
            x, y = outline.x[count - 1], outline.y[count - 1]
            cell, right = divmod(int(_dots(plot, x, size.width)), 2)
            seen = _drawn(plot, outline, size)[:, : cell + 1].copy()
            seen[:, cell] &= 0xFF if right else _LEFT_DOTS
            under = dots[:, : cell + 1]
            under[(seen > 0) & (np.bitwise_count(under) > 4)] = 0  # or a dense trace would hide it
            under |= seen
            pens[:, : cell + 1][seen > 0] = pen
            heads.append((-1 - _heights(plot.limits, y, size.height) // 4, cell, pen))
    markers = np.array([0, *(ord(marker) for marker, _ in PENS)])
    glyphs = np.where(dots, markers[pens] if ascii_only.get() else BRAILLE + dots, glyphs)
    for row, cell, pen in heads:
        glyphs[row, cell], pens[row, cell] = markers[pen], pen
    styles = (DIM, *(colour for _, colour in PENS))
    texts = glyphs.astype("<u4").view(f"<U{size.width}")[:, 0].tolist()
    return [_runs(text, row, styles) for text, row in zip(texts, pens.tolist(), strict=True)]


def _runs(text: str, pens: list[int], styles: Sequence[str]) -> Line:
    cells = groupby(zip(pens, text, strict=True), itemgetter(0))
    return line(*(("".join([glyph for _, glyph in run]), styles[pen]) for pen, run in cells))


def _drawn(plot: Plot, outline: Outline, size: Size) -> Array:
    key = (size, plot.limits, plot.length)
    if key not in outline.drawn:
        outline.drawn = dict(list(outline.drawn.items())[-3:])
        x, y = _dots(plot, outline.x, size.width), _heights(plot.limits, outline.y, size.height)
        # A line across a long gap, such as a rest, would show values that are not there.
        gaps = np.diff(outline.x, prepend=outline.x[0])
        breaks = np.flatnonzero(gaps > max(4 * np.median(gaps), plot.length / 8, 2))
        pieces = zip(np.split(x, breaks), np.split(y, breaks), strict=True)
        outline.drawn[key] = raster([thinned(x, y, x) for x, y in pieces], *size)
    return outline.drawn[key]


def _y_labels(limits: tuple[float, float], height: int) -> dict[int, str]:
    low, high = limits
    middle = [(low + high) / 2] * (height > 6 and low == 0)
    rows = {height - 1 - int(_heights(limits, y, height)) // 4: y for y in (*middle, low, 0, high)}
    return {row: format(y, "z.3g" if abs(y) < 1e3 else ".0e") for row, y in rows.items()}


def _x_axis(plot: Plot, cursor: int, width: int) -> list[Line]:
    here = int(_dots(plot, cursor, width)) // 2
    pointer = ("▲", ACCENT) if cursor <= plot.length else ("─", DIM)
    axis = line(" " * _GUTTER, ("└" + "─" * here, DIM), pointer, ("─" * (width - here - 1), DIM))
    labels = " " * (width + 1)
    for x, label in plot.ticks:  # an earlier one keeps its place
        start = min(int(_dots(plot, x, width)) // 2 + 1, width + 1 - len(label))
        if start >= 0 and not labels[max(start - 1, 0) : start + len(label) + 1].strip():
            labels = labels[:start] + label + labels[start + len(label) :]
    return [axis, line(" " * _GUTTER, (labels, DIM))]
