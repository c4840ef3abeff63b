"""Turns a run of rows into a group."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from condbench.design.errors import InputError, Problems
from condbench.design.settings import Array
from condbench.design.table import Event, Group, Outcome, Trial
from condbench.design.text import counted, quoted
from condbench.reader.blocks import Block
from condbench.reader.marks import Row
from condbench.reader.names import NotInTableError


def _check_names(block: Block, reinforcer: str) -> None:
    names, place = [row.name for row in block.rows], block.rows[-1].place
    group = quoted(block.title) if block.title else "this group"
    if reinforcer not in names and (repeat := block.repeat):
        cause = f"{repeat.name} is given twice, and the group above has no {reinforcer} row"
        raise NotInTableError(cause, repeat.place, "Rename one of them.")
    if reinforcer not in names:
        mend = f"The reinforcer is written {reinforcer}, or named as in reinforcer: {names[-1]}"
        raise NotInTableError(f"{group} has no {reinforcer} row", place, mend)
    if len(names) == 1:
        mend = "Add a row for a cue, as in A 1·1·."
        raise NotInTableError(f"{group} has only an {reinforcer} row", place, mend)


def read_rows(block: Block, reinforcer: str, problems: Problems) -> Group:
    """The first row sets the group's shape."""
    rows = _squared(block.rows)
    first, cues = rows[0], [row for row in rows if row.name != reinforcer]
    with problems.caught():
        _check_names(block, reinforcer)
    if not first.marks:
        problems.add("this row has no marks", first.place)
    shapes = Counter(row.blocks for row in rows)
    usual = max(rows, key=lambda row: shapes[row.blocks])
    for row in rows:
        if row.name != reinforcer and "?" in row.marks:
            cause = f"? belongs in the {reinforcer} row"
            mend = "Write 1 here for a cue that is on during the probe."
            problems.add(cause, row.place_of(row.marks.index("?")), mend)
        with problems.caught():
            _check_shape(row, usual, block.labels)

    def codes(row: Row) -> Array:
        return np.frombuffer(row.marks.ljust(len(first.marks)).encode(), np.uint8, len(first.marks))

    f = codes(next((row for row in rows if row.name == reinforcer), first))
    trials, sequence = kinds_of(
        [codes(row) == ord("1") for row in cues], f == ord("1"), f == ord("?")
    )
    channels = tuple(row.name for row in cues)
    return Group("", block.title, first.place, channels, trials, sequence, np.cumsum(first.blocks))


def kinds_of(cues: Sequence[Array], f: Array, probe: Array) -> tuple[tuple[Trial, ...], Array]:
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


def _squared(rows: Sequence[Row]) -> list[Row]:
    """A sheet's rows without the empty cells that only pad it to its width."""
    width = max(len(row.marks.rstrip()) for row in rows)
    # Where inactive cells are left empty, an editor that trims trailing tabs shortens the rows.
    trimmed = all("\t" in row.place.text and "." not in row.marks for row in rows)

    def square(row: Row) -> Row:
        marks = (row.marks.ljust(width) if trimmed else row.marks)[:width].replace(" ", ".")
        last = max(len(marks) - sum(row.blocks[:-1]), 0)
        return row._replace(marks=marks, blocks=(*row.blocks[:-1], last))

    return [square(row) if row.from_cells else row for row in rows]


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
