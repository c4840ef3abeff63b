"""Tells text that is shaped like a row, and what keeps it from being one."""

import re
from collections.abc import Sequence
from itertools import takewhile

from condbench.design.channels import NAME
from condbench.design.errors import Place, Problem
from condbench.design.text import quoted
from condbench.reader.blocks import NUMBERED_TITLE
from condbench.reader.headers import is_value, names_columns
from condbench.reader.lines import Line
from condbench.reader.marks import HEAD, MARK, MARKS, Row, mark_in

_WORD = re.compile(r'[^\s|,;:"]+')
_MANY_MARKS = 8  # more than a title's numbers and dashes come to


def is_shaped_like_a_row(line: Line, beside: Sequence[Row]) -> bool:
    """A name and then marks or cells. The rows directly above and below give a width."""
    if NUMBERED_TITLE.fullmatch(line.text) or re.search(r"\b(19|20)\d\d\b", line.text):  # a date
        return False
    if any(row.from_cells and names_columns(line, len(row.marks)) for row in beside):
        return False
    words = _WORD.findall(re.sub(r"^[\s|]*[^\W\d_]*", "", line.place.text))
    body = "".join(words)
    marks = sum(map(body.count, MARKS))
    if 2 * marks > len(body) and (marks >= _MANY_MARKS or "·" in body):
        return True
    are_values = len(words) > 1 and all(map(is_value, words))
    for row in beside:
        width, cells = len(row.marks), re.split("[,;\t|]", line.place.text.replace('"', ""))
        slips = 1 + width // _MANY_MARKS
        if (
            (row.from_cells and len(cells) >= width and any(map(str.strip, cells[1:])) and words)
            or (are_values and len(words) == width)
            or (
                marks >= min(width - 1, 2) > 0
                and len(body) - marks <= slips
                and abs(len(body) - width) <= slips
            )
            or (len(body) == width > 3 and (len(set(body)) <= 2 or 4 * marks > width))
            or (width > 2 and _marks_first(words) == width)  # and then a remark
            or (_marks_first(words[::-1]) == width and (width > 2 or " " not in line.text[:-3]))
        ):
            return True
    are_marks = 2 * sum(bool(mark_in(word)) for word in words) > len(words) > 2
    return are_values and are_marks and line.text[0].isalpha()


def _marks_first(words: list[str]) -> int:
    return sum(map(len, takewhile(lambda word: not word.strip(MARKS), words)))


def fault_in_row(place: Place) -> Problem:
    text, mend = place.text, "Write 1 for active, and · or a full stop for inactive."
    if not (head := HEAD.match(text)):
        if name := re.match(rf"\s*[^\W\d_]+(?={MARK}{{2}})", text):
            return Problem("a space belongs between the name and its marks", place.at(name.end()))
        return Problem("this row needs a name of letters and digits", place)
    word = re.compile(rf"\s+({NAME}):?[\s,;]+(?={MARK})").match(text, head.end())
    if word and not re.search(MARK, word[1]) and len(set(word[1])) > 1:
        mend = f"Write {head[1]}_{word[1]}."
        return Problem("a channel's name is one word", place.at(word.start(1)), mend)
    for cell in _WORD.finditer(text, head.end()):
        if (stray := cell[0].lstrip(MARKS)) and not mark_in(cell[0]):
            what = f"the letter {stray[0]}" if stray[0].isalpha() else quoted(stray[0])
            if stray[0] == "#" or (stray == cell[0] and len(set(stray)) > 2):
                what = quoted(cell[0])
                mend = f"{mend}\nA remark after a row starts with #, with a space on each side."
            return Problem(f"{what} is no mark", place.at(cell.end() - len(stray)), mend)
    return Problem("this is not split as the other rows are", place)
