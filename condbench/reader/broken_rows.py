"""Tells text that is shaped like a row, and says what keeps it from being one."""

import re
from collections.abc import Sequence
from itertools import takewhile

from condbench.design.channels import NAME
from condbench.design.errors import Place, Problem
from condbench.design.settings import NUMBER
from condbench.design.text import quoted
from condbench.reader.layout import NUMBERED_TITLE, is_value, names_columns
from condbench.reader.lines import Line, truth_of
from condbench.reader.rows import MARK, MARKS, ROW_NAME, Row, as_numbers, mark_in

_WORD = re.compile(r'[^\s|,;:"]+')
_MANY_MARKS = 8  # more than a title's numbers and dashes come to


def is_shaped_like_a_row(line: Line, beside: Sequence[Row], has_amounts: bool) -> bool:
    """Whether a line is a name and then marks or cells, by itself or by the rows beside it."""
    if has_amounts and _has_a_number_each(line, beside):
        return True
    if NUMBERED_TITLE.fullmatch(line.text) or re.search(r"\b(19|20)\d\d\b", line.text):  # a date
        return False
    if any(names_columns(line, row) for row in beside):
        return False
    words = _WORD.findall(re.sub(r"^[\s|]*[^\W\d_]*", "", line.place.text))
    body = "".join(words)
    marks = sum(map(body.count, MARKS))
    if 2 * marks > len(body) and (marks >= _MANY_MARKS or "·" in body):
        return True
    starts_with_marks = sum(truth_of(cell) is not None for cell in line.sheet_cells[1:5]) == 4
    if starts_with_marks or any(_is_as_wide(line, words, row) for row in beside):
        return True
    mostly_marks = 2 * sum(bool(mark_in(word)) for word in words) > len(words) > 2
    return mostly_marks and all(map(is_value, words)) and line.text[0].isalpha()


def _has_a_number_each(line: Line, beside: Sequence[Row]) -> bool:
    """Whether a line ends as a row of numbers beside it would, whatever befell its name."""
    words = line.text.replace("|", " ").split()
    count = len([*takewhile(is_value, reversed(words))])
    return any(1 < len(row.marks) - 1 <= count <= len(row.marks) for row in beside)


def _is_as_wide(line: Line, words: list[str], row: Row) -> bool:
    """Whether the words after a line's name could be a row of this one's width."""
    width, body = len(row.marks), "".join(words)
    cells = re.split("[;\t|]|,(?! [a-z]{2})", line.place.text.replace('"', ""))  # no comma of prose
    marks, slips = sum(map(body.count, MARKS)), 1 + width // _MANY_MARKS
    fills_cells = row.from_cells and len(cells) >= width and any(map(str.strip, cells[1:]))
    has_a_value_each = len(words) == width > 1 and all(map(is_value, words))
    has_few_slips = max(len(body) - marks, abs(len(body) - width)) <= slips
    has_other_marks = len(body) == width > 3 and (len(set(body)) <= 2 or 4 * marks > width)
    has_a_remark = _marks_first(words) == width > 2
    has_a_long_name = _marks_first(words[::-1]) == width and (
        width > 2 or " " not in line.text[:-3]
    )
    return (
        (fills_cells and bool(words))
        or has_a_value_each
        or (has_few_slips and marks >= min(width - 1, 2) > 0)
        or has_other_marks
        or has_a_remark
        or has_a_long_name
    )


def _marks_first(words: list[str]) -> int:
    """How many marks stand before the first word that is not all marks."""
    return sum(map(len, takewhile(lambda word: not word.strip(MARKS), words)))


def broken_row(place: Place) -> Problem:
    """What keeps a line from being a row."""
    text, mend = place.text, "Write 1 for active, and · or a full stop for inactive."
    if not (row_name := ROW_NAME.match(text)):
        if name := re.match(rf"\s*[^\W\d_]+(?={MARK}{{2}})", text):
            return Problem("a space belongs between the name and its marks", place.at(name.end()))
        return Problem("this row needs a name of letters and digits", place)
    word = re.compile(rf"\s+({NAME}):?[\s,;]+(?={MARK})").match(text, row_name.end())
    if word and not re.search(MARK, word[1]) and len(set(word[1])) > 1:
        mend = f"Write {row_name[1]}_{word[1]}."
        return Problem("a channel's name is one word", place.at(word.start(1)), mend)
    for cell in _WORD.finditer(text, row_name.end()):
        if (stray := cell[0].lstrip(MARKS)) and not mark_in(cell[0]):
            what = f"the letter {stray[0]}" if stray[0].isalpha() else quoted(stray[0])
            if stray[0] == "#" or (stray == cell[0] and len(set(stray)) > 2):
                what = quoted(cell[0])
                mend = f"{mend}\nA remark after a row starts with #, with a space on each side."
            if re.fullmatch(NUMBER, cell[0]):
                what, mend = quoted(cell[0]), f"{mend}\n{as_numbers(row_name[1])}"
            return Problem(f"{what} is no mark", place.at(cell.end() - len(stray)), mend)
    return Problem("this is not split as the other rows are", place)
