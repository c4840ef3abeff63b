"""Reads one line as a row: a name, then marks, as people type them or spreadsheets save them."""

import re
from itertools import takewhile
from typing import NamedTuple

from condbench.design.channels import NAME, spelled
from condbench.design.errors import InputError, Place
from condbench.design.text import quoted

INACTIVE = "·0-_•∙⋅–—−"  # each is read as a full stop
MARKS = f"1?.…{INACTIVE}"
_MARK = f"[{re.escape(MARKS)}]"

# Spreadsheets may quote cells and leave the first column empty; Markdown starts with a bar.
_HEAD = re.compile(rf'[\s,;|]*"?({NAME})"?(?: *(:)|(?=[\s,;|])|(?=[·•∙⋅]))')
_NO_MARK = re.compile(rf"[^{re.escape(MARKS)}\s|]")


class Row(NamedTuple):
    place: Place  # of the name
    name: str
    marks: str  # of 1, . and ?; a space stands for a spreadsheet's empty cell
    blocks: tuple[int, ...]  # their widths
    start: int  # where the marks begin in the line
    colon: bool = False
    from_cells: bool = False

    @property
    def is_f(self) -> bool:
        return self.name == "F"

    def place_of(self, column: int) -> Place:
        """Where the mark for a column stands, from 0, or the row's end if there is none."""
        text, left = self.place.text, column
        for run in re.compile(f'…|{_MARK}(?<!…)[^…\\s|,;"]*').finditer(text, self.start):
            width = 3 if run[0] == "…" else len(run[0])
            if left < width:
                return self.place.at(min(run.start() + left, run.end() - 1))
            left -= width
        return self.place.at(len(text.rstrip()))


def read_row(place: Place) -> Row | None:
    """The line as a row, if it is a name and then only marks."""
    if not (head := _HEAD.match(place.text)):
        return None
    rest = place.text[head.end() :]
    row = Row(place.at(head.start(1)), spelled(head[1]), "", (), head.end(), bool(head[2]))
    if (cells := _cells(rest)) is not None:
        stages = cells.split("|")
        return row._replace(marks="".join(stages), blocks=(*map(len, stages),), from_cells=True)
    if rest.startswith((",", ";")):  # a stage to a cell
        rest = re.sub('[,;"]', " ", rest)
    rest = rest.strip(" \t,;")
    if not rest.strip("| \t") or _NO_MARK.search(rest):
        return None
    blocks = _blocks(_plain(rest), table_cells=place.text.lstrip().startswith("|"))
    return row._replace(marks="".join(blocks), blocks=tuple(map(len, blocks)))


class Likeness(NamedTuple):
    """How much the characters after a line's first word look like a row, spacing apart."""

    length: int
    marks: int
    signs: int  # different characters
    leading: int  # marks before the first word that is not all marks
    trailing: int  # marks after the last


def likeness(text: str) -> Likeness:
    words = re.findall(r"[^\s|,;:]+", text[_name_end(text) :])
    rest = "".join(words)
    leading, trailing = (
        sum(map(len, takewhile(lambda word: not word.strip(MARKS), way)))
        for way in (words, words[::-1])
    )
    return Likeness(len(rest), sum(map(rest.count, MARKS)), len(set(rest)), leading, trailing)


def name_in(text: str) -> str:
    """The name that a row starts with, even a broken one."""
    head = _HEAD.match(text)
    return spelled(head[1] if head else text[: _name_end(text)].strip(" \t|"))


def not_a_row(place: Place) -> InputError:
    """What keeps a line that is nearly a row from being one."""
    text = place.text
    if not (head := _HEAD.match(text)):
        mend = "A row is a name such as A or tone, a space, then its marks."
        end = _name_end(text)
        if text[:end].strip() and re.match(f"{_MARK}{{2}}", text[end:]):
            return InputError("a space belongs between the name and its marks", place.at(end), mend)
        return InputError("this row needs a name of letters and digits", place.at(end), mend)
    stray = re.compile(rf'[^{re.escape(MARKS)}\s|,;"]').search(text, head.end())
    if not stray:
        wrong = re.compile('[,;"]').search(text, head.end())
        where = place.at(wrong.start() if wrong else head.end())
        return InputError("a cell holds one mark", where, "Split blocks by spaces or by |.")
    word = re.compile(rf"\s+({NAME}):?\s+(?={_MARK})").match(text, head.end())
    if word and not re.search(_MARK, word[1]) and len(set(word[1])) > 1:
        mend = f"Write {head[1]}_{word[1]}."
        return InputError("a channel's name is one word", place.at(word.start(1)), mend)
    what = f"the letter {stray[0]}" if stray[0].isalpha() else quoted(stray[0])
    mend = "Write 1 for active, and · or a full stop for inactive."
    if text[stray.start() - 1] == " " and re.match(r"\W?[^\W\d]{3}", text[stray.start() :]):
        mend = "A remark after a row starts with # and a space."
    if stray[0] == "#":
        mend = "A comment's # needs a space on each side."
    return InputError(f"{what} is no mark", place.at(stray.start()), mend)


def _name_end(text: str) -> int:
    name = re.match(r"[\s|]*[^\W\d_]*", text)
    return name.end() if name else 0


def _plain(marks: str) -> str:
    for mark in INACTIVE:
        marks = marks.replace(mark, ".")
    return marks.replace("…", "...")


def _cells(rest: str) -> str | None:
    """The marks of a row that has one to a cell. A cell of | ends a stage."""
    if not (splitter := next((s for s in ";,\t" if s in rest), None)):
        return None
    cells = rest.replace('"', "").replace(" ", "")
    if splitter != "\t":
        cells = cells.replace("\t", "")
    cells = splitter + cells.removeprefix(splitter)
    for word, mark in (("TRUE", "1"), ("True", "1"), ("FALSE", "0"), ("False", "0")):
        cells = cells.replace(word, mark)
    if not re.search(rf"{splitter}(?![01]\.0+(?:{splitter}|$)|{splitter}|$)", cells):
        cells = re.sub(r"\.0+", "", cells)  # 1.0 and 0.0, from a table of floats
    if re.search(f"[^{splitter}]{{2}}|…", cells) or _NO_MARK.search(cells.replace(splitter, "")):
        return None
    empty, filled = splitter * 2, f"{splitter} {splitter}"
    return _plain((cells + splitter).replace(empty, filled).replace(empty, filled)[1::2])


def _blocks(marks: str, table_cells: bool) -> list[str]:
    """Spaces and bars split blocks, but marks spaced one by one are a single block."""
    pieces = marks.removeprefix("|").removesuffix("|").split("|")
    if table_cells and all(len(piece.strip()) <= 1 for piece in pieces):
        return ["".join(piece.strip() or "." for piece in pieces)]
    blocks = []
    for piece in pieces:
        words = piece.split()
        joined = "".join(words)
        blocks += [joined] if len(joined) == len(words) else words
    return blocks
