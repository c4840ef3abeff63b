"""Whether a log's trials can give back a machine and its settings, where the truth is known."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.text import listed
from condbench.engine import progress
from condbench.fitting.fit import Columns, Fitted, Solution, fit_models, solve
from condbench.fitting.models import Model, Rival
from condbench.fitting.responses import ObservedFigures, is_enough

_LEAST_SIMULATED = 30  # participants; those of a smaller log are each simulated several times
_SAME = 1e-3  # of a setting's range: true values that differ by less have no correlation


class Recovery(NamedTuple):
    """Each is by the machine that was simulated."""

    participants: dict[str, int]  # how many were simulated
    correlations: dict[str, dict[str, float]]  # of each free setting with its true value
    taken_for: dict[str, dict[str, float]]  # the share of them that each model fits best

    @property
    def confused(self) -> list[tuple[str, str]]:
        """Each pair in which the first machine is taken for the second as often as for itself."""
        shares = self.taken_for
        pairs = ((machine, other) for machine in shares for other in shares[machine])
        return [(a, b) for a, b in pairs if a != b and shares[a][b] >= max(shares[a][a], 1e-9)]

    @property
    def warnings(self) -> list[str]:
        confused = groupby(self.confused, key=lambda pair: pair[0])
        others = {machine: [other for _, other in pairs] for machine, pairs in confused}
        return [
            f"these trials cannot tell {a} from {listed(b, word='or')}" for a, b in others.items()
        ]

    def columns(self) -> Columns:
        """A line for each figure: `measure` is r for a setting, or taken_for for a model."""
        measures = {"r": self.correlations, "taken_for": self.taken_for}
        rows = [
            (machine, measure, name, value)
            for measure, by_machine in measures.items()
            for machine, figures in by_machine.items()
            for name, value in figures.items()
        ]
        names = ("simulated", "measure", "name", "value")
        return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def recover(models: Sequence[Model]) -> Recovery:
    """Fit each machine, simulate participants from that fit, and fit every model to those."""
    if isinstance(models[0].responses, ObservedFigures):
        raise InputError("recovery simulates participants, and so needs a trial log")
    found, machines = (
        Recovery({}, {}, {}),
        [model for model in models if not isinstance(model, Rival)],
    )
    for model in progress.track(machines):
        with progress.part(0, 1 / (len(machines) + 1)):
            truth = solve(model)
        with progress.part(1 / (len(machines) + 1), 1):
            true_points, again = _fitted_again(truth, models)
        count, wins = len(true_points), again.wins()
        found.participants[model.name] = count
        found.taken_for[model.name] = {m.name: round(wins[m.name] / count, 9) for m in models}
        own = again.solutions[models.index(model)]
        found.correlations[model.name] = _correlations(true_points, own)
    return found


def _fitted_again(truth: Solution, models: Sequence[Model]) -> tuple[Array, Fitted]:
    """The true point of each simulated participant, and the models' fits to them."""
    responses = truth.model.responses
    repeats, rng = -(-_LEAST_SIMULATED // len(responses)), np.random.default_rng(responses.seed)
    simulated = responses.simulated(truth.expected, repeats, rng)
    if not (rows := [row for row, y in enumerate(simulated.values) if is_enough(y)]):
        raise InputError(f"every participant simulated from {truth.model.name} gives one response")
    simulated = simulated.only(rows)
    again = fit_models([replace(model, responses=simulated) for model in models])
    return np.tile(truth.points, (repeats, 1))[rows], again


def _correlations(true_points: Array, found: Solution) -> dict[str, float]:
    """On the scale of the search, which for a rate or a variance is a log scale."""
    model, correlations = found.model, {}
    for at, key in enumerate(model.free):
        is_free = [model.fixed(row, key) is None for row in range(len(true_points))]
        pair = np.array([true_points[is_free, at], found.points[is_free, at]])
        varies = any(is_free) and np.ptp(pair, axis=1).min() > _SAME
        correlations[str(key)] = float(np.corrcoef(pair)[0, 1]) if varies else math.nan
    return correlations
