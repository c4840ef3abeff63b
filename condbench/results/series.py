"""Runs in long form: a row for each trace at each column. The CSV and `tidy` come from here."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from condbench.design import limits
from condbench.design.columns import Columns
from condbench.design.settings import Array
from condbench.engine import progress
from condbench.engine.traces import Traces

_WHERE = ("machine", "group", "stage", "column", "trial", "trial_number")
FIELDS = (*_WHERE, "measure", "unit", "value")


class Places(NamedTuple):
    """For each column: its stage, its kind of trial, and its number among those of its kind."""

    stage_names: list[str]
    stages: Array
    trial_names: list[str]
    trials: Array
    numbers: Array


class Series(NamedTuple):
    history: Traces
    places: Places
    measure: str
    unit: str
    figures: list[Array]  # the values, and with several orders their spread


def has_spread(histories: Mapping[str, Traces]) -> bool:
    return any(history.columns.order_count > 1 for history in histories.values())


def check_size(histories: Mapping[str, Traces], column: int | None) -> None:
    values = 0
    for history in histories.values():
        traces = len(history.learners) * (1 + len(history.machine.traces))
        values += len(history.columns.order[:column]) * traces * history.diverged.size
        limits.EXPORT.check(values, history.lattice.place)


def every_series(histories: Mapping[str, Traces]) -> Iterator[Series]:
    spread = has_spread(histories)
    for history in progress.track(histories.values()):
        places = _places(history.columns, mixed=True)
        for name in progress.track(history.trace_names):
            for unit in progress.track(history.learners if history.is_by_unit(name) else [0]):
                figures = [history.trace(name, unit)]
                figures += [history.spread(name, unit)] if spread else []
                yield Series(history, places, name, history.learner_name(unit), figures)
        if spread:
            figures = [history.v_by_trial(), history.v_by_trial(spread=True)]
            yield Series(history, _places(history.columns, mixed=False), "v_trial", "", figures)


def as_columns(histories: Mapping[str, Traces]) -> dict[str, Array]:
    """In a sweep there is a further column for each setting that varies."""
    check_size(histories, None)
    pieces = [_columns(series) for series in every_series(histories)]
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


def _columns(series: Series) -> dict[str, Array]:
    history, places, measure, unit, figures = series
    fields: list[Any] = [history.machine.name, history.name]
    fields += np.array(places.stage_names, object)[places.stages], np.arange(len(places.stages)) + 1
    fields += np.array(places.trial_names, object)[places.trials], places.numbers, measure, unit
    columns = dict(zip((*FIELDS, "sd"), (*fields, *figures), strict=False))
    for entry in history.table.swept:
        columns[history.table.key_of(entry)] = entry.value[:, np.newaxis]
    return {
        name: np.broadcast_to(
            np.array(each, object) if isinstance(each, str) else each, figures[0].shape
        ).ravel()
        for name, each in columns.items()
    }


def _places(columns: Columns, mixed: bool) -> Places:
    """With `mixed`, the columns at which the orders differ are a kind of their own."""
    order = columns.order.astype(int)
    if mixed:
        order = np.where((order == columns.orders.T).all(axis=0), order, len(columns.events))
    by_kind, sizes = order.argsort(kind="stable"), np.bincount(order)
    numbers = np.empty_like(order)
    numbers[by_kind] = np.arange(1, len(order) + 1) - (sizes.cumsum() - sizes).repeat(sizes)
    stages = columns.ends.searchsorted(np.arange(1, len(order) + 1))
    stage_names = [*map(columns.stage_name, range(len(columns.ends)))]
    return Places(
        stage_names, stages, [*map(columns.event_name, columns.events), "mixed"], order, numbers
    )
