"""Where each key takes the view. `direction` is 1 or −1."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from condbench.design.columns import Columns
from condbench.design.settings import Array
from condbench.machines.machine import Machine
from condbench.scenes import plots
from condbench.scenes.scene import Selection
from condbench.scenes.view import COMPARISONS, Capacity, Page, View

T = TypeVar("T")


def go(selection: Selection, column: int) -> View:
    return replace(selection.view, column=min(max(column, 0), selection.length))


def step(selection: Selection, direction: int) -> View:
    return go(selection, selection.column + direction)


def page(selection: Selection, direction: int) -> View:
    """The view a page on or, where trials have several moments, at the next trial's cue."""
    columns = selection.columns
    if columns.trial_ends is None:
        return go(selection, selection.column + direction * max(selection.length // 20, 10))
    now = columns.trial(selection.column)
    for trial in (now, now + direction):
        if 0 <= trial < len(columns.trial_ends):
            onset = _onset(columns, columns.trial_ends, trial)
            if (onset - selection.column) * direction > 0:
                return go(selection, onset)
    return end(selection, direction)


def _onset(columns: Columns, ends: Array, trial: int) -> int:
    """A trial's first column with a cue, or else its first."""
    start = int(ends[trial - 1]) if trial else 0
    has_cue = np.array([bool(event.cues & ~columns.context) for event in columns.events])
    return start + int(has_cue[columns.order[start : ends[trial]]].argmax()) + 1


def end(selection: Selection, direction: int) -> View:
    return go(selection, selection.length if direction > 0 else 1)


def stage(selection: Selection, direction: int) -> View:
    """The view at the next end of a stage, or at the one before."""
    ends, column = selection.columns.ends, selection.column
    if direction > 0:
        return go(selection, int(ends[ends > column].min(initial=selection.length)))
    return go(selection, int(ends[ends < column].max(initial=min(column, 1))))


def group(selection: Selection, direction: int) -> View:
    return replace(
        selection.view, group=cycled(selection.table.group_names, selection.group, direction)
    )


def tab(selection: Selection, direction: int) -> View:
    now, tabs = selection.view.page, selection.tabs
    page = cycled(tabs, now, direction) if now in tabs else Page.PLOTS
    return replace(selection.view, page=page, scroll=0, explained=None)


def compare(selection: Selection, direction: int) -> View:
    first = Page.GROUPS if len(selection.table.groups) > 1 else Page.MACHINES
    following = {Page.GROUPS: Page.MACHINES, Page.MACHINES: Page.PLOTS}
    return replace(selection.view, page=following.get(selection.view.page, first))


def back(selection: Selection, direction: int) -> View:
    """The view with its explanation closed or, if there is none, back at the plots."""
    if selection.view.explained:
        return replace(selection.view, explained=None)
    return replace(selection.view, page=Page.PLOTS, every_unit=False, plot=None)


def explain(selection: Selection, direction: int) -> View:
    """The view that says what the next figure means or, after the last, none."""
    figures, now = [None, *figures_of(selection.machine)], selection.view.explained
    return explain_figure(selection, cycled(figures, now if now in figures else None, direction))


def figures_of(machine: type[Machine]) -> list[str]:
    """What can be explained under a machine, in the order in which it stands on the screen."""
    stored = ["w"] * machine.keeps_w + [*filter(machine.is_by_learner, machine.traces)]
    units = ["unit", "count", "rarity", "p", *stored, "p_hat", "credit", "lamp", "lattice"]
    return ["machine", "claims", "table", "delta", *units, "v"]


def explain_figure(selection: Selection, figure: str | None) -> View:
    """The view that says what a figure means or, if it does so already, says it no longer."""
    view = selection.view
    page = Page.PLOTS if view.page in COMPARISONS else view.page
    return replace(view, page=page, explained=None if figure == view.explained else figure)


def every_unit(selection: Selection, direction: int) -> View:
    return replace(selection.view, every_unit=not selection.view.every_unit)


def next_plot(selection: Selection, capacity: Capacity) -> View:
    """The view in which the last plot gives way to the next that is not shown."""
    columns = selection.columns
    *fixed, last = plots.visible_names(
        selection.machine, columns, selection.view.plot, capacity.plots
    )
    names = [name for name in plots.plot_names(selection.machine, columns) if name not in fixed]
    return replace(selection.view, page=Page.PLOTS, plot=cycled(names, last, 1))


def cycled(items: Sequence[T], item: T, direction: int) -> T:
    """The item after or before this one, round the ends."""
    return items[(items.index(item) + direction) % len(items)]


MOVES: dict[str, Callable[[Selection, int], View]] = {
    move.__name__: move
    for move in (step, page, end, stage, group, tab, compare, back, every_unit, explain)
}
