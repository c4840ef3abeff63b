"""Reads rows: a name and then marks, as people type them or as sheets save them."""

import re
from collections import Counter
from collections.abc import Callable, Container, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from condbench.design.channels import NAME, bits, spelled
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import NUMBER, Array
from condbench.design.table import Group, Outcome, Trial
from condbench.design.text import counted, fold, listed, quoted
from condbench.reader.builder import GroupBuilder, event_for
from condbench.reader.lines import Line, level_of, size_of, truth_of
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
    numbers: Sequence[str] = ()  # a cell for each mark, in a row that `amounts` names

    @property
    def written(self) -> str:
        return self.place.text[self.start :].strip(' \t,;"')

    def place_of(self, column: int) -> Place:
        """Where the mark for a column stands, from 0, or the row's end if there is none."""
        text, left = self.place.text, column
        if self.numbers:
            at = self.start
            for cell in self.numbers[:column]:
                at = text.find(cell, at) + len(cell)
            is_there = column < len(self.numbers)
            return self.place.at(text.find(self.numbers[column], at) if is_there else at)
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


def read_row(line: Line, amounts: Container[str] = ()) -> Row | None:
    """The row that a line is, or None unless it is a name and only marks.

    A row whose folded name is in `amounts` may hold numbers.
    """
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
    if fold(row.name) in amounts and (with_numbers := _with_numbers(row, cells)):
        return with_numbers
    if has_cells and (marks := _one_to_a_cell(cells)):
        stages = (marks.replace(" ", ".") if in_markdown else marks).split("|")
        return row._replace(marks="".join(stages), blocks=(*map(len, stages),), from_cells=True)
    blocks = _blocks(f"|{'|'.join(cells)}|" if in_markdown else " ".join(cells).strip())
    return row._replace(marks="".join(blocks), blocks=(*map(len, blocks),)) if blocks else None


def _with_numbers(row: Row, cells: list[str]) -> Row | None:
    """The row with its cells as numbers, or None unless most are. The rest are refused later."""
    is_sheet = len(cells) > 1 and not any(" " in cell for cell in cells)
    text = row.place.text[row.start :].lstrip(",;").strip().rstrip(",;")
    if is_sheet:
        stages = [stage.split(" ")[1:-1] for stage in f" {' '.join(cells)} ".split("|")]
    else:
        stages = [stage.split() for stage in text.removeprefix("|").removesuffix("|").split("|")]
    numbers = [cell for stage in stages for cell in stage]
    marks = {cell: _mark_of_number(cell) for cell in set(numbers)}
    strays = sum(marks[cell] is None for cell in numbers)
    if not numbers or 2 * strays > len(numbers) or (strays and not _NO_MARK.search(text)):
        return None
    return row._replace(
        marks="".join(marks[cell] or "1" for cell in numbers),
        blocks=(*map(len, stages),),
        from_cells=is_sheet,
        numbers=numbers,
    )


def _mark_of_number(cell: str) -> str | None:
    """1 for any number but 0, or else the mark that a cell is, or None."""
    if re.fullmatch(NUMBER, cell):
        return "1" if re.match(r"[^1-9eE]*[1-9]", cell) else "."
    return mark_in(cell)


def mark_in(cell: str) -> str | None:
    """The one mark that a sheet's cell stands for, or None. A cell of | ends a stage."""
    truth = truth_of(cell)
    if truth is not None and cell.lower() not in ("yes", "no"):  # Shock: yes is prose
        return "1" if truth else "."
    return _plain(cell or " ") if len(cell) <= 1 and cell in f"?.| {INACTIVE}" else None


def _one_to_a_cell(cells: list[str]) -> str | None:
    """The cells' marks, or None unless each cell is one mark."""
    marks = {}
    for cell in set(cells):
        if not (mark := mark_in(cell)):
            return None
        marks[cell] = mark
    return "".join(map(marks.__getitem__, cells))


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


def read_rows(
    written: RowGroup, reinforcers: Sequence[str], reinforcer: str, room: int, problems: Problems
) -> Group:
    """The group that rows stand for under one reinforcer, in the first row's shape.

    It may fill `room` columns.
    """
    rows = _without_padding(written.rows)
    _check_rows(written._replace(rows=rows), reinforcers, problems)
    cues = [row for row in rows if row.name not in reinforcers]
    outcomes = [row for row in rows if row.name in reinforcers]
    f = next((row for row in outcomes if row.name == reinforcer), rows[0])
    builder = GroupBuilder(room, [row.name for row in cues])
    builder.add_sequence(*_trials(cues, outcomes, f, len(rows[0].marks), problems), rows[0].blocks)
    return builder.group(written.title, rows[0].place)


