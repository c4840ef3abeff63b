"""The worksheet that classes fill in: what each column does to the learners that it lights."""

from collections.abc import Iterator, Mapping
from math import nan
from typing import NamedTuple

import numpy as np

from condbench.design.limits import AT_ONCE
from condbench.design.table import Event, Outcome
from condbench.engine import progress
from condbench.engine.traces import Traces

_MOST_COLUMNS = 1_000  # that are recorded at once


class Step(NamedTuple):
    """One column of a single run, in its first order. An undefined figure is NaN."""

    column: int
    event: Event
    v: float
    came: float  # f, times any lambda
    delta: float
    changes: Mapping[int, tuple[float, float]]  # by lit learner: its change in w, and its new w


def steps(traces: Traces, first: int = 1, last: int | None = None) -> Iterator[Step]:
    """The steps of the columns from `first` to `last`, both included."""
    columns = traces.columns
    last = len(columns) if last is None else min(last, len(columns))
    at_once = min(AT_ONCE // max(len(traces.learners), 1) + 1, _MOST_COLUMNS)
    for start in progress.track(range(max(first, 1), last + 1, at_once)):
        events = [*map(columns.event, range(start, min(start + at_once, last + 1)))]
        lit = {event: traces.taught_by(event) for event in set(events)}
        rows = {learner: row for row, learner in enumerate(set().union(*lit.values()))}
        v, delta, w = traces.window([*rows], start - 1, start - 1 + len(events))
        with np.errstate(invalid="ignore"):  # a credit may be infinite
            changes, w = np.diff(w).T.tolist(), w[:, 1:].T.tolist()
        for at, event in enumerate(events):
            own = {each: (changes[at][rows[each]], w[at][rows[each]]) for each in lit[event]}
            came = _came(traces, start + at)
            yield Step(start + at, event, float(v[at]), came, float(delta[at]), own)


def _came(traces: Traces, column: int) -> float:
    event, scale = traces.columns.event(column), traces.machine.settings.get("lambda")
    if event.outcome != Outcome.F:
        return nan if event.is_probe else 0.0
    size = event.size if traces.machine.keeps_w else 1.0  # the counts see only that it came
    return size * float(traces.settings.value(scale, traces.columns.stage(column)) if scale else 1)
