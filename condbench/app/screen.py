"""The Textual app: keys go to the worker, and its lines go to one widget."""

import asyncio
import os
import signal
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding
from textual.driver import Driver
from textual.timer import Timer

from condbench.app import editor
from condbench.app.canvas import Canvas
from condbench.app.session import Session
from condbench.app.worker import Worker
from condbench.panels.text import ACCENT, BAD, DIM, Line, Size, fit, line

_POLL = 0.05  # seconds between looks at the file and at the worker


class BenchApp(App[None], inherit_bindings=False):
    CSS = "Screen { overflow: hidden; }"
    ENABLE_COMMAND_PALETTE = False  # the session has its own, which keeps typed-ahead keys in order
    TITLE = "condbench"
    BINDINGS: ClassVar = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+z", "suspend_process", priority=True),
        Binding("ctrl+l", "redraw", priority=True),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(driver_class=_driver(), ansi_color=True)
        self.session, self.canvas = session, Canvas()
        self.failure: Exception | None = None
        self.worker = Worker(
            session, self._later(self._show), self._later(self._carry_out), self._later(self._fail)
        )
        self._player: tuple[int, Timer | None] = (0, None)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        self.session.size = Size(*self.size)
        self.worker.start()
        self.set_interval(_POLL, self._poll)
        if os.name == "posix" and not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
                signal.signal(number, self._end)
        self.app_resume_signal.subscribe(self, lambda _: self.action_redraw())

    def on_unmount(self) -> None:
        self.worker.stop()

    def on_resize(self, event: events.Resize) -> None:
        size = Size(max(event.size.width, 1), max(event.size.height, 1))
        self.worker.send(lambda session: setattr(session, "size", size))

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the worker, and not down the widgets and up again."""
        if isinstance(event, events.Paste):
            self.worker.send(partial(Session.paste, text=event.text))
        elif not isinstance(event, events.Key):
            await super().on_event(event)
        elif not await self._check_bindings(event.key, priority=True):
            for key in _keys_of(event):
                if key == "q" and self.worker.is_stuck:
                    self.exit()
                self.worker.send(partial(Session.press, key=key))

    def action_redraw(self) -> None:
        self.canvas.refresh()

    def _later(self, callback: Callable[[Any], None]) -> Callable[[Any], object]:
        """A callback that the worker's thread can call."""
        return lambda value: self._events.call_soon_threadsafe(self.call_next, callback, value)

    def _show(self, lines: list[Line]) -> None:
        self.canvas.show(lines, self._driver)
        pace, timer = self._player
        if pace != (wanted := self.session.pace):
            if timer:
                timer.stop()
            self._player = wanted, self.set_interval(1 / wanted, self._tick) if wanted else None

    def _tick(self) -> None:
        if self.worker.is_idle:
            self.worker.send(Session.tick)

    def _poll(self) -> None:
        if self.session.document.is_stale():
            self.worker.send(Session.reload)
        if self.worker.is_slow:
            width, height = self.size
            room = max(min(width - 26, 40), 1)
            full = round(self.worker.done * room)
            bar = line(" working ", ("█" * full, ACCENT), ("░" * (room - full), DIM), "  q quits")
            lines = (self.canvas.lines + [fit("", width)] * height)[: height - 1]
            self._show([*lines, fit(bar, width)])

    def _carry_out(self, request: str) -> None:
        if request == "quit":
            self.exit()
            return
        try:
            with self.suspend():
                trouble = editor.edit(self.session.document.path)
        except SuspendNotSupported:
            trouble = "This terminal cannot hand over to an editor."
        if trouble:
            self.worker.send(lambda session: session.say(trouble, BAD))

    def _fail(self, error: Exception) -> None:
        self.failure = error
        self.exit(return_code=1)

    def _end(self, number: int, _: object) -> None:
        if number != signal.SIGINT:  # which may have been meant for the editor
            signal.alarm(2)  # in case the terminal is gone, and restoring it blocks
        self._later(lambda status: self.exit(return_code=status))(128 + number)


def _keys_of(event: events.Key) -> list[str]:
    """Over a slow link, Esc and the key after it can arrive together and look like Alt."""
    name = event.character if event.is_printable and event.character != " " else None
    key = name or {"ctrl+j": "enter"}.get(event.key, event.key.removeprefix("alt+"))
    return ["escape", key] if event.key.startswith("alt+") else [key]


def _driver() -> type[Driver] | None:
    if os.name != "posix":
        return None
    from condbench.app.terminal import Terminal

    return Terminal
