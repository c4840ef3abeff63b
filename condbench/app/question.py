"""What a prompt is to ask."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text

from condbench.panels.text import Part, line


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


def as_rich(*rows: Part) -> Text:
    """Text that no widget will take for markup."""
    return Text("\n", end="").join(Text.assemble(*(span[:2] for span in line(row))) for row in rows)
