"""The one exception that bad input raises, and the place that it carries."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from condbench.design.text import cell_width, counted, harmless

MOST_SHOWN = 20  # mistakes in one message
_LONGEST = 500  # characters in a line of a message
_REACH = 36  # characters of a long line shown on each side of the caret


class Place(NamedTuple):
    """A character of a file, counted from 1, with the line that holds it."""

    file: str
    line: int = 1
    column: int = 1
    text: str = ""

    def at(self, index: int) -> "Place":
        """The place of `text[index]`."""
        return Place(self.file, self.line, index + 1, self.text)

    def after(self, characters: int) -> "Place":
        return self.at(self.column - 1 + characters)

    def of(self, part: str) -> "Place":
        """The place where `part` next stands in the line."""
        return self.at(max(self.text.find(part, self.column - 1), self.column - 1))

    def excerpt(self) -> list[str]:
        """The line, with a caret under the place."""
        before, after = self.text[: self.column - 1], self.text[self.column - 1 :].rstrip()
        if len(before) + len(after) > 2 * _REACH:
            before = f"…{before[-_REACH:]}" if len(before) > _REACH else before
            after = f"{after[:_REACH]}…" if len(after) > _REACH else after
        return [(before + after).replace("\t", " "), " " * cell_width(before) + "^"]


class Problem(NamedTuple):
    cause: str
    place: Place | None = None
    mend: str = ""
    kind: "type[InputError] | None" = None

    def lines(self) -> list[str]:
        place = self.place
        head = f"{place.file}:{place.line}:{place.column}: " if place else ""
        details = [*(place.excerpt() if place and place.text else []), *self.mend.splitlines()]
        lines = (head + self.cause, *(f"  {detail}" for detail in details))
        return [
            harmless(line if len(line) <= _LONGEST else f"{line[:_LONGEST]}…") for line in lines
        ]


class InputError(ValueError):
    """A table, a setting or a request that cannot be used.

    `problems` lists every mistake found; `place` is that of the first.
    """

    def __init__(self, cause: str, place: Place | None = None, mend: str = "") -> None:
        super().__init__(cause, place, mend)
        self.problems = [Problem(cause, place, mend, type(self))]
        self.place = place

    def __str__(self) -> str:
        lines = [line for problem in self.problems[:MOST_SHOWN] for line in problem.lines()]
        if (more := len(self.problems) - MOST_SHOWN) > 0:
            lines.append(f"and {counted(more, 'more mistake')}")
        return "\n".join(lines)


class Problems:
    """Gathers mistakes, so that all of them are reported at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, cause: str, place: Place, mend: str = "") -> None:
        self.found.append(Problem(cause, place, mend))

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.found += error.problems

    def forget(self, kind: type[InputError]) -> None:
        self.found = [problem for problem in self.found if problem.kind is not kind]

    def raise_any(self) -> None:
        if self.found:
            problems = sorted(dict.fromkeys(self.found), key=lambda p: p.place or ())
            cause, place, mend, kind = problems[0]
            error = (kind if kind and len(problems) == 1 else InputError)(cause, place, mend)
            error.problems = problems
            raise error
