"""Results in long form: as CSV, written piece by piece, and as columns for pandas."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from condbench.design.columns import Columns
from condbench.design.settings import Array
from condbench.design.text import harmless
from condbench.engine import progress
from condbench.engine.traces import Traces, check_export
from condbench.results.claims import Check, Verdict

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
    traces: Traces
    places: Places
    measure: str
    unit: str
    figures: list[Array]  # the values, and with several orders their spread


def has_spread(runs: Mapping[str, Traces]) -> bool:
    return any(traces.columns.order_count > 1 for traces in runs.values())


def every_series(runs: Mapping[str, Traces]) -> Iterator[Series]:
    spread = has_spread(runs)
    for traces in progress.track(runs.values()):
        places = _places(traces.columns, mixed=True)
        for name in progress.track(traces.trace_names):
            for unit in progress.track(traces.learners if traces.is_by_unit(name) else [0]):
                figures = [traces.trace(name, unit)]
                figures += [traces.spread(name, unit)] if spread else []
                yield Series(traces, places, name, traces.learner_name(unit), figures)
        if spread:
            figures = [traces.v_by_trial(), traces.v_by_trial(spread=True)]
            yield Series(traces, _places(traces.columns, mixed=False), "v_trial", "", figures)


def as_columns(runs: Mapping[str, Traces]) -> dict[str, Array]:
    """In a sweep there is a further column for each setting that varies."""
    check_export(runs, None)
    pieces = [_columns(series) for series in every_series(runs)]
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


def _columns(series: Series) -> dict[str, Array]:
    traces, places, measure, unit, figures = series
    fields: list[Any] = [traces.machine.name, traces.name]
    fields += np.array(places.stage_names, object)[places.stages], np.arange(len(places.stages)) + 1
    fields += np.array(places.trial_names, object)[places.trials], places.numbers, measure, unit
    columns = dict(zip((*FIELDS, "sd"), (*fields, *figures), strict=False))
    for entry in traces.table.swept:
        columns[traces.table.key_of(entry)] = entry.value[:, np.newaxis]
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
    stage_names = [*map(columns.stage_name, range(len(columns.ends)))]
    trial_names = [*map(columns.event_name, columns.events), "mixed"]
    return Places(stage_names, columns.stages(), trial_names, order, numbers)


_LINES_AT_ONCE = 50_000
_VERDICT_FIELDS = "claim,reading,value,sd,holds,diverged"


def cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula, and no terminal for a command."""
    text = harmless(text)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if any(c in text for c in ',;"\t') else text


def figures(values: Array) -> list[str]:
    """Exact, in the spelling that pandas and R share: empty if undefined, Inf if infinite."""
    texts = list(map(repr, (values := np.atleast_1d(values)).tolist()))
    for at in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[at] = {"nan": "", "inf": "Inf", "-inf": "-Inf"}[texts[at]]
    return texts


def lines(*fields: Iterable[str]) -> str:
    return "\n".join(map(",".join, zip(*fields, strict=False))) + "\n"


def runs_as_csv(runs: Mapping[str, Traces], column: int | None = None) -> Iterator[str]:
    """A line for each trace at each column, up to `column`."""
    check_export(runs, column)
    yield ",".join([*FIELDS, "sd"] if has_spread(runs) else FIELDS) + "\n"
    places, starts = None, list[str]()
    for series in every_series(runs):
        if series.places is not places:
            head = f"{cell(series.traces.machine.name)},{cell(series.traces.name)}"
            places, starts = series.places, _starts(head, series.places)[:column]
        label = f"{series.measure},{cell(series.unit)}"
        for at in progress.track(range(0, len(starts), _LINES_AT_ONCE)):
            some = slice(at, at + _LINES_AT_ONCE)
            yield lines(starts[some], repeat(label), *(figures(f[some]) for f in series.figures))


def sweep_as_csv(machine: str, name: str, values: Array, verdicts: list[Verdict]) -> Iterator[str]:
    """A line for each reading of each claim at each value."""
    yield f"machine,setting,setting_value,{_VERDICT_FIELDS}\n"
    starts = [f"{cell(machine)},{cell(name)},{value}" for value in figures(values)]
    yield from _verdict_lines(starts, verdicts)


def checks_as_csv(checks: Iterable[Check]) -> Iterator[str]:
    """A line for each reading of each claim."""
    yield f"table,machine,{_VERDICT_FIELDS}\n"
    for table, machine, verdicts, _ in checks:
        yield from _verdict_lines([f"{cell(table)},{cell(machine)}"], verdicts)


def columns_as_csv(columns: Mapping[str, list[Any]]) -> Iterator[str]:
    yield ",".join(map(cell, columns)) + "\n"
    yield lines(
        *(
            map(cell, own) if isinstance(own[0], str) else figures(np.array(own))
            for own in columns.values()
        )
    )


def _verdict_lines(starts: list[str], verdicts: list[Verdict]) -> Iterator[str]:
    for verdict in verdicts:
        flags = [
            np.where(np.atleast_1d(f), "TRUE", "FALSE") for f in (verdict.holds, verdict.diverged)
        ]
        for label, value, spread in verdict.readings:
            labels = repeat(f"{cell(verdict.claim)},{cell(label)}")
            yield lines(starts, labels, figures(value), figures(spread), *flags)


def _starts(head: str, places: Places) -> list[str]:
    stages, trials = [*map(cell, places.stage_names)], [*map(cell, places.trial_names)]
    rows = zip(places.stages.tolist(), places.trials.tolist(), places.numbers.tolist(), strict=True)
    return [
        f"{head},{stages[stage]},{column},{trials[kind]},{number}"
        for column, (stage, kind, number) in enumerate(rows, 1)
    ]
