"""What every screen has at its foot: the keys, a message, and a prompt when one is asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from condbench.app.question import Question, as_rich
from condbench.app.work import Work
from condbench.design.errors import InputError
from condbench.panels.text import BAD, DIM, GOOD, Line

if TYPE_CHECKING:
    from condbench.app.prompt import Prompt

_PROGRESS_EVERY = 0.1  # seconds


class BaseScreen(Screen[None], inherit_bindings=False):
    def __init__(self) -> None:
        super().__init__()
        self.prompt: Prompt | None = None
        self._message = Static(id="message")
        self._footer = Footer(compact=True, show_command_palette=False)

    def compose(self) -> ComposeResult:
        # Changes within it do not repaint the screen.
        yield Vertical(self._message, self._footer, id="foot")

    def lines(self) -> list[Line]:
        """What an export of the screen holds."""
        return []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.prompt and self.prompt.display)

    async def ask(self, question: Question) -> None:
        if not self.prompt:
            from condbench.app.prompt import Prompt  # the first frame does not wait for its widgets

            self.prompt = Prompt(self.reporting)
            await self.query_one("#foot").mount(self.prompt, before=0)
        self.prompt.put(question)

    def say(self, text: str, style: str = GOOD) -> None:
        """It stands in for the footer until the next key."""
        if text or self._message.display:
            self._message.update(as_rich((text, style)))
            self._message.display, self._footer.display = bool(text), not text

    def start(self, job: Callable[[], object], then: Callable[[], object]) -> Work:
        """Long work, with its progress at the foot. `then` follows unless it ends in an error."""

        def ended(error: InputError | None) -> None:
            timer.stop()
            if error:
                self.report(error)
            else:
                self.say("")
                then()

        work = Work(self, job, ended)
        timer = self.set_interval(
            _PROGRESS_EVERY, lambda: self.say(f"working: {work.done:.0%}", DIM)
        )
        return work

    def report(self, error: InputError) -> None:
        cause, place, mend, _ = error.problems[0]
        where = f"{place.file}:{place.line}: " if place and place.file else ""
        self.say(f"{where}{cause}. {mend}".replace("\n", " "), BAD)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.report(error)
