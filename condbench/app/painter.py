"""Turns the view into a scene and the scene into panels, without ever holding up the keys."""

import time
from collections.abc import Hashable
from functools import cached_property, partial

from condbench.app.base import BaseScreen
from condbench.app.desk import Desk
from condbench.app.panel import Panel
from condbench.app.work import StoppedError, Work
from condbench.engine import progress
from condbench.panels.bench import arranged, bench, room_for
from condbench.panels.text import Line, Size
from condbench.scenes.scene import Selection
from condbench.scenes.view import Capacity, Page

_QUICK, _SLOW = 0.05, 1  # seconds before a scene is left to a worker: at first, and after one
# The link cannot be measured from here, so frames are spaced to fit one of 256 kbit/s.
_SECONDS_A_CELL, _LONGEST_WAIT = 1 / 15_000, 0.075


class Painter:
    def __init__(self, screen: BaseScreen, desk: Desk) -> None:
        self._screen, self._desk = screen, desk
        self._is_due, self._not_before = False, 0.0
        self._work: tuple[Work, Hashable] | None = None
        self.scene: Selection | None = None  # the one in view

    @cached_property
    def _panels(self) -> dict[str, Panel]:
        return {panel.id or "": panel for panel in self._screen.query(Panel)}

    @property
    def size(self) -> Size:
        """All of the screen but its footer."""
        return Size(max(self._screen.size.width, 1), max(self._screen.size.height - 1, 1))

    @property
    def room(self) -> Capacity:
        return room_for(self._desk.subject, self.size)

    def lines(self) -> list[Line]:
        return bench(self._job()(), self.size)

    def request(self) -> None:
        """Paints now or, while the last frame is still on its direction, once for all requests."""
        if self._work and self._work[1] != self._runs():
            self._work[0].stop()
        if self._is_due or self._work:
            return
        if (wait := self._not_before - time.monotonic()) > 0 and not self._screen.app.is_headless:
            self._is_due = True
            self._screen.set_timer(wait, self._paint)
        else:
            self._paint()

    def _job(self) -> partial[Selection]:
        document = self._desk.document
        return partial(document.study.scene, self._desk.view, self.room, document.error)

    def _runs(self) -> Hashable:
        """While this holds, work under way is still of use."""
        view = self._desk.view
        return self._desk.study, view.machine, view.group, view.page

    def _paint(self, patience: float = _QUICK) -> None:
        self._is_due, deadline = False, time.monotonic() + patience

        def hurry(_: float) -> None:
            if time.monotonic() > deadline and not self._screen.app.is_headless:
                raise StoppedError

        try:
            with progress.listening(hurry):
                scene = self._job()()
        except StoppedError:
            self._work = self._screen.start(self._job(), self._worked), self._runs()
            return
        slots, was, self.scene = arranged(scene, self.size), self.scene, scene
        panels = self._panels
        cells = sum(panel.show(slots.get(name)) for name, panel in panels.items())
        self._not_before = time.monotonic() + min(cells * _SECONDS_A_CELL, _LONGEST_WAIT)
        focused = self._screen.focused
        if not focused or (isinstance(focused, Panel) and was and was.view.page != scene.view.page):
            is_of_units = "units" in slots and scene.view.page in (Page.PLOTS, Page.WORKING)
            self._screen.set_focus(panels["units" if is_of_units else "page"], scroll_visible=False)

    def _worked(self) -> None:
        was_wanted, self._work = self._work and self._work[1] == self._runs(), None
        self._paint(_SLOW if was_wanted else _QUICK)
