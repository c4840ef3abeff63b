"""Fits machines to participants' responses, and ranks them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, General
from condbench.design.table import SettingKey, Table
from condbench.design.text import counted, listed
from condbench.engine import progress
from condbench.fitting import free_settings
from condbench.fitting.likelihood import Line
from condbench.fitting.optimiser import maximise
from condbench.fitting.responses import Model, Responses, fixed_value
from condbench.machines.machine import Machine

BASELINE = "baseline"
_NEAR_BOUND = 1e-3  # of a setting's range
_TIE = 1e-2  # in BIC; the machine that is named first takes it
_LEAST_RESPONSES = 8


class Fit(NamedTuple):
    """One machine on one participant."""

    machine: str
    participant: str
    n: int
    sse: float
    r2: float
    log_likelihood: float
    aic: float
    bic: float
    intercept: float
    slope: float
    at_bound: str  # the names of such settings
    values: Mapping[SettingKey, float]
    beats_baseline: bool


class Rank(NamedTuple):
    """One machine on all the participants."""

    machine: str
    bic: float
    wins: int
    at_bound: int
    negative_slope: int
    no_better: int
    medians: Mapping[str, float]


class Fitted(NamedTuple):
    by_machine: dict[str, list[Fit]]  # the baseline last
    is_choice: bool
    warnings: list[str]

    def ranking(self) -> list[Rank]:
        wins = Counter(
            next(fit.machine for fit in fits if fit.bic <= min(each.bic for each in fits) + _TIE)
            for fits in zip(*self.by_machine.values(), strict=True)
        )
        ranks = [
            Rank(
                name,
                sum(fit.bic for fit in fits),
                wins[name],
                sum(bool(fit.at_bound) for fit in fits),
                sum(fit.slope < 0 for fit in fits),
                sum(not fit.beats_baseline for fit in fits),
                {str(head): median(fit.values[head] for fit in fits) for head in fits[0].values},
            )
            for name, fits in self.by_machine.items()
        ]
        return sorted(ranks, key=lambda rank: round(rank.bic, 1))

    def columns(self) -> dict[str, list[Any]]:
        """The baseline has lines only where there are machines to compare."""
        kept = list(self.by_machine.values())[: None if len(self.by_machine) > 2 else 1]
        rows = [
            dict(zip(Fit._fields[:-2], fit, strict=False))
            | {str(h): v for h, v in fit.values.items()}
            for fits in kept
            for fit in fits
        ]
        return {
            name: [row.get(name, math.nan) for row in rows]
            for name in dict.fromkeys(n for row in rows for n in row)
        }


def fit_machines(
    table: Table,
    kinds: Sequence[type[Machine]],
    free: Sequence[str] | None = None,
    pooled: bool = False,
    groups: Sequence[str] = (),
) -> Fitted:
    responses, remarks = _responses(table, groups or table.group_names)
    wanted = [
        free_settings.usual_free(table, k)
        if free is None
        else free_settings.named_free(table, k, free)
        for k in kinds
    ]
    if free and len({str(head) for heads in wanted for head in heads}) < len(set(free)):
        raise InputError(
            f"{listed([k.name for k in kinds])} cannot free all of {listed(free)}",
            mend="condbench list --settings names each machine's.",
        )
    chosen = [
        free_settings.identifiable(responses, kind, heads, must=free is not None)
        for kind, heads in zip(kinds, wanted, strict=True)
    ]
    baseline = responses.baseline()
    by_machine = {}
    for kind, heads, kept in progress.track([*zip(kinds, wanted, chosen, strict=True)]):
        remarks += [
            f"these trials cannot fit {kind.name}'s {head}, so it is fixed"
            for head in heads
            if head not in kept
        ]
        by_machine[kind.name] = _fitted(Model(responses, kind, kept), kind.name, pooled, baseline)
    by_machine[BASELINE] = _fits(
        responses, BASELINE, baseline, baseline, [{}] * len(responses.names), -1, pooled
    )
    return Fitted(by_machine, responses.is_choice, remarks)


def _responses(table: Table, names: Sequence[str]) -> tuple[Responses, list[str]]:
    every = {
        name: y[np.isfinite(y)]
        for name, group in table.groups.items()
        if (y := group.responses) is not None
    }
    if not every:
        mend = "A fit needs a trial log with a column of responses. Name it with --response."
        raise InputError("there are no responses here", Place(table.file), mend)
    kept = [name for name in names if len(every[name]) >= _LEAST_RESPONSES and np.ptp(every[name])]
    why = f"fewer than {_LEAST_RESPONSES} responses, or the same one throughout"
    if not kept:
        raise InputError(f"there is nothing to fit: {why}", Place(table.file))
    values = np.unique(np.concatenate([*every.values()]))
    left_out = sorted(set(names) - set(kept), key=names.index)
    remarks = [f"{counted(len(left_out), 'participant')} left out, with {why}: {listed(left_out)}"]
    return Responses(table, kept, values if len(values) == 2 else None), remarks if left_out else []


def _fitted(model: Model, name: str, pooled: bool, baseline: Line) -> list[Fit]:
    responses, free = model.responses, model.free
    everyone = np.arange(len(responses.names))

    def worth(rows: Array, points: Array) -> Array:
        if not pooled:
            return model.lines(rows, points).log_likelihood
        shared = np.broadcast_to(points, (len(everyone), *points.shape[1:]))
        return model.lines(everyone, shared).log_likelihood.sum(axis=0, keepdims=True)  # type: ignore[no-any-return]

    seed = responses.table.settings[responses.names[0]].value(General.seed)
    best = maximise(worth, 1 if pooled else len(everyone), len(free), seed) if free else np.zeros(0)
    best = np.broadcast_to(best, (len(everyone), len(free)))
    line = model.lines(everyone, best[:, np.newaxis])
    if not np.isfinite(line.log_likelihood).all():
        raise InputError(f"{name} diverges on these trials at every setting tried")
    found = model.values(best)
    fixed = [
        {key: fixed_value(responses.table, each, key) for key in free} for each in responses.names
    ]
    is_free = np.array([[value is None for value in own.values()] for own in fixed], bool)
    values = [
        {key: float(found[key][row] if value is None else value) for key, value in own.items()}
        for row, own in enumerate(fixed)
    ]
    counts = np.array(len(free)) if pooled else is_free.sum(axis=1)
    fits = _fits(responses, name, line, baseline, values, counts, pooled)
    at_bound = (is_free & (np.minimum(best, 1 - best) < _NEAR_BOUND)).tolist()
    names = ("; ".join(map(str, compress(free, own))) for own in at_bound)
    return [fit._replace(at_bound=each) for fit, each in zip(fits, names, strict=True)]


def _fits(
    responses: Responses,
    name: str,
    line: Line,
    baseline: Line,
    values: Sequence[Mapping[SettingKey, float]],
    free: Array | int,
    pooled: bool,
) -> list[Fit]:
    """The baseline has no slope, which `free` of −1 says. Pooled settings are paid for once."""
    n, (log_likelihood, sse, intercept, slope) = responses.counts, (each[:, 0] for each in line)
    of_line = 2 if responses.is_choice else 3  # the intercept, the slope and any variance
    shared = np.maximum(free, 0) if pooled else 0
    own = of_line + free - shared
    aic = 2 * (own + shared / len(n)) - 2 * log_likelihood
    bic = own * np.log(n) + shared * np.log(n.sum()) / len(n) - 2 * log_likelihood
    beats = bic < (of_line - 1) * np.log(n) - 2 * baseline.log_likelihood[:, 0] - _TIE
    figures = (n, sse, 1 - sse / baseline.sse[:, 0], log_likelihood, aic, bic, intercept, slope)
    rows = zip(responses.names, *(each.tolist() for each in figures), strict=True)
    return [
        Fit._make((name, *row, "", *more))
        for row, *more in zip(rows, values, beats.tolist(), strict=True)
    ]
