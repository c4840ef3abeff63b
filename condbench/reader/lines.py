"""Step 1: text becomes lines, and the lines of a sheet or a Markdown table become cells."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.text import harmless

LONGEST_TITLE = 80

_ODD_SPACE = re.compile("[\v\f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_HEADING = re.compile(rf"^\s*#+\s+(\S.{{0,{LONGEST_TITLE - 1}}}?)[\s#,;]*$")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(max(csv.field_size_limit(), limits.BYTES.most))  # a cell may hold a stage


@dataclass(eq=False)
class Line:
    place: Place  # its text has no comment
    after_blank: bool = False
    headings: tuple[str, ...] = ()  # the comments directly above it that could be Markdown's

    @cached_property
    def text(self) -> str:
        return words_of(self.place.text)

    @cached_property
    def statement(self) -> str:
        """A setting, a note or a claim may stand in a Markdown list."""
        return re.sub(r"^(?:[-*•]\s+)?(?:`([^`]*)`)?", r"\1", self.text)

    @cached_property
    def sheet_cells(self) -> list[str]:
        text = self.place.text
        split_by = separator(text)
        limits.COLUMNS.check(text.count(split_by) // 2, self.place)  # every other cell may be a |
        cells = next(csv.reader([text], delimiter=split_by, skipinitialspace=True), [""])
        return [*map(str.strip, cells)]

    @cached_property
    def cells(self) -> list[str]:
        """Split by bars if there are any, and otherwise as in a sheet."""
        text = self.text
        if "|" not in text:
            return self.sheet_cells
        limits.COLUMNS.check(text.count("|") - 2, self.place)
        inner = text[1:-1] if text[0] == text[-1] == "|" else text
        return [*map(str.strip, inner.split("|"))]

    @property
    def is_quoted(self) -> bool:
        """Alone on its line, where a sheet's cell would have others after it."""
        return bool(_QUOTED.fullmatch(self.place.text.strip(" ")))


def separator(text: str) -> str:
    """A tab between two cells, or else the semicolon, since a comma may be a decimal point."""
    text = _QUOTED.sub("q", text)
    if "\t" in text and re.search(r"[^\s,;] *+\t\s*+[^\s,;]", text):
        return "\t"
    return next((sign for sign in ";," if sign in text), "\t")


def words_of(text: str) -> str:
    """Text without a sheet's empty cells and quotes, or Markdown's emphasis."""
    text = re.sub(r'([,;\t]) *""(?= *(?:[,;\t]|$))', r"\1", text).strip(" \t,;")
    if _QUOTED.fullmatch(text):
        text = text[1:-1].replace('""', '"')
    return re.sub(r"(?<!\*)\*\*++([^*]++)\*\*+", r"\1", text).strip()


def split_at(sign: str, text: str, place: Place) -> Iterator[tuple[str, Place]]:
    """The trimmed pieces of some text that starts at `place`, each with its own place."""
    at = 0
    for piece in text.split(sign):
        yield piece.strip(), place.after(at + len(piece) - len(piece.lstrip()))
        at += len(piece) + 1


def not_utf8(place: Place) -> InputError:
    return InputError("this is not UTF-8 text", place, "Save the file as plain text, in UTF-8.")


def places_of(text: str, file: str) -> Iterator[Place]:
    """Every line, with nothing in it that a terminal would obey or that a reader cannot see."""
    if "\0" in text:
        raise not_utf8(Place(file))
    for end in ("\r\r\n", "\r\n", "\r", "\u2028", "\u2029"):
        text = text.replace(end, "\n")
    limits.LINES.check(text.count("\n"), Place(file))
    for number, raw in enumerate(text.split("\n"), 1):
        if not raw.isprintable():
            raw = harmless(_INVISIBLE.sub("", _ODD_SPACE.sub(" ", raw)))
        raw = unicodedata.normalize("NFC", raw)
        yield Place(file, number, len(raw) - len(raw.lstrip()) + 1, raw)


def lines_of(text: str, file: str) -> Iterator[Line]:
    """The lines that are neither blank nor comments."""
    after_blank, headings = False, deque[str](maxlen=9)
    for place in places_of(text, file):
        if place.text.lstrip().startswith("#"):
            headings += _HEADING.findall(place.text[: 3 * LONGEST_TITLE])
        elif not place.text.strip(' \t,;"'):
            after_blank = True
        elif not place.text.lstrip().startswith(("```", "~~~")):
            if "#" in place.text:
                place = place._replace(text=re.split(r"(?<=\s)#(?!\S)", place.text, maxsplit=1)[0])
            yield Line(place, after_blank, tuple(headings))
            after_blank = False
            headings.clear()
