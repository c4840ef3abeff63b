"""Fits models to the responses, and ranks them."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import SettingKey
from condbench.engine import progress
from condbench.fitting.models import CueMeans, MachineModel, Model, Rival
from condbench.fitting.optimiser import Objective, edge, maximise
from condbench.fitting.regression import Line
from condbench.fitting.responses import Responses
from condbench.results.observed import defined

Columns = dict[str, list[Any]]

_NEAR_BOUND = 1e-3  # of a setting's range
_TIE = 1e-2  # in BIC
_DROP = 1.920729  # of the log-likelihood at the ends of an interval: half of χ²₁'s 95% point


class Fit(NamedTuple):
    """One model on one participant."""

    machine: str
    participant: str
    n: int
    sse: float
    r2: float
    log_likelihood: float
    aic: float
    bic: float
    intercept: float
    slopes: Mapping[str, float]  # by their columns' names
    at_bound: Sequence[SettingKey]
    values: Mapping[SettingKey, float]  # of the free settings
    intervals: Mapping[SettingKey, tuple[float, float]]

    def row(self) -> dict[str, Any]:
        """Its line of the CSV."""
        row = dict(zip(self._fields[: self._fields.index("slopes")], self, strict=False))
        row |= {"slope": math.nan, **self.slopes, "at_bound": "; ".join(map(str, self.at_bound))}
        for key, value in self.values.items():
            row[str(key)] = value
            if key in self.intervals:
                row[f"{key}_low"], row[f"{key}_high"] = self.intervals[key]
        return row


@dataclass(frozen=True, eq=False)
class Solution:
    """A model at the settings and the lines that fit each participant best."""

    model: Model
    is_pooled: bool  # whether the participants share their settings
    points: Array  # participants × free settings
    line: Line  # with one candidate
    edges: Array | None = None  # 2 × participants × free settings: the ends of their intervals

    @cached_property
    def expected(self) -> list[Array]:
        """Each participant's fitted response, by trial."""
        _, intercepts, slopes = (each[:, 0] for each in self.line)
        lines = zip(intercepts, slopes, self.model.by_trial(self.points[:, None]), strict=True)
        return [self.model.responses.expected(a + b @ defined(x[..., 0])) for a, b, x in lines]

    @cached_property
    def fits(self) -> list[Fit]:
        return [*map(self._fit, range(len(self.points)), self._coefficients)]

    @property
    def bic(self) -> float:
        return sum(fit.bic for fit in self.fits)

    def settings(self) -> dict[SettingKey, float]:
        """The fitted values, each with a key for its own participant."""
        key_for, fits = self.model.responses.key_for, enumerate(self.fits)
        return {key_for(row, key): value for row, fit in fits for key, value in fit.values.items()}

    @cached_property
    def _coefficients(self) -> list[int]:
        """How many numbers each participant's line has, counting any variance."""
        counts = self.model.coefficients() + (not self.model.responses.is_choice)
        return [*map(int, np.broadcast_to(counts, len(self.points)))]

    def _fit(self, row: int, coefficients: int) -> Fit:
        model, responses, point = self.model, self.model.responses, self.points[row]
        fixed = {key: value for key in model.free if (value := model.fixed(row, key)) is not None}
        n, sse = int(responses.counts[row]), responses.sse(row, self.expected[row])
        log_likelihood, intercept, slopes = (each[row, 0].tolist() for each in self.line)
        if isinstance(model, CueMeans):  # its line only passes its means on
            intercept, slopes = math.nan, [math.nan]

        # Pooled settings are paid for once, by all the participants together.
        shared = len(model.free) / len(responses) if self.is_pooled else 0
        own = coefficients + (0 if self.is_pooled else len(model.free) - len(fixed))
        penalty = own * math.log(n) + shared * math.log(responses.counts.sum())
        is_at_bound = np.minimum(point, 1 - point) < _NEAR_BOUND
        ends = {} if self.edges is None else model.values(self.edges[:, row])
        return Fit(
            machine=model.name,
            participant=responses.names[row],
            n=n,
            sse=sse,
            r2=1 - sse / responses.sums_of_squares[row],
            log_likelihood=log_likelihood,
            aic=2 * (own + shared) - 2 * log_likelihood,
            bic=penalty - 2 * log_likelihood,
            intercept=intercept,
            slopes=dict(zip(model.slope_names, slopes, strict=True)),
            at_bound=[k for at, k in enumerate(model.free) if is_at_bound[at] and k not in fixed],
            values={key: float(value) for key, value in model.values(point).items()} | fixed,
            intervals={
                key: (math.nan, math.nan) if key in fixed else (float(low), float(high))
                for key, (low, high) in ends.items()
            },
        )


