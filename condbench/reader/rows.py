"""Reads rows: a name and then marks, as people type them or as sheets save them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from condbench.design.channels import NAME, spelled
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import Array
from condbench.design.table import Event, Group, Outcome, Trial
from condbench.design.text import counted, quoted
from condbench.reader.builder import GroupBuilder
from condbench.reader.lines import Line, truth_of
from condbench.reader.names import NotInTableError

INACTIVE = "·0-_•∙⋅–—−"  # each is read as a full stop
MARKS = f"1?.…{INACTIVE}"
MARK = f"[{re.escape(MARKS)}]"

# Sheets may quote cells and leave the first column empty; Markdown starts with a bar.
ROW_NAME = re.compile(rf'(?:[\s,;|]|"")*+"?({NAME})"?(?: *(:)|(?=[\s,;|])|(?=[·•∙⋅]))')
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


class RowGroup(NamedTuple):
    """The rows of one group, with what stands round them."""

    rows: Sequence[Row]
    title: str = ""
    stage_labels: tuple[str, ...] = ()
    repeat: Row | None = None  # the next group's row whose repeated name ended this one


def read_row(line: Line) -> Row | None:
    """The row that a line is, or None unless it is a name and only marks."""
    text = line.place.text
    if not (name := ROW_NAME.match(text)):
        return None
    row = Row(line.place.at(name.start(1)), spelled(name[1]), "", (), name.end(), bool(name[2]))
    in_markdown = text.lstrip().startswith("|")
    cells = line.cells if in_markdown else line.sheet_cells
    named = next((at for at, cell in enumerate(cells) if name[1] in cell), 0)
    beside_name = cells[named].partition(name[1])[2].lstrip(" \t:")
    cells = ([beside_name] if beside_name else []) + cells[named + 1 :]
    has_cells = text[name.end() :].strip(" ") != beside_name
    if has_cells and (marks := _one_to_a_cell(cells)):
        stages = (marks.replace(" ", ".") if in_markdown else marks).split("|")
        return row._replace(marks="".join(stages), blocks=(*map(len, stages),), from_cells=True)
    blocks = _blocks(f"|{'|'.join(cells)}|" if in_markdown else " ".join(cells).strip())
    return row._replace(marks="".join(blocks), blocks=(*map(len, blocks),)) if blocks else None


def mark_in(cell: str) -> str | None:
    """The one mark that a sheet's cell stands for, or None. A cell of | ends a stage."""
    is_prose = cell.lower() in ("yes", "no")  # as in Shock: yes
    if not is_prose and (truth := truth_of(cell)) is not None:
        return "1" if truth else "."
    return _plain(cell or " ") if len(cell) <= 1 and cell in f"?.| {INACTIVE}" else None


def _one_to_a_cell(cells: list[str]) -> str | None:
    """The cells' marks, or None unless each cell is one mark."""
    marks = {cell: mark_in(cell) or "" for cell in set(cells)}
    return "".join(map(marks.__getitem__, cells)) if all(marks.values()) else None


def _blocks(marks: str) -> list[str]:
    """The blocks that spaces and bars split marks into. Marks spaced one by one are one block."""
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


def read_rows(written: RowGroup, reinforcer: str, room: int, problems: Problems) -> Group:
    """The group that rows stand for, in the first row's shape. It may fill `room` columns."""
    rows = _without_padding(written.rows)
    _check_rows(written._replace(rows=rows), reinforcer, problems)
    first, cues = rows[0], [row for row in rows if row.name != reinforcer]

    def has_mark(row: Row, mark: str) -> Array:
        marks = row.marks.ljust(len(first.marks)).encode()
        return np.asarray(np.frombuffer(marks, np.uint8, len(first.marks)) == ord(mark))

    f = next((row for row in rows if row.name == reinforcer), first)
    active = [has_mark(row, "1") for row in cues]
    builder = GroupBuilder(room, [row.name for row in cues])
    builder.add_sequence(*_kinds_of(active, has_mark(f, "1"), has_mark(f, "?")), first.blocks)
    return builder.group(written.title, first.place)


