"""What a plot holds, for the terminal and for figures alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from condbench.design.settings import Array
from condbench.results.observed import Agreement

Names = tuple[str, ...]  # a set of channels, as any group can read it

_STRETCHES = 2_000  # of a long line; more than any screen or printed panel can tell apart


@dataclass(frozen=True, eq=False)
class Series:
    """One line of a plot, with only its finite points. x counts from 1."""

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
    label: str = ""  # its name in the table's own words, where there is room for them
    is_in_legend: bool = False  # named there, as its last value says nothing


def series_of(
    name: str, y: Array, at: Array | bool = True, spread: Array | None = None, **how: Any
) -> Series:
    """The series of a figure for each column, kept at the columns that `at` marks."""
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
    """The indices of each stretch's lowest and highest point, so that no spike is lost."""
    each = len(y) // _STRETCHES
    if each < 3:
        return np.arange(len(y))
    whole = len(y) // each * each
    stretches, starts = y[:whole].reshape(-1, each), np.arange(0, whole, each)
    ends = [0, *range(whole - 1, len(y))]
    return np.concatenate([starts + stretches.argmin(1), starts + stretches.argmax(1), ends])


@dataclass(frozen=True, eq=False)
class Plot:
    name: str
    title: str
    series: Sequence[Series]
    length: int
    limits: tuple[float, float]  # that the axis must hold
    stages: Sequence[tuple[int, str]] = ()  # the last column of each, and its name
    marks: Array | None = None  # the reinforcer's at each column
    marks_name: str = ""
    level: float | None = None  # the lamp's threshold
    offset: int = 0  # how many of the group's columns come before its first
    labels: Sequence[tuple[int, str]] = ()  # along x, if not the columns' numbers
    marks_label: str = ""  # the reinforcer in the table's own words
    when: str = ""  # whether its figures are from before each column or after
    observed: Agreement | None = None  # whose figures lie over v, as points with no name
    observed_label: str = ""
    orders: int = 1  # of which it is the mean
    aside: str = ""  # what the title leaves unsaid
    x_label: str = "column"  # or "trial", where each column is one

    @property
    def came(self) -> Array:
        """Whether the reinforcer came, at each column that has a mark."""
        return np.isin([] if self.marks is None else self.marks, ("·", "?"), invert=True)


def spanning(limits: Iterable[tuple[float, float]]) -> tuple[float, float]:
    lows, highs = zip(*limits, strict=True)
    return min(lows), max(highs)


def on_shared_axes(plot: Plot, others: Sequence[Plot]) -> Plot:
    limits = spanning(each.limits for each in (plot, *others))
    return replace(plot, limits=limits, length=max(each.length for each in (plot, *others)))
