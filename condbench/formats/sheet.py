"""A CSV or TSV with a header, as people save one, and what its first lines say that it holds."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from io import StringIO
from itertools import compress, groupby, islice, pairwise, takewhile
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER
from condbench.design.text import counted, fold, harmless
from condbench.reader.lines import separator, split_cells, words_of
from condbench.reader.trials import ARROW, TRIAL_END

T = TypeVar("T")

_SAMPLE = 60  # lines that show the separator and the width
# A line, which runs on through any quoted cell.
_RECORD = re.compile(r'(?:[^"\n]++|(?<![^,;\t\n])"(?:[^"]++|"")*+"(?![^,;\t\n])|")*+\n?')
_SIGNED_TRIAL = re.compile(rf"(?:[A-Z)']|\d[a-z]+)(?!\+\(US\)){TRIAL_END}\s*(?:[/;\t]|$)")
_COUNTED_TRIAL = re.compile(rf"\d+ ?[A-Z]+{TRIAL_END}$")
_NO_CONTENT = r"\0|\x1b\[[\d;]*m"  # padding, and a terminal's colours
_NO_TRIALS = ("", "rest", "-", "–", "—")
_FIRST_HEADING = "(?i)(group|condition)s?|"
_STAGE = re.compile(r"(?i)(pre\W?)?(phase|stage|train|test)")
_CALMR_TRIALS = re.compile(r"(?!\d+[eE][-+]?\d+$)!?\d+[!#]*[A-Za-z(]|.*\(US\)|!?\d+\S+>")


# The first lines


class Top(NamedTuple):
    """The start of a sheet."""

    line: int  # of the header, from 1
    separator: str
    header: list[str]
    rows: list[list[str]]  # the first few


def top_of(text: str) -> Top | None:
    """None if there is no header: a line of words that is the first to be as wide as the rest."""
    if not (sample := list(islice(_filled_lines(text), _SAMPLE))):
        return None
    split_by = Counter(separator(line) for _, line in sample).most_common(1)[0][0]
    rows = [split_cells(line, split_by) for _, line in sample]
    usual = sorted(sum(map(bool, cells)) for cells in rows)[len(rows) // 2]
    for at, cells in enumerate(rows[:-1] or rows):
        # Row names have an empty heading or, from R's write.table, none.
        is_above_numbers = all(row[0].isdecimal() for row in rows[at + 1 :])
        needed = min(usual, len(cells) - 1) if not cells[0] else usual
        needed -= is_above_numbers and len(cells) == usual - 1 > 1
        if sum(map(bool, cells)) >= needed:
            is_words = not any(re.fullmatch(NUMBER, cell) or "|" in cell for cell in cells)
            return Top(sample[at][0], split_by, cells, rows[at + 1 :]) if is_words else None
    return None


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The first lines that are neither empty nor comments, each with its number."""
    number, start = 1, StringIO(text[:1_000_000], newline=None).read()
    for record in islice(_RECORD.finditer(start), 10 * _SAMPLE):
        if record[0].strip(' \t\n,;"') and not re.match('#(?![,;\t])|"# |`', record[0]):
            yield number, record[0].rstrip("\n").replace("\n", " ")
        number += record[0].count("\n")


def is_design(top: Top, has_log_header: bool) -> bool:
    """Whether this is a design of ours: a group's name, and then its stages, on each line."""
    rows = [top.header, *top.rows]
    start = min(next((at for at, cell in enumerate(row) if cell), 0) for row in rows)
    rows = [row[start:] for row in rows]  # without any empty columns on the left
    signed = [
        [bool(_SIGNED_TRIAL.search(c)) for c in row[1:] or row if c not in _NO_TRIALS]
        for row in rows
    ]
    if any(cells and all(cells) for cells in signed):
        return True
    # A design with a mistake in every row is still told from a log, whose lines have no names.
    if has_log_header:
        return False
    if any(_COUNTED_TRIAL.match(cell) for row in rows for cell in row) or _has_arrows(top):
        return True
    names = [row[0] for row in rows]
    if len(set(names)) < len(names) or any(map(str.isdecimal, names)):
        return False
    has_stages = re.fullmatch(_FIRST_HEADING, names[0]) and any(map(_STAGE.match, rows[0]))
    return bool(has_stages) or any(map(any, signed))


def is_rows(text: str, reinforcer: str) -> bool:
    """Whether some line is the reinforcer's row, names the reinforcer, or has stages in bars."""
    row = rf"""[ \t,;|"*]*+{re.escape(reinforcer)}["*]*+[ :]*+[-,;\t|\d·.?_•…]"""
    return "|" in text or bool(
        re.search(rf"(?i)(?<![^\r\n])(?:{row}|\W{{0,9}}(?:reinforcer|amounts)\W*[:=])", text)
    )