def _kinds_of(cues: Sequence[Array], f: Array, probe: Array) -> tuple[tuple[Trial, ...], Array]:
    """Each kind of column in some rows of booleans, and the kind of every column."""
    planes = [f, probe, *cues]  # a column becomes a number, with its outcome in the lowest bits
    packed = np.zeros((len(f), 1 << ((len(planes) - 1) // 8).bit_length()), dtype=np.uint8)
    for bit, plane in enumerate(planes):
        packed[:, bit // 8] |= plane.view(np.uint8) << bit % 8
    size = packed.shape[1]
    keys = packed.view(f"<u{size}" if size <= 8 else f"V{size}")[:, 0]
    kinds, _, sequence = np.unique(keys, return_index=True, return_inverse=True)  # a radix sort
    data, outcomes = kinds.tobytes(), list(Outcome)
    numbers = (int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size))
    return tuple((Event(number >> 2, outcomes[number & 3]),) for number in numbers), sequence


def _without_padding(rows: Sequence[Row]) -> list[Row]:
    """A sheet's rows without the empty cells that only pad it to its width."""
    width = max(len(row.marks.rstrip()) for row in rows)
    # Where inactive cells are left empty, an editor that trims trailing tabs shortens the rows.
    may_be_short = all("\t" in row.place.text and "." not in row.marks for row in rows)

    def trim(row: Row) -> Row:
        marks = (row.marks.ljust(width) if may_be_short else row.marks)[:width].replace(" ", ".")
        last = max(len(marks) - sum(row.blocks[:-1]), 0)
        return row._replace(marks=marks, blocks=(*row.blocks[:-1], last))

    return [trim(row) if row.from_cells else row for row in rows]


def _check_rows(written: RowGroup, reinforcer: str, problems: Problems) -> None:
    rows = written.rows
    with problems.caught():
        _check_names(written, reinforcer)
    if not rows[0].marks:
        problems.add("this row has no marks", rows[0].place)
    shapes = Counter(row.blocks for row in rows)
    usual = max(rows, key=lambda row: shapes[row.blocks])
    for row in rows:
        if row.name != reinforcer and "?" in row.marks:
            cause = f"? belongs in the {reinforcer} row"
            mend = "Write 1 here for a cue that is on during the probe."
            problems.add(cause, row.place_of(row.marks.index("?")), mend)
        with problems.caught():
            _check_shape(row, usual, written.stage_labels)


def _check_names(written: RowGroup, reinforcer: str) -> None:
    names, place = [row.name for row in written.rows], written.rows[-1].place
    group = quoted(written.title) if written.title else "this group"
    if reinforcer not in names and (repeat := written.repeat):
        cause = f"{repeat.name} is given twice, and the group above has no {reinforcer} row"
        raise NotInTableError(cause, repeat.place, "Rename one of them.")
    if reinforcer not in names:
        mend = f"The reinforcer is written {reinforcer}, or named as in reinforcer: {names[-1]}"
        raise NotInTableError(f"{group} has no {reinforcer} row", place, mend)
    if len(names) == 1:
        mend = "Add a row for a cue, as in A 1·1·."
        raise NotInTableError(f"{group} has only an {reinforcer} row", place, mend)


def _check_shape(row: Row, usual: Row, labels: Sequence[str]) -> None:
    """Rows with equally many blocks match block by block; others match in length."""
    same_count = len(row.blocks) == len(usual.blocks)
    if row.blocks == usual.blocks if same_count else len(row.marks) == len(usual.marks):
        return
    blocks, wanted = row.blocks, usual.blocks
    if len(blocks) == 1 or len(wanted) == 1 or not same_count:
        blocks, wanted = (len(row.marks),), (len(usual.marks),)
    pairs = enumerate(zip((*blocks, 0), (*wanted, 0), strict=False))
    stage, (has, needs) = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
    cause = f"{row.name} is {counted(abs(has - needs), 'mark')} "
    cause += "short" if has < needs else "too long"
    if max(len(blocks), len(wanted)) > 1:
        cause += f" in stage {stage + 1}"
        cause += f" ({labels[stage]})" if len(labels) == len(wanted) > stage else ""
    column = sum(blocks[:stage]) + (needs if has > needs else max(has - 1, 0))
    mend = f"It has {counted(has, 'mark')} there, and {usual.name} has {needs:,}."
    raise InputError(cause, row.place_of(column), mend)
