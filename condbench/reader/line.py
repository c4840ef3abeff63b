"""A line of a file, and the kinds of thing that it can be."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from condbench.design.errors import Place
from condbench.reader.marks import Row

LONGEST_TITLE = 80

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')  # as a spreadsheet quotes a cell
_NUMBERED = re.compile(r"\s*[^\W\d_]{2,}[ \t]+(?!0\d)(\d{1,3}|\d{1,2}\.\d|\d\.\d\d)[\s,;:]*")


def words_of(text: str) -> str:
    """Text without a spreadsheet's empty cells and quotes, or Markdown's emphasis."""
    text = re.sub(r'([,;\t]) *""(?= *(?:[,;\t]|$))', r"\1", text).strip(" \t,;")
    if _QUOTED.fullmatch(text):
        text = text[1:-1].replace('""', '"')
    return re.sub(r"(?<!\*)\*\*++([^*]++)\*\*+", r"\1", text).strip()


class Kind(Enum):
    CLAIM = auto()
    NOTE = auto()
    ROW = auto()
    SETTING = auto()
    TRIALS = auto()
    BROKEN_ROW = auto()
    TEXT = auto()


@dataclass(slots=True)
class Line:
    place: Place  # its text has no comment
    blanks: int = 0  # the blank lines above it
    heading: str = ""  # a Markdown heading directly above it
    kind: Kind = Kind.TEXT
    row: Row | None = None  # if it can be read as one, whatever its kind

    @property
    def text(self) -> str:
        return words_of(self.place.text)

    @property
    def statement(self) -> str:
        """A setting, a note or a claim may stand in a list."""
        return re.sub(r"^(?:[-*•]\s+)?(?:`([^`]*)`)?", r"\1", self.text)

    @property
    def value(self) -> str:
        """What follows the name, if the line can be read as a row."""
        return self.place.text[self.row.start :].strip(' \t,;"') if self.row else ""

    @property
    def is_quoted(self) -> bool:
        """Alone on its line, where a spreadsheet's cell would have others after it."""
        return bool(_QUOTED.fullmatch(self.place.text.strip(" ")))

    @property
    def is_numbered_title(self) -> bool:
        """As in `Group 1`, `Rat 101` or `Experiment 1.1`."""
        return bool(_NUMBERED.fullmatch(self.place.text))
