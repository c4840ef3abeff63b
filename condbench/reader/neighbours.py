"""Settles the lines that can be told only by the lines beside them.

Text is what a line is when it is nothing else, so a mistyped row that passed for text would be
lost without a word. This is where that is prevented.
"""

import re

from condbench.design.settings import Whole
from condbench.reader.heads import setting_called
from condbench.reader.line import Kind, Line
from condbench.reader.marks import Row, likeness
from condbench.reader.trials import has_counted_trial, has_trial

_DATE = re.compile(r"\b(19|20)\d\d\b")


def settle(lines: list[Line]) -> None:
    # One doubtful line may wait on the next, so they are settled from above and then from below.
    for index in (*range(len(lines)), *reversed(range(len(lines)))):
        line = lines[index]
        row = line.row if line.kind != Kind.ROW else None
        if row and any(_belongs(line, row, other) for other in _rows_beside(lines, index)):
            line.kind = Kind.ROW
    for index, line in enumerate(lines):
        if line.row or line.is_quoted or line.kind not in (Kind.TEXT, Kind.TRIALS):
            continue
        below = lines[index + 1].kind if index + 1 < len(lines) else None
        if _nearly_a_row(line, _rows_beside(lines, index)):
            line.kind = Kind.BROKEN_ROW
        elif line.kind == Kind.TRIALS and _is_header(line, below):
            line.kind = Kind.TEXT
        elif below != Kind.ROW and _is_trials_without_a_bar(line.text):
            line.kind = Kind.TRIALS


def _rows_beside(lines: list[Line], index: int) -> list[Row]:
    """The row above and the row below; only the nearer, if blank lines favour one."""
    sides = [(lines[index].blanks, lines[index - 1])] if index else []
    sides += [(below.blanks, below) for below in lines[index + 1 : index + 2]]
    nearest = min((gap for gap, line in sides if line.row), default=0)
    return [n.row for gap, n in sides if gap == nearest and n.row and n.kind == Kind.ROW]


def _belongs(line: Line, row: Row, other: Row) -> bool:
    """Whether a doubtful line is a row like its neighbour, if only one of the wrong length."""
    length = len(row.marks.rstrip())  # a title or a setting in a sheet is padded to its width
    slip = abs(length - len(other.marks))
    if not length:
        return False
    if line.kind != Kind.SETTING:
        alike = row.name.islower() and other.name.islower()
        return slip <= (length > 2 and (alike or not line.is_numbered_title))
    setting, both_have_colons = setting_called(row.name), row.colon and other.colon
    if re.fullmatch(r"\d*[.,]\d+", line.value) and ("0" in line.value or not both_have_colons):
        return False
    if isinstance(setting, Whole):  # orders: 100
        return not slip and both_have_colons
    if setting and row.colon and not other.colon:
        return not slip
    return not slip or (length > 2 and slip <= 2) or length > 7


def _nearly_a_row(line: Line, beside: list[Row]) -> bool:
    text = line.place.text
    if line.is_numbered_title or (line.kind == Kind.TRIALS and has_trial(text.partition("|")[2])):
        return False
    like = likeness(text)
    mostly_marks = 2 * like.marks > like.length and not _DATE.search(text)
    if mostly_marks and (like.marks >= 8 or (like.marks > 1 and re.search("[·•∙⋅]", text))):
        return bool(beside) or line.kind == Kind.TEXT
    for row in beside:
        width = len(row.marks)
        if mostly_marks and width > 2 and abs(like.length - width) <= 1 + width // 8:
            return True
        # A whole row, with a remark after it or a second word before it; or one in other signs.
        other_signs = like.length == width and (like.signs <= 2 or 4 * like.marks > width)
        if width > 3 and (width in (like.leading, like.trailing) or other_signs):
            return True
    return False


def _is_header(line: Line, below: Kind | None) -> bool:
    """Labels split by bars, over rows or over trial lists."""
    text = line.place.text
    if below == Kind.ROW and text[0].isspace():
        return not has_counted_trial(text)
    stages = text.strip(" |").partition("|")[2]
    return below in (Kind.ROW, Kind.TRIALS) and not re.search(r"[-+?]\s*(\||$)|\d[^\W\d]", stages)


def _is_trials_without_a_bar(text: str) -> bool:
    trials = r"(?:(?:mix|rand)/)?\d+\S+[-+?]"
    return len(text) < 500 and bool(re.fullmatch(rf"(?:[^\s:]+(?: \S+)?:|\S+)\s+{trials}", text))
