"""Results as JSON, written piece by piece. Undefined and infinite values are null."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from condbench import __version__
from condbench.design.settings import Array, General
from condbench.engine import progress
from condbench.engine.traces import Traces, check_export
from condbench.machines import settings_of
from condbench.results.claims import Check, Verdict

Lazy = Iterator[tuple[str, Any]]  # the items of an object, made only as they are written


def runs_as_json(runs: Mapping[str, Traces], column: int | None = None) -> Iterator[str]:
    """Whole traces, and the units after `column`."""
    check_export(runs, None)
    machine = json.dumps(next(iter(runs.values())).machine.name)
    yield f'{{"version": "{__version__}", "machine": {machine}, "groups": ['
    for at, traces in enumerate(progress.track(runs.values())):
        yield ",\n" if at else "\n"
        yield from _pieces(_group(traces, column))
    yield "]}\n"


def checks_as_json(checks: Iterable[Check]) -> Iterator[str]:

    def claim(verdict: Verdict) -> dict[str, Any]:
        readings = [
            {"label": label, "value": _finite(value), "sd": _finite(spread)}
            for label, value, spread in verdict.readings
        ]
        return {"claim": verdict.claim, "holds": bool(verdict), "readings": readings}

    tables = [
        {"table": check.table, "machine": check.machine, "claims": [*map(claim, check.verdicts)]}
        | ({} if check.r is None else {"r": _finite(check.r)})
        for check in checks
    ]
    yield json.dumps({"version": __version__, "tables": tables}, indent=1) + "\n"


def settings_used(traces: Traces) -> dict[str, Any]:
    """Every setting that bears on a run, under the name that a table would give it."""
    columns, settings, used = traces.columns, traces.settings, {}
    for name, setting in settings_of(traces.machine).items():
        for scope in (None, *settings.scopes(name)):
            key = str(traces.table.key(setting, scope, traces.name))
            whole = traces.lattice.value(traces.machine, setting)
            used[key] = whole if scope is None else settings.value(setting, scope)
    del used[General.machine.name]
    return used | {
        General.context.name: columns.channels.members(columns.context),
        General.stages.name: columns.stage_names,
    }


def _group(traces: Traces, column: int | None) -> Lazy:
    def traced(read: Callable[[str, int], Array], name: str) -> Lazy | Array:
        if not traces.is_by_unit(name):
            return read(name, 0)
        return ((traces.learner_name(u), read(name, u)) for u in progress.track(traces.learners))

    length = len(traces.columns)
    yield from {"name": traces.name, "settings": settings_used(traces), "columns": length}.items()
    yield from ((name, traced(traces.trace, name)) for name in traces.trace_names)
    if traces.columns.order_count > 1:
        yield "v_trial", traces.v_by_trial()
        yield from ((f"{name}_sd", traced(traces.spread, name)) for name in ("v", "w"))
        yield "units_order", 1
    units = traces.frame(length if column is None else min(column, length)).units
    figures = ({key: _finite(each) for key, each in u._asdict().items()} for u in units.values())
    yield "units", zip(units, figures, strict=True)


def _pieces(value: Any) -> Iterable[str]:
    if isinstance(value, Iterator):
        yield "{"
        for at, (key, item) in enumerate(value):
            yield f"{', ' if at else ''}{json.dumps(key)}: "
            yield from _pieces(item)
        yield "}"
    elif isinstance(value, np.ndarray):
        finite = np.where(np.isfinite(value), value, np.nan)
        yield json.dumps(finite.tolist()).replace("NaN", "null")
    else:
        yield json.dumps(value)


def _finite(figure: Any) -> Any:
    return figure if math.isfinite(figure) else None
