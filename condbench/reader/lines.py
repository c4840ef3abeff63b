"""Decides what each line of a file is."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from condbench.design import limits
from condbench.design.errors import Place
from condbench.design.settings import NUMBER, Whole
from condbench.design.text import harmless
from condbench.machines import SETTINGS
from condbench.reader import files
from condbench.reader.entries import looks_like_setting, setting_name
from condbench.reader.marks import MARKS, Row, likeness, read_row
from condbench.reader.remarks import looks_like_claim, looks_like_note
from condbench.reader.trials import looks_like_trials

_ODD_SPACE = re.compile("[\v\f\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufeff]")
_PASSED_OVER = re.compile(r'[-\s,;|:=_*~+."–—─-╿·•]*|\s*(```|~~~).*')
_TITLE = re.compile(r"\s*[^\W\d_]{2,}[ \t]+(?!0\d)(\d{1,3}|\d{1,2}\.\d|\d\.\d\d)[\s,;:]*")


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
    kind: Kind
    place: Place  # its text has no comment
    blanks: int  # the blank lines above it
    heading: str  # a Markdown heading directly above it
    row: Row | None = None
    doubtful: bool = False  # reads as a row, and also as something else

    @property
    def text(self) -> str:
        """The words of the line, without a spreadsheet's empty cells and quotes."""
        text = self.place.text.strip(" \t,;")
        if re.fullmatch(r'"(?:[^"]|"")*"', text):
            return text[1:-1].replace('""', '"').strip()
        return text

    @property
    def could_be_title(self) -> bool:
        return bool(_TITLE.fullmatch(self.place.text))


def read_lines(text: str, file: str) -> list[Line]:
    lines = list(_scan(text, file))
    # A line that may be a row is one if it fits the rows beside it, so settle from both sides.
    for index in (*range(len(lines)), *reversed(range(len(lines)))):
        if lines[index].doubtful and lines[index].kind != Kind.ROW:
            _settle(lines[index], _rows_beside(lines, index))
    for index, line in enumerate(lines):
        if line.kind in (Kind.TEXT, Kind.TRIALS) and _nearly_row(line, _rows_beside(lines, index)):
            line.kind = Kind.BROKEN_ROW
    return lines


def _scan(text: str, file: str) -> Iterator[Line]:
    if "\0" in text:
        raise files.not_utf8(Place(file))
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\u2028", "\n").replace("\u2029", "\n")
    limits.LINES.check(text.count("\n"), Place(file))
    blanks, heading = 0, ""
    for number, raw in enumerate(text.split("\n"), 1):
        raw = unicodedata.normalize("NFC", _INVISIBLE.sub("", _ODD_SPACE.sub(" ", raw)))
        place = Place(file, number, 1, harmless(raw))
        if (marked := re.match(r"\s*#+\s+(\S.{0,79})$", place.text)) and "|" not in raw:
            heading = heading if read_row(place._replace(text=marked[1])) else marked[1]
        if "#" in raw and (comment := re.search(r"^\s*#|(?<=\s)#(?!\S)", place.text)):
            place = place._replace(text=place.text[: comment.start()])
            if not place.text.strip():
                continue
        if _PASSED_OVER.fullmatch(place.text) or _numbers_the_columns(place.text):
            blanks += not place.text.strip(" \t,;")
            continue
        yield _alone(Line(Kind.TEXT, place.at(len(raw) - len(raw.lstrip())), blanks, heading))
        blanks, heading = 0, ""


def _alone(line: Line) -> Line:
    """What a line is, as far as it can tell without its neighbours."""
    row = line.row = read_row(line.place)
    if row and not _in_doubt(line, row):
        line.kind = Kind.ROW
    elif looks_like_claim(text := line.text):
        line.kind = Kind.CLAIM
    elif looks_like_note(text):
        line.kind = Kind.NOTE
    elif looks_like_setting(text):
        line.kind = Kind.SETTING
    elif not row and looks_like_trials(text):
        line.kind = Kind.TRIALS
    line.doubtful = bool(row) and line.kind != Kind.ROW
    return line


