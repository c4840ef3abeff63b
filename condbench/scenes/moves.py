"""Where each key takes the view. `direction` is 1 or −1."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from condbench.design.settings import Array
from condbench.engine.lattice import lattice_of
from condbench.scenes import plots
from condbench.scenes.scene import Selection
from condbench.scenes.view import TABS, Capacity, Page, View

T = TypeVar("T")


def go(selection: Selection, column: int) -> View:
    return replace(selection.view, column=min(max(column, 0), selection.length))


def step(selection: Selection, direction: int) -> View:
    return go(selection, selection.column + direction)


def page(selection: Selection, direction: int) -> View:
    """The view a page on. Where trials have several moments, a page is a trial."""
    if (ends := lattice_of(selection.table, selection.group).columns.trial_ends) is not None:
        return _to_an_end(selection, ends, direction)
    return go(selection, selection.column + direction * max(selection.length // 20, 10))


def end(selection: Selection, direction: int) -> View:
    return go(selection, selection.length if direction > 0 else 1)


def stage(selection: Selection, direction: int) -> View:
    return _to_an_end(
        selection, lattice_of(selection.table, selection.group).columns.ends, direction
    )


def _to_an_end(selection: Selection, ends: Array, direction: int) -> View:
    found = int(ends.searchsorted(selection.column, "right" if direction > 0 else "left")) - (
        direction < 0
    )
    if found < 0:
        return go(selection, min(selection.column, 1))
    return go(selection, int(ends[found]) if found < len(ends) else selection.length)


def group(selection: Selection, direction: int) -> View:
    return replace(
        selection.view, group=cycled(selection.table.group_names, selection.group, direction)
    )


def tab(selection: Selection, direction: int) -> View:
    now = selection.view.page
    return replace(
        selection.view, page=cycled(TABS, now, direction) if now in TABS else Page.PLOTS, scroll=0
    )


def compare(selection: Selection, direction: int) -> View:
    first = Page.GROUPS if len(selection.table.groups) > 1 else Page.MACHINES
    following = {Page.GROUPS: Page.MACHINES, Page.MACHINES: Page.PLOTS}
    return replace(selection.view, page=following.get(selection.view.page, first))


def back(selection: Selection, direction: int) -> View:
    return replace(selection.view, page=Page.PLOTS, every_unit=False, plot=None)


def every_unit(selection: Selection, direction: int) -> View:
    return replace(selection.view, every_unit=not selection.view.every_unit)


def next_plot(selection: Selection, capacity: Capacity) -> View:
    """The view in which the last plot gives way to the next that is not shown."""
    columns = lattice_of(selection.table, selection.group).columns
    *fixed, last = plots.visible_names(
        selection.machine, columns, selection.view.plot, capacity.plots
    )
    names = [name for name in plots.plot_names(selection.machine, columns) if name not in fixed]
    return replace(selection.view, page=Page.PLOTS, plot=cycled(names, last, 1))


def cycled(items: Sequence[T], item: T, direction: int) -> T:
    """The item after or before this one, round the ends."""
    return items[(items.index(item) + direction) % len(items)]


MOVES: dict[str, Callable[[Selection, int], View]] = {
    move.__name__: move for move in (step, page, end, stage, group, tab, compare, back, every_unit)
}
