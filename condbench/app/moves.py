"""The keys that only change the view. `way` is 1 or −1."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from condbench.machines import MACHINES
from condbench.panels.bench import TABS
from condbench.panels.scene import Page

if TYPE_CHECKING:
    from condbench.app.session import Session

T = TypeVar("T")


def step(session: "Session", way: int) -> None:
    session.go(session.column + way)


def page(session: "Session", way: int) -> None:
    session.go(session.column + way * max(session.length // 20, 10))


def stage(session: "Session", way: int) -> None:
    ends, column = np.append(session.scene.run.columns.ends, session.length), session.column
    at = int(ends.searchsorted(column, "right" if way > 0 else "left")) - (way < 0)
    session.go(int(ends[min(at, len(ends) - 1)]) if at >= 0 else min(column, 1))


def end(session: "Session", way: int) -> None:
    session.go(session.length if way > 0 else 1)


def select(session: "Session", way: int) -> None:
    """Where the lower half is a long text, it scrolls instead."""
    scene, bench = session.scene, session.bench()
    if bench.obstacle:
        return
    if bench.error or bench.page in (Page.CLAIMS, Page.ABOUT):
        session.see(scroll=min(max(scene.view.scroll + way, 0), bench.most_scroll))
    elif units := bench.units:
        session.see(unit=scene.run.columns.channels.members(_turned(units, scene.unit, way)))


def every_unit(session: "Session") -> None:
    session.see(every_unit=not session.view.every_unit)


def group(session: "Session", way: int) -> None:
    session.see(group=_turned(list(session.scene.table.groups), session.scene.group, way))


def machine(session: "Session", way: int) -> None:
    name = _turned(list(MACHINES), session.scene.machine, way)
    session.see(machine=name)
    session.say(f"{name}: {MACHINES[name].about}", "")


def tab(session: "Session", way: int) -> None:
    now = session.view.page
    session.see(page=_turned(TABS, now, way) if now in TABS else Page.PLOTS, scroll=0)


def compare(session: "Session") -> None:
    first = Page.GROUPS if len(session.scene.table.groups) > 1 else Page.MACHINES
    following = {Page.GROUPS: Page.MACHINES, Page.MACHINES: Page.PLOTS}
    session.see(page=following.get(session.view.page, first))


def back(session: "Session") -> None:
    session.see(page=Page.PLOTS, every_unit=False)


def _turned(items: Sequence[T], item: T, way: int) -> T:
    return items[(items.index(item) + way) % len(items)]
