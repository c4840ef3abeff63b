"""What a cell of a trial log stands for."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from condbench.design.errors import InputError
from condbench.design.text import fold
from condbench.formats.sheet import Sheet

T = TypeVar("T")

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", ".", "-", "–", "—"}
_TRUTH = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}


def read_column(sheet: Sheet, at: int, read: Callable[[str], T]) -> list[T]:
    """Each different cell is read once. `read` raises ValueError with the cause and the mend."""
    cells, values = [row[at] for row in sheet.rows], {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = read(cell)
        except InputError:
            raise
        except ValueError as error:
            cause, mend = error.args
            raise at_row(sheet, cells.index(cell), at, cause, mend) from None
    return [*map(values.__getitem__, cells)]


def at_row(sheet: Sheet, row: int, at: int, cause: str, mend: str) -> InputError:
    """A DataFrame has no lines to point at."""
    where = "" if sheet.lines else f", in row {row:,}"
    return InputError(cause + where, sheet.place(row, sheet.rows[row][at]), mend)


def truth_of(cell: str) -> int | None:
    return _TRUTH.get(re.sub(r"(?<=^[01])([.,]0+)?(e[-+]?0+)?$", "", cell.casefold()))


def key_of(name: str) -> str:
    """Names that differ only in how they were typed are the same."""
    return fold(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFKC", name))).rstrip(".")
