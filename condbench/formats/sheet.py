"""A CSV or TSV with a header, as people save one."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import NamedTuple

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER
from condbench.design.text import counted, harmless
from condbench.reader.lines import separator, words_of

_SAMPLE = 60  # lines that show the separator and the width


class Sheet(NamedTuple):
    file: str
    text: str
    header: list[str]
    rows: list[list[str]]  # each as wide as the header
    lines: list[int]  # where the header, and then each row, stands

    @property
    def title(self) -> str:
        """Whatever stands above the header."""
        above = islice(StringIO(self.text, newline=None), self.lines[0] - 1 if self.lines else 0)
        words = (
            words_of(line.strip("#\n")) for line in above if not line.startswith(("sep=", "`"))
        )
        return " ".join(harmless(" ".join(words)).split())

    def row_places(self) -> Iterator[Place]:
        texts = StringIO(self.text, newline=None).read().split("\n")
        return (Place(self.file, at, 1, harmless(texts[at - 1])) for at in self.lines[1:])

    def place(self, row: int = -1, cell: str = "") -> Place:
        """Of a row or, by default, of the header."""
        if not self.lines:
            return Place(self.file)
        number = self.lines[row + 1]
        text = next(islice(StringIO(self.text, newline=None), number - 1, None), "")
        return Place(self.file, number, 1, harmless(text.rstrip("\n"))).of(cell)


class Top(NamedTuple):
    """The start of a sheet."""

    line: int  # of the header, from 0
    separator: str
    header: list[str]
    rows: list[list[str]]  # the first few


def top_of(text: str) -> Top | None:
    """The header is the first line of words that is as wide as the rest."""
    numbered = enumerate(islice(StringIO(text[:1_000_000], newline=None), 10 * _SAMPLE))
    sample = [(at, line) for at, line in numbered if line.strip(' \t\n,;"') and line[0] not in "#`"]
    if not (sample := sample[:_SAMPLE]):
        return None
    split_by = Counter(separator(line) for _, line in sample).most_common(1)[0][0]
    rows = [_cells(line.rstrip("\n"), split_by) for _, line in sample]
    usual = sorted(sum(map(bool, cells)) for cells in rows)[len(rows) // 2]
    for at, cells in enumerate(rows[:-1]):
        if sum(map(bool, cells)) >= min(usual, len(cells) - 1 if not cells[0] else usual):
            is_words = not any(re.fullmatch(NUMBER, cell) or "|" in cell for cell in cells)
            return Top(sample[at][0], split_by, cells, rows[at + 1 :]) if is_words else None
    return None


def read_sheet(text: str, file: str) -> Sheet:
    """Empty rows are passed over, and so is a header that is repeated."""
    if not (found := top_of(text)):
        mend = "A trial log has a line of column names, and then a line for each trial."
        raise InputError("there is no header here", Place(file), mend)
    first, split_by, header, _ = found
    limits.COLUMNS.check(text.count("\n") // 2, Place(file))  # every other line may be empty
    sheet, width = Sheet(file, text, [*map(harmless, header)], [], [first + 1]), len(header)
    stream = islice(StringIO(text, newline=None), first + 1, None)
    reader = csv.reader(stream, delimiter=split_by, skipinitialspace=True)
    for cells in reader:
        row = [*map(str.strip, cells)]
        if any(row) and row != header and not row[0].startswith(("# ", "```")):
            sheet.rows.append(row[:width] + [""] * (width - len(row)))
            sheet.lines.append(first + 1 + reader.line_num)
            if any(row[width:]):
                cause = f"this line has {counted(len(row), 'cell')}, and the header has {width}"
                mend = "A decimal comma needs quotes round it, or semicolons between the cells."
                raise InputError(cause, sheet.place(len(sheet.rows) - 1), mend)
    return sheet


def _cells(line: str, split_by: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=split_by, skipinitialspace=True), [])
    return [cell.strip() for cell in cells] or [""]
