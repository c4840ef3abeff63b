"""One frozen picture of the bench, which goes down to every panel."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import nan
from typing import Any, NamedTuple

import numpy as np

from condbench.design.channels import Names
from condbench.design.columns import Columns
from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Note, Table
from condbench.design.text import listed
from condbench.engine.frame import Frame
from condbench.engine.lattice import Lattice, lattice_of
from condbench.machines.machine import Machine
from condbench.results.claims import Verdict
from condbench.results.observed import Agreement
from condbench.results.steps import Step
from condbench.scenes.labels import labels_of
from condbench.scenes.view import Page, View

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


@dataclass(frozen=True, eq=False)
class Card:
    """A group or a machine in a comparison."""

    name: str
    number: int  # its place among them all, from 0
    is_chosen: bool
    plot: Plot | None = None
    columns: Columns | None = None  # of a group
    credit: float = nan  # of the selected unit in a group, as the mean of its orders
    threshold: float = nan
    verdicts: Sequence[Verdict] = ()  # under a machine
    agreement: Agreement | None = None
    refusal: InputError | None = None


class ProbeResult(NamedTuple):
    """A group's mean v at one kind of probe in one stage."""

    group: str
    stage: str
    name: str  # as in "XA?"
    label: str  # in the table's own words
    unit: Names
    count: int  # type: ignore[assignment]
    v: float
    spread: float  # across the orders


@dataclass(frozen=True, eq=False)
class Selection:
    """What can be said even when there is no run to show."""

    table: Table
    view: View
    group: str
    machine: type[Machine]
    length: int  # the last column that the cursor can reach
    warnings: Sequence[str]  # on settings that are changed, or have no effect
    cautions: Sequence[str]  # the machine's own, on this table
    tabs: Sequence[Page]  # those that this table has
    error: InputError | None  # in the saved file, or else why there is no run

    @property
    def question(self) -> str:
        """What the experiment asks: the first paragraph of its description."""
        return self.table.question

    @property
    def reinforcer(self) -> str:
        return self.table.reinforcer_of(self.group)

    @property
    def column(self) -> int:
        return min(self.view.column, self.length)

    @cached_property
    def lattice(self) -> Lattice:
        return lattice_of(self.table, self.group)

    @cached_property
    def columns(self) -> Columns:
        return self.lattice.columns

    @cached_property
    def labels(self) -> Mapping[str, str]:
        return labels_of(self.table.settings[self.group])

    def label(self, channel: str) -> str:
        """What the table calls a channel or the reinforcer."""
        return self.labels.get(channel, channel)

    @property
    def reinforcer_label(self) -> str:
        return self.label(self.reinforcer)

    def names(self, members: int) -> Names:
        """The channels of a set."""
        return self.columns.channels.members(members)


@dataclass(frozen=True, eq=False)
class Scene(Selection):
    frame: Frame
    unit: int  # the selected one
    listed: Sequence[int]  # the units that the selection moves through
    note: str  # on this stage
    notes: Sequence[Note]  # all that were written for this machine
    verdicts: Sequence[Verdict]
    agreement: Agreement | None  # with the observed figures
    plots: Sequence[Plot]
    cards: Sequence[Card] = ()
    card_count: int = 0
    steps: Sequence[Step] = ()  # round the cursor
    tests: Sequence[ProbeResult] = ()

    @cached_property
    def context_names(self) -> Names:
        return self.names(self.columns.context)

    @cached_property
    def unit_names(self) -> Names:
        return self.names(self.unit)

    @property
    def how_far_learned(self) -> str:
        """What the selected unit's credit means, as in "how far the tone is learned"."""
        cues = self.names(self.unit & ~self.columns.context or self.unit)
        words = listed([self._with_article(name) for name in cues], most=4)
        return f"how far {words} {'are' if cues[1:] else 'is'} learned"

    def _with_article(self, channel: str) -> str:
        if label := self.labels.get(channel):
            return label if label.lower().startswith(("the ", "a ", "an ")) else f"the {label}"
        return "the context" if (channel,) == self.context_names else channel
