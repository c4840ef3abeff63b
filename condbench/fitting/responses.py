"""The participants' responses, and how well any candidate settings of a machine fit them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from condbench.design.settings import Array, Number
from condbench.design.table import SettingKey, Table
from condbench.engine import progress
from condbench.engine.candidates import Candidates
from condbench.engine.cohort import Member, cohorts
from condbench.engine.lattice import lattice_of
from condbench.engine.scan import quietly
from condbench.fitting.likelihood import Line, least_squares, logistic
from condbench.machines.machine import Machine

_CELLS = 2**20  # participants × trials × candidates that go at once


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


class Model:
    """A machine with some of its settings free. A point of the unit cube gives them values."""

    def __init__(
        self, responses: Responses, kind: type[Machine], free: Sequence[SettingKey]
    ) -> None:
        self.responses, self.free = responses, free
        self._members = [Member(responses.table, name, kind) for name in responses.names]
        self._batches = lru_cache(2)(self._in_batches)

    def values(self, points: Array) -> dict[SettingKey, Array]:
        settings = (head.setting for head in self.free)
        ranges = [each.searched for each in settings if isinstance(each, Number)]
        return {head: ranges[at].at(points[..., at]) for at, head in enumerate(self.free)}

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
            at_once = max(_CELLS // y.size, 32)
            for start in range(0, count, at_once):
                progress.report(0)
                some = slice(start, start + at_once)
                v, diverged = batch.v(self.values(points[places, some]))
                if not self._members[0].kind.keeps_w:  # what has never been seen predicts nothing
                    v[np.isnan(v)] = 0
                yield places, some, v, diverged, y, scored

    def _in_batches(
        self, rows: tuple[int, ...], count: int
    ) -> list[tuple[Array, Candidates, Array, Array]]:
        places, batches = {self._members[row]: at for at, row in enumerate(rows)}, []
        for alike in cohorts(places):
            cells = max(len(alike[0].columns), len(alike[0].learners))
            size = max(_CELLS // (cells * min(count, 64)), 1)
            for some in (alike[at : at + size] for at in range(0, len(alike), size)):
                own = np.array([places[member] for member in some])
                batches.append(
                    (own, Candidates(some), *self.responses.arrays([rows[at] for at in own]))
                )
        return batches
