"""What may explain the responses: a machine, or a rival that learns nothing.

A model gives predictors at any values of its free settings, and the responses follow a line
through those. A point of the unit cube stands for the values.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from condbench.design.errors import Place
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array, HasSettings, Number, Range
from condbench.design.table import Observed, ResolvedSetting, SettingKey, Settings, Source, Table
from condbench.engine import progress
from condbench.engine.batch import Batch, alike
from condbench.engine.lattice import Lattice, lattice_of
from condbench.engine.measures import Measure, rows_of
from condbench.engine.timeline import Timeline
from condbench.fitting.regression import Line
from condbench.fitting.responses import Responses, side_by_side
from condbench.machines.machine import Machine
from condbench.results.observed import block_means, defined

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
        """A free setting's value, if the caller gives it for this row; NaN if it cannot be had."""
        return None

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        """For some participants, given participants × candidates × free settings."""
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
            y, scored = self.responses.padded(rows[places])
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


def _some_at_a_time(count: int, cells: int) -> list[slice]:
    """As many of some things as fit in memory, when each needs so many numbers."""
    at_once = max(AT_ONCE // cells, min(_LEAST_AT_ONCE, 16 * AT_ONCE // cells), 1)
    return [slice(at, at + at_once) for at in range(0, count, at_once)]


# The rivals


class Rival(Model):
    """It learns nothing, and has one predictor."""

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        lengths = np.array([len(self.responses.values[row]) for row in rows])
        count = min(len(rows) * lengths.max() * points.shape[1] // AT_ONCE + 1, len(rows))
        for places in np.array_split(np.arange(len(rows)), count):
            trials = lengths[places].max()
            for some in _some_at_a_time(points.shape[1], trials):
                predictor = self._predictor(rows[places], trials, points[places, some])
                yield Piece(places, some, [predictor])

    def _predictor(self, rows: Array, trials: int, points: Array) -> Array:
        raise NotImplementedError


class Baseline(Rival):
    """The same response throughout."""

    name = "baseline"

    def coefficients(self) -> int:
        return 1

    def _predictor(self, rows: Array, trials: int, points: Array) -> Array:
        return np.zeros((len(rows), trials, 1))


class Habituation(Rival):
    """A response that fades, or grows, whatever comes."""

    name, free = HABITUATION, (TAU,)

    def _predictor(self, rows: Array, trials: int, points: Array) -> Array:
        return _decay(trials, self.values(points)[TAU])


def _decay(trials: int, tau: Array) -> Array:
    """exp(−n/τ), given τ as participants × candidates."""
    exponents = np.arange(trials)[:, np.newaxis] / -tau[:, np.newaxis]
    return np.exp(np.maximum(exponents, -80))  # anything smaller is slow, and adds nothing


class CueMeans(Rival):
    """One response for each set of cues. The predictor is that response itself."""

    name = "cue-means"

    def coefficients(self) -> Array:
        rows = enumerate(self.responses.values)
        return np.array([len({*self.responses.cue_sets(at)[np.isfinite(y)]}) for at, y in rows])

    def _predictor(self, rows: Array, trials: int, points: Array) -> Array:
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
    held: Collection[tuple[str, SettingKey]] = ()  # each that a participant's trials cannot fit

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
        name = self.responses.names[row]
        value = fixed_value(self.responses.table, name, key)
        return np.nan if value is None and (name, key) in self.held else value

    @property
    def figure_names(self) -> Sequence[str]:
        """What it can give for each trial."""
        return ("v", "delta", *self.machine.traces)

    def batches(self) -> list[Batch]:
        """All that it runs for one candidate."""
        return [batch for _, batch in self._batches(tuple(range(len(self.responses))), 1)]

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        count = points.shape[1]
        for places, batch in self._batches(tuple(rows.tolist()), min(count, 2 * _LEAST_AT_ONCE)):
            names = [self.responses.names[row] for row in rows[places]]
            for some in _some_at_a_time(count, self._cells(batch)):
                timeline = self._timeline(batch, names, points[places, some])
                found = {
                    name: self.responses.at_trials(rows[places], figures, name == "delta")
                    for name, figures in self._by_column(timeline)
                }
                if HABITUATION in self.predictors:
                    trials = max(len(self.responses.values[row]) for row in rows[places])
                    found[HABITUATION] = _decay(trials, self.values(points[places, some])[TAU])
                yield Piece(places, some, [*map(found.pop, self.predictors)], timeline.diverged)

    def _timeline(self, batch: Batch, groups: Sequence[str], points: Array) -> Timeline:
        """The candidates are a sweep, in which each group has values of its own."""
        table, values = self.responses.table, self.values(points)
        settings = []
        for at, name in enumerate(groups):
            keys = (key for key in self.settings if (name, key) not in self.held)
            settings.append(_with_candidates(table, name, {key: values[key][at] for key in keys}))
        return Timeline(replace(batch, settings=settings, sweep_size=points.shape[1]))

    def _measures(self, batch: Batch) -> list[Measure]:
        learners, machine = range(len(batch.encoder.sets)), self.machine
        return [
            Measure(
                name, learners if name in machine.traces and machine.is_by_learner(name) else None
            )
            for name in self.predictors
            if name != HABITUATION
        ]

    def _by_column(self, timeline: Timeline) -> Iterator[tuple[str, Array]]:
        """Each of the machine's own predictors, as participants × columns × candidates."""
        measures = self._measures(timeline.batch)
        figures = timeline.record(measures)[..., 0]
        for measure, rows in zip(measures, rows_of(measures, figures), strict=True):
            is_trace = measure.name in self.machine.traces
            own = _before_each_column(timeline, measure, rows) if is_trace else rows[0]
            yield measure.name, own.swapaxes(0, 1)

    def _cells(self, batch: Batch) -> int:
        """The most numbers that one candidate needs at a time."""
        rows = sum(measure.rows for measure in self._measures(batch))
        return max(rows * batch.event_indices.size, batch.size)

    @cached_property
    def _batches(self) -> Callable[[tuple[int, ...], int], list[tuple[Array, Batch]]]:
        return lru_cache(2)(self._in_batches)

    def _in_batches(self, rows: tuple[int, ...], candidates: int) -> list[tuple[Array, Batch]]:
        """The batches of some participants, each with its members' places among them."""
        table, names = self.responses.table, self.responses.names
        places, batches = defaultdict[Lattice, list[int]](list), []
        for place, row in enumerate(rows):
            places[lattice_of(table, names[row])].append(place)
        for lattices in alike(self.machine, places):
            members = [(place, lattice) for lattice in lattices for place in places[lattice]]
            cells = self._cells(Batch.of(self.machine, lattices[:1]))
            size = max(AT_ONCE // (cells * candidates), 1)
            for at in range(0, len(members), size):
                own, own_lattices = zip(*members[at : at + size], strict=True)
                batches.append((np.array(own), Batch.of(self.machine, own_lattices)))
        return batches


class ObservedModel(MachineModel):
    """A machine's mean v over the block of each observed figure. All the groups share settings."""

    figure_names = ("v",)

    def fixed(self, row: int, key: SettingKey) -> None:
        return None

    def batches(self) -> list[Batch]:
        return [batch for batch, _ in self._groups]

    def pieces(self, rows: Array, points: Array) -> Iterator[Piece]:
        lines = self.responses.table.observed
        cells = max(map(self._cells, self.batches()))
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


def _before_each_column(timeline: Timeline, measure: Measure, after: Array) -> Array:
    """A trace as it stood before each column, summed over the learners that are active there."""
    blank = timeline.read(measure, 0).reshape(after[:, :1].shape)
    before = np.concatenate([blank, after[:, :-1]], axis=1)
    if measure.learners is None:
        return np.asarray(before[0])
    batch = timeline.batch
    is_active = np.zeros((len(batch.encoder.events), measure.rows))
    for own, event in zip(is_active, batch.encoder.events, strict=True):
        own[batch.encoder.lit_by(event.cues)] = 1
    by_column = is_active[batch.event_indices[:, :, 0, 0]]
    summed: Array = np.einsum("ltpc,tpl->tpc", before, by_column)
    return summed


# Candidates as settings


def _with_candidates(table: Table, group: str, values: Mapping[SettingKey, object]) -> Settings:
    """A group's settings, with a fit's beating the file's and yielding to the caller's.

    A change in the bench is left out, unless it is narrower than what is fitted.
    """
    own = [
        ResolvedSetting(key.setting.name, value, Source.CALLER, _FIT, key.channel)
        for key, value in values.items()
    ]
    free = {(entry.name, entry.channel) for entry in own}

    def is_kept(entry: ResolvedSetting) -> bool:
        is_free = (entry.name, entry.channel) in free
        is_narrower = bool(entry.stages or (entry.group and table.observed))
        return entry.source < Source.BENCH or is_narrower or not is_free

    return Settings([*own, *filter(is_kept, table.settings[group].entries)], table.groups[group])


def callers_values(table: Table, group: str, free: Sequence[SettingKey]) -> dict[SettingKey, Any]:
    """Those for a channel, a stage or a group that the caller has given, and a fit yields to."""
    settings, found = _with_candidates(table, group, dict.fromkeys(free)), {}
    for setting in (key.setting for key in free):
        for scope in (None, *settings.scopes(setting.name)):
            entry = settings.entry(setting.name, scope)
            if entry and entry.source == Source.CALLER and entry.place is not _FIT:
                found[table.key(setting, scope, group)._replace(group=entry.group)] = entry.value
    return found


def fixed_value(table: Table, group: str, key: SettingKey) -> float | None:
    """The value that the caller has given a free setting for one group, if any."""
    entry = _with_candidates(table, group, {key: None}).entry(key.setting.name, key.channel)
    return entry.value if entry and entry.place is not _FIT else None
