"""Turns a run of rows into a group."""

from collections.abc import Sequence

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Problems
from condbench.design.settings import Array
from condbench.design.table import Group, Outcome, Trial
from condbench.design.text import counted
from condbench.reader.marks import Row


def squared(rows: Sequence[Row]) -> list[Row]:
    """Spreadsheet rows without the empty cells that only pad the sheet to its width."""
    width = max((len(row.marks.rstrip()) for row in rows), default=0)
    # Where inactive cells are left empty, an editor that trims trailing tabs shortens the rows.
    trimmed = all("\t" in row.place.text and "." not in row.marks for row in rows)

    def square(row: Row) -> Row:
        marks = (row.marks.ljust(width) if trimmed else row.marks)[:width].replace(" ", ".")
        return row._replace(
            marks=marks, blocks=(*row.blocks[:-1], max(len(marks) - sum(row.blocks[:-1]), 0))
        )

    return [square(row) if row.from_cells else row for row in rows]


def check_rows(rows: Sequence[Row], labels: Sequence[str], problems: Problems) -> None:
    """Report rows of the wrong shape, and probes outside the F row."""
    if not rows[0].marks:
        problems.add("this row has no marks", rows[0].place)
    shapes = [row.blocks for row in rows]
    usual = max(rows[:9], key=lambda row: shapes.count(row.blocks))
    for row in rows:
        if not row.is_f and "?" in row.marks:
            mend = "Write 1 here for a cue that is on during the probe."
            problems.add("? belongs in the F row", row.place_of(row.marks.index("?")), mend)
        with problems.caught():
            _check_shape(row, usual, labels)


def _check_shape(row: Row, usual: Row, labels: Sequence[str]) -> None:
    """Rows with equally many blocks match block by block; others match in length."""
    same_count = len(row.blocks) == len(usual.blocks)
    if row.blocks == usual.blocks if same_count else len(row.marks) == len(usual.marks):
        return
    blocks, wanted = row.blocks, usual.blocks
    if len(blocks) == 1 or len(wanted) == 1:
        blocks, wanted = (len(row.marks),), (len(usual.marks),)
    stage = next(
        i for i, (a, b) in enumerate(zip((*blocks, 0), (*wanted, 0), strict=False)) if a != b
    )
    has, needs = (*blocks, 0)[stage], (*wanted, 0)[stage]
    off = f"{counted(abs(has - needs), 'mark')} {'short' if has < needs else 'too long'}"
    name = f" ({labels[stage]})" if len(labels) == len(wanted) > stage else ""
    where = f" in stage {stage + 1}{name}" * (max(len(blocks), len(wanted)) > 1)
    column = sum(blocks[:stage]) + (needs if has > needs else max(has - 1, 0))
    mend = f"It has {counted(has, 'mark')}{' there' * bool(where)}, and {usual.name} has {needs:,}."
    raise InputError(f"{row.name} is {off}{where}", row.place_of(column), mend)


def group_of(rows: Sequence[Row], title: str, room: int) -> Group:
    """The group of some rows, which may fill `room` columns. The first sets its shape."""
    first, cues = rows[0], [row for row in rows if not row.is_f]
    limits.COLUMNS.check(limits.COLUMNS.most - room + len(first.marks), first.place)

    def codes(row: Row) -> Array:
        return np.frombuffer(row.marks.ljust(len(first.marks)).encode(), np.uint8, len(first.marks))

    f = codes(next((row for row in rows if row.is_f), first))
    # Each column becomes a number, with the outcome in its two lowest bits.
    planes = [f == ord("1"), f == ord("?"), *(codes(row) == ord("1") for row in cues)]
    packed = np.zeros((len(f), 1 << ((len(planes) - 1) // 8).bit_length()), dtype=np.uint8)
    for bit, plane in enumerate(planes):
        packed[:, bit // 8] |= plane.view(np.uint8) << bit % 8
    size = packed.shape[1]
    keys = packed.view(f"<u{size}" if size <= 8 else f"V{size}")[:, 0]
    kinds, _, sequence = np.unique(keys, return_index=True, return_inverse=True)  # a radix sort
    data, outcomes = kinds.tobytes(), list(Outcome)
    numbers = (int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size))
    trials = tuple(Trial(number >> 2, outcomes[number & 3]) for number in numbers)
    channels = tuple(row.name for row in cues)
    return Group("", title, first.place, channels, trials, sequence, np.cumsum(first.blocks))