def solve(model: Model, pooled: bool = False, intervals: bool = False) -> Solution:
    """The best settings of a model for each participant or, if pooled, for all of them."""
    everyone, count, seed = np.arange(len(model.responses)), len(model.free), model.responses.seed
    objective = _objective(model, pooled)
    best = np.full((1 if pooled else len(everyone), count), 0.5)
    directions = [*-np.eye(count), *np.eye(count)] if intervals else []
    with progress.part(0, 1 / (1 + len(directions))):
        best = maximise(objective, best, seed) if count else best
    with progress.part(1 / (1 + len(directions)), 1):
        ends = [edge(objective, best, _DROP, each, seed) for each in progress.track(directions)]
    points = np.broadcast_to(best, (len(everyone), count))
    line = model.lines(everyone, points[:, np.newaxis])
    if not np.isfinite(line.log_likelihood).all():
        raise InputError(f"{model.name} diverges on these trials at every setting tried")
    if not ends:
        return Solution(model, pooled, points, line)
    edges = np.reshape(ends, (2, count, -1)).swapaxes(1, 2)
    return Solution(model, pooled, points, line, np.broadcast_to(edges, (2, *points.shape)))


def _objective(model: Model, pooled: bool) -> Objective:
    everyone = np.arange(len(model.responses))

    def apart(rows: Array, points: Array) -> Array:
        return model.lines(rows, points, is_rough=True).log_likelihood

    def together(_: Array, points: Array) -> Array:
        shared = np.broadcast_to(points, (len(everyone), *points.shape[1:]))
        total: Array = apart(everyone, shared).sum(axis=0, keepdims=True)
        return total

    return together if pooled else apart


class Rank(NamedTuple):
    """One model on all the participants."""

    machine: str
    bic: float
    wins: float  # those that tie for a participant share the win
    at_bound: int
    negative_slope: int  # or a positive one, if the figures are falling
    no_better: int  # than some rival
    medians: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Fitted:
    """Several models on the same responses."""

    solutions: Sequence[Solution]  # the machines, and then the rivals

    @property
    def responses(self) -> Responses:
        return self.solutions[0].model.responses

    @property
    def machines(self) -> list[Solution]:
        return [each for each in self.solutions if not isinstance(each.model, Rival)]

    @property
    def rivals(self) -> list[Solution]:
        return [each for each in self.solutions if isinstance(each.model, Rival)]

    def wins(self) -> Counter[str]:
        """For how many participants each model has the least BIC."""
        wins = Counter[str]()
        for fits in zip(*(each.fits for each in self.solutions), strict=True):
            winners = _best(fits)
            wins.update({fit.machine: 1 / len(winners) for fit in winners})
        return wins

    def rival_as_good(self, fit: Fit, row: int) -> str | None:
        """The best rival for a participant, unless this fit is better."""
        rival = _best([each.fits[row] for each in self.rivals])[0]
        return rival.machine if rival.bic <= fit.bic + _TIE else None

    def slopes_wrongly(self, fit: Fit) -> bool:
        """Whether the responses go against v."""
        return fit.slopes.get("slope", 0) * self.responses.direction < 0

    def ranking(self) -> list[Rank]:
        wins, ranks = self.wins(), []
        for solution in self.solutions:
            fits = solution.fits
            rank = Rank(
                machine=fits[0].machine,
                bic=solution.bic,
                wins=round(wins[fits[0].machine], 9),
                at_bound=sum(bool(fit.at_bound) for fit in fits),
                negative_slope=sum(self.slopes_wrongly(fit) for fit in fits),
                no_better=sum(bool(self.rival_as_good(fit, at)) for at, fit in enumerate(fits)),
                medians={str(key): _median(fits, key) for key in fits[0].values},
            )
            ranks.append(rank)
        return sorted(ranks, key=lambda rank: round(rank.bic, 1))

    def trials(self) -> Columns:
        """A line for each machine, participant and trial, at the fitted settings."""
        return _stacked(part for each in self.machines for part in _trials(each))


def fit_models(models: Sequence[Model], pooled: bool = False, intervals: bool = False) -> Fitted:
    return Fitted([solve(model, pooled, intervals) for model in progress.track(models)])


def _median(fits: Sequence[Fit], key: SettingKey) -> float:
    """Over the participants who have a value."""
    values = [fit.values[key] for fit in fits if not math.isnan(fit.values[key])]
    return median(values or [math.nan])


def _best(fits: Sequence[Fit]) -> list[Fit]:
    least = min(fit.bic for fit in fits)
    return [fit for fit in fits if fit.bic <= least + _TIE]


def as_columns(solutions: Iterable[Solution]) -> Columns:
    """A line for each model and participant."""
    rows = (fit.row() for each in solutions for fit in each.fits)
    return _stacked({name: [value] for name, value in row.items()} for row in rows)


def _trials(solution: Solution) -> Iterable[Columns]:
    model = solution.model
    assert isinstance(model, MachineModel)
    names = model.figure_names
    figures = replace(model, predictors=names).by_trial(solution.points[:, np.newaxis])
    for row, (fitted, own) in enumerate(zip(solution.expected, figures, strict=True)):
        own = own[..., 0]
        own[0] = defined(own[0])
        yield {
            "machine": [model.name] * len(fitted),
            **model.responses.trials(row),
            "fitted": fitted.tolist(),
            **dict(zip(names, own.tolist(), strict=True)),
        }


def _stacked(parts: Iterable[Columns]) -> Columns:
    """One under another. A column that a part lacks is NaN there."""
    parts, whole = list(parts), Columns()
    for name in dict.fromkeys(name for part in parts for name in part):
        pieces = (part.get(name) or [math.nan] * len(part["machine"]) for part in parts)
        whole[name] = [value for piece in pieces for value in piece]
    return whole