def _trials(
    cues: Sequence[Row], outcomes: Sequence[Row], f: Row, width: int, problems: Problems
) -> tuple[list[Trial], Array]:
    """Each kind of column as a trial, and the kind of every column. `f` is one of `outcomes`."""
    is_probe, any_comes = _has_mark(f, "?", width), np.zeros(width, bool)
    for row in outcomes:
        any_comes |= _has_mark(row, "1", width)
    sizes = _amounts(f, size_of, width, problems)
    levels = {
        bit: _amounts(row, level_of, width, problems) for bit, row in enumerate(cues) if row.numbers
    }
    flags = [sizes != 0, is_probe, any_comes]
    planes = [*flags, *(_has_mark(row, "1", width) for row in cues)]
    amounts = [*levels.values(), sizes] if f.numbers else [*levels.values()]
    patterns, columns, sequence = _kinds_of(planes, amounts)

    trials: list[Trial] = []
    for pattern, column in zip(patterns, columns, strict=True):
        members = pattern >> len(flags)
        present = bits(members) if levels else ()
        own = [float(levels[bit][column]) if bit in levels else 1.0 for bit in present]
        event = event_for(members, own, float(sizes[column]), 1.0, any_comes[column])
        trials.append((event._replace(outcome=Outcome.PROBE) if is_probe[column] else event,))
    return trials, sequence


def _has_mark(row: Row, mark: str, width: int) -> Array:
    marks = np.frombuffer(row.marks.ljust(width).encode(), np.uint8, width)
    return np.asarray(marks == ord(mark))


def _amounts(row: Row, read: Callable[[str], float], width: int, problems: Problems) -> Array:
    """A row's amount in each column: 0 where it is inactive, and 1 unless it holds numbers."""
    amounts = _has_mark(row, "1", width).astype(float)
    for column in np.flatnonzero(amounts).tolist() if row.numbers else ():
        cell = row.numbers[column]
        try:
            amounts[column] = 1.0 if cell.lower() == "true" else read(cell)
        except ValueError as error:
            mend = "Write a number for each column, split by spaces, with 0 for none."
            problems.add(str(error), row.place_of(column), mend)
            break
    return amounts


def _kinds_of(planes: Sequence[Array], amounts: Sequence[Array]) -> tuple[list[int], Array, Array]:
    """Sorts columns into kinds, by some rows of booleans and some of numbers.

    Returns each kind's booleans as the bits of a number, its first column, and every column's kind.
    """
    packed = np.zeros((len(planes[0]), 1 << ((len(planes) - 1) // 8).bit_length()), dtype=np.uint8)
    for bit, plane in enumerate(planes):
        packed[:, bit // 8] |= plane.view(np.uint8) << bit % 8
    size = packed.shape[1]
    keys = packed.view(f"<u{size}" if size <= 8 else f"V{size}")[:, 0]
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)  # a radix sort
    for row in amounts:
        values, which = np.unique(row, return_inverse=True)
        keys = kinds * len(values) + which
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    data = packed[firsts].tobytes()
    patterns = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    return patterns, firsts, kinds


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


def _check_rows(written: RowGroup, reinforcers: Sequence[str], problems: Problems) -> None:
    rows = written.rows
    with problems.caught():
        _check_names(written, reinforcers)
    if not rows[0].marks:
        problems.add("this row has no marks", rows[0].place)
    shapes = Counter(row.blocks for row in rows)
    usual = max(rows, key=lambda row: shapes[row.blocks])
    for row in rows:
        if row.name not in reinforcers and "?" in row.marks:
            cause = f"? belongs in the {listed(reinforcers)} row{'s' * (len(reinforcers) > 1)}"
            mend = "Write 1 here for a cue that is on during the probe."
            problems.add(cause, row.place_of(row.marks.index("?")), mend)
        with problems.caught():
            _check_shape(row, usual, written.stage_labels)
    _check_probes([row for row in rows if row.name in reinforcers], problems)


def _check_probes(outcomes: Sequence[Row], problems: Problems) -> None:
    """Refuse a column that is a probe for one reinforcer, and would teach about another."""
    for one, other in permutations(outcomes, 2):
        probes = (found.start() for found in re.finditer(r"\?", one.marks))
        column = next((at for at in probes if other.marks[at : at + 1] != "?"), None)
        if column is not None and len(one.marks) == len(other.marks):
            mend = f"This column is a probe in {one.name}'s row, so write ? here too."
            problems.add("a probe needs a ? in each reinforcer's row", other.place_of(column), mend)


def _check_names(written: RowGroup, reinforcers: Sequence[str]) -> None:
    names, place = [row.name for row in written.rows], written.rows[-1].place
    group = quoted(written.title) if written.title else "this group"
    missing = next((name for name in reinforcers if name not in names), None)
    if missing and (repeat := written.repeat):
        cause = f"{repeat.name} is given twice, and the group above has no {missing} row"
        raise NotInTableError(cause, repeat.place, "Rename one of them.")
    if missing:
        mend = f"The reinforcer is written {missing}, or named as in reinforcer: {names[-1]}"
        if len(reinforcers) > 1:
            mend = "Each group has a row for each reinforcer, even one that never comes."
        raise NotInTableError(f"{group} has no {missing} row", place, mend)
    if len(names) == len(reinforcers):
        rows = f"rows for {listed(names)}" if len(names) > 1 else f"an {names[0]} row"
        raise NotInTableError(
            f"{group} has only {rows}", place, "Add a row for a cue, as in A 1·1·."
        )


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
    for one, other in ((row, usual), (usual, row)):
        words = one.written.replace("|", " ").split()
        if not one.numbers and len(words) == len(other.marks) and all(map(_mark_of_number, words)):
            mend += f"\n{as_numbers(one.name)}"
    raise InputError(cause, row.place_of(column), mend)


def as_numbers(name: str) -> str:
    """The mend for a row that may be meant to hold numbers."""
    return f"If the row holds numbers, add the line amounts: {name}"
