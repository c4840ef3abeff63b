"""Splits text into lines and lines into cells, and reads a cell as a truth or a number."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from condbench.design import limits
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import NUMBER, as_number
from condbench.design.text import harmless, quoted

T = TypeVar("T")

LONGEST_TITLE = 80

_LARGEST = 1_000_000  # size or level
_LONGEST_TRUTH = 40  # characters, as in 1.000000000000000000e+00
_ODD_SPACE = "[\v\f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]"
_INVISIBLE = "[\xad\u200b\u200e\u200f\u2060\ufeff]"
_HEADING = rf"^\s*#+\s+(\S.{{0,{LONGEST_TITLE - 1}}}?)[\s#,;]*$"
_MARKDOWN = r"^(?:[-*•]\s+)?(?:`([^`]*)`)?"
_NO_CONTENT = re.compile(r'\s*(?:```|~~~)|(?i:"?sep=)[,;\t|][,;\s"]*$')  # a fence, or Excel's
_NUMBERED_GROUP = (  # as in #1,10A+ or Group # 1 | 10A+
    r"\s*+(?:#|(?:[^\W\d]++ ++)++# +)\d++(?: *\||[,;\t](?! ))[-\s|,;]*+[\w/ (]*[A-Z)][-+?−–—]"
)
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(max(csv.field_size_limit(), limits.BYTES.most))  # a cell may hold a stage


@dataclass(eq=False)
class Line:
    """A line that is neither blank nor a comment, and the ways in which it can be split."""

    place: Place  # its text has no comment
    after_blank: bool = False
    headings: tuple[str, ...] = ()  # the comments directly above it that could be Markdown's
    after_rule: bool = False
    sheet_separator: str = ""  # that of the design sheet which it is part of

    @cached_property
    def text(self) -> str:
        return words_of(self.place.text)

    @cached_property
    def statement(self) -> str:
        """The text without a Markdown list's bullet or backticks."""
        is_marked_up = self.text.startswith(("-", "*", "•", "`"))
        return re.sub(_MARKDOWN, r"\1", self.text) if is_marked_up else self.text

    @property
    def has_bars(self) -> bool:
        """Whether a bar splits it. One at its very end does not."""
        return "|" in self.text.removesuffix("|")

    @cached_property
    def split_by(self) -> str:
        return self.sheet_separator or separator(self.place.text)

    @cached_property
    def sheet_cells(self) -> list[str]:
        text = self.place.text
        limits.COLUMNS.check(text.count(self.split_by) // 2, self.place)  # every other may be a |
        return split_cells(text, self.split_by)

    @cached_property
    def cells(self) -> list[str]:
        """The cells between its bars or, if it has none, those of a sheet."""
        text = self.text
        if not self.has_bars:
            return self.sheet_cells
        limits.COLUMNS.check(text.count("|") - 2, self.place)
        inner = text[1:-1] if text[0] == text[-1] == "|" else text
        return [*map(str.strip, inner.split("|"))]

    @cached_property
    def name_and_stages(self) -> list[str]:
        """Its cells, without the empty columns that a sheet may start with."""
        named = next((at for at, cell in enumerate(self.cells) if cell), 0)
        return self.cells if self.has_bars else self.cells[named:]

    @property
    def is_quoted(self) -> bool:
        """Whether it is wholly in quotes. A sheet's quoted cell has others after it."""
        return bool(_QUOTED.fullmatch(self.place.text.strip(" ")))


def separator(text: str) -> str:
    """What splits a line's cells. A semicolon beats a comma, which may be a decimal point."""
    text = _QUOTED.sub("q", text)
    if "\t" in text and re.search(r"[^\s,;] *+\t\s*+[^\s,;]", text):
        return "\t"
    return next((sign for sign in ";," if sign in text), "\t")


def split_cells(text: str, split_by: str) -> list[str]:
    """The cells of one line of a sheet, trimmed and without their quotes."""
    cells = next(csv.reader([text], delimiter=split_by, skipinitialspace=True), [])
    return [cell.strip() for cell in cells] or [""]


def truth_of(cell: str) -> bool | None:
    """What a cell such as 1, 0.0, TRUE or no says, or None if it is no such cell."""
    if len(cell) > _LONGEST_TRUTH:  # it may be a whole row
        return None
    return _TRUTHS.get(re.sub(r"(?<=^[01])([.,]0+)?(e[-+]?0+)?$", "", cell.casefold()))


def number_of(cell: str) -> float | None:
    """The number in a cell, or None. ValueError if its comma could split thousands."""
    return as_number(cell) if re.fullmatch(NUMBER, cell) else None


def size_of(text: str) -> float:
    """The size that some text stands for, or ValueError with the cause."""
    if (size := number_of(text)) is None or abs(size) > _LARGEST:
        span = f"between -{_LARGEST:,} and {_LARGEST:,}"
        raise ValueError(f"a size is a number {span}, not {quoted(text)}")
    return size


def level_of(text: str) -> float:
    """The level that some text stands for, or ValueError with the cause."""
    if (level := number_of(text)) is None or not 0 < level <= _LARGEST:
        raise ValueError(f"a level is a number above 0, up to {_LARGEST:,}, not {quoted(text)}")
    return level


def read_at(place: Place, read: Callable[[str], T], text: str, mend: str = "") -> T:
    """What `read` makes of some text. Its ValueError, with any mend, is shown at the place."""
    try:
        return read(text)
    except ValueError as error:
        cause, *own_mend = error.args
        raise InputError(cause, place, "".join(own_mend) or mend) from None


def words_of(text: str) -> str:
    """Text without a sheet's empty cells and quotes, or Markdown's emphasis."""
    if '"' not in text and "*" not in text:
        return text.strip(" \t,;").strip()
    text = re.sub(r'(^|[,;\t]) *""(?= *(?:[,;\t]|$))', r"\1", text).strip(" \t,;")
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
            raw = harmless(re.sub(_INVISIBLE, "", re.sub(_ODD_SPACE, " ", raw)))
        raw = unicodedata.normalize("NFC", raw)
        yield Place(file, number, len(raw) - len(raw.lstrip()) + 1, raw)


def lines_of(text: str, file: str, problems: Problems) -> Iterator[Line]:
    """The lines that are neither blank nor comments."""
    after_blank, headings = False, deque[str](maxlen=9)
    for place in places_of(text, file):
        if "#" in place.text and re.match(_NUMBERED_GROUP, place.text):
            mend = (
                "For a group, take the # out of its name.\nFor a comment, start the line with ##."
            )
            problems.add("this # could start a number or a comment", place.of("#"), mend)
        elif place.text.lstrip().startswith("#"):
            headings += re.findall(_HEADING, place.text[: 3 * LONGEST_TITLE])
        elif not place.text.strip(' \t,;"') or _NO_CONTENT.match(place.text):
            after_blank = True
        else:
            if "#" in place.text:
                place = place._replace(text=re.split(r"(?<=\s)#(?!\S)", place.text, maxsplit=1)[0])
            yield Line(place, after_blank, tuple(headings))
            after_blank = False
            headings.clear()


def as_stage_names(labels: Iterable[str]) -> tuple[str, ...]:
    """A sheet's labels without what would split a list of stages. A blank one is its number."""
    names = (" ".join(re.split(r"[\s,;|]+", label)).strip() for label in labels)
    return tuple(name or str(number) for number, name in enumerate(names, 1))
