"""Reads one line as a row: a name, then marks, as people type them or sheets save them."""

import re
from typing import NamedTuple

from condbench.design.channels import NAME, spelled
from condbench.design.errors import Place
from condbench.reader.lines import Line

INACTIVE = "·0-_•∙⋅–—−"  # each is read as a full stop
MARKS = f"1?.…{INACTIVE}"
MARK = f"[{re.escape(MARKS)}]"

# Sheets may quote cells and leave the first column empty; Markdown starts with a bar.
HEAD = re.compile(rf'[\s,;|]*"?({NAME})"?(?: *(:)|(?=[\s,;|])|(?=[·•∙⋅]))')
_NO_MARK = re.compile(rf"[^{re.escape(MARKS)}\s|]")


class Row(NamedTuple):
    place: Place  # of the name
    name: str
    marks: str  # of 1, . and ?; a space stands for a sheet's empty cell
    blocks: tuple[int, ...]  # their widths
    start: int  # where the marks begin in the line
    colon: bool = False
    from_cells: bool = False

    @property
    def written(self) -> str:
        return self.place.text[self.start :].strip(' \t,;"')

    def place_of(self, column: int) -> Place:
        """Where the mark for a column stands, from 0, or the row's end if there is none."""
        text, left = self.place.text, column
        for run in re.compile(f'…|{MARK}(?<!…)[^…\\s|,;"]*').finditer(text, self.start):
            width = 3 if run[0] == "…" else len(run[0])
            if left < width:
                return self.place.at(min(run.start() + left, run.end() - 1))
            left -= width
        return self.place.at(len(text.rstrip()))


def read_row(line: Line) -> Row | None:
    text = line.place.text
    if not (head := HEAD.match(text)):
        return None
    row = Row(line.place.at(head.start(1)), spelled(head[1]), "", (), head.end(), bool(head[2]))
    in_markdown = text.lstrip().startswith("|")
    cells = line.cells if in_markdown else line.sheet_cells
    named = next((at for at, cell in enumerate(cells) if head[1] in cell), 0)
    first = cells[named].partition(head[1])[2].lstrip(" \t:")
    cells = ([first] if first else []) + cells[named + 1 :]
    if text[head.end() :].strip(" ") != first and (marks := _one_to_a_cell(cells)):
        stages = (marks.replace(" ", ".") if in_markdown else marks).split("|")
        return row._replace(marks="".join(stages), blocks=(*map(len, stages),), from_cells=True)
    blocks = _blocks(f"|{'|'.join(cells)}|" if in_markdown else " ".join(cells).strip())
    return row._replace(marks="".join(blocks), blocks=(*map(len, blocks),)) if blocks else None


def mark_in(cell: str) -> str | None:
    """The one mark that a sheet's cell stands for. A cell of | ends a stage."""
    if re.fullmatch(r"[01](\.0+)?([eE][-+]?0+)?", cell):
        cell = cell[0]
    cell = {"true": "1", "false": "0", "": " "}.get(cell.lower(), cell)
    return _plain(cell) if len(cell) == 1 and cell in f"1?.| {INACTIVE}" else None


def _one_to_a_cell(cells: list[str]) -> str | None:
    marks = {cell: mark_in(cell) or "" for cell in set(cells)}
    return "".join(map(marks.__getitem__, cells)) if all(marks.values()) else None


def _blocks(marks: str) -> list[str]:
    """Spaces and bars split blocks, but marks spaced one by one are a single block."""
    blocks = []
    for piece in marks.removeprefix("|").removesuffix("|").split("|"):
        words = piece.split()
        if (block := _one_to_a_cell(words)) is not None:
            blocks.append(block)
        elif _NO_MARK.search(piece):
            return []
        else:
            blocks += map(_plain, words)
    return blocks if any(blocks) else []


def _plain(marks: str) -> str:
    for mark in INACTIVE:
        marks = marks.replace(mark, ".")
    return marks.replace("…", "...")
