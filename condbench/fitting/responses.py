"""The participants' responses, and how well any candidate settings of a machine fit them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from condbench.design.errors import Place
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array, Number
from condbench.design.table import ResolvedSetting, SettingKey, Settings, Source, Table
from condbench.engine import progress
from condbench.engine.batch import Batch, alike
from condbench.engine.lattice import lattice_of
from condbench.engine.measures import Measure
from condbench.engine.scan import quietly
from condbench.engine.timeline import Timeline
from condbench.fitting.likelihood import Line, least_squares, logistic
from condbench.machines.machine import Machine

_FIT = Place("fit")


class Responses:
    def __init__(self, table: Table, names: Sequence[str], choices: Array | None) -> None:
        """With `choices`, the two values that a response takes, the link is logistic."""
        self.table, self.names, self.is_choice = table, names, choices is not None
        by_column = [lattice_of(table, name).columns.responses for name in names]
        self._y = [
            y if choices is None else (y - choices[0]) / np.ptp(choices)
            for y in by_column
            if y is not None
        ]
        self.counts = np.array([np.isfinite(y).sum() for y in self._y])

    def arrays(self, rows: Sequence[int]) -> tuple[Array, Array]:
        """Participants × trials: the responses, and 1 where there is one."""
        y = np.full((len(rows), max(len(self._y[row]) for row in rows)), np.nan)
        for own, row in zip(y, rows, strict=True):
            own[: len(self._y[row])] = self._y[row]
        return np.nan_to_num(y), np.isfinite(y).astype(float)

    @quietly
    def line(self, v: Array, y: Array, scored: Array) -> Line:
        return (logistic if self.is_choice else least_squares)(v, y, scored)

    def baseline(self) -> Line:
        """A machine that learns nothing."""
        arrays = (self.arrays([row]) for row in range(len(self.names)))
        lines = [self.line(np.zeros((*y.shape, 1)), y, scored) for y, scored in arrays]
        return Line._make(np.concatenate(each) for each in zip(*lines, strict=True))


def with_candidates(
    table: Table, participant: str, values: Mapping[SettingKey, object]
) -> Settings:
    """A participant's settings, with a fit's beating the file's and yielding to the caller's.

    An earlier fit in the bench is left out.
    """
    own = [
        ResolvedSetting(key.setting.name, value, Source.CALLER, _FIT, key.channel)
        for key, value in values.items()
    ]
    free = {(entry.name, entry.channel) for entry in own}
    given = (
        entry
        for entry in table.settings[participant].entries
        if entry.source < Source.BENCH or entry.stages or (entry.name, entry.channel) not in free
    )
    return Settings([*own, *given], table.groups[participant])


def fixed_value(table: Table, participant: str, key: SettingKey) -> float | None:
    """The value that the caller has given a free setting for one participant, if any."""
    entry = with_candidates(table, participant, {key: None}).entry(key.setting.name, key.channel)
    return entry.value if entry and entry.place is not _FIT else None


class Model:
    """A machine with some of its settings free. A point of the unit cube gives them values."""

    def __init__(
        self, responses: Responses, machine: type[Machine], free: Sequence[SettingKey]
    ) -> None:
        self.responses, self.machine, self.free = responses, machine, free
        self._batches = lru_cache(2)(self._in_batches)

    def values(self, points: Array) -> dict[SettingKey, Array]:
        settings = (key.setting for key in self.free)
        ranges = [each.searched for each in settings if isinstance(each, Number)]
        return {key: ranges[at].at(points[..., at]) for at, key in enumerate(self.free)}

    def lines(self, rows: Array, points: Array) -> Line:
        """For some participants, given participants × candidates × free settings."""
        fields = np.empty((len(Line._fields), *points.shape[:2]))
        for places, candidates, v, diverged, y, scored in self.predictions(rows, points):
            fields[:, places, candidates] = self.responses.line(v, y, scored)
            worth = fields[0, places, candidates]
            fields[0, places, candidates] = np.where(diverged | np.isnan(worth), -np.inf, worth)
        return Line._make(fields)

    def predictions(
        self, rows: Array, points: Array
    ) -> Iterator[tuple[Array, slice, Array, Array, Array, Array]]:
        """In pieces: which participants and candidates, v, which diverge, and the responses."""
        count = points.shape[1]
        for places, batch, y, scored in self._batches(tuple(rows.tolist()), count):
            at_once = max(AT_ONCE // y.size, 32)
            for start in range(0, count, at_once):
                progress.report(0)
                some = slice(start, start + at_once)
                timeline = Timeline(self._swept(batch, rows[places], points[places, some]), room=1)
                v = timeline.record([Measure("v")])[0, ..., 0].swapaxes(0, 1)
                v[np.isnan(v)] = 0  # rest, and what has never been seen, predict nothing
                yield places, some, v, timeline.diverged, y, scored

    def _swept(self, batch: Batch, rows: Array, points: Array) -> Batch:
        """The candidates are a sweep, in which each participant has values of their own."""
        table, names, values = self.responses.table, self.responses.names, self.values(points)
        settings = [
            with_candidates(table, names[row], {key: each[at] for key, each in values.items()})
            for at, row in enumerate(rows.tolist())
        ]
        return replace(batch, settings=settings, sweep_size=points.shape[1])

    def _in_batches(
        self, rows: tuple[int, ...], count: int
    ) -> list[tuple[Array, Batch, Array, Array]]:
        table, names, batches = self.responses.table, self.responses.names, []
        places = {lattice_of(table, names[row]): at for at, row in enumerate(rows)}
        for lattices in alike(self.machine, places):
            cells = max(len(lattices[0].columns), len(lattices[0].learners(self.machine)))
            size = max(AT_ONCE // (cells * min(count, 64)), 1)
            for some in (lattices[at : at + size] for at in range(0, len(lattices), size)):
                own = np.array([places[lattice] for lattice in some])
                responses = self.responses.arrays([rows[at] for at in own])
                batches.append((own, Batch.of(self.machine, some), *responses))
        return batches
