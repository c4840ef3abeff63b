"""The channels that a file names, each in the spelling that it first has."""

import re

from condbench.design.channels import NAME, spelled
from condbench.design.text import fold
from condbench.reader.line import Kind, Line


class Spelling:
    def __init__(self, lines: list[Line]) -> None:
        self._first: dict[str, str] = {}
        for line in lines:
            if line.row and line.kind == Kind.ROW:
                self(line.row.name)
            elif line.kind == Kind.TRIALS:
                for word in re.findall(rf"\(({NAME})\)", line.place.text.partition("|")[2]):
                    self(word)

    def __call__(self, name: str) -> str:
        return self._first.setdefault(fold(spelled(name)), spelled(name))

    def __contains__(self, name: str) -> bool:
        return fold(spelled(name)) in self._first

    def __len__(self) -> int:
        """F is no channel."""
        return len(self._first) - ("F" in self)

    def word_in(self, letters: str) -> str | None:
        """A channel's name that these letters hold, as CS is in XCS."""
        starts = range(min(len(letters), 40))
        parts = (letters[start : start + size] for size in range(12, 1, -1) for start in starts)
        return next((part for part in parts if len(part) > 1 and part in self), None)
