"""Which plots a run has, and the series in each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from operator import or_
from typing import Any

import numpy as np

from condbench.design.channels import Names
from condbench.design.columns import Columns
from condbench.design.settings import Array, General
from condbench.design.table import OBSERVED, Event, Outcome
from condbench.engine import progress
from condbench.engine.traces import Traces
from condbench.machines.machine import Machine
from condbench.results.observed import Agreement
from condbench.scenes.labels import (
    in_words,
    labels_of,
    mark_of,
    outcome_mark,
    reinforcer_label,
    trial_in_words,
)
from condbench.scenes.scene import Plot, Series, series_of, spanning

IN_A_TRIAL = {"v-trial": "v", "delta-trial": "delta"}  # the trace that each plots
_IDLE_SHOWN = 3  # columns after a trial, in a plot of its moments
_CREDIT = "credit, how far learned"
_MOST_STAGES = 12  # that a plot marks
MOST_LINES = 6  # in a plot, past which their labels crowd one another


def run_plot(traces: Traces, name: str, title: str, series: Sequence[Series], least: float) -> Plot:
    """A plot with the run's stages, on an axis that holds 0, `least` and every point."""
    columns = traces.columns
    limits = spanning([(0, least), *(each.limits for each in series)])
    when = {"v": "beforehand", "delta": ""}.get(name, "afterwards")
    return Plot(
        name,
        title,
        series,
        len(columns),
        limits,
        _stages(columns),
        when=when,
        orders=columns.order_count,
        x_label=_x_label(columns),
    )


def _x_label(*runs: Columns) -> str:
    """What x counts in some runs: trials, if each column is a whole one and has a cue."""
    has_moments = any(columns.trial_ends is not None for columns in runs)
    has_pauses = any(not cues or _is_background(c, cues) for c in runs for cues in c.cue_sets)
    return "column" if has_moments or has_pauses else "trial"


def _stages(columns: Columns) -> list[tuple[int, str]]:
    ends = columns.ends.tolist() if 1 < len(columns.ends) <= _MOST_STAGES else []
    return [(end, columns.stage_label(at)) for at, end in enumerate(ends)]


def plot_names(machine: type[Machine], columns: Columns) -> list[str]:
    """The names of a run's plots, in the order in which a screen finds room for them."""
    own = ["stores"] if machine.traces and machine.learners.is_by_unit else list(machine.traces)
    whole = ["v", "w", *own, *(["credit"] if machine.keeps_w else []), "delta"]
    moments = [] if columns.trial_ends is None else list(IN_A_TRIAL)
    return moments + whole if machine.sees_time else whole + moments


def visible_names(
    machine: type[Machine], columns: Columns, chosen: str | None, count: int
) -> list[str]:
    """The names of the first `count` plots, of which the last gives way to a chosen one."""
    names = plot_names(machine, columns)
    if chosen in names[count:]:
        names.insert(max(count - 1, 0), chosen)
    return names[:count]


def followed_units(traces: Traces, name: str, unit: int) -> tuple[Names, ...]:
    """The units or the learners that a plot follows, with one unit selected."""
    columns, sets = traces.columns, traces.lattice.units if name == "credit" else traces.learners
    if name in ("v", "delta", *IN_A_TRIAL):
        return ()
    if name == "stores":
        return (columns.channels.members(unit),)
    if name == "credit" or traces.machine.learners.is_by_unit:
        sets = traces.lattice.holding_context(unit)
    if len(sets) > MOST_LINES:
        own, strength = (unit, unit & ~columns.context), _greatest_strengths(traces)
        least = max(strength.values()) / 100  # a weaker line could not be told from the axis
        sets = [each for each in sets if each in own or strength.get(each, least) >= least]
        sets.sort(key=lambda each: (each not in own, -strength.get(each, 0), bool(each & ~unit)))
    return tuple(map(columns.channels.members, sets[:MOST_LINES]))


