"""The one adapter to plotext, which draws a line in braille dots.

plotext aborts the process on a NaN or a far point, so it only ever sees whole dots that lie
on its canvas. Its figure is global, so call this from one thread.
"""

from collections.abc import Iterable

import numpy as np

from condbench.design.settings import Array

BRAILLE = 0x2800


def raster(lines: Iterable[tuple[Array, Array]], width: int, height: int) -> Array:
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
        pairs = zip(points, counts.values(), strict=True)
        x, y = ((np.nan_to_num(dots).clip(0, count - 1) + 0.5).tolist() for dots, count in pairs)
        figure.draw(figure.signal(x, y, marker="braille").lines(True))
    rows = figure.build().string(True).splitlines()
    codes = np.array([[*map(ord, row.ljust(width))] for row in rows[:height]])
    return np.where(codes >> 8 == BRAILLE >> 8, codes & 0xFF, 0)
