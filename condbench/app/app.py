"""The Textual app: its screens, the order of its keys, and what any terminal can show."""

import asyncio
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, cast

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter

from condbench.app.bench import BenchScreen
from condbench.app.document import Document
from condbench.app.keys import key
from condbench.app.prompt import Field
from condbench.app.screen import BaseScreen
from condbench.panels.terminal import ascii_only, to_ascii
from condbench.scenes.view import View

# The kitty keyboard protocol tells these from the main keys, and may send them with no character.
_KEYPAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "multiply": ("asterisk", "*"),
    "divide": ("slash", "/"),
    "decimal": ("full_stop", "."),
    "separator": ("comma", ","),
    "equal": ("equals_sign", "="),
}


class _Ascii(LineFilter):
    """For what is typed in a prompt. The panels choose their stand-ins before they are laid out."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        def cells(text: str) -> str:
            return "".join((to_ascii(c) or " ")[0].ljust(cell_len(c))[: cell_len(c)] for c in text)

        return [s if s.text.isascii() else s._replace(text=cells(s.text)) for s in segments]


class BenchApp(App[None]):
    TITLE = "condbench"
    CSS_PATH = "bench.tcss"
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        key("ctrl+c,ctrl+q", "quit"),
        key("ctrl+z", "suspend_process"),
        key("ctrl+l", "repaint"),
    ]

    def __init__(self, document: Document, view: View) -> None:
        if not os.environ.get("NO_COLOR", "set"):  # Textual would take an empty one as set
            del os.environ["NO_COLOR"]
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.bench = BenchScreen(document, view)
        self._ascii = [_Ascii()] if ascii_only.get() else []

    def get_default_screen(self) -> BenchScreen:
        return self.bench

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.action_repaint())

    def action_repaint(self) -> None:
        self.screen.refresh()

    async def action_manual(self) -> None:
        from condbench.app.manual import ManualScreen  # Markdown is slow to import

        if not self.is_screen_installed("manual"):  # so that it keeps its place
            self.install_screen(ManualScreen(), "manual")
        await self.push_screen("manual")

    async def run_action(self, *arguments: Any, **named: Any) -> bool:
        """Every key and click comes through here, so no action need catch an input error."""
        with cast(BaseScreen, self.screen).reporting_errors():
            return await super().run_action(*arguments, **named)
        return True

    async def on_event(self, event: events.Event) -> None:
        """Finish each key before the next, or those typed ahead of a prompt would go astray.

        Bindings all have priority, so they run here. Only text is passed on, to a prompt's field.
        """
        if isinstance(event, events.MouseMove) and not event.button:
            return
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if isinstance(event, events.Key) and event.key in _KEYPAD:
            event = events.Key(*_KEYPAD[event.key])
        if is_typed:
            cast(BaseScreen, self.screen).say("")
        await super().on_event(event)
        if is_typed and isinstance(self.focused, Field):
            has_caught_up = asyncio.Event()
            if self.focused.call_later(has_caught_up.set):
                with suppress(TimeoutError):  # the field may have failed
                    await asyncio.wait_for(has_caught_up.wait(), 1)


def launch(document: Document, view: View) -> int:
    """Run the bench on the terminal, and return the exit status."""
    for name in ("COLUMNS", "LINES"):  # Textual would take these over the terminal's real size
        os.environ.pop(name, None)
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]  # it draws there, which may be a log
    import_module("plotext")  # now, so that it is frozen with the rest
    gc.freeze()  # or a full collection, over all of Textual, would now and then delay a step
    sys.setswitchinterval(0.001)  # so that keys do not wait long behind a worker
    app = BenchApp(document, view)
    try:
        from condbench.app import posix
    except ImportError:
        app.run()
        return app.return_code or 0
    return posix.run(app)
