"""Runs as CSV and as JSON, written piece by piece so that the output is never held whole."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any

import numpy as np

from condbench.design import limits
from condbench.design.columns import Columns
from condbench.design.settings import Array, General
from condbench.design.version import VERSION
from condbench.engine import progress
from condbench.engine.run import Run
from condbench.machines import settings_of
from condbench.results.claims import Verdict

_LINES_AT_ONCE = 50_000


def cell(text: str) -> str:
    """Text for a CSV cell, which a spreadsheet will not take for a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in ',;"\t') else text


def figures(values: Array) -> list[str]:
    """Exact, in the spelling that pandas and R share: empty if undefined, Inf if infinite."""
    texts = list(map(repr, values.tolist()))
    for at in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[at] = {"nan": "", "inf": "Inf", "-inf": "-Inf"}[texts[at]]
    return texts


def as_csv(runs: Mapping[str, Run], column: int | None = None) -> Iterator[str]:
    """Long form: a line for each trace at each column, up to `column`."""
    _check_size(runs, column)
    spread = any(run.orders > 1 for run in runs.values())
    yield f"machine,group,stage,column,trial,trial_number,measure,unit,value{',sd' * spread}\n"
    for run in progress.track(runs.values()):
        head = f"{run.machine.name},{cell(run.name)},"
        places = _places(run.columns, head, mixed=True)[:column]
        for name, unit in progress.track(_traces(run)):
            series = [run.trace(name, unit), *([run.spread(name, unit)] if spread else [])]
            yield from _trace_lines(places, f"{name},{cell(unit or '')}", series)
        if spread:
            series = [run.v_by_trial, run.deviation(run.aligned_v())]
            places = _places(run.columns, head, mixed=False)[:column]
            yield from _trace_lines(places, "v_trial,", series)


def _trace_lines(places: list[str], label: str, series: list[Array]) -> Iterator[str]:
    for at in progress.track(range(0, len(places), _LINES_AT_ONCE)):
        some = slice(at, at + _LINES_AT_ONCE)
        yield _lines(places[some], repeat(label), *(figures(each[some]) for each in series))


def sweep_as_csv(
    machine: str, setting: str, values: Array, verdicts: Iterable[Verdict]
) -> Iterator[str]:
    """A line for each reading of each claim at each value."""
    yield "machine,setting,setting_value,claim,reading,value,sd,holds,diverged\n"
    for verdict in verdicts:
        flags = [np.where(flag, "TRUE", "FALSE") for flag in (verdict.holds, verdict.diverged)]
        for reading in verdict.readings:
            head, label = (
                f"{machine},{cell(setting)}",
                f"{cell(verdict.claim)},{cell(reading.label)}",
            )
            readings = figures(reading.value), figures(reading.spread)
            yield _lines(repeat(head), figures(values), repeat(label), *readings, *flags)


def _lines(*fields: Iterable[str]) -> str:
    return "\n".join(map(",".join, zip(*fields, strict=False))) + "\n"


def _places(columns: Columns, head: str, mixed: bool) -> list[str]:
    """The start of each column's lines. A trial's number counts the trials of its kind.

    With `mixed`, the columns at which the orders differ are a kind of their own.
    """
    order = columns.order
    if mixed:
        order = np.where((order == columns.orders.T).all(axis=0), order, len(columns.trials))
    by_kind, sizes = order.argsort(kind="stable"), np.bincount(order)
    numbers = np.empty_like(order)
    numbers[by_kind] = np.arange(1, len(order) + 1) - (sizes.cumsum() - sizes).repeat(sizes)
    stages = [cell(columns.stage_name(stage)) for stage in range(len(columns.ends))]
    trials = [cell(columns.trial_name(trial)) for trial in columns.trials] + ["mixed"]
    in_stage = columns.ends.searchsorted(np.arange(1, len(order) + 1))
    rows = zip(in_stage.tolist(), order.tolist(), numbers.tolist(), strict=True)
    return [
        f"{head}{stages[stage]},{column},{trials[kind]},{number}"
        for column, (stage, kind, number) in enumerate(rows, 1)
    ]


def _traces(run: Run) -> list[tuple[str, str | None]]:
    traces: list[tuple[str, str | None]] = [("v", None), *(("w", unit) for unit in run.w)]
    for name, extra in run.machine.extras.items():
        traces += [(name, unit) for unit in (run.w if extra.by_learner else [None])]
    return traces


def _check_size(runs: Mapping[str, Run], column: int | None) -> None:
    values = 0
    for run in runs.values():
        values += len(run.columns.order[:column]) * len(run.w) * (1 + len(run.machine.extras))
        limits.EXPORT.check(values, run.lattice.place)


def as_json(runs: Mapping[str, Run], column: int | None = None) -> Iterator[str]:
    """Whole traces, and the units after `column`. Undefined and infinite values are null."""
    _check_size(runs, None)
    machine = next(iter(runs.values())).machine.name
    yield f'{{"version": "{VERSION}", "machine": "{machine}", "groups": ['
    for at, run in enumerate(progress.track(runs.values())):
        yield ",\n" if at else "\n"
        yield from _pieces(_group(run, column))
    yield "]}\n"


Lazy = Iterator[tuple[str, Any]]  # the items of an object, made only as they are written


def _group(run: Run, column: int | None) -> Lazy:
    def by_unit(read: Any, name: str) -> Lazy:
        return ((unit, read(name, unit)) for unit in progress.track(run.w))

    length = len(run.columns)
    yield from {"name": run.name, "settings": settings_used(run), "columns": length}.items()
    yield "v", run.v
    yield "w", by_unit(run.trace, "w")
    for name, extra in run.machine.extras.items():
        yield name, by_unit(run.trace, name) if extra.by_learner else run.trace(name)
    if run.orders > 1:
        yield from (("v_trial", run.v_by_trial), ("v_sd", run.spread("v")))
        yield "w_sd", by_unit(run.spread, "w")
        yield "units_order", 1
    units = run.at(length if column is None else min(column, length)).units
    yield "units", ((name, _finite(unit._asdict())) for name, unit in units.items())


def settings_used(run: Run) -> dict[str, Any]:
    """Every setting that bears on a run, under the name that a table would give it."""
    columns, used = run.columns, {}
    for name, setting in settings_of(run.machine).items():
        used[name] = run.settings.value(setting)
        for scope in run.settings.scopes(name):
            suffix = scope if isinstance(scope, str) else f"during {columns.stage_name(scope)}"
            used[f"{name} {suffix}"] = run.settings.value(setting, scope)
    del used[General.machine.name]
    return used | {
        General.context.name: columns.channels.members(columns.context),
        General.stages.name: columns.stage_names,
    }


def _pieces(value: Any) -> Iterable[str]:
    if isinstance(value, Iterator):
        yield "{"
        for at, (key, item) in enumerate(value):
            yield f"{', ' * bool(at)}{json.dumps(key)}: "
            yield from _pieces(item)
        yield "}"
    elif isinstance(value, np.ndarray):
        yield json.dumps(np.where(np.isfinite(value), value, np.nan).tolist()).replace(
            "NaN", "null"
        )
    else:
        yield json.dumps(value)


def _finite(figures: dict[str, Any]) -> dict[str, Any]:
    return {name: value if math.isfinite(value) else None for name, value in figures.items()}
