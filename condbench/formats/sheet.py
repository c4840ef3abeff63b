"""A CSV or TSV with a header, as people save one, and what its first lines say that it holds."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import Any, NamedTuple

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER
from condbench.design.text import counted, harmless
from condbench.reader.lines import separator, split_cells, words_of

_SAMPLE = 60  # lines that show the separator and the width
_SIGNED_TRIAL = re.compile(r"(?:[A-Z)']|\d[a-z]+)[-+?−–]\s*(?:/|$)")
_FIRST_HEADING = "(?i)(group|condition)s?|"
_STAGE = re.compile(r"(?i)(pre\W?)?(phase|stage|train|test)")
_CALMR_TRIALS = re.compile(r"(?!\d+[eE][-+]?\d+$)!?\d+[!#]*[A-Za-z(]|.*\(US\)|!?\d+\S+>")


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
    rows = [split_cells(line.rstrip("\n"), split_by) for _, line in sample]
    usual = sorted(sum(map(bool, cells)) for cells in rows)[len(rows) // 2]
    for at, cells in enumerate(rows[:-1]):
        if sum(map(bool, cells)) >= min(usual, len(cells) - 1 if not cells[0] else usual):
            is_words = not any(re.fullmatch(NUMBER, cell) or "|" in cell for cell in cells)
            return Top(sample[at][0], split_by, cells, rows[at + 1 :]) if is_words else None
    return None


def is_design(top: Top, has_log_header: bool) -> bool:
    """Whether this is a design of ours: a group's name, and then its stages, on each line."""
    rows = [top.header, *top.rows]
    start = min(next((at for at, cell in enumerate(row) if cell), 0) for row in rows)
    rows = [row[start:] for row in rows]  # without any empty columns on the left
    signed = [[bool(_SIGNED_TRIAL.search(c)) for c in row[1:] or row if c] for row in rows]
    if any(cells and all(cells) for cells in signed):
        return True
    # A design with a mistake in every row is still told from a log, whose lines have no names.
    names = [row[0] for row in rows]
    if has_log_header or len(set(names)) < len(names) or any(map(str.isdecimal, names)):
        return False
    has_stages = re.fullmatch(_FIRST_HEADING, names[0]) and any(map(_STAGE.match, rows[0]))
    return bool(has_stages) or any(map(any, signed))


def is_rows(text: str, reinforcer: str) -> bool:
    """Whether some line is the reinforcer's row, names the reinforcer, or has stages in bars."""
    row = rf"""[ \t,;|"*]*+{re.escape(reinforcer)}["*]*+[ :]*+[-,;\t|\d·.?_•…]"""
    return "|" in text or bool(re.search(rf"(?im)^(?:{row}|\W*reinforcer\W*[:=])", text))


def is_calmr(top: Top) -> bool:
    """Whether most cells are trials in calmr's notation, and none is one of ours."""
    named = 1 if top.header[0] else 2  # R numbers its rows under an empty heading
    cells = [c for row in top.rows for c in row[named:] if c not in ("", "NA", "TRUE", "FALSE")]
    trials = sum(bool(_CALMR_TRIALS.match(cell)) for cell in cells)
    return 2 * trials > len(cells) and not any(map(_SIGNED_TRIAL.search, top.header[1:] + cells))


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


def sheet_of_columns(data: Any) -> Sheet:
    """A DataFrame or a mapping of columns, with each cell as a CSV would hold it."""
    try:
        header = [str(name) for name, _ in data.items()]
        columns = [[*map(_as_cell, column)] for _, column in data.items()]
        rows = [list(row) for row in zip(*columns, strict=True) if any(row)]
    except (AttributeError, TypeError, ValueError):
        raise InputError("trials are a DataFrame, or a mapping of equally long columns") from None
    return Sheet("trials", "", header, rows, [])


def _as_cell(value: object) -> str:
    text = str(value).strip()
    if text in ("None", "nan", "<NA>"):
        return ""
    return text.removesuffix(".0") if isinstance(value, float) else text
