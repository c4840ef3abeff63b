"""Reads the line above a group, when it labels the stages and is no title."""

import re
from itertools import pairwise

from condbench.design.errors import Problems
from condbench.design.settings import NUMBER
from condbench.design.text import fold, listed
from condbench.reader.lines import Line, separator
from condbench.reader.marks import MARKS, Row

_WORD = r"[^\s|(),;]+"
_COUNT = r"(?:\s*\((\d+)[^()]*\))?"
_WIDTHS = re.compile(rf"(?:\s*{_WORD} ?\(\d{{1,3}}(?: \w+)?\)){{2,}}+(?:\s+{_WORD})*\s*")
_CORNERS = ("", "group", "groups", "condition")  # what stands over the groups' names
_VALUE = re.compile(rf"(?i){NUMBER}|[{re.escape(MARKS)}x✓✗]+|yes|no|on|off|true|false|nan|#?n/?a")


def is_value(cell: str) -> bool:
    """What people put in a row's cell, whether or not it is a mark."""
    return bool(_VALUE.fullmatch(cell))


def over_trials(line: Line, first: Line) -> tuple[str, ...]:
    """The labels of a design table. Under an unusual corner, none may look like a trial."""
    if line.is_quoted or ("|" in first.text and "|" not in line.text):
        return ()
    named = next(at for at, cell in enumerate([*first.cells, "?"]) if cell)
    corner, *labels = line.cells[named:] or [""]
    while labels and not labels[-1]:
        labels.pop()
    is_alike = "|" in line.text or (
        len(line.cells) == len(first.cells)
        and separator(line.place.text) == separator(first.place.text)
    )
    like_trials = (re.search(r"^(\d*\s*[A-Z]+|\d+[a-z]?|-)$|[A-Z)][-+]", label) for label in labels)
    if fold(corner) in _CORNERS or (
        is_alike and sum(map(bool, labels)) > 1 and not any(like_trials)
    ):
        names = (" ".join(re.split(r"[\s,;]+", label)).strip() for label in labels)
        return tuple(name or str(number) for number, name in enumerate(names, 1))
    return ()


def over_rows(line: Line, row: Row, problems: Problems) -> tuple[str, ...]:
    """A label for each stage; or one empty label, for a sheet's header that names the columns."""
    text = line.place.text.expandtabs()
    for label in (_WORD, rf"{_WORD}(?: {_WORD})*") if len(row.blocks) > 1 else ():
        labels = list(re.finditer(rf"({label}){_COUNT}", text))  # a word each, or words to a gap
        if "|" in text and len(labels) == len(row.blocks) + 1:  # the first is over the names
            return tuple(each[1] for each in labels[1:])
        if len(labels) == len(row.blocks) and (_counts_match(labels, row) or _over(labels, row)):
            return tuple(each[1] for each in labels)
    if _WIDTHS.fullmatch(text):
        widths = listed([f"{width:,}" for width in row.blocks])
        mend = f"The first row's blocks are {widths} wide. Split stages by spaces."
        problems.add("these widths are not those of the rows", line.place, mend)
    return ("",) if row.from_cells and names_columns(line, len(row.marks)) else ()


def names_columns(line: Line, width: int) -> bool:
    """With a cell for each column, and mostly labels in them, or numbers that count up."""
    cells = line.cells[1:]
    if len(cells) < max(width, 2):
        return False
    filled = [cell for cell in cells if cell]
    labels = [cell for cell in filled if not is_value(cell)]
    are_labels = 2 * len(labels) > len(filled) and len("".join(set(labels))) > 2
    numbers = [int(cell) for cell in filled if cell.isdecimal() and len(cell) < 10]
    count_up = len(numbers) == len(filled) > 2 and all(a < b for a, b in pairwise(numbers))
    return are_labels or count_up


def _counts_match(labels: list[re.Match[str]], row: Row) -> bool:
    pairs = zip(labels, row.blocks, strict=True)
    matches = [label[2] == str(width) for label, width in pairs if label[2]]
    return bool(matches) and all(matches)


def _over(labels: list[re.Match[str]], row: Row) -> bool:
    """A long label may push the later ones to the right, but none stands left of its block."""
    line, text = labels[0].string, row.place.text.expandtabs()
    name, *blocks = (each.start() for each in re.finditer(r"[^\s|:]+", text))
    lefts = blocks if len(blocks) == len(labels) else [0] * len(labels)
    over = (label.end() > left for label, left in zip(labels, lefts, strict=True))
    return len(line) - len(line.lstrip(" |")) > name + 1 and all(over)
