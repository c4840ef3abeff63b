"""What takes the keys away from the bench for a while: a prompt, or a whole screen."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from condbench.design.text import fold
from condbench.panels.text import (
    ACCENT,
    BOLD,
    CURSOR,
    DIM,
    Line,
    Size,
    block,
    fit,
    line,
    rule,
    width_of,
    window,
)


class Overlay:
    hints: Sequence[tuple[str, str]]
    takes_text: ClassVar[bool] = False

    def press(self, key: str) -> bool:
        """Take a key, and say whether that closes the overlay. Bad input raises InputError."""
        raise NotImplementedError

    def lines(self, size: Size) -> list[Line]:
        """Up to a screenful. The bench shows in the rows that are left above."""
        raise NotImplementedError


class Choice(NamedTuple):
    name: str
    detail: Line
    take: Callable[[], object]


class Prompt(Overlay):
    """A line to type on, over the choices that match it."""

    hints: Sequence[tuple[str, str]] = (
        ("type", "to narrow"),
        ("↑↓", "choose"),
        ("enter", "take"),
        ("esc", "back"),
    )
    takes_text = True

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice] = (),
        otherwise: Callable[[str], object] | None = None,
    ) -> None:
        """`otherwise` takes the text when nothing matches it."""
        self.title, self.choices, self.otherwise = title, choices, otherwise
        self.text, self.at = "", 0
        if otherwise and not choices:
            self.hints = self.hints[2:]  # there is no list to narrow or choose from

    def matches(self) -> list[Choice]:
        """Those that hold every word typed; a name that is just what was typed comes first."""
        words = fold(self.text).split()
        found = [each for each in self.choices if all(word in fold(each.name) for word in words)]
        return sorted(found, key=lambda each: fold(each.name) != fold(self.text))

    def press(self, key: str) -> bool:
        if key == "enter":
            return self.enter()
        if key == "escape" or (key == "backspace" and not self.text):
            return True
        if moves := {"up": -1, "down": 1, "tab": 1, "pageup": -8, "pagedown": 8}.get(key):
            self.at = (self.at + moves) % max(len(self.matches()), 1)
        elif key in ("backspace", "ctrl+u"):
            self.text, self.at = self.text[:-1] * (key == "backspace"), 0
        elif len(key) == 1 or key == "space":
            self.text, self.at = (self.text + (key if len(key) == 1 else " "))[:500], 0
        return False

    def enter(self) -> bool:
        if matches := self.matches():
            matches[self.at].take()
        elif self.otherwise and self.text.strip():
            self.otherwise(self.text.strip())
        elif self.text.strip():
            return False
        return True

    def lines(self, size: Size) -> list[Line]:
        matches = self.matches()
        rows = min(len(self.choices), max(size.height // 2 - 2, min(size.height - 2, 3)))
        names = min(max((width_of(line(each.name)) for each in self.choices), default=0), 46)
        listing = [
            line(
                (" › " if at == self.at else "   ", ACCENT),
                fit((matches[at].name, ACCENT if at == self.at else ""), names + 2),
                matches[at].detail,
            )
            for at in window(len(matches), rows, self.at)
        ]
        count = (f" {self.at + 1}/{len(matches)}" * (len(matches) > rows), DIM)
        typed = line((" > ", ACCENT), self.text[-max(size.width - 5, 1) :], (" ", CURSOR))
        listing = listing or [line(("   nothing matches", DIM))]
        return [rule(line((self.title, BOLD), count), size.width), *block(listing, rows), typed]
