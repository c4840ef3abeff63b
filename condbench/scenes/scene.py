"""One frozen picture of the bench, which goes down to every panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan
from typing import NamedTuple

from condbench.design.columns import Columns
from condbench.design.errors import InputError
from condbench.design.table import Note, Table
from condbench.design.text import listed
from condbench.engine.frame import Frame
from condbench.engine.lattice import Lattice, lattice_of
from condbench.machines.machine import Machine
from condbench.results.claims import Verdict
from condbench.results.observed import Agreement
from condbench.results.steps import Step
from condbench.scenes.labels import labels_of
from condbench.scenes.series import Names, Plot
from condbench.scenes.view import Page, View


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