def is_calmr(top: Top) -> bool:
    """Whether most cells are trials in calmr's notation, and none is one of ours."""
    named = 1 if top.header[0] else 2  # R numbers its rows under an empty heading
    cells = [c for row in top.rows for c in row[named:] if c not in ("", "NA", "TRUE", "FALSE")]
    trials = sum(bool(_CALMR_TRIALS.match(cell)) for cell in cells)
    is_ours = any(map(_SIGNED_TRIAL.search, top.header[1:] + cells)) or _has_arrows(top)
    return 2 * trials > len(cells) and not is_ours


def _has_arrows(top: Top) -> bool:
    """A design as papers write it, as in 16 x N→shock. Our own reader says how to write it."""
    return any(re.search(ARROW, cell) for row in (top.header, *top.rows) for cell in row)


# The whole sheet


class File(NamedTuple):
    """Where some of a sheet's rows come from. A DataFrame has no text."""

    name: str
    text: str
    header: list[str]
    header_line: int = 0
    short_lines: Sequence[int] = ()  # with fewer cells than the header
    full_comments: Sequence[int] = ()  # lines that start with #, but are as full as a row

    @property
    def title(self) -> str:
        """Whatever stands above the header."""
        above = islice(StringIO(self.text, newline=None), max(self.header_line - 1, 0))
        words = (
            words_of(line.strip("#\n")) for line in above if not line.startswith(("sep=", "`"))
        )
        return " ".join(harmless(" ".join(words)).split())

    def place(self, line: int | None = None) -> Place:
        """Of a line or, by default, of the header."""
        if not self.text:
            return Place(self.name)
        line = line or self.header_line
        text = next(islice(StringIO(self.text, newline=None), line - 1, None), "")
        return Place(self.name, line, 1, harmless(text.rstrip("\n")))

    def has(self, column: str) -> bool:
        return fold(column) in map(fold, self.header)