def _in_doubt(line: Line, row: Row) -> bool:
    """Whether a name and marks could be a title, a setting or words that trail off."""
    value = line.place.text[row.start :].strip(" \t,;")
    if not re.match(r"[^\W\d_]{2}", row.name):
        return not value and not row.from_cells
    if (row.colon or setting_name(row.name) in SETTINGS) and re.fullmatch(NUMBER, value):
        return True
    return line.could_be_title or not re.search("[10·•∙⋅]", value)


def _rows_beside(lines: list[Line], index: int) -> list[Row]:
    """The row above and the row below; only the nearer, if blank lines favour one."""
    sides = [(lines[index].blanks, lines[index - 1])] if index else []
    sides += [(below.blanks, below) for below in lines[index + 1 : index + 2]]
    sides = [(gap, line) for gap, line in sides if line.kind == Kind.ROW or line.doubtful]
    nearest = min((gap for gap, _ in sides), default=0)
    return [n.row for gap, n in sides if gap == nearest and n.row and n.kind == Kind.ROW]


def _settle(line: Line, beside: list[Row]) -> None:
    row = line.row
    assert row
    value = line.place.text[row.start :].strip(" \t,;")
    if not value:  # a spreadsheet's empty row: a cue that is never on, or a title
        fits = any(other.from_cells for other in beside) and _inside_sheet(line, beside)
    elif line.kind != Kind.SETTING:
        fits = any(len(other.marks) == len(row.marks) for other in beside)
    elif re.fullmatch(r"\d*[.,]\d+", value) and "0" in value:
        fits = False  # nolines writes inactive in two ways within 0.1
    else:
        setting = SETTINGS.get(setting_name(row.name))
        fits = any(_like(row, other, setting) for other in beside)
    if fits:
        line.kind = Kind.ROW


def _inside_sheet(line: Line, beside: list[Row]) -> bool:
    return len(beside) == 2 and not line.blanks and not beside[0].is_f


def _like(row: Row, other: Row, setting: object) -> bool:
    """Whether `word: 1010` belongs with a row, if only as one of the wrong length."""
    slip = abs(len(row.marks) - len(other.marks))
    if isinstance(setting, Whole):  # orders: 100
        return not slip and row.colon and other.colon
    if setting and not (row.colon and other.colon):
        return not slip
    return not slip or (len(row.marks) > 2 and slip <= 2) or len(row.marks) > 7


def _nearly_row(line: Line, beside: list[Row]) -> bool:
    text = line.place.text
    if line.could_be_title or (line.kind == Kind.TRIALS and re.search(r"\|.*[^\W\d_][-+?]", text)):
        return False
    length, marks = likeness(text)
    widths = [len(row.marks) for row in beside]
    if line.row:  # words that trail off
        return any(width > 4 and abs(length - width) <= 2 for width in widths)
    if 2 * marks > length:
        comparable = any(width > 2 and abs(length - width) <= 1 + width // 8 for width in widths)
        return comparable or marks >= 6 or (marks > 1 and bool(re.search("[·•∙⋅]", text)))
    # Few marks, but the very shape of its neighbour: other signs, or a name of two words.
    tail = re.search(rf"\s[{re.escape(MARKS)}\s]+$", text[-200:])
    few_signs = len(set("".join(text.split()[1:]))) <= 2
    return any(
        width > 3 and ((few_signs and length == width) or (tail and likeness(tail[0])[0] == width))
        for width in widths
    )


def _numbers_the_columns(text: str) -> bool:
    """A spreadsheet's header of 1, 2, 3 and so on, perhaps after a word."""
    if not (start := re.match(r'[\s,;|"]*(?:[^\W\d_]+[\s,;|:"]+)?(?=1[\s,;|"]+2\b)', text)):
        return False
    numbers = re.findall(r'[^\s,;|"]+', text[start.end() :])
    return numbers == list(map(str, range(1, len(numbers) + 1)))
