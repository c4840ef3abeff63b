"""Draws series up to a cursor. Each is rastered once, and a step only uncovers more of it."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.panels.axis import XScale, x_axis
from condbench.panels.glyphs import ascii_only
from condbench.panels.notation import format_number, style_of
from condbench.panels.raster import BRAILLE, DOT_BITS, raster
from condbench.panels.scale import DOTS, Scale, scale_for
from condbench.panels.text import (
    BOLD,
    DIM,
    Line,
    Size,
    Span,
    block,
    clickable,
    clipped,
    line,
    titled,
    width_of,
)
from condbench.scenes.plots import Plot
from condbench.scenes.scene import Scene
from condbench.scenes.series import Series

Styler = Callable[[Series], str]

_LEFT_DOTS = 0x47
_NO_BLANKS = re.compile("[^ ]+")
_LEVEL = "lamp"
_rasters: WeakKeyDictionary[Series, dict[tuple[Scale, XScale], Array]] = WeakKeyDictionary()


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
    scale = scale_for(plot.limits, size.height - axis_rows)
    ticks_at = scale.ticks()
    ticks = {row: f"{value:z.4g}".replace("-", "−") for row, value in ticks_at.items()}
    gutter = max([len(plot.marks_name), *map(len, ticks.values())]) + 1
    names = [*(each.name for each in plot.series), "" if plot.level is None else _LEVEL]
    longest = max(width_of(line(name)) for name in names)
    widest = max(len(format_number(each)) for each in (*plot.limits, *ticks_at.values(), 0.001))
    margin = min(longest + 1 + widest, size.width // 3 + 2)
    if (across := XScale(plot.length, size.width - gutter - margin)).cells < 2:
        return []

    def go(x: int) -> str:
        return f"go({plot.offset + across.column(x)})"

    rows = _canvas(plot, cursor, scale, across, margin, style)
    lines = [
        line(
            (ticks.get(at, "").rjust(gutter - 1) + ("┤" if at in ticks else "│"), DIM),
            clickable(row, go),
        )
        for at, row in enumerate(rows)
    ]
    axis = x_axis(plot, cursor, across, gutter, margin)[:axis_rows]
    return lines + [line(head, clickable(rest, go)) for head, rest in axis]


def _canvas(
    plot: Plot, cursor: int, scale: Scale, across: XScale, margin: int, style: Styler
) -> Iterator[Line]:
    shape = (scale.rows, across.cells + margin)
    dots, pens, styles, ends = np.zeros(shape, int), np.zeros(shape, int), [DIM], []
    for series in sorted(plot.series, key=lambda each: (not each.is_faint, BOLD in style(each))):
        if (
            count := len(series.x)
            if series.is_whole
            else int(series.x.searchsorted(cursor, "right"))
        ):
            cell, is_right = divmod(across.dot(int(series.x[count - 1])), 2)
            seen = _raster(series, scale, across)[:, : cell + 1].copy()
            seen[:, cell] &= 0xFF if is_right else _LEFT_DOTS
            under, is_drawn = dots[:, : cell + 1], seen > 0
            under[is_drawn & (np.bitwise_count(under) > 4)] = 0  # or a dense line would hide it
            under |= seen
            styles.append(style(series))
            pens[:, : cell + 1][is_drawn] = len(styles) - 1
            ends.append((series.name, float(series.y[count - 1]), cell + 1, styles[-1]))
    is_taken, here = (dots > 0).tolist(), across.cell(min(max(cursor, 1), plot.length)) + 1
    if plot.level is not None:
        height = scale.dot(plot.level) % DOTS
        dots[scale.row(plot.level), : across.cells : 2] |= DOT_BITS[height]
        ends.insert(0, (_LEVEL, plot.level, across.cells, DIM))
    glyphs = np.full(shape, ord(" "))
    glyphs[:, [across.cell(end + 0.5) for end, _ in plot.stages[:-1] if end]] = ord(
        ":" if ascii_only.get() else "┊"
    )
    marks = np.array([ord("*" if BOLD in each else "-" if each == DIM else ".") for each in styles])
    glyphs = np.where(dots, marks[pens] if ascii_only.get() else BRAILLE + dots, glyphs)
    labels = [*_labels(ends[::-1], is_taken, scale, here)]
    texts = glyphs.astype("<u4").view(f"<U{shape[1]}")[:, 0].tolist()
    for row, (text, own) in enumerate(zip(texts, pens.tolist(), strict=True)):
        spans, at = Line(), 0
        for label in sorted(each for each in labels if each.row == row):
            spans += _runs(text[at : label.start], own[at:], styles) + label.spans
            at = label.start + width_of(label.spans)
        yield spans + _runs(text[at:].rstrip(), own[at:], styles)


def _labels(
    ends: list[tuple[str, float, int, str]], is_taken: list[list[bool]], scale: Scale, here: int
) -> Iterator[_Label]:
    """Each at its line's end if that is clear, or else in the nearest row that is."""
    placed: list[tuple[float, _Label]] = []
    for name, value, end, style in ends:
        number, own = line((f" {format_number(value)}", style)), scale.row(value)
        nearest = sorted(range(scale.rows), key=lambda row: abs(row - own - 0.1))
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
    """A blank takes its neighbour's style, which makes fewer spans to send."""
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


def _raster(series: Series, scale: Scale, across: XScale) -> Array:
    drawn = _rasters.setdefault(series, {})
    if (scale, across) not in drawn:
        pieces = [(across.dots(series.x[at]), scale.dots(series.y[at])) for at in series.pieces]
        if len(drawn) > 3:
            drawn.clear()
        drawn[scale, across] = raster(pieces, across.cells, scale.rows, joined=not series.is_points)
    return drawn[scale, across]
