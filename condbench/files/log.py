"""A trial log, with a line for each trial, becomes a table with a group for each participant."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from itertools import permutations
from operator import or_
from typing import TypeVar

import numpy as np

from condbench.design import limits
from condbench.design.channels import spelled
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER, Array, General
from condbench.design.table import Entry, Event, Group, Outcome, Source, Table
from condbench.design.text import fold, harmless, listed, quoted
from condbench.files.log_columns import Roles, columns_for, doubt
from condbench.reader.sheet import Sheet

T = TypeVar("T")

_MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "."}
_TRUTH = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}
_LONE_CUE = "A"


def read_log(sheet: Sheet, roles: Roles) -> Table:
    if not sheet.rows:
        raise InputError("there are no trials under this header", sheet.place())
    limits.COLUMNS.check(len(sheet.rows), Place(sheet.file))
    name, is_matched, pattern = (roles.outcome or "").partition("=")
    given = roles._asdict() | {"outcome": name or None}
    found = {role: columns_for(sheet, role, given[role]) for role in Roles._fields[:4]}
    channels, cues = _cues(sheet, found["cues"], roles.compounds)
    outcomes = _outcomes(sheet, found["outcome"][0], pattern if is_matched else None)
    responses = _responses(sheet, found["response"][0]) if found["response"] else None

    groups = {}
    for participant, rows in _participants(sheet, found["participant"]).items():
        kinds: dict[tuple[int, int], int] = {}
        sequence = np.array([kinds.setdefault((cues[at], outcomes[at]), len(kinds)) for at in rows])
        trials = tuple((Event(members, Outcome(outcome)),) for members, outcome in kinds)
        place = Place(sheet.file, sheet.lines[rows[0] + 1] if sheet.lines else 1)
        groups[participant] = Group(
            participant,
            participant,
            place,
            channels,
            trials,
            sequence,
            np.array([len(rows)]),
            responses=None if responses is None else responses[rows],
        )
    named = (f"{listed([sheet.header[at] for at in own]) or 'none'}" for own in found.values())
    said = "; ".join(f"{role}: {names}" for role, names in zip(found, named, strict=True))
    reinforcer = next(name for name in ("F", "US", "F_") if fold(name) not in map(fold, channels))
    label = General.label.name, sheet.header[found["outcome"][0]][:30]
    entries = () if is_matched else (Entry(*label, Source.FILE, Place(sheet.file), reinforcer),)
    description = (f"{sheet.title} A trial log, with columns for {said}.".strip(),)
    return Table(sheet.file, groups, description, entries, reinforcer=reinforcer)


def _column(sheet: Sheet, at: int, read: Callable[[str], T]) -> list[T]:
    """Each different cell is read once. `read` raises ValueError with the cause and the mend."""
    cells, values = [row[at] for row in sheet.rows], {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = read(cell)
        except ValueError as error:
            cause, mend = error.args
            where = "" if sheet.lines else f", in row {cells.index(cell):,}"
            raise InputError(cause + where, sheet.place(cells.index(cell), cell), mend) from None
    return [*map(values.__getitem__, cells)]


def _truth(cell: str) -> int | None:
    return _TRUTH.get(re.sub(r"(?<=^[01])([.,]0+)?(e[-+]?0+)?$", "", cell.casefold()))


def _key(name: str) -> str:
    """Names that differ only in how they were typed are the same."""
    return fold(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFKC", name))).rstrip(".")


def _participants(sheet: Sheet, columns: Sequence[int]) -> dict[str, list[int]]:
    if not columns:
        return {"Group 1": [*range(len(sheet.rows))]}
    spellings: dict[str, str] = {}

    def read(cell: str) -> str:
        if not cell:
            raise ValueError("this trial has no participant", "Name one on every line.")
        return spellings.setdefault(_key(cell), " ".join(harmless(cell).split()))

    rows: dict[tuple[str, ...], list[int]] = {}
    for row, name in enumerate(zip(*(_column(sheet, at, read) for at in columns), strict=True)):
        rows.setdefault(name, []).append(row)
    joint = " " if len({" ".join(name) for name in rows}) == len(rows) else " | "
    return {joint.join(name): own for name, own in rows.items()}


def _cues(
    sheet: Sheet, columns: Sequence[int], compounds: str | None
) -> tuple[tuple[str, ...], list[int]]:
    """The channels, and the set of them in each trial."""
    if compounds not in (None, "letters", "names"):
        raise InputError(f"compounds is letters or names, not {quoted(str(compounds))}")
    spellings: dict[str, tuple[str, int]] = {}

    def members(names: Sequence[str]) -> int:
        own = {
            spellings.setdefault(_key(n), (spelled(harmless(n)), 1 << len(spellings)))
            for n in names
        }
        limits.CHANNELS.check(len(spellings), Place(sheet.file))
        return sum(bit for _, bit in own)

    def column(at: int) -> list[int]:
        cells = {row[at] for row in sheet.rows if row[at].casefold() not in _MISSING}
        if cells and all(_truth(cell) is not None for cell in cells):
            bit = members([sheet.header[at]])
            return _column(sheet, at, lambda cell: bit if _truth(cell) else 0)
        split = _letters if _is_split(sheet, at, cells, compounds) else lambda cell: []
        return _column(
            sheet, at, lambda cell: members(split(cell) or [cell]) if cell in cells else 0
        )

    sets = [0 if columns else members([_LONE_CUE])] * len(sheet.rows)
    for at in columns:
        sets = [*map(or_, sets, column(at))]
    if not spellings:
        raise doubt(sheet, "cues", "no trial has a cue")
    return tuple(name for name, _ in spellings.values()), sets


def _letters(cell: str) -> list[str]:
    """The cues of a cell such as AB or AB+, if it could be a compound."""
    letters = list(cell.upper().rstrip("+-"))
    return letters if "".join(letters).isalpha() and len(set(letters)) == len(letters) else []


def _is_split(sheet: Sheet, at: int, cells: set[str], compounds: str | None) -> bool:
    if compounds:
        return compounds == "letters"
    sets = {
        frozenset(_letters(cell)) for cell in sorted(cells)[:200] if cell.isupper() or len(cell) < 4
    }
    for a, b in permutations(filter(None, sets), 2):
        if a < b or (a & b and len(a) == len(b) == 2):
            cause = f"in {sheet.header[at]}, {listed(sorted(cells), 4)} could be compounds or names"
            mend = "Say --compounds letters for a cue a letter, or --compounds names."
            raise InputError(cause, sheet.place(), mend)
    return False


def _outcomes(sheet: Sheet, at: int, pattern: str | None) -> list[int]:
    def read(cell: str) -> int:
        if pattern is not None:
            return fnmatchcase(cell.casefold(), pattern.casefold())
        if (truth := Outcome.PROBE if cell == "?" else _truth(cell)) is None:
            cause = f"{quoted(cell)} is no outcome" if cell else "this trial has no outcome"
            mend = "An outcome is 0 or 1, true or false, yes or no, or ? for a test.\n"
            raise ValueError(cause, f"{mend}Or give a pattern: --outcome '{sheet.header[at]}=yes*'")
        return truth

    outcomes = _column(sheet, at, read)
    if pattern is not None and not any(outcomes):
        cells = listed(sorted({row[at] for row in sheet.rows}), 8)
        mend = f"Its cells are {cells}. A pattern is a whole cell, in which * stands for anything."
        raise InputError(
            f"nothing in {sheet.header[at]} matches {quoted(pattern)}", sheet.place(), mend
        )
    return outcomes


def _responses(sheet: Sheet, at: int) -> Array:
    """Numbers; or two words, of which the later in the alphabet is 1, as yes and true are."""
    cells = {row[at].casefold() for row in sheet.rows} - _MISSING
    are_words = len(cells) <= 2 and not any(re.match(NUMBER, cell) for cell in cells)
    ranked = enumerate(sorted(cells) if are_words else ())
    words = {word: _TRUTH.get(word, rank) for rank, word in ranked}

    def read(cell: str) -> float:
        if cell.casefold() in _MISSING or cell.casefold() in words:
            return words.get(cell.casefold(), math.nan)
        number = cell.removesuffix("%").strip()
        plain = number.replace(",", ".").replace("−", "-")
        if not (re.fullmatch(NUMBER, number) and abs(float(plain)) < 1e100):
            mend = "A response is a number. A missing one is empty, NA or NaN."
            raise ValueError(f"{quoted(cell)} is no response", mend)
        return float(plain)

    return np.array(_column(sheet, at, read), float)