@lru_cache(1)
def _greatest_strengths(traces: Traces) -> dict[int, float]:
    """Each learner's w at its furthest from 0, of those at the ends of the last few stages."""
    frames = map(traces.frame, traces.columns.ends[-_MOST_STAGES:].tolist())
    sizes = np.abs([np.nan_to_num(frame.trace("w", traces.learners)) for frame in frames])
    return dict(zip(traces.learners, sizes.max(axis=0).tolist(), strict=True))


def plot_of(traces: Traces, name: str, wanted: Sequence[Names], spread: bool = False) -> Plot:
    """The plot of that name. `spread` adds each series' standard deviation over the orders."""
    spread = spread and traces.columns.order_count > 1
    if name == "v":
        return _v(traces, spread)
    if name == "stores":
        return _stores(traces, wanted[0])
    if name != "delta" and traces.is_by_unit(name):
        return _by_unit(traces, name, wanted, spread)
    symbol, least = ("δ", 1) if name == "delta" else (name, 0)
    series = series_of(symbol, traces.trace(name), spread=traces.spread(name) if spread else None)
    return run_plot(traces, name, title_of(traces, name), [series], least)


def title_of(traces: Traces, trace: str) -> str:
    titles = {
        "v": f"v, {reinforcer_label(traces)} expected",
        "delta": "δ, surprise",
        "w": "w, own strength" if traces.machine.keeps_w else _CREDIT,
        "credit": _CREDIT,
    }
    return titles.get(trace) or traces.machine.traces[trace]


def _by_unit(traces: Traces, name: str, wanted: Sequence[Names], spread: bool) -> Plot:
    """A line for each of some learners or, in a plot of the credit, of some units."""
    channels, is_credit = traces.columns.channels, name == "credit"
    every = set(traces.lattice.units if is_credit else traces.learners)
    sets, series = [each for each in map(channels.set_of, wanted) if each in every], []
    for members, trace in zip(sets, traces.traces(name, sets), strict=True):
        short = channels.name(members) if is_credit else traces.learner_name(members)
        words = in_words(labels_of(traces.settings), channels.members(members))
        series.append(
            series_of(
                short,
                trace,
                spread=traces.spread(name, members) if spread else None,
                unit=channels.members(members),
                is_faint=_is_background(traces.columns, members),
                label=f"[{words}]" if words and short.startswith("[") else words,  # a unique cue
            )
        )
    plot = run_plot(traces, name, title_of(traces, name), series, 0)
    if len(sets) < len(every):
        plot = replace(plot, aside=f"{len(sets)} of {len(every):,} shown")
    return with_threshold(plot, traces) if is_credit or not traces.machine.keeps_w else plot


def credit_by_group(runs: Sequence[Traces], unit: Names, chosen: str | None) -> Plot:
    """One unit's credit in each run. The chosen group's line has the unit's colour.

    With none chosen, as in a figure, all lines are alike, with their spread and no threshold.
    """
    series = list[Series]()
    for run in progress.track(runs):
        members, others = run.columns.channels.set_of(unit), sum(not s.unit for s in series)
        has_spread = chosen is None and run.columns.order_count > 1
        series.append(
            series_of(
                run.name.removesuffix(" group"),
                run.trace("credit", members),
                spread=run.spread("credit", members) if has_spread else None,
                unit=unit if run.name == chosen else (),
                is_faint=chosen not in (None, run.name) and others % 2 == 1,
            )
        )
    own = next((run for run in runs if run.name == chosen), runs[0])
    members = own.columns.channels.set_of(unit)
    words = trial_in_words(own, Event(members, Outcome.NOTHING))
    title = f"credit of ◊[{own.columns.channels.name(members)}]" + (words and f", {words}")
    title += "" if chosen else "\n(how far it is learned)"
    every = [run.columns for run in runs]
    plot = replace(
        run_plot(own, "credit", title, series, 0),
        length=max(map(len, every)),
        stages=_common_stages(every),
        x_label=_x_label(*every),
    )
    return with_threshold(plot, own) if chosen else plot


def _common_stages(runs: Sequence[Columns]) -> list[tuple[int, str]]:
    """The stages of the longest run, or none if another's line would lie under a wrong one."""
    stages = _stages(max(runs, key=len))
    for columns in runs:
        own = [(end, columns.stage_label(at)) for at, end in enumerate(columns.ends.tolist())]
        if any(stage not in stages for stage in own if stage[0]):
            return []
    return stages