class Sheet(NamedTuple):
    files: list[File]
    header: list[str]
    rows: list[tuple[str, ...]]  # each as wide as the header
    origins: list[File]  # of each row
    lines: list[int]  # where each row starts in its file; in a DataFrame, its number from 0

    @property
    def file(self) -> str:
        return self.files[0].name

    def place(self) -> Place:
        """Of the header."""
        return self.files[0].place()

    def row_places(self) -> Iterator[Place]:
        texts = StringIO(self.files[0].text, newline=None).read().split("\n")
        return (Place(self.file, line, 1, harmless(texts[line - 1])) for line in self.lines)

    def column(self, at: int) -> list[str]:
        return [row[at] for row in self.rows]

    def read_column(self, at: int, read: Callable[[str], T]) -> list[T]:
        """Each different cell is read once. A ValueError from `read` has a cause and a mend."""
        cells, values = self.column(at), {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = read(cell)
            except InputError:
                raise
            except ValueError as error:
                raise self.error(cells.index(cell), at, *error.args) from None
        return [*map(values.__getitem__, cells)]

    def error(self, row: int, at: int, cause: str, mend: str = "") -> InputError:
        """An error at one cell."""
        file, line = self.origins[row], self.lines[row]
        if not file.text:
            return InputError(f"{cause}, in row {line:,}", file.place(), mend)
        place, before = file.place(line), self.rows[row][:at]
        if len(self.files) > 1:  # each has its own order of columns
            cells = dict(zip(map(fold, self.header), self.rows[row], strict=True))
            names = takewhile(lambda name: name != fold(self.header[at]), map(fold, file.header))
            before = tuple(cells.get(name, "") for name in names)
        for cell in before:
            place = place.of(cell).after(len(cell)) if cell in place.text else place
        return InputError(cause, place.of(self.rows[row][at]), mend)

    def keeping(self, is_kept: Sequence[bool]) -> Self:
        return self._replace(
            rows=[*compress(self.rows, is_kept)],
            origins=[*compress(self.origins, is_kept)],
            lines=[*compress(self.lines, is_kept)],
        )


def read_sheet(text: str, name: str) -> Sheet:
    """Empty rows are passed over, and so is a header that is repeated."""
    text = re.sub(_NO_CONTENT, "", text)
    if not (top := top_of(text)):
        mend = "A trial log has a line of column names, and then a line for each trial."
        raise InputError("there is no header here", Place(name), mend)
    limits.COLUMNS.check(text.count("\n") // 2, Place(name))  # every other line may be empty
    header = [""] * _has_row_names(top) + top.header
    short_lines, full_comments = list[int](), list[int]()
    file = File(name, text, [*map(harmless, header)], top.line, short_lines, full_comments)
    sheet, width = Sheet([file], file.header, [], [], []), len(header)
    names = set(filter(None, header))
    for line, row in _records(file, top.separator):
        if not any(row) or row == top.header:
            continue
        if row[0].startswith(("# ", "```")):
            full_comments += [line] * (len(row) == width and sum(map(bool, row)) > 1)
            continue
        if len(names.intersection(row)) >= max(len(names) - 1, 3):
            mend = "Give the files one by one, and their columns are matched by name."
            raise InputError("this is a second header, with other columns", file.place(line), mend)
        if len(row) < width:
            short_lines.append(line)
            row += [""] * (width - len(row))
        elif any(row[width:]):
            cause = f"this line has {counted(len(row), 'cell')}, and the header has {width}"
            mend = "A cell that holds a comma, such as a decimal comma, needs quotes round it."
            raise InputError(cause, file.place(line), mend)
        sheet.rows.append(tuple(row[:width]))
        sheet.origins.append(file)
        sheet.lines.append(line)
    return sheet


def _records(file: File, split_by: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each record under the header, with the line that it starts on."""
    lines = StringIO(file.text, newline=None).readlines()
    lines[-1] = lines[-1].rstrip("\n") + "\n"
    start = file.header_line - 1
    reader = csv.reader(lines[start:], delimiter=split_by, skipinitialspace=True)
    done = start
    for cells in reader:
        first, done = done, start + reader.line_num
        runs_on = done > first + 1 or (cells and cells[-1].endswith("\n"))
        if runs_on and _has_open_quote(lines[first:done], split_by, len(file.header)):
            place = file.place(first + 1)
            cause, mend = "this quote is not closed", 'Close it, or take the " out.'
            raise InputError(cause, place.at(max(place.text.rfind('"'), 0)), mend)
        if first > start:
            yield first + 1, [*map(str.strip, cells)]


def _has_open_quote(lines: Sequence[str], split_by: str, width: int) -> bool:
    """A cell may hold several lines, but not lines that are each as wide as a row."""
    try:
        list(csv.reader(lines, delimiter=split_by, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return all(line.count(split_by) >= width - 1 for line in lines if line.strip())


def _has_row_names(top: Top) -> bool:
    """R's write.table numbers its rows in a column that has no heading."""
    if any(len(row) != len(top.header) + 1 for row in top.rows):
        return False
    numbers, firsts = [row[0] for row in top.rows], [row[1] for row in top.rows]
    if not all(map(str.isdecimal, numbers)) or not any(row[-1] for row in top.rows):
        return False
    if any(float(last) >= float(number) for last, number in pairwise(numbers)):
        return False
    # A decimal comma also widens every row. But then the first heading would fit the numbers.
    if top.header[0].lower().startswith("trial"):
        return all(map(str.isdecimal, firsts)) and len(set(firsts)) > 2
    return top.separator != "," or len(list(groupby(firsts))) == len(set(firsts))


def joined(sheets: Sequence[Sheet]) -> Sheet:
    """One sheet after another, with their columns matched by name."""
    if len(sheets) == 1:
        return sheets[0]
    names = {fold(name): name for sheet in sheets for name in sheet.header if name}
    whole = Sheet([sheet.files[0] for sheet in sheets], list(names.values()), [], [], [])
    for sheet in sheets:
        own = [*map(fold, sheet.header)]
        if twice := [name for name in names if own.count(name) > 1]:
            raise InputError(f"there are two columns {names[twice[0]]}", sheet.place())
        columns = [own.index(name) if name in own else None for name in names]
        cells = ([""] * len(sheet.rows) if at is None else sheet.column(at) for at in columns)
        whole.rows.extend(zip(*cells, strict=True))
        whole.origins.extend(sheet.origins)
        whole.lines.extend(sheet.lines)
    return whole


def sheet_of_columns(data: Any) -> Sheet:
    """A DataFrame or a mapping of columns, with each cell as a CSV would hold it."""
    try:
        if _has_telling_index(data):
            data = data.reset_index()
        indices = [each.index for _, each in data.items() if hasattr(each, "reindex")]
        if not all(each.equals(indices[0]) for each in indices):
            raise InputError("these columns have different indices; make a DataFrame of them")
        header = [harmless(str(name)) for name, _ in data.items()]
        columns = [[*map(_as_cell, column)] for _, column in data.items()]
        rows = [*zip(*columns, strict=True)]
    except InputError:
        raise
    except (AttributeError, TypeError, ValueError):
        raise InputError("trials are a DataFrame, or a mapping of equally long columns") from None
    file = File("trials", "", header)
    sheet = Sheet([file], header, rows, [file] * len(rows), [*range(len(rows))])
    return sheet.keeping([*map(any, rows)])


def _has_telling_index(data: Any) -> bool:
    """Whether a DataFrame's index is more than its rows' numbers, and may name participants."""
    levels = getattr(getattr(data, "index", None), "names", ())
    names = [name for name in levels if name not in data]
    return bool(names) and (names != [None] or len(levels) > 1 or not data.index.is_unique)


def _as_cell(value: object) -> str:
    text = str(value).strip()
    if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT"):
        return ""
    return text.removesuffix(".0") if isinstance(value, float | np.floating) else text
