"""All that one group goes through under one machine: the engine's face to the later layers."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import nan
from types import MappingProxyType
from typing import Any

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Event, Outcome, Table
from condbench.design.text import listed, quoted
from condbench.engine import divergence, progress
from condbench.engine.cohort import Cohort, Member, cohorts
from condbench.engine.frame import Frame
from condbench.engine.simulation import Simulation, deviation_of, mean_of
from condbench.engine.timeline import Timeline, Watch, watching
from condbench.machines import machine_of
from condbench.machines.column import learner_name
from condbench.machines.counts import Counts
from condbench.machines.machine import Machine, State, Terms

_PAGE_CELLS = 2**23  # the most numbers that one pass keeps of a trace by learner
_ALL = slice(None)
_TERMS, _ASKED = ("v", "delta"), ("p_hat", "credit")


class Traces:
    """Traces have an entry for each column. In a sweep every array gains a leading axis."""

    def __init__(self, member: Member, simulation: Simulation, variants: slice) -> None:
        self.table, self.name, self.machine = member.table, member.name, member.kind
        self.settings, self.lattice, self.columns = member.settings, member.lattice, member.columns
        self.learners = [members for members in member.learners if members]
        self._member, self._simulation, self._variants = member, simulation, variants
        self._encoder = simulation.cohort.encoder

    @property
    def is_swept(self) -> bool:
        return self._member.values > 0

    @property
    def trace_names(self) -> list[str]:
        return [*_TERMS, "w", *self.machine.traces]

    def learner_name(self, members: int) -> str:
        return learner_name(self.columns.channels, self.machine.learners, members)

    def is_by_unit(self, name: str) -> bool:
        return name not in _TERMS and self.machine.is_by_learner(name)

    @cached_property
    def diverged(self) -> Array:
        marked = self._simulation.diverged[self._variants]
        return marked if self.is_swept else marked[0]

    def refuse_divergence(self) -> None:
        """A sweep marks its values instead."""
        if not self.is_swept and self.diverged:
            alone = Simulation(Cohort([self._member], self.columns.order_count)).timelines
            failing = (t for t in alone if divergence.diverges(t))
            name = f"{quoted(self.name)} under {self.machine.name}"
            raise divergence.refusal(next(failing, alone[0]), name, self.lattice.place)

    # Traces

    def trace(self, name: str, unit: int = 0) -> Array:
        """The mean of the orders."""
        if name in ("v", "w") and len(self._encoder.sets) <= self._page:  # one pass has them all
            row = 0 if name == "v" else 1 + self._row(name, unit)
            return self._own(self._simulation.kept("usual", self._usual)[row])
        if name in _ASKED or not self.is_by_unit(name):
            (mean,) = self._kept((name, unit), self._watch(name, unit), 1, [self._blank(name)])
            return self._own(mean)
        page, row = divmod(self._row(name, unit), self._page)
        own = slice(page * self._page, min((page + 1) * self._page, len(self._encoder.sets)))
        rows = self._kept((name, page), _by_learner(name, own), own.stop - own.start)
        return self._own(rows[row] if len(self._encoder.sets) <= self._page else rows[row].copy())

    def traces(self, name: str, units: Sequence[int]) -> list[Array]:
        """A trace of some learners, in one pass however far apart they lie."""
        if len(self._encoder.sets) <= self._page or name in _ASKED:
            return [self.trace(name, unit) for unit in units]
        rows = np.array([self._row(name, unit) for unit in units], int)
        return [*map(self._own, self._simulation.mean(_by_learner(name, rows), len(rows)))]

    def summed(self, name: str, unit: int) -> Array:
        """A trace by learner, summed over those within a unit as p̂ is."""
        rows = self._encoder.within(unit)
        (mean,) = self._simulation.mean(
            watching(lambda m, s, _: m.trace(name, s, rows).sum(axis=0)), 1
        )
        return self._own(mean)

    def each(self, name: str, unit: int = 0) -> Array:
        """A trace in every order, as orders × columns."""
        return self._presented(self._raw(name, unit).transpose(2, 0, 1))

    def spread(self, name: str, unit: int = 0) -> Array:
        return self._presented(deviation_of(self._raw(name, unit)))

    def v_by_trial(self, spread: bool = False) -> Array:
        """v along the first order: over the n-th columns of a kind, wherever they fall in each.

        A column holds different events in different orders, so its plain mean mixes them.
        """
        if self.columns.order_count == 1 and not spread:
            return self.trace("v")
        raw, orders = self._raw("v"), self.columns.orders
        ranks, at_once = orders[:, 0].argsort(kind="stable").argsort(), 2**20 // len(orders) + 1
        for at in range(0, orders.shape[1], at_once):
            places = orders[:, at : at + at_once].argsort(axis=0, kind="stable")[ranks, np.newaxis]
            raw[..., at : at + at_once] = np.take_along_axis(raw[..., at : at + at_once], places, 0)
        return self._presented((deviation_of if spread else mean_of)(raw))

    # Figures at one column

    def reading(self, figure: str, units: Sequence[int], meant: Array, column: int) -> list[Array]:
        """The mean and the spread of p̂ or credit, where each order means one of some units."""
        figures = self._simulation.ask(figure, units, column)[:, self._variants]
        chosen = figures[meant, :, np.arange(len(meant))].T
        return [self._presented(average(chosen))[()] for average in (mean_of, deviation_of)]

    def means(self, name: str, units: Sequence[int], column: int) -> Array:
        """p̂, credit or w of some units, over the orders."""
        at_once = 2**22 // self.columns.order_count + 1
        pieces = (units[at : at + at_once] for at in range(0, len(units), at_once))
        return self._presented(np.concatenate([self._means(name, each, column) for each in pieces]))

    def frame(self, column: int) -> Frame:
        if not column:
            return self._frame(0)
        event = self.columns.event(column)
        terms = MappingProxyType(self._terms(column, event))
        return self._frame(column, event, terms, self._frame(column - 1))

    def _terms(self, column: int, event: Event | None) -> Terms:
        terms = dict.fromkeys(_TERMS, np.full(self.diverged.shape, nan))
        if not event:
            return terms
        given = self._first.terms(column)
        for name in _TERMS:
            if not self._is_blank(name, event.is_rest, event.outcome == Outcome.PROBE):
                terms[name] = np.where(self.diverged, nan, given[name])
        return terms | {name: given[name] for name in self.machine.terms}

    @cached_property
    def first_order(self) -> "Traces":
        """This group alone, in the order that its frames show."""
        cohort = self._simulation.cohort
        if cohort.orders == len(cohort.members) == 1:
            return self
        return Traces(self._member, Simulation(Cohort([self._member], 1)), slice(None))

    def prepare_frames(self) -> None:
        """Lay every checkpoint now, so that no later jump has to wait."""
        for timeline in (self._counts, self._first):
            timeline.state(len(self.columns))

    @property
    def _first(self) -> Timeline:
        return self.first_order._simulation.timelines[0]

    @cached_property
    def _counts(self) -> Timeline:
        """A counting machine's counts are its own."""
        if issubclass(self.machine, Counts):
            return self._first
        return Simulation(Cohort([Member(self.table, self.name, Counts)], 1)).timelines[0]

    def _frame(self, done: int, *of_column: Any) -> Frame:
        batch, counter = self._first.batch, self._counts.batch.machine(0)
        assert isinstance(counter, Counts)
        learned = batch.encoder, batch.machine(max(done - 1, 0)), self._first.state(done)
        counted = counter, self._counts.state(done)
        return Frame(done, self.lattice, *learned, *counted, self.diverged, *of_column)

    def _means(self, name: str, units: Sequence[int], column: int) -> Array:
        if name in _ASKED:
            return mean_of(self._simulation.ask(name, units, column)[:, self._variants])
        rows = np.array([self._row(name, unit) for unit in units], int)
        read = self._simulation.read(
            lambda t: t.batch.machine(0).trace(name, t.state(column), rows)
        )
        return mean_of(read[:, self._variants])

    @cached_property
    def _page(self) -> int:
        """How many learners one pass follows. A wide lattice never holds columns × units."""
        cohort = self._simulation.cohort
        cells = len(cohort) * cohort.variants
        return max(1, min(max(64, 2**20 // cells), _PAGE_CELLS // cells))

    def _usual(self) -> Array:
        def watch(machine: Machine, state: State, terms: Terms, rows: Array) -> None:
            rows[0], rows[1:] = terms["v"], machine.trace("w", state, _ALL)

        return self._simulation.mean(watch, 1 + len(self._encoder.sets), [self._blank("v")])

    def _kept(self, key: Any, watch: Watch, rows: int, blanks: Sequence[Any] = ()) -> Array:
        return self._simulation.kept(key, lambda: self._simulation.mean(watch, rows, blanks))

    def _raw(self, name: str, unit: int = 0) -> Array:
        raw = self._simulation.each(self._watch(name, unit), self._blank(name))
        return raw[: len(self.columns), self._variants]

    def _watch(self, name: str, unit: int) -> Watch:
        if name in _TERMS:
            return watching(lambda machine, state, terms: terms[name])
        if name not in _ASKED:
            own = np.array([self._row(name, unit)]) if self.is_by_unit(name) else slice(0)
            return _by_learner(name, own)
        return self._simulation.asking(name, unit)

    def _blank(self, name: str) -> Array:
        return np.asarray(self._is_blank(name, self._encoder.is_rest, self._encoder.is_probe))

    def _is_blank(self, name: str, is_rest: Any, is_probe: Any) -> Any:
        """Rest has no prediction, and a probe has no outcome."""
        has_no_error = is_probe | (is_rest & (not self.machine.sees_time))
        return is_rest if name == "v" else has_no_error & (name == "delta")

    def _row(self, name: str, unit: int) -> int:
        if name not in self.trace_names:
            raise KeyError(f"no trace {name}; there are {listed([*self.trace_names, *_ASKED])}")
        if unit not in self._has:
            unit_name = self.columns.channels.name(unit) or "no unit"
            raise KeyError(f"this machine keeps no {name} for {unit_name} in this group")
        return self._encoder.sets.index[unit]

    @cached_property
    def _has(self) -> frozenset[int]:
        return frozenset(self.learners)

    def _own(self, by_column: Array) -> Array:
        return self._presented(by_column[: len(self.columns), self._variants])

    def _presented(self, by_variant: Array) -> Array:
        """The values of a sweep come first, and those that diverge are NaN."""
        if not self.is_swept:
            return by_variant[..., 0]
        if self.diverged.any():
            by_variant = np.where(self.diverged, nan, by_variant)
        return np.moveaxis(by_variant, -1, 0)


def _by_learner(name: str, own: Array | slice) -> Watch:
    return watching(lambda machine, state, terms: machine.trace(name, state, own))


def traces_by_group(table: Table, machine: type[Machine] | None = None) -> dict[str, Traces]:
    """Every group of a table, in its order. Nothing is worked out until it is asked for."""
    members = [Member(table, group, machine or machine_of(table)) for group in table.groups]
    return {history.name: history for history in histories(members)}


def run_groups(
    table: Table, machine: type[Machine] | None = None, trace: bool = False
) -> dict[str, Traces]:
    """Refuses a run that diverges. If traces will be wanted, the same pass can `trace` them."""
    found = traces_by_group(table, machine)
    for history in progress.track(found.values()):
        if trace:
            history.trace("v")
        history.refuse_divergence()
    return found


def histories(members: Sequence[Member]) -> Iterable[Traces]:
    """Of groups under one machine, from any tables."""
    found: dict[Member, Traces] = {}
    for alike in cohorts(members):
        simulation = Simulation(cohort := Cohort(alike, alike[0].columns.order_count))
        found |= {m: Traces(m, simulation, cohort.variants_of(at)) for at, m in enumerate(alike)}
    return map(found.__getitem__, members)