def _is_background(columns: Columns, members: int) -> bool:
    """Whether a set is just the context, in a group that has cues too."""
    return not members & ~columns.context and any(c & ~columns.context for c in columns.cue_sets)


def in_a_trial(traces: Traces, name: str, trial: int) -> Plot:
    """A plot of the whole of one trial of the first order, with the first trial behind it.

    It starts a moment early, so that what happens at a cue's onset stands clear of the axis.
    """
    columns, trace = traces.columns, IN_A_TRIAL[name]
    assert columns.trial_ends is not None
    values, ends = traces.first_order.trace(trace), columns.trial_ends
    unshown = max(traces.settings.value(General.idle) - _IDLE_SHOWN, 0)

    def moments(at: int) -> slice:
        start, stop = int(ends[at - 1]) if at else 0, int(ends[at])
        return slice(start, stop - unshown if stop - start > unshown else stop)

    def series(name: str, span: slice, **how: Any) -> Series:
        before = values[span.start - 1] if span.start else 0.0  # nothing is expected at the start
        return series_of(name, np.r_[before, values[span]], is_whole=True, is_in_legend=True, **how)

    own, first = moments(trial), moments(0)
    cues = reduce(or_, (columns.events[at].cues for at in np.unique(columns.order[own])))
    lines = [series(f"trial {trial + 1:,}", own, unit=columns.channels.members(cues))]
    if trial:
        lines.append(series("first", first, is_faint=True))
    marks = _marks(columns, slice(max(own.start - 1, 0), own.stop))
    return Plot(
        name,
        title_of(traces, trace),
        lines,
        max(own.stop - own.start, first.stop) + 1,
        _limits(traces, trace, columns.stage(own.start + 1)),
        marks=marks if own.start else np.concatenate([[mark_of(0)], marks]),
        marks_name=traces.table.reinforcer_of(traces.name),
        offset=own.start - 1,
        when="within one trial",
        labels=[(at - own.start + 1, text) for at, text in _happenings(traces, own)],
    )


def _happenings(traces: Traces, span: slice) -> Iterator[tuple[int, str]]:
    """The columns of a trial at which a cue comes on or the reinforcer comes, each in words."""
    columns, labels = traces.columns, labels_of(traces.settings)
    changes = np.flatnonzero(np.diff(columns.order[span].astype(int), prepend=-1)) + span.start + 1
    was_on = 0
    for column in changes.tolist():
        event = columns.event(column)
        if onset := event.cues & ~was_on & ~columns.context:
            names = columns.channels.members(onset)
            yield column, f"{in_words(labels, names) or columns.channels.name(onset)} on"
        if event.outcome == Outcome.F:
            yield column, reinforcer_label(traces)
        was_on = event.cues


@lru_cache(4)
def _limits(traces: Traces, trace: str, stage: int) -> tuple[float, float]:
    """The range of a trace up to the end of a stage, so that the axis holds still within it."""
    values = traces.first_order.trace(trace)[: traces.columns.ends[stage]]
    return float(np.nanmin(values, initial=0)), float(np.nanmax(values, initial=1))


def with_observed(plot: Plot, traces: Traces, agreement: Agreement | None) -> Plot:
    """A whole plot of v with its group's observed figures in place of the context, if any."""
    lines = [line for line in traces.table.observed if line.group == traces.name]
    if plot.name != "v" or not (lines and agreement):
        return plot
    series = [replace(each, is_whole=True) for each in plot.series if not each.is_faint]
    for line in lines:
        points = series_of("", agreement.as_v(np.array(line.figures)), is_points=True)
        middles = traces.columns.blocks(line).mean(axis=(0, 2)) + 1
        cues = line.cue_sets[0]
        series.append(replace(points, x=middles[points.x - 1], unit=cues, is_whole=True))
    label = labels_of(traces.settings).get(OBSERVED, "what animals did")
    return replace(
        plot,
        title=f"v and observed, r = {agreement.r:z.2f}".replace("-", "−"),
        when=f"(o: {label})",
        series=series,
        limits=spanning([plot.limits, *(each.limits for each in series)]),
        observed=agreement,
        observed_label=label,
    )


