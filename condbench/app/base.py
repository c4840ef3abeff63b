"""What every screen has at its foot: the keys, a message, and a prompt when one is asked for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Footer, Static

from condbench.app.work import Work
from condbench.design.errors import InputError
from condbench.panels.text import BAD, DIM, GOOD, Line, Part, line

if TYPE_CHECKING:
    from condbench.app.prompt import Prompt

_PROGRESS_EVERY = 0.1  # seconds


class Choice(NamedTuple):
    name: str
    detail: Part
    take: Callable[[], "Question | None"]  # gives the question to go on with, if any


@dataclass
class Question:
    title: str
    choices: Callable[[], Sequence[Choice]] = tuple
    typed: "Callable[[str], Question | None] | None" = None  # for text that matches no choice
    text: str = ""
    current: str = ""  # the choice that the cursor starts on
    nudge: Callable[[str, int], None] | None = None


def as_rich(part: Part) -> Text:
    """Text that no widget will take for markup."""
    return Text.assemble(*(span[:2] for span in line(part)), end="")


class BaseScreen(Screen[None], inherit_bindings=False):
    prompt: "Prompt | None" = None

    def compose(self) -> ComposeResult:
        yield Footer(compact=True, show_command_palette=False)
        yield Static(id="message")

    def lines(self) -> list[Line]:
        """What an export of the screen holds."""
        return []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.prompt and self.prompt.has_focus_within)

    async def ask(self, question: Question) -> None:
        if not self.prompt:
            from condbench.app.prompt import Prompt  # the first frame does not wait for its widgets

            self.prompt = Prompt(self.reporting)
            await self.mount(self.prompt)
        self.prompt.put(question)

    def say(self, text: str, style: str = GOOD) -> None:
        """It stands in for the footer until the next key."""
        message = self.query_one("#message", Static)
        if text or message.display:
            message.update(as_rich((text, style)))
            message.display = bool(text)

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
