"""A trial log, with a line for each trial, becomes a table with a group for each participant."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER, Array, General
from condbench.design.table import Event, Group, Outcome, ResolvedSetting, Source, Table
from condbench.design.text import fold, harmless, listed, quoted
from condbench.formats.log_cells import MISSING, at_row, key_of, read_column, truth_of
from condbench.formats.log_columns import Roles, columns_for
from condbench.formats.log_cues import read_cues
from condbench.formats.sheet import Sheet

_TRIAL_NUMBER = re.compile(r"(?i)trial[\W_]?(n|no|nr|num|number)?")
_MISSING_CODES = ("-9", "99", "-99", "999", "-999", "9999", "-9999")


def read_log(sheet: Sheet, roles: Roles) -> Table:
    if not sheet.rows:
        raise InputError("there are no trials under this header", sheet.place())
    limits.COLUMNS.check(len(sheet.rows), Place(sheet.file))
    name, is_matched, pattern = (roles.outcome or "").partition("=")
    given = roles._asdict() | {"outcome": name or None}
    found = {role: columns_for(sheet, role, given[role]) for role in Roles._fields[:4]}
    channels, cues = read_cues(sheet, found["cues"], roles.compounds)
    outcomes = _outcomes(sheet, found["outcome"][0], pattern if is_matched else None)
    responses, coding = _responses(sheet, found["response"][0]) if found["response"] else (None, "")

    participants, groups = _participants(sheet, found["participant"]), {}
    _check_order(sheet, participants.values())
    for name, rows in participants.items():
        kinds: dict[tuple[int, int], int] = {}
        sequence = np.array([kinds.setdefault((cues[at], outcomes[at]), len(kinds)) for at in rows])
        trials = tuple((Event(members, Outcome(outcome)),) for members, outcome in kinds)
        place = Place(sheet.file, sheet.lines[rows[0] + 1] if sheet.lines else 1)
        group = Group(name, name, place, channels, trials, sequence, np.array([len(rows)]))
        groups[name] = group._replace(responses=None if responses is None else responses[rows])

    said = {role: listed([sheet.header[at] for at in own]) or "none" for role, own in found.items()}
    said["cues"] += f" ({listed(channels, 8)})" if found["cues"] else ""
    said["response"] += coding
    about = f"A trial log, with columns for {'; '.join(map(': '.join, said.items()))}."
    reinforcer = next(name for name in ("F", "US", "F_") if fold(name) not in map(fold, channels))
    label = General.label.name, sheet.header[found["outcome"][0]][:30]
    entries = (
        () if is_matched else (ResolvedSetting(*label, Source.FILE, Place(sheet.file), reinforcer),)
    )
    description = (f"{sheet.title} {about}".strip(),)
    return Table(sheet.file, groups, description, entries, reinforcer=reinforcer)


def _participants(sheet: Sheet, columns: Sequence[int]) -> dict[str, list[int]]:
    if not columns:
        return {"Group 1": [*range(len(sheet.rows))]}
    spellings: dict[str, str] = {}

    def read(cell: str) -> str:
        if not cell:
            raise ValueError("this trial has no participant", "Name one on every line.")
        return spellings.setdefault(key_of(cell), " ".join(harmless(cell).split()))

    rows: dict[tuple[str, ...], list[int]] = {}
    names = zip(*(read_column(sheet, at, read) for at in columns), strict=True)
    for row, name in enumerate(names):
        rows.setdefault(name, []).append(row)
    joint = " " if len({" ".join(name) for name in rows}) == len(rows) else " | "
    return {joint.join(name): own for name, own in rows.items()}


def _check_order(sheet: Sheet, participants: Iterable[list[int]]) -> None:
    """Numbers that repeat are those of blocks. Any others must count up."""
    at = next((at for at, name in enumerate(sheet.header) if _TRIAL_NUMBER.fullmatch(name)), None)
    if at is None:
        return
    numbers = read_column(sheet, at, lambda cell: int(cell[:18]) if cell.isdecimal() else 0)
    for rows in participants:
        late = [row for last, row in pairwise(rows) if 0 < numbers[row] < numbers[last]]
        if late and len({numbers[row] for row in rows}) == len(rows):
            mend = (
                f"Sort the lines by it. If their order is the true one, rename {sheet.header[at]}."
            )
            raise at_row(sheet, late[0], at, "this trial's number is out of order", mend)


def _outcomes(sheet: Sheet, at: int, pattern: str | None) -> list[int]:
    def read(cell: str) -> int:
        if pattern is not None:
            return fnmatchcase(cell.casefold(), pattern.casefold())
        if (truth := Outcome.PROBE if cell == "?" else truth_of(cell)) is None:
            cause = f"{quoted(cell)} is no outcome" if cell else "this trial has no outcome"
            mend = "An outcome is 0 or 1, true or false, yes or no, or ? for a test.\n"
            raise ValueError(cause, f"{mend}Or give a pattern: --outcome '{sheet.header[at]}=yes*'")
        return truth

    outcomes = read_column(sheet, at, read)
    if pattern is not None and not any(outcomes):
        cause = f"nothing in {sheet.header[at]} matches {quoted(pattern)}"
        cells = listed(sorted({row[at] for row in sheet.rows}), 8)
        mend = f"Its cells are {cells}. A pattern is a whole cell, in which * stands for anything."
        raise InputError(cause, sheet.place(), mend)
    return outcomes


def _responses(sheet: Sheet, at: int) -> tuple[Array, str]:
    """With a word on their coding. Of two words the later in the alphabet is 1, as yes is."""
    cells = [row[at].casefold() for row in sheet.rows]
    commonest = [cell for cell, _ in Counter(cells).most_common() if cell not in MISSING][:2]
    are_words = not any(re.match(NUMBER, cell) for cell in commonest)
    ranked = enumerate(sorted(commonest) if are_words else ())
    words = {word: rank if (truth := truth_of(word)) is None else truth for rank, word in ranked}

    def read(cell: str) -> float:
        if cell.casefold() in MISSING or cell.casefold() in words:
            return words.get(cell.casefold(), math.nan)
        number = cell.removesuffix("%").strip()
        plain = number.replace(",", ".").replace("−", "-")
        if words or not (re.fullmatch(NUMBER, number) and abs(float(plain)) < 1e100):
            mend = "A response is a number, or one of two words. A missing one is empty, NA or NaN."
            raise ValueError(f"{quoted(cell)} is no response", mend)
        return float(plain)

    values = np.array(read_column(sheet, at, read), float)
    for code in sorted(set(_MISSING_CODES) & set(cells)):
        others = values[np.isfinite(values) & (values != float(code))]
        if len(others) and abs(float(code) - others).min() > 3 * np.ptp(others):
            mend = f"If so, leave such cells empty. If it is a response, write {code}.0"
            raise at_row(
                sheet, cells.index(code), at, f"{code} could mean a missing response", mend
            )
    return values, "".join(f" ({word} is 1)" for word, value in words.items() if value)
