"""One line of a plot."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from condbench.design.settings import Array

Names = tuple[str, ...]  # a set of channels, as any group can read it

_STRETCHES = 2_000  # of a long line; more than any screen or printed panel can tell apart


@dataclass(frozen=True, eq=False)
class Series:
    """Only its finite points. x counts from 1."""

    name: str
    x: Array
    y: Array
    pieces: list[Array]  # the points to draw, as indices; each piece is joined up
    limits: tuple[float, float]
    spread: Array | None = None  # across the orders
    unit: Names = ()  # gives it its colour
    is_faint: bool = False  # there to be compared with
    is_points: bool = False
    is_whole: bool = False  # shown past the cursor too


def series_of(
    name: str, y: Array, at: Array | bool = True, spread: Array | None = None, **how: Any
) -> Series:
    """From a figure for each column, at the columns that `at` marks."""
    (kept,), length = np.nonzero(np.isfinite(y) & at), len(y)
    y = y if len(kept) == length else y[kept]
    # A line across a long gap, such as a rest, would show values that are not there.
    gaps = np.diff(kept)
    breaks = np.flatnonzero(gaps > max(length / 8, 2))
    breaks = breaks[gaps[breaks] > 4 * np.median(gaps)] + 1 if len(breaks) else breaks
    drawn = np.unique(np.concatenate([_extremes(y), breaks - 1, breaks]))
    pieces = np.split(drawn, drawn.searchsorted(breaks)) if len(y) else []
    limits = float(y[drawn].min(initial=0)), float(y[drawn].max(initial=0))
    return Series(
        name, kept + 1, y, pieces, limits, None if spread is None else spread[kept], **how
    )


def _extremes(y: Array) -> Array:
    """The lowest and the highest point of each stretch, so that no spike is lost."""
    each = len(y) // _STRETCHES
    if each < 3:
        return np.arange(len(y))
    whole = len(y) // each * each
    stretches, starts = y[:whole].reshape(-1, each), np.arange(0, whole, each)
    ends = [0, *range(whole - 1, len(y))]
    return np.concatenate([starts + stretches.argmin(1), starts + stretches.argmax(1), ends])
