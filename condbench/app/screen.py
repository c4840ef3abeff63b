"""What every screen has: a foot for its keys, messages and prompt, and a way to do slow work."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen
from textual.worker import get_current_worker

from condbench.app.prompt import Prompt
from condbench.app.widgets import KeyBar, Panel
from condbench.design.errors import InputError
from condbench.engine import progress
from condbench.panels.boxes import Size, block
from condbench.panels.terminal import BAD, GOOD
from condbench.panels.text import Line, line

T = TypeVar("T")

_PROGRESS_EVERY = 0.1  # seconds


class BaseScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = ""
    HINTS: Sequence[str] = ()

    @dataclass
    class Progress(Message, bubble=False):
        done: float | None  # from 0 to 1, or None once the work has ended

    def __init__(self) -> None:
        super().__init__()
        self.prompt = Prompt()
        self.key_bar = KeyBar("keys")

    def compose(self) -> ComposeResult:
        # Changes within it do not repaint the screen.
        yield Vertical(self.prompt, self.key_bar, id="foot")

    def on_mount(self) -> None:
        self.watch(self.prompt, "question", self.show_hints)

    def on_resize(self) -> None:
        self.key_bar.draw()
        self.prompt.draw()

    @property
    def body_size(self) -> Size:
        """All of the screen but the key bar."""
        return Size(max(self.app.size.width, 1), max(self.app.size.height - 1, 1))

    def hints(self) -> Sequence[str]:
        """Return what the key bar offers while there is no prompt."""
        return self.HINTS

    def show_hints(self) -> None:
        self.key_bar.hints = self.prompt.hints() or self.hints()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.prompt.question

    def say(self, text: str, style: str = GOOD) -> None:
        """Show a message in place of the hints, until the next key is pressed."""
        self.key_bar.message = line((text, style))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Turn an error in the user's input into a message."""
        try:
            yield
        except InputError as error:
            cause, place, mend, _ = error.problems[0]
            where = f"{place.file}:{place.line}: " if place and place.file else ""
            self.say(f"{where}{cause}. {mend}".strip().replace("\n", " "), BAD)

    async def run_in_thread(self, job: Callable[[], T]) -> T:
        """Return a job's result, and show its progress meanwhile. Call this from a worker.

        Once that worker is cancelled, the job stops at its next report of progress.
        """
        worker = get_current_worker()
        started = last_shown = time.monotonic()

        def listen(done: float) -> None:
            nonlocal last_shown
            if worker.is_cancelled:
                raise asyncio.CancelledError
            if (now := time.monotonic()) > last_shown + _PROGRESS_EVERY:
                last_shown = now
                self.post_message(self.Progress(done))

        def run() -> T:
            try:
                with progress.listening(listen):
                    return job()
            finally:
                if last_shown > started:
                    self.post_message(self.Progress(None))

        return await asyncio.to_thread(run)

    def on_base_screen_progress(self, event: Progress) -> None:
        self.key_bar.progress = event.done


class PanelScreen(BaseScreen):
    """A screen that one panel fills."""

    def __init__(self) -> None:
        super().__init__()
        self._body = Panel("body")  # a worker may still draw once the screen has been closed

    def compose(self) -> ComposeResult:
        yield self._body
        yield from super().compose()

    def on_resize(self) -> None:
        self.draw()

    def draw(self) -> None:
        size = self.body_size
        self._body.show(size, block(self.lines(size), size.height))

    def lines(self, size: Size) -> list[Line]:
        raise NotImplementedError
