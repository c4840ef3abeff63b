"""The one adapter to plotext, which draws a line in braille dots.

plotext aborts the process on a NaN or a far point, so it only ever sees whole dots that lie
on its canvas. Its figure is global, so call this from one thread.
"""

import numpy as np

from condbench.design.settings import Array

BRAILLE = 0x2800


def raster(x: Array, y: Array, width: int, height: int) -> Array:
    """The dots of each cell, top row first, for a line through dots (x, y) from bottom left."""
    import plotext  # slow to import, and most commands draw nothing

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    points = []
    for axis, dots, count in (("x", x, 2 * width), ("y", y, 4 * height)):
        figure.ruler(axis).lim(0, count).ticks([]).alignment(lim="edge")
        points.append((np.nan_to_num(dots).clip(0, count - 1) + 0.5).tolist())
    figure.draw(figure.signal(*points, marker="braille").lines(True))
    rows = figure.build().string(True).splitlines()
    codes = np.array([[*map(ord, row.ljust(width))] for row in rows[:height]])
    return np.where(codes >> 8 == BRAILLE >> 8, codes & 0xFF, 0)
