"""Reads the responses of a trial log: numbers or choices, and the codes for missing ones."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from shlex import quote

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import NUMBER, Array
from condbench.design.text import quoted
from condbench.formats.log_columns import (
    EMPTY,
    Role,
    Roles,
    as_float,
    cells_of,
    filled_cells,
    key_of,
    truth_in,
)
from condbench.formats.sheet import Sheet
from condbench.reader.lines import number_of, truth_of

_MISSING_CODE = re.compile(r"-\d+|-?9+(\.9+)?|9+[78]|(\d)\2+|100+|127|255|32767|65535|2147483647")
_MOST_CODES = 3  # at either end of the responses
_COULD_BE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def read_responses(sheet: Sheet, role: Role, codes: Collection[float | str]) -> Array:
    """A number for each row, or NaN where there is none."""
    at, cells = role.columns[0], sheet.column(role.columns[0])
    filled = filled_cells(cells)
    if role.value is not None:  # beside a word, none may be the other choice
        filled |= {cell for cell in set(cells) if key_of(cell) == "none"}
    filled = {cell for cell in filled if _as_code(cell) not in codes}
    counts = Counter(cell for cell in cells if cell in filled)
    words = sum(count for cell, count in counts.items() if not re.match(NUMBER, cell))
    if role.value is not None or 2 * words > counts.total():
        return _choices(sheet, at, role.value, counts)
    values = _numbers(sheet, at, filled)
    if "none" not in codes and (suspects := _possible_codes(values[np.isfinite(values)])):
        named = ",".join(f"{code:.10g}" for code in suspects)
        cause = f"{suspects[0]:.10g} could be a code for a missing response"
        mend = f"If it is, say --missing={named}. If it is a response, say --missing none."
        raise sheet.error(int(np.argmax(values == suspects[0])), at, cause, mend)
    return values


def missing_codes(missing: object) -> set[float | str]:
    """What the caller says stands for no response: as text with commas, one number, or several."""
    if isinstance(missing, str) or not isinstance(missing, Iterable):
        missing = [] if missing is None else str(missing).split(",")
    return {_as_code(str(code).strip()) for code in missing}


def _as_code(cell: str) -> float | str:
    """So that −99, -99.0 and -99 are the same."""
    return key_of(cell) if (number := as_float(cell)) is None else number


def _numbers(sheet: Sheet, at: int, filled: set[str]) -> Array:
    clear = [cell for cell in filled if not _COULD_BE_THOUSANDS.fullmatch(cell)]
    has_decimal_comma = any("," in cell and re.fullmatch(NUMBER, cell) for cell in clear)

    def read(cell: str) -> float:
        if cell not in filled:
            return math.nan
        text = cell.removesuffix("%").strip()
        if _COULD_BE_THOUSANDS.fullmatch(text) and ("," in text) != has_decimal_comma:
            whole, fraction = re.split("[.,]", text)
            cause = f"{text} could be {whole}{fraction} or {whole} and a fraction"
            raise ValueError(cause, "Save the numbers with no marks between their thousands.")
        if (number := number_of(text.replace(",", "."))) is None or not abs(number) < 1e100:
            mend = "A response is a plain number. For a missing one, leave it empty or write NA."
            code = quote(f"--missing={cell}")
            raise ValueError(f"{quoted(cell)} is no response", f"{mend}\nOr say {code}")
        return number

    return np.array(sheet.read_column(at, read), float)


def _choices(sheet: Sheet, at: int, word: str | None, counts: Counter[str]) -> Array:
    """1 for the word that the caller names, or for yes; 0 for the one other word."""
    heading, by_word = sheet.header[at], Counter[float | str]()
    for cell, count in counts.items():
        by_word[_as_code(cell)] += count
    if word is None:
        values = {_as_code(cell): truth for cell in counts if (truth := truth_in(cell)) is not None}
        if 2 * sum(map(by_word.__getitem__, values)) <= by_word.total():
            example = quote(f"{heading}={next(iter(counts))}")
            mend = f"{cells_of(sheet, at)}\nSay which is 1, as in --response {example}"
            raise InputError(f"the responses in {heading} are words", sheet.place(), mend)
    elif (one := _as_code(word)) not in map(_as_code, set(sheet.column(at))):
        cause = f"no response in {heading} is {quoted(word)}"
        raise InputError(cause, sheet.place(), cells_of(sheet, at))
    else:
        other = next((each for each, _ in by_word.most_common() if each != one), one)
        values = {other: False, one: True}

    def read(cell: str) -> float:
        if _as_code(cell) not in values and cell in counts:
            mend = f"If it means that there was none, say {quote(f'--missing={cell}')}"
            raise ValueError(f"{quoted(cell)} is no response: there are two others", mend)
        return values.get(_as_code(cell), math.nan)

    return np.array(sheet.read_column(at, read), float)


def _possible_codes(values: Array) -> list[float]:
    """The few values that lie far from the rest, are alone in being negative, or spoil a choice."""
    every = np.unique(values).tolist()
    rest = _without_far_codes(_without_far_codes(every, 1)[::-1], -1)[::-1]
    negative = [value for value in rest if value < 0]
    is_a_scale = bool(rest) and rest[0] == -rest[-1] != -1  # such as −3 to 3
    are_few = len(negative) <= min(_MOST_CODES, len(rest) - 1)
    if are_few and not is_a_scale and all(map(_is_like_a_code, negative)):
        rest = rest[len(negative) :]
    if rest == [0, 1, 2] and np.mean(values == 0) < 0.1:
        rest = [1, 2]
    return sorted(set(every) - set(rest))


def _without_far_codes(ordered: list[float], sign: int) -> list[float]:
    """Without the last few, of that sign, if they lie beyond the rest by more than its range.

    The commonest codes, such as −99, need only stand well apart.
    """
    for count in range(min(_MOST_CODES, len(ordered) - 2), 0, -1):
        near, far = ordered[:-count], ordered[-count:]
        share = 1 / 4 if re.fullmatch("-?99+", f"{far[0]:.10g}") and len(near) > 9 else 1
        is_far = abs(far[0] - near[-1]) > share * abs(near[-1] - near[0])
        if is_far and sign * far[0] > 0 and max(near) > 0 and any(map(_is_like_a_code, far)):
            return near
    return ordered


def _is_like_a_code(value: float) -> bool:
    return bool(_MISSING_CODE.fullmatch(f"{value:.10g}"))


def check_responses_with_no_cue(sheet: Sheet, roles: Roles, rows: Iterable[int]) -> None:
    """Such a line may be no trial at all. Or a column of 0 and 1 may name two cues."""
    outcome, response = roles.outcome.columns[0], roles.response.columns[0]
    is_lone_guess = len(roles.cues.columns) == 1 and not roles.cues.is_named
    for row in rows:
        cells, at = sheet.rows[row], roles.cues.columns[0]
        if cells[outcome].casefold() in EMPTY - {"none", "-"}:
            cause = "this line has a response, but no cue and no outcome"
            mend = "Put each response on its trial's line, or drop this with --where COL=PATTERN."
            raise sheet.error(row, response, cause, mend)
        if is_lone_guess and truth_of(cells[at]) is not None:
            heading, names = sheet.header[at], ",".join(sorted(filled_cells(sheet.column(at))))
            cause = f"this line has a response, so is {cells[at]} another cue, or none?"
            as_cue, as_none = quote(f"{heading}={names}"), quote(heading)
            mend = f"If it is a cue, say --cues {as_cue}. If it is none, say --cues {as_none}."
            raise sheet.error(row, at, cause, mend)
