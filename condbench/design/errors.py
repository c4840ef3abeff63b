"""The one exception that bad input raises, and the place that it carries."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from condbench.design.text import cell_width, harmless

_REACH = 36  # characters of a long line shown on each side of the caret


class Place(NamedTuple):
    """A character of a file, counted from 1, with the line that holds it."""

    file: str
    line: int = 1
    column: int = 1
    text: str = ""

    def at(self, index: int) -> "Place":
        """The place of `text[index]`."""
        return self._replace(column=index + 1)

    def after(self, characters: int) -> "Place":
        return self._replace(column=self.column + characters)

    def of(self, part: str) -> "Place":
        """The place where `part` next stands in the line."""
        return self.at(max(self.text.find(part, self.column - 1), self.column - 1))

    def excerpt(self) -> list[str]:
        """The line, with a caret under the place."""
        before, after = self.text[: self.column - 1], self.text[self.column - 1 :].rstrip()
        if len(before) + len(after) > 2 * _REACH:
            before = "…" * (len(before) > _REACH) + before[-_REACH:]
            after = after[:_REACH] + "…" * (len(after) > _REACH)
        return [(before + after).replace("\t", " "), " " * cell_width(before) + "^"]


class Problem(NamedTuple):
    cause: str
    place: Place | None = None
    mend: str = ""

    def lines(self) -> list[str]:
        place = self.place
        head = f"{place.file}:{place.line}:{place.column}: " if place else ""
        details = [*(place.excerpt() if place and place.text else []), *self.mend.splitlines()]
        return [harmless(line) for line in (head + self.cause, *(f"  {d}" for d in details))]


class InputError(ValueError):
    """A table, a setting or a request that cannot be used.

    `problems` lists every mistake found; `place` is that of the first.
    """

    def __init__(self, cause: str, place: Place | None = None, mend: str = "") -> None:
        super().__init__(cause, place, mend)
        self.problems = [Problem(cause, place, mend)]
        self.place = place

    def __str__(self) -> str:
        return "\n".join(line for problem in self.problems for line in problem.lines())


class Problems:
    """Gathers mistakes, so that all of them are reported at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []
        self._kind = InputError

    def add(self, cause: str, place: Place, mend: str = "") -> None:
        self.found.append(Problem(cause, place, mend))

    @contextmanager
    def caught(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._kind = InputError if self.found else type(error)  # a lone one keeps its type
            self.found += error.problems

    def raise_any(self) -> None:
        if self.found:
            problems = sorted(dict.fromkeys(self.found), key=lambda p: p.place or ())
            error = self._kind(*problems[0])
            error.problems = problems
            raise error
