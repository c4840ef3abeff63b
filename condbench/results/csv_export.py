"""Results as CSV, written piece by piece so that the output is never held whole."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any

import numpy as np

from condbench.design.settings import Array
from condbench.design.text import harmless
from condbench.engine import progress
from condbench.engine.traces import Traces
from condbench.results.claims import Verdict
from condbench.results.series import FIELDS, Places, check_size, every_series, has_spread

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


def runs_as_csv(histories: Mapping[str, Traces], column: int | None = None) -> Iterator[str]:
    """A line for each trace at each column, up to `column`."""
    check_size(histories, column)
    yield ",".join([*FIELDS, "sd"] if has_spread(histories) else FIELDS) + "\n"
    places, starts = None, list[str]()
    for series in every_series(histories):
        if series.places is not places:
            head = f"{cell(series.history.machine.name)},{cell(series.history.name)}"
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


def checks_as_csv(checks: Iterable[tuple[str, str, list[Verdict]]]) -> Iterator[str]:
    """A line for each reading of each claim, given each table's name, machine and verdicts."""
    yield f"table,machine,{_VERDICT_FIELDS}\n"
    for table, machine, verdicts in checks:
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
