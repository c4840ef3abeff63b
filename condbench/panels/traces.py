"""Chooses what the plots show, on axes that hold still and are the same for every group."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

import numpy as np

from condbench.design.channels import bits
from condbench.design.settings import Array, General
from condbench.design.table import Outcome
from condbench.engine import progress
from condbench.engine.run import Run
from condbench.machines.machine import Learners, Machine, State
from condbench.panels.plot import PENS, Outline, Plot, chart, legend, limits_of
from condbench.panels.scene import Scene, Study, remembered, sound_runs
from condbench.panels.text import Line, Size, beside, block

Series = list[tuple[str, Outline]]
Names = tuple[str, ...]  # a set of channels, as any group can read it

_ALL_AT_ONCE = 2**24  # numbers; up to this, one pass follows every learner


def plots(scene: Scene, units: Sequence[int], size: Size) -> list[Line]:
    """v and w side by side, then the machine's own traces if there is room."""
    study, run = scene.study, scene.run
    learners = _learners_in_view(scene, units)
    w = _learner_plot(study, run, "w", learners)  # first, as its pass also gives v
    shown = [v_plots(study, _peers(study, run))[run], w]
    if any(extra.summed for extra in run.machine.extras.values()):
        shown.append(_sum_plot(study, run, run.columns.channels.members(scene.unit)))
    else:
        shown += [_learner_plot(study, run, name, learners) for name in run.machine.extras]
    shown = shown[: max(size.width // 24, 1)]
    width = (size.width + 1) // len(shown) - 1
    legends = [legend(plot, width) for plot in shown]
    top = max(map(len, legends))
    return beside(
        (
            (block(head, top) + chart(plot, scene.column, Size(width, size.height - top)), width)
            for plot, head in zip(shown, legends, strict=True)
        ),
        gap=1,
    )


@remembered
def _peers(study: Study, run: Run) -> tuple[Run, ...]:
    """Every group under this run's machine."""
    return sound_runs(study, tuple((group, run.machine.name) for group in study.table.groups))


def framed(run: Run, title: str, series: Series, limits: tuple[float, float], length: int) -> Plot:
    """A plot with a run's stages marked."""
    ends = run.columns.ends[:-1].tolist() if len(run.columns.ends) <= 12 else []
    ticks = [(x, f"{x:,}") for x in (length, 1, *ends)]
    return Plot(title, series, limits, length, ticks, [end for end in ends if 0 < end < length])


def longest(runs: Iterable[Run]) -> int:
    return max(len(run.columns) for run in runs)


@remembered
def _v_series(study: Study, run: Run) -> Series:
    """A line for each kind of trial: one through trials and idle columns is a sawtooth."""
    columns = run.columns
    v, averaged = run.v_by_trial, run.settings.value(General.running_mean)
    places = {cues: at for at, cues in enumerate(dict.fromkeys(t.cues for t in columns.trials))}
    kinds = np.array([places[trial.cues] for trial in columns.trials])[columns.order]
    uses, room = np.bincount(kinds, minlength=len(places)), len(PENS) - averaged
    sets = sorted(filter(None, places), key=lambda cues: -uses[places[cues]])
    own = sorted(sets[: room - (len(sets) > room)], key=lambda cues: (cues.bit_count(), cues))
    chosen = {columns.channels.name(cues): kinds == places[cues] for cues in own}
    if len(own) < len(sets):
        chosen["(others)"] = ~reduce(or_, chosen.values())
    series = [(name, Outline(v[at], np.flatnonzero(at) + 1)) for name, at in chosen.items()]
    if averaged:
        counts = np.isfinite(run.v).cumsum()
        means = np.nancumsum(run.v) / np.where(counts, counts, np.nan)
        series.append(("running mean", Outline(means)))
    return series


@remembered
def v_plots(study: Study, runs: tuple[Run, ...]) -> dict[Run, Plot]:
    """On one pair of axes, and with one pen for a kind of trial if there are enough."""
    series = {run: dict(_v_series(study, run)) for run in progress.track(runs)}
    limits = limits_of((outline for each in series.values() for outline in each.values()), 1)
    names = sorted(dict.fromkeys(name for each in series.values() for name in each), key=len)
    length, nothing, plots = longest(runs), Outline(np.zeros(0)), {}
    for run, own in series.items():
        pens = [(name, own.get(name, nothing)) for name in (own if names[len(PENS) :] else names)]
        plots[run] = framed(run, _title(run, "v", "prediction"), pens, limits, length)
        came = np.array([trial.outcome == Outcome.F for trial in run.columns.trials])
        plots[run].marks = Outline(np.where(came[run.columns.order], 1, np.nan))
    return plots


def _title(run: Run, name: str, meaning: str) -> str:
    return f"{name}, {f'mean of {run.orders:,}' if run.orders > 1 else meaning}"


def _learners_in_view(scene: Scene, units: Sequence[int]) -> tuple[Names, ...]:
    """Those of the units in view or, if they are too many to tell apart, those near the choice."""
    run, chosen = scene.run, scene.unit
    if run.machine.learners == Learners.CHANNELS:
        sets = [1 << place for place in bits(reduce(or_, units, 0))]
    else:
        sets = [unit for unit in units if unit in run.learners.index]
    if len(sets) > len(PENS) + 1:  # one more is let in, as some are usually equal
        sets = sorted(sets, key=lambda members: (members != chosen, bool(members & ~chosen)))
        sets = sets[: len(PENS)]
    return tuple(map(run.columns.channels.members, sets))


@remembered
def _outlines(study: Study, run: Run, name: str, sets: tuple[int, ...]) -> dict[int, Outline]:
    rows = run.recorder.rows(
        name, np.array([run.learners.index[members] for members in sets], dtype=int)
    )
    return {members: Outline(run.mean(row)) for members, row in zip(sets, rows, strict=True)}


def _followed(study: Study, run: Run, name: str, learners: Sequence[Names]) -> dict[int, Outline]:
    """Every learner's trace where that is cheap, so that the axes suit any selection."""
    count = len(run.learners.sets)
    if count <= 64 and count * run.columns.orders.size <= _ALL_AT_ONCE:
        return _outlines(study, run, name, tuple(filter(None, run.learners.sets)))
    sets = map(run.columns.channels.set_of, learners)
    return _outlines(study, run, name, tuple(s for s in sets if s in run.learners.index))


@remembered
def _learner_plot(study: Study, run: Run, name: str, learners: tuple[Names, ...]) -> Plot:
    runs, channels = _peers(study, run), run.columns.channels
    everyone = (_followed(study, each, name, learners) for each in progress.track(runs))
    limits = limits_of((outline for each in everyone for outline in each.values()), 0.1)
    own, shared = _followed(study, run, name, learners), dict[Outline, list[str]]()
    for members in map(channels.set_of, learners):
        twin = next(filter(own[members].same_as, shared), own[members])
        shared.setdefault(twin, []).append(channels.name(members))
    series = [("=".join(names), outline) for outline, names in shared.items()]
    meaning = "strength" if run.machine.keeps_w else "credit"
    title = _title(run, "w", meaning) if name == "w" else run.machine.extras[name].label
    return framed(run, title, series, limits, longest(runs))


@remembered
def _sums(study: Study, run: Run, unit: Names) -> Series:
    """Each of the machine's extras, summed over the parts of a unit as p̂ is."""
    parts = run.learners.within([run.columns.channels.set_of(unit)])
    extras, bases = run.machine.extras, run.learners.bases[parts]

    def watch(machine: Machine, state: State) -> Array:
        rows = ((machine.trace(name, state, parts, bases), e) for name, e in extras.items())
        return np.array([row.sum(axis=0) if extra.summed else row for row, extra in rows])

    rows = run.mean(run.recorder.follow(watch, len(extras)))
    return [(extra.label, Outline(row)) for extra, row in zip(extras.values(), rows, strict=True)]


@remembered
def _sum_plot(study: Study, run: Run, unit: Names) -> Plot:
    runs = _peers(study, run)
    limits = limits_of((o for each in progress.track(runs) for _, o in _sums(study, each, unit)), 1)
    name = run.columns.channels.name(run.columns.channels.set_of(unit))
    return framed(run, f"p̂[{name}]", _sums(study, run, unit), limits, longest(runs))
