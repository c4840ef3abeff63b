"""A run at one column, as a frozen value. Nothing here can start a simulation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from condbench.design.channels import Channels
from condbench.design.settings import Array
from condbench.design.table import Event, Outcome
from condbench.engine.encoder import Encoder, column_of
from condbench.engine.lattice import Lattice
from condbench.engine.question import question_of
from condbench.engine.scan import quietly
from condbench.machines.counts import KeepsCounts
from condbench.machines.machine import Machine, State

_FEW_UNITS = 63


class Unit(NamedTuple):
    """A unit after a column. An undefined figure is NaN. In a sweep each is an array."""

    count: float  # type: ignore[assignment]
    rarity: float
    count_f: float
    rarity_f: float
    p: float
    p_hat: float
    credit: float
    lamp: bool


@dataclass(frozen=True, eq=False)
class Moment:
    """A machine and its state between two columns, which can be asked about any sets."""

    machine: Machine
    encoder: Encoder
    state: State
    diverged: Array  # by value of a sweep

    def __post_init__(self) -> None:
        for part in self.state.values():
            if isinstance(part, np.ndarray):
                part.flags.writeable = False

    def answers(self, sets: Sequence[int]) -> tuple[Array, Array, Array]:
        """p̂, credit and the lamp."""
        question = question_of(self.encoder, sets, self.diverged.ndim)
        p_hat, credit = (
            np.where(self.diverged, np.nan, ask(self.machine, self.state))
            for ask in (question.p_hat, question.credit)
        )
        return p_hat, credit, self.machine.lamp(credit)

    @quietly
    def trace(self, name: str, learners: Sequence[int] = ()) -> Array:
        """For each of some sets, or NaN for one that is no learner; or else one number."""
        rows = np.array([self.encoder.sets.index.get(each, -1) for each in learners], int)
        values = np.array(self.machine.trace(name, self.state, rows[rows >= 0]), float)
        if not self.machine.is_by_learner(name):
            return values
        found = np.full((len(rows), *values.shape[1:]), np.nan)
        found[rows >= 0] = values
        return found

    def reach(self, members: int) -> dict[int, float]:
        """How far each learner's w counts towards a set's p̂, in a single run."""
        sets = self.encoder.sets
        if self.encoder.kind.is_by_unit:
            return {sets.members[at]: 1.0 for at in self.encoder.within(members).tolist()}
        reach = self.machine.widened.reach(column_of(self.encoder.probes([members], 0)))[:, 0]
        return {sets.members[at]: float(reach[at]) for at in np.flatnonzero(reach).tolist()}


class Units(Mapping[str, Unit]):
    """The lattice by name. A set that the group never lights can still be looked up."""

    def __init__(self, lattice: Lattice, learned: Moment, counted: Moment) -> None:
        self._lattice, self._learned, self._counted = lattice, learned, counted
        self._channels: Channels = lattice.columns.channels
        self._read: dict[int, Unit] = {}

    def __repr__(self) -> str:
        return f"{{{', '.join(f'{name!r}: {self[name]}' for name in self._first)}}}"

    def __getitem__(self, name: str) -> Unit:
        return self.of([self._channels.find(name)])[0]

    def __contains__(self, name: object) -> bool:
        try:
            return self._channels.find(str(name)) in self._lattice
        except KeyError:
            return False

    def __iter__(self) -> Iterator[str]:
        self.of(self._lattice.units)
        return map(self._channels.name, self._lattice.units)

    def __len__(self) -> int:
        return len(self._lattice.units)

    def of(self, sets: Sequence[int]) -> list[Unit]:
        """Any sets, whether or not they are units. The empty one gives K and N(F)."""
        if missing := [members for members in dict.fromkeys(sets) if members not in self._read]:
            if not self._read and len(self) <= _FEW_UNITS:  # it costs no more to read them all
                missing = [*dict.fromkeys([0, *self._lattice.units, *missing])]
            rows = (
                list(each) if each.ndim > 1 else each.tolist() for each in self.figures(missing)
            )
            self._read.update(zip(missing, map(Unit._make, zip(*rows, strict=True)), strict=True))
        return [self._read[members] for members in sets]

    @quietly
    def figures(self, sets: Sequence[int]) -> list[Array]:
        """The fields of `Unit`, each along the sets."""
        counts, state = self._counted.machine, self._counted.state
        assert isinstance(counts, KeepsCounts)
        rows = np.array([0, *(self._counted.encoder.sets.index.get(each, -1) for each in sets)])

        def pick(part: Array) -> Array:
            picked = np.array(part[rows])
            picked[rows < 0] = 0
            return picked

        figures, total = [], pick(state["count"])[0]
        total_fade = np.broadcast_to(
            counts.log_fade(state, "count", pick), pick(state["count"]).shape
        )[0]
        for name in ("count", "count_f"):
            kept = pick(state[name])
            rarity = np.log(total / kept) + total_fade - counts.log_fade(state, name, pick)
            figures += [counts.count(state, name, pick), np.where(kept > 0, rarity, np.inf)]
        figures.append(counts.p(state, pick))
        return [*(each[1:] for each in figures), *self._learned.answers(sets)]

    @cached_property
    def _first(self) -> list[str]:
        return [self._channels.name(members) for members in self._lattice.units[:20]]


@dataclass(frozen=True, eq=False)
class Frame:
    """A run after `column` columns, in its first order. Column 0 is the blank state."""

    column: int
    v: Any  # the prediction for this column, made before it
    delta: Any
    inferred: Any  # whether the lamp of the column's set was on before it
    units: Units = field(repr=False)
    earlier: Units = field(repr=False)  # as they stood before the column
    event: Event | None = field(repr=False)
    terms: Mapping[str, Any] = field(repr=False)  # those that the machine declares
    before: Moment = field(repr=False)
    after: Moment = field(repr=False)

    @property
    def learns(self) -> bool:
        """Whether this column is counted and learned from."""
        event = self.event
        return event is not None and not event.is_rest and event.outcome != Outcome.PROBE