def with_threshold(plot: Plot, traces: Traces) -> Plot:
    level = float(traces.settings.value(traces.machine.threshold))
    return replace(plot, level=level, limits=spanning([plot.limits, (level, level)]))


def _marks(columns: Columns, some: slice = slice(None)) -> Array:
    """The reinforcer's mark at each of some columns."""
    used, order = np.unique(columns.order[some], return_inverse=True)
    return np.array([outcome_mark(columns.events[at]) for at in used.tolist()], "U1")[order]


def _v(traces: Traces, spread: bool) -> Plot:
    """v by kind of trial, with any running mean, and a participant's responses."""
    columns, title = traces.columns, title_of(traces, "v")
    is_averaged = traces.settings.value(General.running_mean)
    series = _v_by_kind(traces, MOST_LINES - 1 - is_averaged, spread)
    if is_averaged:
        counts = np.isfinite(v := traces.trace("v")).cumsum()
        series.append(series_of("mean", np.nancumsum(v) / np.where(counts, counts, np.nan)))
    if (responses := columns.responses) is not None and np.isfinite(responses).any():
        low, high = traces.table.response_range
        if low < 0 or high > 1:
            responses = (responses - low) / (high - low or 1)
            title = f"v, with responses {low:.3g} to {high:.3g} as 0 to 1"
        points = series_of("response", responses, is_faint=True, is_points=True, is_in_legend=True)
        series.append(points)
    plot = run_plot(traces, "v", title, series, 1)
    name, label = traces.table.reinforcer_of(traces.name), reinforcer_label(traces)
    return replace(plot, marks=_marks(columns), marks_name=name, marks_label=label)


def _v_by_kind(traces: Traces, most: int, spread: bool) -> list[Series]:
    """A line for each set of cues at its levels, since one through them all is a sawtooth."""
    columns, v = traces.columns, traces.v_by_trial()
    sd = traces.v_by_trial(True) if spread else None
    places: dict[tuple[int, tuple[float, ...]], int] = {}
    by_event = [places.setdefault((e.cues, e.levels), len(places)) for e in columns.events]
    kinds = np.array(by_event, np.int32)[columns.order]
    uses = np.bincount(kinds, minlength=len(places))
    # With no cue on, v is 0 or undefined, unless the machine still remembers one.
    is_remembered = (0, ()) in places and np.nan_to_num(v[kinds == places[0, ()]]).any()
    every = sorted((k for k in places if k[0] or is_remembered), key=lambda k: -uses[places[k]])
    own = sorted(every[: most - (len(every) > most)], key=lambda k: (k[0].bit_count(), k))

    is_other = ~np.isin(kinds, [places[kind] for kind in own])
    series = [series_of("others", v, is_other, sd)] if len(own) < len(every) else []
    for cues, levels in own:
        event = Event(cues, Outcome.NOTHING, levels=levels)
        name = columns.event_name(event).removesuffix("-") if cues else "no cue"
        line = series_of(
            name, v, kinds == places[cues, levels], sd, label=trial_in_words(traces, event)
        )
        unit = () if levels else columns.channels.members(cues)
        series.append(replace(line, unit=unit, is_faint=_is_background(columns, cues)))
    return series


def _stores(traces: Traces, unit: Names) -> Plot:
    """Each of the machine's own traces, summed over the parts of a unit as p̂ is."""
    members, series = traces.columns.channels.set_of(unit), list[Series]()
    for name, label in traces.machine.traces.items():
        is_summed = traces.is_by_unit(name)
        trace = traces.summed(name, members) if is_summed else traces.trace(name)
        symbol, _, words = label.partition(", ")
        is_second = is_summed and len(series) % 2 == 1
        series.append(
            series_of(
                symbol,
                trace,
                unit=unit if is_second else (),
                is_faint=not is_summed,
                label=words,
                is_in_legend=not is_summed,
            )
        )
    return run_plot(
        traces, "stores", f"p̂[{traces.columns.channels.name(members)}] by store", series, 1
    )
