"""Holds a machine against what animals really did: a table's observed figures."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from condbench.design.columns import Columns
from condbench.design.settings import Array, General
from condbench.design.table import Observed, Table
from condbench.engine.scan import quietly
from condbench.engine.traces import Traces
from condbench.machines.machine import reaches


class Agreement(NamedTuple):
    """How a single run's predictions follow the figures. Arrays run through every `observed`."""

    r: float  # NaN if a run diverges
    figures: Array  # NaN where one is missing
    predictions: Array
    intercept: float  # of the line from v to the figures
    slope: float

    def as_v(self, figures: Array) -> Array:
        """Some figures, on the scale of v."""
        return np.subtract(figures, self.intercept) / self.slope


def figures_of(table: Table) -> Array:
    return np.array([figure for line in table.observed for figure in line.figures])


def direction_of(table: Table) -> int:
    """1, or -1 if the figures fall as the animals learn."""
    return -1 if table.value(General.falling) else 1


def defined(predictor: Array) -> Array:
    """Rest, and what has never been seen, predict nothing."""
    return np.where(gaps, 0, predictor) if (gaps := np.isnan(predictor)).any() else predictor


def predictions(table: Table, runs: Mapping[str, Traces]) -> Array:
    """The mean v of each figure's block. In a sweep they gain a leading axis."""
    means = []
    for line in table.observed:
        traces = runs[line.group]
        own = block_means(traces.each("v"), traces.columns, line)
        means.append(np.where(traces.diverged[..., np.newaxis], np.nan, own))
    return np.concatenate(means, axis=-1)


def block_means(v: Array, columns: Columns, line: Observed) -> Array:
    """From … × orders × columns to … × blocks."""
    blocks = columns.blocks(line)
    picked = v[..., np.arange(len(blocks))[:, np.newaxis, np.newaxis], blocks]
    means: Array = defined(picked).mean(axis=(-3, -1))
    return means


@quietly
def agreement(table: Table, runs: Mapping[str, Traces]) -> Agreement | None:
    """None if the table has no observed figures."""
    if not table.observed:
        return None
    figures, predicted = figures_of(table), predictions(table, runs)
    y, v = figures[np.isfinite(figures)], predicted[np.isfinite(figures)]
    settings = table.settings[table.observed[0].group]
    sign = direction_of(table)
    varies = np.ptp(y) > 0 and np.ptp(v) > 0 and reaches(np.ptp(v), settings.value(General.margin))
    r = sign * np.corrcoef(v, y)[0, 1] if varies else np.nan if np.isnan(v).any() else 0
    if r > 0:
        slope = sign * r * y.std() / v.std()
        return Agreement(float(r), figures, predicted, y.mean() - slope * v.mean(), slope)
    # The best line is flat, or would turn the figures over and so make them seem to agree.
    least = y.min() if sign > 0 else y.max()
    return Agreement(float(r), figures, predicted, least, sign * (np.ptp(y) or 1))
