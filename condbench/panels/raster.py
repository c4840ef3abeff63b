"""The one adapter to plotext, which draws a line in braille dots.

plotext aborts the process on a NaN or a far point, so it only ever sees whole dots that lie
on its canvas. Its figure is global, so call this from one thread.
"""

from collections.abc import Iterable

import numpy as np

from condbench.design.settings import Array

BRAILLE = 0x2800
DOT_BITS = (0x40, 0x04, 0x02, 0x01)  # of the left half of a cell, from the bottom


def raster(lines: Iterable[tuple[Array, Array]], width: int, height: int, joined: bool) -> Array:
    """The dots of each cell, top row first, for lines through dots (x, y) from bottom left."""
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
