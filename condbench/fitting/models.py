"""What may explain the responses: a machine, or a rival that learns nothing.

A model gives predictors at any values of its free settings, and the responses follow a line
through those. A point of the unit cube stands for the values.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from condbench.design.errors import Place
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array, HasSettings, Number, Range
from condbench.design.table import Observed, ResolvedSetting, SettingKey, Settings, Source, Table
from condbench.engine import progress
from condbench.engine.batch import Batch, alike
from condbench.engine.lattice import Lattice, lattice_of
from condbench.engine.measures import Measure
from condbench.engine.timeline import Timeline
from condbench.fitting.regression import Line
from condbench.fitting.responses import Responses, side_by_side
from condbench.machines.machine import Machine
from condbench.results.observed import block_means

HABITUATION = "habituation"
_FIT = Place("fit")
_LEAST_AT_ONCE = 32  # candidates; with fewer, a step's overhead is most of its time


class _Decay(HasSettings):
    tau = Number(
        10.0,
        "the trials in which a habituating response falls by a factor of e",
        within=(0, 1e6),
        search=Range(0.1, 10_000, is_log=True),
    )


TAU = SettingKey(_Decay.tau)


class Piece(NamedTuple):
    """The predictors for some of the participants and candidates that were asked for."""

    places: Array  # among those participants
    candidates: slice
    predictors: list[Array]  # each is participants × trials × candidates
    diverged: Array | bool = False  # participants × candidates


@dataclass(frozen=True, eq=False)
class Model:
    responses: Responses

    is_rival: ClassVar[bool] = True

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def free(self) -> Sequence[SettingKey]:
        return ()

    @property
    def slope_names(self) -> Sequence[str]:
        """One for each predictor, as a column of the results."""
        return ("slope",)

    def coefficients(self) -> Array | int:
        """How many numbers the line of each participant has."""
        return 1 + len(self.slope_names)

    def fixed(self, row: int, key: SettingKey) -> float | None:
        """The value that the caller has given a free setting for one participant, if any."""
        return None

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        """For some participants, given participants × candidates × free settings."""
        for places in _runs_of(rows, self.responses, points.shape[1]):
            yield Piece(places, slice(None), [self._predictor(rows[places], points[places])])

    def _predictor(self, rows: Array, points: Array) -> Array:
        raise NotImplementedError

    def values(self, points: Array) -> dict[SettingKey, Array]:
        settings = (key.setting for key in self.free)
        ranges = [each.searched for each in settings if isinstance(each, Number)]
        return {key: ranges[at].at(points[..., at]) for at, key in enumerate(self.free)}

    def lines(self, rows: Array, points: Array, is_rough: bool = False) -> Line:
        """The best line of each participant, at each candidate."""
        shape = points.shape[:2]
        found = Line(np.empty(shape), np.empty(shape), np.empty((*shape, len(self.slope_names))))
        for places, candidates, predictors, diverged in self._all_pieces(rows, points):
            y, scored = self._padded(tuple(rows[places].tolist()))
            line = self.responses.best_line([*map(defined, predictors)], y, scored, is_rough)
            line.log_likelihood[diverged | np.isnan(line.log_likelihood)] = -np.inf
            for whole, part in zip(found, line, strict=True):
                whole[places, candidates] = part
        return found

    def by_trial(self, points: Array) -> list[Array]:
        """For each of the first participants: predictors × trials × their candidates."""
        found: list[list[Array]] = [[] for _ in points]
        for piece in self._all_pieces(np.arange(len(points)), points):
            for at, row in enumerate(piece.places.tolist()):
                trials = len(self.responses.values[row])
                found[row].append(np.array([each[at, :trials] for each in piece.predictors]))
        return [np.concatenate(parts, axis=-1) for parts in found]

    def _all_pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        """One pass over the trials is no measure of how far a search has come."""
        with progress.part(0, 0):
            for piece in self.pieces(rows, points):
                progress.report(0)
                yield piece

    @cached_property
    def _padded(self) -> Any:
        return lru_cache(64)(self.responses.padded)


def defined(predictor: Array) -> Array:
    """Rest, and what has never been seen, predict nothing."""
    return np.where(gaps, 0, predictor) if (gaps := np.isnan(predictor)).any() else predictor


def _runs_of(rows: Array, responses: Responses, candidates: int) -> list[Array]:
    """Places among the rows, as many together as fit in memory."""
    longest = max(len(responses.values[row]) for row in rows)
    parts = min(len(rows) * longest * candidates // AT_ONCE + 1, len(rows))
    return np.array_split(np.arange(len(rows)), parts)


def _trial_count(responses: Responses, rows: Array) -> int:
    return max(len(responses.values[row]) for row in rows)


# The rivals


class Baseline(Model):
    """The same response throughout."""

    name = "baseline"

    def coefficients(self) -> int:
        return 1

    def _predictor(self, rows: Array, points: Array) -> Array:
        return np.zeros((len(rows), _trial_count(self.responses, rows), points.shape[1]))


class Habituation(Model):
    """A response that fades, or grows, whatever comes."""

    name, free = HABITUATION, (TAU,)

    def _predictor(self, rows: Array, points: Array) -> Array:
        return _decay(_trial_count(self.responses, rows), self.values(points)[TAU])


def _decay(trials: int, tau: Array) -> Array:
    """exp(−n/τ), given τ as participants × candidates."""
    exponents = np.arange(trials)[:, np.newaxis] / -tau[:, np.newaxis]
    return np.exp(np.maximum(exponents, -80))  # anything smaller is slow, and adds nothing


class CueMeans(Model):
    """One response for each set of cues. The predictor is that response itself."""

    name = "cue-means"

    def coefficients(self) -> Array:
        rows = enumerate(self.responses.values)
        return np.array([len({*self.responses.cue_sets(at)[np.isfinite(y)]}) for at, y in rows])

    def _predictor(self, rows: Array, points: Array) -> Array:
        return side_by_side([*map(self._means, rows)], 0.0)[..., np.newaxis]

    def _means(self, row: int) -> Array:
        y, sets = self.responses.values[row], self.responses.cue_sets(row)
        counts = np.bincount(sets, np.isfinite(y))
        sums = np.bincount(sets, np.nan_to_num(y))
        means: Array = np.where(counts, sums / np.maximum(counts, 1), np.nan)[sets]
        if not self.responses.is_choice:
            return means
        means = means.clip(1e-9, 1 - 1e-9)
        log_odds: Array = np.log(means / (1 - means))
        return log_odds


RIVALS = (Baseline, Habituation, CueMeans)


# The machines


@dataclass(frozen=True, eq=False)
class MachineModel(Model):
    """A machine's v, δ or traces, and perhaps habituation beside them."""

    machine: type[Machine]
    settings: Sequence[SettingKey]  # those of the machine that are free
    predictors: Sequence[str] = ("v",)

    is_rival = False

    @property
    def name(self) -> str:
        return self.machine.name

    @property
    def free(self) -> Sequence[SettingKey]:
        return [*self.settings, TAU] if HABITUATION in self.predictors else self.settings

    @property
    def slope_names(self) -> Sequence[str]:
        return ["slope" if name == "v" else f"slope_{name}" for name in self.predictors]

    def fixed(self, row: int, key: SettingKey) -> float | None:
        return fixed_value(self.responses.table, self.responses.names[row], key)

    @property
    def figure_names(self) -> Sequence[str]:
        """What it can give for each trial."""
        return ("v", "delta", *self.machine.traces)

    def batches(self) -> list[Batch]:
        """All that it runs for one candidate."""
        return [own.batch for own in self._batches(tuple(range(len(self.responses))), 1)]

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        count = points.shape[1]
        for own in self._batches(tuple(rows.tolist()), min(count, 2 * _LEAST_AT_ONCE)):
            for some in _some_at_a_time(count, own.cells):
                values = self.values(points[own.places, some])
                timeline = self._timeline(own.batch, own.names, points[own.places, some])
                predictors = self._recorded(timeline, own, values)
                yield Piece(own.places, some, predictors, timeline.diverged)

    def _timeline(self, batch: Batch, groups: Sequence[str], points: Array) -> Timeline:
        """The candidates are a sweep, in which each group has values of its own."""
        table, values = self.responses.table, self.values(points)
        settings = [
            _with_candidates(table, name, {key: values[key][at] for key in self.settings})
            for at, name in enumerate(groups)
        ]
        return Timeline(replace(batch, settings=settings, sweep_size=points.shape[1]))

    def _recorded(
        self, timeline: Timeline, own: "_Participants", values: Mapping[SettingKey, Array]
    ) -> list[Array]:
        learners = range(len(timeline.batch.encoder.sets))
        measures = [
            Measure(name, learners if self._is_by_learner(name) else None)
            for name in self.predictors
            if name != HABITUATION
        ]
        figures, found = timeline.record(measures)[..., 0], {}
        for measure in measures:
            rows, figures = figures[: measure.rows], figures[measure.rows :]
            if measure.name in self.machine.traces:
                rows = _before_each_column(timeline, measure, rows)
            columns = own.outcomes if measure.name == "delta" else own.starts
            found[measure.name] = rows[0].swapaxes(0, 1)
            if len(timeline.batch) > columns.shape[1] or not own.is_a_column_a_trial:
                found[measure.name] = np.take_along_axis(found[measure.name], columns[..., None], 1)
        if HABITUATION in self.predictors:
            found[HABITUATION] = _decay(own.starts.shape[1], values[TAU])
        return [found[name] for name in self.predictors]

    def _is_by_learner(self, predictor: str) -> bool:
        return predictor in self.machine.traces and self.machine.is_by_learner(predictor)

    @cached_property
    def _batches(self) -> Any:
        return lru_cache(2)(self._in_batches)

    def _in_batches(self, rows: tuple[int, ...], candidates: int) -> list["_Participants"]:
        table, names, places = self.responses.table, self.responses.names, dict[Lattice, Any]()
        for place, row in enumerate(rows):
            places.setdefault(lattice_of(table, names[row]), []).append(place)
        found = []
        for lattices in alike(self.machine, places):
            members = [(place, lattice) for lattice in lattices for place in places[lattice]]
            first = Batch.of(self.machine, lattices[:1])
            width = len(first.encoder.sets) if any(map(self._is_by_learner, self.predictors)) else 1
            cells = max(len(first) * width, first.size)
            size = max(AT_ONCE // (cells * candidates), 1)
            for at in range(0, len(members), size):
                own, own_lattices = zip(*members[at : at + size], strict=True)
                starts, outcomes = zip(*(self.responses.columns(rows[p]) for p in own), strict=True)
                found.append(
                    _Participants(
                        np.array(own),
                        [names[rows[place]] for place in own],
                        Batch.of(self.machine, own_lattices),
                        cells * len(own),
                        side_by_side(starts, 0),
                        side_by_side(outcomes, 0),
                        all(each[-1] == len(each) - 1 for each in outcomes),
                    )
                )
        return found


class ObservedModel(MachineModel):
    """A machine's mean v over the block of each observed figure. All the groups share settings."""

    figure_names = ("v",)

    def fixed(self, row: int, key: SettingKey) -> None:
        return None

    def batches(self) -> list[Batch]:
        return [batch for batch, _ in self._groups]

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        lines = self.responses.table.observed
        cells = sum(max(batch.event_indices.size, batch.size) for batch in self.batches())
        for some in _some_at_a_time(points.shape[1], cells // 4 + 1):
            means, diverged = dict[Observed, Array](), []
            for batch, names in self._groups:
                timeline = self._timeline(batch, names, points[:, some].repeat(len(names), axis=0))
                by_group = timeline.record([Measure("v")])[0].transpose(1, 2, 3, 0)
                for name, lattice, v in zip(names, batch.lattices, by_group, strict=True):
                    own = (line for line in lines if line.group == name)
                    means |= {line: block_means(v, lattice.columns, line) for line in own}
                diverged.append(timeline.diverged.any(axis=0))
            v = np.concatenate([means[line] for line in lines], axis=-1).T[np.newaxis]
            yield Piece(np.arange(1), some, [v], np.any(diverged, axis=0)[np.newaxis])

    @cached_property
    def _groups(self) -> list[tuple[Batch, list[str]]]:
        """The groups that have figures, in batches."""
        table = self.responses.table
        names = {lattice_of(table, line.group): line.group for line in table.observed}
        batches = (Batch.of(self.machine, each) for each in alike(self.machine, names))
        return [(batch, [names[lattice] for lattice in batch.lattices]) for batch in batches]


def _some_at_a_time(candidates: int, cells: int) -> list[slice]:
    """As many candidates as fit in memory, when each needs so many numbers."""
    at_once = max(AT_ONCE // cells, min(_LEAST_AT_ONCE, 16 * AT_ONCE // cells), 1)
    return [slice(at, at + at_once) for at in range(0, candidates, at_once)]


class _Participants(NamedTuple):
    """Those who run as one batch."""

    places: Array  # among those who were asked for
    names: Sequence[str]
    batch: Batch
    cells: int  # the most numbers that one candidate needs at a time
    starts: Array  # participants × trials: the column at which each starts
    outcomes: Array  # and the column of its outcome
    is_a_column_a_trial: bool


def _before_each_column(timeline: Timeline, measure: Measure, after: Array) -> Array:
    """A trace as it stood before each column, summed over the learners that are active there."""
    blank = timeline.read(measure, 0).reshape(after[:, :1].shape)
    before = np.concatenate([blank, after[:, :-1]], axis=1)
    if measure.learners is None:
        return before
    batch = timeline.batch
    is_active = np.zeros((len(batch.encoder.events), measure.rows))
    for own, event in zip(is_active, batch.encoder.events, strict=True):
        own[batch.encoder.within(event.cues)] = 1
    by_column = is_active[batch.event_indices[:, :, 0, 0]]
    summed: Array = np.einsum("ltpc,tpl->tpc", before, by_column)
    return summed[np.newaxis]


# Candidates as settings


def _with_candidates(table: Table, group: str, values: Mapping[SettingKey, object]) -> Settings:
    """A group's settings, with a fit's beating the file's and yielding to the caller's.

    An earlier fit in the bench is left out.
    """
    own = [
        ResolvedSetting(key.setting.name, value, Source.CALLER, _FIT, key.channel)
        for key, value in values.items()
    ]
    free = {(entry.name, entry.channel) for entry in own}
    given = (
        entry
        for entry in table.settings[group].entries
        if entry.source < Source.BENCH or entry.stages or (entry.name, entry.channel) not in free
    )
    return Settings([*own, *given], table.groups[group])


def fixed_value(table: Table, group: str, key: SettingKey) -> float | None:
    """The value that the caller has given a free setting for one group, if any."""
    entry = _with_candidates(table, group, {key: None}).entry(key.setting.name, key.channel)
    return entry.value if entry and entry.place is not _FIT else None
