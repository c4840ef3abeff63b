"""The Textual app: its screens, the order of its keys, and what any terminal can show."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.color import Color
from textual.driver import Driver
from textual.filter import LineFilter
from textual.message_pump import MessagePump
from textual.theme import BUILTIN_THEMES

from condbench.app.base import BaseScreen
from condbench.app.bench import BenchScreen
from condbench.app.document import Document
from condbench.panels.glyphs import ascii_only, to_ascii
from condbench.scenes.view import View

# Textual's theme of the terminal's own colours, without those that assume a dark or a light one.
_COLOURS = ("primary", "secondary", "accent", "warning")
_THEME = replace(
    dark := BUILTIN_THEMES["ansi-dark"],
    name="terminal",
    variables={
        name: "ansi_default" if "ansi" in value else "reverse"
        for name, value in dark.variables.items()
    },
    **dict.fromkeys(_COLOURS, "ansi_default"),  # type: ignore[arg-type]
)


class _Ascii(LineFilter):
    """For Textual's own widgets. The panels choose their stand-ins before they are laid out."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        def cells(text: str) -> str:
            return "".join((to_ascii(c) or " ")[0].ljust(cell_len(c))[: cell_len(c)] for c in text)

        return [s if s.text.isascii() else s._replace(text=cells(s.text)) for s in segments]


class BenchApp(App[None]):
    TITLE = "condbench"
    CSS_PATH = "bench.tcss"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("ctrl+c,ctrl+q", "quit", "quit", show=False, priority=True, system=True),
        Binding("ctrl+z", "suspend_process", "suspend", show=False, priority=True),
        Binding("ctrl+l", "repaint", "repaint", show=False, priority=True),
    ]

    def __init__(self, document: Document, view: View, driver: type[Driver] | None = None) -> None:
        if not os.environ.get("NO_COLOR", "set"):  # Textual would take an empty one as set
            del os.environ["NO_COLOR"]
        super().__init__(driver_class=driver, ansi_color=True)
        self.animation_level = "none"
        self.register_theme(_THEME)
        self.theme = _THEME.name
        self.bench = BenchScreen(document, view)
        self._ascii = [_Ascii()] if ascii_only.get() else []
        self.typed: asyncio.Queue[events.Event] = asyncio.Queue()

    def get_default_screen(self) -> BenchScreen:
        return self.bench

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def on_mount(self) -> None:
        self.run_worker(self._deliver_keys())
        self.app_resume_signal.subscribe(self, lambda _: self.action_repaint())

    def action_command_palette(self) -> None:
        from condbench.app.palette import Everything, Palette  # it is slow to import

        if not isinstance(self.screen, Palette):
            self.push_screen(Palette([Everything], id="--command-palette"))

    def action_repaint(self) -> None:
        self.screen.refresh()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.MouseMove) and not event.button:
            return
        if event.is_forwarded or not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
        elif self.is_headless:  # a test waits for each key itself
            await self._deliver(event)
        else:
            self.typed.put_nowait(event)

    async def _deliver(self, event: events.Event) -> None:
        if isinstance(self.screen, BaseScreen):
            self.screen.say("")
        await super().on_event(event)

    async def _deliver_keys(self) -> None:
        """One at a time, or those typed ahead would miss the prompt that an earlier one opens."""
        while True:
            event = await self.typed.get()
            route = (self.focused or self.screen).ancestors_with_self
            await self._deliver(event)
            for node in route if event.is_forwarded else ():
                await _caught_up(node)
            self.typed.task_done()


async def _caught_up(node: MessagePump) -> None:
    """Until a node has handled all that it has been sent, or has gone."""
    done = asyncio.Event()
    is_sent = node.call_later(done.set)
    while is_sent and node.is_running and not done.is_set():
        with suppress(TimeoutError):
            async with asyncio.timeout(0.05):
                await done.wait()
