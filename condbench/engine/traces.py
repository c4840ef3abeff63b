"""All that one group goes through under one machine: the engine's face to the later layers."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod
from types import MappingProxyType
from typing import Any

import numpy as np

from condbench.design import limits
from condbench.design.limits import AT_ONCE, KEPT
from condbench.design.settings import Array
from condbench.design.table import Event, Table
from condbench.design.text import listed, quoted
from condbench.engine import divergence, progress
from condbench.engine.batch import Batch, alike
from condbench.engine.frame import Frame, Unit
from condbench.engine.lattice import lattice_of
from condbench.engine.measures import ANSWERS, TERMS, Measure, deviation_of, mean_of, rows_of
from condbench.engine.timeline import Timeline
from condbench.machines import machine_of
from condbench.machines.column import Learners, learner_name
from condbench.machines.counts import Counts
from condbench.machines.machine import Machine, reaches

Average = Callable[[Array], Array]  # over the orders
Kept = dict[Hashable, Array]  # each is rows × columns × groups × values


class Traces:
    """A trace has an entry for each column. In a sweep every array gains a leading axis.

    Nothing is worked out until it is asked for. The groups of a batch share its timelines, of
    which there is one for each part of its orders, and the averages that have been recorded.
    """

    def __init__(
        self, table: Table, name: str, timelines: Sequence[Timeline], place: int, kept: Kept
    ) -> None:
        self._batch, self._unchecked = timelines[0].batch, timelines
        self._place, self._kept = place, kept
        self.table, self.name, self.machine = table, name, self._batch.machine_class
        self.lattice = self._batch.lattices[place]
        self.settings, self.columns = self.lattice.settings, self.lattice.columns

    @property
    def is_swept(self) -> bool:
        return self.lattice.sweep_size > 0

    @property
    def trace_names(self) -> list[str]:
        return [*TERMS, "w", *self.machine.traces]

    @cached_property
    def learners(self) -> list[int]:
        return [members for members in self.lattice.learners(self.machine) if members]

    def learner_name(self, members: int) -> str:
        return learner_name(self.columns.channels, self.machine.learners, members)

    def is_by_unit(self, name: str) -> bool:
        return name not in TERMS and self.machine.is_by_learner(name)

    @cached_property
    def diverged(self) -> Array:
        marked = [each.diverged[self._place] for each in progress.track(self._timelines)]
        by_value: Array = np.logical_or.reduce(marked)
        return by_value if self.is_swept else by_value[0]

    def refuse_divergence(self) -> None:
        """Raises if a single run diverges. A sweep marks its values instead."""
        if not self.is_swept and self.diverged:
            alone = _timelines_of(Batch.of(self.machine, [self.lattice]))
            failing = next((each for each in alone if each.diverged.any()), alone[0])
            name = f"{quoted(self.name)} under {self.machine.name}"
            raise divergence.refusal(failing.batch, failing.state, name)

    # Traces

    def trace(self, name: str, unit: int = 0, average: Average = mean_of) -> Array:
        """A trace's mean over the orders. One pass records it for a page of learners."""
        if name in ("v", "w") and len(self._pages) == 1:
            v, w = Measure("v"), Measure("w", self._pages[0])
            if name == "v":
                return self._own(self._recorded(average, v, w)[0])
            return self._own(self._recorded(average, w, v)[self._index(name, unit)])
        if name in ANSWERS or not self.is_by_unit(name):
            return self._own(self._recorded(average, self._measure(name, [unit]))[0])
        page, row = divmod(self._index(name, unit), len(self._pages[0]))
        trace = self._own(self._recorded(average, Measure(name, self._pages[page]))[row])
        return trace if len(self._pages) == 1 else trace.copy()  # so that the page can be let go

    def traces(self, name: str, units: Sequence[int]) -> list[Array]:
        """A trace of some units, in one pass however far apart they lie."""
        if not units or (len(self._pages) == 1 and name not in ANSWERS):
            return [self.trace(name, unit) for unit in units]
        return [*map(self._own, self._recorded(mean_of, self._measure(name, units)))]

    def summed(self, name: str, unit: int) -> Array:
        """A trace by learner, summed over those that a unit lights, as p̂ is."""
        return self._own(self._recorded(mean_of, Measure(name, sets=(unit,)))[0])

    def each(self, name: str, unit: int = 0) -> Array:
        """A trace in every order, as orders × columns."""
        return self._presented(self._in_each_order(name, unit).transpose(2, 0, 1))

    def spread(self, name: str, unit: int = 0) -> Array:
        """A trace's standard deviation across the orders."""
        return self.trace(name, unit, deviation_of)

    def v_by_trial(self, spread: bool = False) -> Array:
        """v along the first order: over the n-th trials of a kind, wherever they fall in each.

        A column holds different events in different orders, so its plain mean mixes them.
        """
        if self.columns.order_count == 1 and not spread:
            return self.trace("v")
        v, orders = self._in_each_order("v"), self.columns.planned
        ranks, at_once = orders[:, 0].argsort(kind="stable").argsort(), AT_ONCE // len(orders) + 1
        for some in (slice(at, at + at_once) for at in range(0, orders.shape[1], at_once)):
            places = orders[:, some].argsort(axis=0, kind="stable")[ranks, np.newaxis]
            v[..., some] = np.take_along_axis(v[..., some], places, axis=0)
        return self._presented((deviation_of if spread else mean_of)(v))

    # Figures at one column

    def reading(self, name: str, units: Sequence[int], meant: Array, column: int) -> list[Array]:
        """The mean and the spread of p̂ or credit, where each order means one of some units."""
        return self.averaged(self._read(name, units, column)[meant, :, np.arange(len(meant))].T)

    def averaged(self, by_order: Array) -> list[Array]:
        """The mean and the spread of one figure, given as values × orders."""
        return [self._presented(average(by_order))[()] for average in (mean_of, deviation_of)]

    def means(self, name: str, units: Sequence[int], column: int) -> Array:
        """p̂, credit or a trace of some units after a column, over the orders."""
        at_once = 4 * AT_ONCE // self.columns.order_count + 1
        pieces = (units[at : at + at_once] for at in range(0, len(units), at_once))
        means = [mean_of(self._read(name, piece, column)) for piece in pieces]
        return self._presented(np.concatenate(means))

    def unit_figures(self, column: int) -> dict[str, Array]:
        """The fields of `Unit` and w, along the units. All but the counts are over the orders."""
        frame, units = self.frame(column), self.lattice.units
        figures = dict(zip(Unit._fields, frame.figures(units), strict=True))
        figures["w"] = frame.trace("w", units)
        if self.columns.order_count > 1 and units:
            figures |= {name: self.means(name, units, column) for name in ANSWERS}
            figures["lamp"] = reaches(figures["credit"], frame.machine.threshold)
            if rows := [at for at, unit in enumerate(units) if unit in self._indices]:
                figures["w"][rows] = self.means("w", [units[at] for at in rows], column)
        return figures

    # Frames

    @cached_property
    def first_order(self) -> "Traces":
        """This group alone, in the order that its frames show."""
        if len(self._batch.lattices) == self.columns.order_count == 1:
            return self
        return Traces(self.table, self.name, [self._alone(self.machine)], 0, {})

    def frame(self, column: int) -> Frame:
        if not column:
            return self._frame(0)
        first, terms = self._first, self._first.terms(column)
        event = self.columns.order[column - 1]
        for name in TERMS:
            undefined = Measure(name).undefined(first.batch.encoder, first.batch.machine(0))
            terms[name] = np.where(self.diverged | undefined[event], np.nan, terms[name])
        of_column = self.columns.event(column), MappingProxyType(terms), self._frame(column - 1)
        return self._frame(column, *of_column)

    def window(self, learners: Sequence[int], start: int, stop: int) -> tuple[Array, Array, Array]:
        """v, δ and some learners' w over a stretch of the first order. w starts a column early."""
        w = self.first_order._measure("w", learners)
        figures = self._first.record([*map(Measure, TERMS), w], start, stop)[..., 0, 0, 0]
        before = self._first.read(w, start)[..., 0, 0]
        return figures[0], figures[1], np.hstack([before, figures[2:]])

    def taught_by(self, event: Event) -> list[int]:
        """The learners that a column lights and teaches. Of patterns, that is only its own."""
        if event.is_probe:
            return []
        encoder, is_pattern = self._first.batch.encoder, self.machine.learners == Learners.PATTERNS
        lit = (encoder.sets.members[at] for at in encoder.lit_by(event.cues).tolist())
        return [each for each in lit if each and (each == event.cues or not is_pattern)]

    def prepare_frames(self) -> None:
        """Lays every checkpoint now, so that no later jump has to wait."""
        for timeline in (self._counts, self._first):
            timeline.state(len(self.columns))

    def _frame(self, done: int, *of_column: Any) -> Frame:
        batch, counter = self._first.batch, self._counts.batch.machine(0)
        assert isinstance(counter, Counts)
        learned = batch.encoder, batch.machine(max(done - 1, 0)), self._first.state(done)
        counted = counter, self._counts.state(done)
        return Frame(done, self.lattice, *learned, *counted, self.diverged, *of_column)

    @property
    def _first(self) -> Timeline:
        return self.first_order._timelines[0]

    @cached_property
    def _counts(self) -> Timeline:
        """A counting machine's counts are its own."""
        return (
            self._first if issubclass(self.machine, Counts) else _checked([self._alone(Counts)])[0]
        )

    def _alone(self, machine: type[Machine]) -> Timeline:
        return Timeline(Batch.of(machine, [self.lattice]).in_orders(0, 1))

    # From the timelines

    @cached_property
    def _timelines(self) -> Sequence[Timeline]:
        return _checked(self._unchecked)

    @cached_property
    def _pages(self) -> list[range]:
        """The learners that each pass follows. A wide lattice never holds columns × units."""
        count, cells = len(self._batch.encoder.sets), len(self._batch) * prod(self._batch.runs[:2])
        size = max(1, min(max(64, AT_ONCE // cells), KEPT // 2 // cells))
        return [range(count)[at : at + size] for at in range(0, max(count, 1), size)]

    @cached_property
    def _indices(self) -> dict[int, int]:
        """Of this group's learners, among those of the batch."""
        return {members: self._batch.encoder.sets.index[members] for members in self.learners}

    def _index(self, name: str, unit: int) -> int:
        if name not in self.trace_names:
            raise KeyError(f"no trace {name}; there are {listed([*self.trace_names, *ANSWERS])}")
        if unit not in self._indices:
            unit_name = self.columns.channels.name(unit) or "no unit"
            raise KeyError(f"this machine keeps no {name} for {unit_name} in this group")
        return self._indices[unit]

    def _measure(self, name: str, units: Sequence[int]) -> Measure:
        if name in ANSWERS:
            return Measure(name, sets=tuple(units))
        if self.is_by_unit(name):
            return Measure(name, tuple([self._index(name, unit) for unit in units]))
        return Measure(name)

    def _read(self, name: str, units: Sequence[int], column: int) -> Array:
        """Units × values × orders."""
        measure, timelines = self._measure(name, units), progress.track(self._timelines)
        return np.concatenate([t.read(measure, column)[:, self._place] for t in timelines], -1)

    def _in_each_order(self, name: str, unit: int = 0) -> Array:
        """Columns × values × orders."""
        measure = self._measure(name, [unit])
        if self.columns.order_count == 1:
            figures = self._recorded(mean_of, measure)[0, : len(self.columns), self._place]
            return figures[..., np.newaxis].copy()
        return _in_every_order(self._timelines, [measure], 0, len(self.columns))[0, :, 0]

    def _recorded(self, average: Average, measure: Measure, *others: Measure) -> Array:
        """A measure's rows. A pass that has to be made for them records some `others` too."""
        kept = self._kept
        if (average, measure) not in kept:
            measures = [each for each in (measure, *others) if (average, each) not in kept]
            figures = _averaged(self._timelines, measures, average)
            figures.flags.writeable = False
            while kept and sum(each.size for each in (figures, *kept.values())) > KEPT:
                del kept[next(iter(kept))]
            for each, rows in zip(measures, rows_of(measures, figures), strict=True):
                kept[average, each] = rows
        return kept[average, measure]

    def _own(self, by_column: Array) -> Array:
        return self._presented(by_column[: len(self.columns), self._place])

    def _presented(self, by_value: Array) -> Array:
        """The values of a sweep come first, and those that diverge are NaN."""
        if not self.is_swept:
            return by_value[..., 0]
        if self.diverged.any():
            by_value = np.where(self.diverged, np.nan, by_value)
        return np.moveaxis(by_value, -1, 0)


def traces_of(machine: type[Machine], groups: Sequence[tuple[Table, str]]) -> list[Traces]:
    """Of groups from any tables, in the order given. Those that are alike run together."""
    by_lattice = {lattice_of(*group): group for group in groups}
    found = {}
    for lattices in alike(machine, by_lattice):
        timelines, kept = _timelines_of(Batch.of(machine, lattices)), Kept()
        for place, lattice in enumerate(lattices):
            found[lattice] = Traces(*by_lattice[lattice], timelines, place, kept)
    return [found[lattice] for lattice in by_lattice]


def traces_by_group(table: Table, machine: type[Machine] | None = None) -> dict[str, Traces]:
    groups = [(table, name) for name in table.groups]
    return {each.name: each for each in traces_of(machine or machine_of(table), groups)}


def run_groups(
    table: Table, machine: type[Machine] | None = None, trace: bool = False
) -> dict[str, Traces]:
    """Refuses a run that diverges. If traces will be wanted, the same pass can `trace` them."""
    found = traces_by_group(table, machine)
    for traces in progress.track(found.values()):
        if trace:
            traces.trace("v")
        traces.refuse_divergence()
    return found


def check_export(runs: Mapping[str, Traces], column: int | None) -> None:
    """Refuses runs whose traces, up to a column, are too many to write out."""
    values = 0
    for traces in runs.values():
        count = len(traces.learners) * (1 + len(traces.machine.traces))
        values += len(traces.columns.order[:column]) * count * traces.diverged.size
        limits.EXPORT.check(values, traces.lattice.place)


def _timelines_of(batch: Batch) -> list[Timeline]:
    parts = batch.parts()
    return [Timeline(part, KEPT // len(parts)) for part in parts]


def _checked(timelines: Sequence[Timeline]) -> Sequence[Timeline]:
    """Refuses a batch that is past a limit."""
    batch, size = timelines[0].batch, sum(each.batch.size for each in timelines)
    limits.STATE.check(size, batch.lattices[0].place)
    limits.WORK.check(len(batch) * size * timelines[0].narrowing.share, batch.lattices[0].place)
    return timelines


def _averaged(
    timelines: Sequence[Timeline], measures: Sequence[Measure], average: Average
) -> Array:
    """Rows × columns × groups × values. Only a few columns of every order are held at once."""
    batch, runs = timelines[0].batch, sum(prod(each.batch.runs) for each in timelines)
    if len(timelines) == batch.runs[-1] == 1:
        return average(timelines[0].record(measures))
    at_once = AT_ONCE // (sum(each.rows for each in measures) * runs + 1) + 1
    pieces = pairwise([*range(0, len(batch), at_once), len(batch)])
    averages = [average(_in_every_order(timelines, measures, *piece)) for piece in pieces]
    return np.concatenate(averages, axis=1)


def _in_every_order(
    timelines: Sequence[Timeline], measures: Sequence[Measure], start: int, stop: int
) -> Array:
    """What the timelines record over some columns, with their orders put together again."""
    if len(timelines) == 1:
        return timelines[0].record(measures, start, stop)
    edges = [0, *accumulate(each.batch.runs[-1] for each in timelines)]
    rows, runs = sum(each.rows for each in measures), timelines[0].batch.runs
    figures = np.empty((rows, stop - start, *runs[:2], edges[-1]))
    for timeline, (first, last) in zip(timelines, pairwise(edges), strict=True):
        figures[..., first:last] = timeline.record(measures, start, stop)
    return figures
