"""What goes on a slide and on a worksheet. Each is worked out here, and drawn by a panel."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import nan
from typing import NamedTuple

from condbench.design.channels import Names
from condbench.design.columns import Columns
from condbench.design.errors import InputError
from condbench.design.settings import plainly
from condbench.design.table import Table
from condbench.design.text import listed, quoted
from condbench.engine import progress
from condbench.engine.traces import Traces
from condbench.machines.machine import Machine
from condbench.results.steps import Step, steps
from condbench.scenes import plots
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.labels import labels_of
from condbench.scenes.scene import Plot, ProbeResult, Selection
from condbench.scenes.settings import settings_in_force
from condbench.scenes.view import Capacity, Page, View, page_holding

_MOST_MACHINES = 4
_LONGEST_HEADING = 130
_NO_TESTS = "Add a probe to the table, as in XA?, or compare what was learned with --view groups."


class Slide(NamedTuple):
    heading: str
    caption: str
    column: int  # at which the lines stop
    selected: Names
    context: Names
    titles: Sequence[str] = ("",)  # over the panels, or beside the tests
    rows: Sequence[Sequence[Plot]] = ()  # with a plot for each title
    tests: Sequence[ProbeResult] = ()


class Worksheet(NamedTuple):
    """One group's. Its steps are worked out as they are read."""

    question: str
    group: str
    machine: type[Machine]
    columns: Columns
    learners: Sequence[int]
    givens: Mapping[str, str]  # what it takes to fill it in, by heading
    steps: Iterable[Step]
    blanks: Iterable[Step]  # those after them, with only their trials


def slide_of(table: Table, view: View, groups: Sequence[str], names: Sequence[str]) -> Slide:
    """The slide of a view: some plots in some groups, their tests, or a comparison."""
    builder = SceneBuilder(table)
    selection = builder.select(replace(view, group=view.group or groups[0]))
    runs = [builder.run(group, selection.machine.name) for group in groups]
    slide = _without_panels(builder, selection, runs)
    match view.page:
        case Page.TESTS:
            if not (tests := builder.tests(tuple(groups), selection.machine.name)):
                raise InputError("there are no tests to draw", mend=_NO_TESTS)
            title = common_title(plots.title_of(run, "v") for run in runs)
            return slide._replace(titles=[title], tests=tests)
        case Page.GROUPS:
            return slide._replace(rows=[[plots.credit_by_group(runs, slide.selected, None)]])
        case Page.MACHINES:
            found = _by_machine(builder, selection, groups, slide.selected)
            return slide._replace(titles=[*found], rows=[[*found.values()]])
    rows = [
        [_plot(builder, run, name, slide) for run in progress.track(runs)]
        for name in progress.track(_plot_names(runs, names, view))
    ]
    return slide._replace(titles=groups, rows=rows)


def common_title(titles: Iterable[str]) -> str:
    """The title that some panels share or, where their reinforcers differ, its symbol."""
    first, *others = dict.fromkeys(titles)
    return first.partition(", ")[0] if others else first


def _without_panels(builder: SceneBuilder, selection: Selection, runs: Sequence[Traces]) -> Slide:
    view, caption = selection.view, f"table: {selection.table.name}"
    if view.page != Page.MACHINES:
        caption += f" · machine: {selection.machine.name}"
    if 1 < len(runs) < len(selection.table.groups):
        caption += f" · {len(runs)} of {len(selection.table.groups):,} groups"
    if view.page != Page.TESTS and view.column < max(len(run.columns) for run in runs):
        caption += f" · to column {view.column:,}"
    heading = selection.question if len(selection.question) <= _LONGEST_HEADING else ""
    unit = builder.selectable_units(selection, Capacity(0, 0, 0))[0]
    selected = builder.run(selection.group, selection.machine.name).columns.channels.members(unit)
    contexts = (run.columns.channels.members(run.columns.context) for run in runs)
    return Slide(heading, caption, view.column, selected, sum(contexts, ()))


def _by_machine(
    builder: SceneBuilder, selection: Selection, groups: Sequence[str], unit: Names
) -> dict[str, Plot]:
    """The groups' credit, or the observed v, under each of a row of machines that can run."""
    names, found = page_holding([*builder.machines], selection.machine.name, _MOST_MACHINES), {}
    for name in progress.track(names):
        with suppress(InputError):
            if builder.table.observed:
                found[name] = builder.plot(builder.run(selection.group, name), "v", ())
            else:
                runs = [builder.run(group, name) for group in groups]
                found[name] = plots.credit_by_group(runs, unit, None)
    return found


def _plot_names(runs: Sequence[Traces], names: Sequence[str], view: View) -> Sequence[str]:
    """Those asked for, once they are known to exist, or else the two that the bench shows."""
    first, *others = (plots.plot_names(run.machine, run.columns) for run in runs)
    known = [name for name in first if all(name in each for each in others)]
    for name in set(names) - set(known):
        raise InputError(f"no plot {quoted(name)}; this run has {listed(known)}")
    return names or [known[0], view.plot if view.plot in known[1:] else known[1]]


def _plot(builder: SceneBuilder, run: Traces, name: str, slide: Slide) -> Plot:
    if name in plots.IN_A_TRIAL:
        return plots.in_a_trial(run, name, run.columns.trial(min(slide.column, len(run.columns))))
    followed = plots.followed_units(run, name, run.columns.channels.set_of(slide.selected))
    return builder.plot(run, name, followed, spread=True)


def worksheets(runs: Iterable[Traces], column: int | None = None) -> Iterator[Worksheet]:
    """Each group's worksheet, filled in up to a column or to the end."""
    for run in runs:
        done = len(run.columns) if column is None else column
        yield Worksheet(
            run.table.question,
            run.name,
            run.machine,
            run.columns,
            _ordered_learners(run),
            _givens(run),
            steps(run, 1, done),
            _blank_steps(run, done + 1),
        )


def _ordered_learners(run: Traces) -> list[int]:
    """A run's learners, in an order that is the same in every group."""
    places = {name: at for at, name in enumerate(run.table.channel_names)}

    def rank(learner: int) -> tuple[int, list[int]]:
        names = run.columns.channels.members(learner)
        return len(names), sorted(places[name] for name in names)

    return sorted(run.learners, key=rank)


def _blank_steps(run: Traces, first: int) -> Iterator[Step]:
    for column in range(first, len(run.columns) + 1):
        yield Step(column, run.columns.event(column), nan, nan, nan, {})


def _givens(run: Traces) -> dict[str, str]:
    in_force = settings_in_force(run.table, run.name, run.machine).values()
    used = run.machine.settings.keys() - {run.machine.threshold.name}
    own = (f"{key}={plainly(value)}" for key, value, _ in in_force if key.setting.name in used)
    givens = {
        "rule": _rule(run.machine),
        "settings": ", ".join(own),
        "labels": ", ".join(f"{name} = {label}" for name, label in labels_of(run.settings).items()),
    }
    return {heading: text for heading, text in givens.items() if text}


def _rule(machine: type[Machine]) -> str:
    """What the machine does and, if its working starts with a formula, that formula."""
    template = "".join(machine.working[:1]).replace("{by_level}", "")
    formula = re.match(r"\{learner\} (gains [^{]*) = ", template)
    return f"{machine.about}; each {formula[1]}" if formula else machine.about
