"""Where each key takes the view. `direction` is 1 or −1."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from condbench.design.settings import Array
from condbench.engine.lattice import lattice_of
from condbench.scenes import plots
from condbench.scenes.scene import Selection
from condbench.scenes.view import TABS, Capacity, Page, View

T = TypeVar("T")


def go(at: Selection, column: int) -> View:
    return replace(at.view, column=min(max(column, 0), at.length))


def step(at: Selection, direction: int) -> View:
    return go(at, at.column + direction)


def page(at: Selection, direction: int) -> View:
    """Where trials have several moments, a page is a trial."""
    if (ends := lattice_of(at.table, at.group).columns.trial_ends) is not None:
        return _to_an_end(at, ends, direction)
    return go(at, at.column + direction * max(at.length // 20, 10))


def end(at: Selection, direction: int) -> View:
    return go(at, at.length if direction > 0 else 1)


def stage(at: Selection, direction: int) -> View:
    return _to_an_end(at, lattice_of(at.table, at.group).columns.ends, direction)


def _to_an_end(at: Selection, ends: Array, direction: int) -> View:
    found = int(ends.searchsorted(at.column, "right" if direction > 0 else "left")) - (
        direction < 0
    )
    if found < 0:
        return go(at, min(at.column, 1))
    return go(at, int(ends[found]) if found < len(ends) else at.length)


def group(at: Selection, direction: int) -> View:
    return replace(at.view, group=turned(at.table.group_names, at.group, direction))


def tab(at: Selection, direction: int) -> View:
    now = at.view.page
    return replace(
        at.view, page=turned(TABS, now, direction) if now in TABS else Page.PLOTS, scroll=0
    )


def compare(at: Selection, direction: int) -> View:
    first = Page.GROUPS if len(at.table.groups) > 1 else Page.MACHINES
    following = {Page.GROUPS: Page.MACHINES, Page.MACHINES: Page.PLOTS}
    return replace(at.view, page=following.get(at.view.page, first))


def back(at: Selection, direction: int) -> View:
    return replace(at.view, page=Page.PLOTS, every_unit=False, plot=None)


def every_unit(at: Selection, direction: int) -> View:
    return replace(at.view, every_unit=not at.view.every_unit)


def next_plot(at: Selection, room: Capacity) -> View:
    """The last plot in view gives way to the next that is not."""
    columns = lattice_of(at.table, at.group).columns
    *fixed, last = plots.shown(at.machine, columns, at.view.plot, room.plots)
    names = [name for name in plots.plot_names(at.machine, columns) if name not in fixed]
    return replace(at.view, page=Page.PLOTS, plot=turned(names, last, 1))


def turned(items: Sequence[T], item: T, direction: int) -> T:
    return items[(items.index(item) + direction) % len(items)]
