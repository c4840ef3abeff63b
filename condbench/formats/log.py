"""A trial log, with a line for each trial, becomes a table with a group for each participant."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise, permutations
from operator import or_
from typing import NamedTuple, TypeVar

import numpy as np

from condbench.design import limits
from condbench.design.channels import spelled
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER, Array, General
from condbench.design.table import Event, Outcome, ResolvedSetting, Source, Table
from condbench.design.text import fold, harmless, listed, quoted
from condbench.formats.sheet import Sheet
from condbench.reader.builder import GroupBuilder
from condbench.reader.lines import truth_of

T = TypeVar("T")

MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", ".", "-", "–", "—"}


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


def key_of(name: str) -> str:
    """Names that differ only in how they were typed are the same."""
    return fold(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFKC", name))).rstrip(".")


_USUAL = {
    "participant": "(participant|subject|subj|sub|ppt|animal|rat)(id|n|no|nr|number)?|p?id",
    "cues": r"(cues?|stimulus|stimuli|stim|cs)(\d+|left|right)?",
    "outcome": "outcome|us|ucs|f|shock|food|reward|reinforce(d|r|ment)",
    "response": "response|resp|rating|expectancy|prediction|choice|cr|scr",
}
_LIKE_CUES = re.compile(
    "[a-eg-mo-qsu-z]|tone|light|noise|(trial|cs|cue|stim|stimulus)(type|name|id)"
)

Names = str | Sequence[str] | None


class LogOptions(NamedTuple):
    """As the caller names them. `none` says that there is no such column."""

    participant: Names = None
    cues: Names = None
    outcome: str | None = None  # COL, or COL=PATTERN
    response: str | None = None
    compounds: str | None = None  # letters, words or names


def usual_roles(header: Sequence[str]) -> list[str]:
    return [role for role in _USUAL if _usual(header, role)]


def columns_for(sheet: Sheet, role: str, given: Names) -> list[int]:
    return _guessed(sheet, role) if given is None else _named(sheet, role, given)


def _guessed(sheet: Sheet, role: str) -> list[int]:
    found = _usual(sheet.header, role)
    names = [sheet.header[at] for at in found]
    are_numbered = all(re.search(r"(?i)(\d|left|right)$", name) for name in names)
    if len(found) > 1 and not (role == "cues" and are_numbered):
        raise _which_column(sheet, role, f"{listed(names, word='or')} could be the {role}")
    if not found and role == "outcome":
        raise _which_column(sheet, role, "no column is plainly the outcome")
    like_cues = [name for name in sheet.header if _LIKE_CUES.fullmatch(_key(name))]
    if not found and role == "cues" and like_cues:
        raise _which_column(sheet, role, f"{listed(like_cues)} could name the cues")
    return found


def _named(sheet: Sheet, role: str, given: str | Sequence[str]) -> list[int]:
    names = [given] if isinstance(given, str) else [*map(str, given)]
    folded = [*map(fold, sheet.header)]
    if isinstance(given, str) and fold(given) not in folded:
        names = [] if fold(given) == "none" else given.split(",")
    for name in names:
        if (count := folded.count(fold(name))) != 1:
            there = "are two columns" if count else "is no column"
            raise _which_column(sheet, role, f"there {there} {quoted(name)}")
    if (role in ("outcome", "response") and len(names) > 1) or (role == "outcome" and not names):
        raise _which_column(sheet, role, f"the {role} is one column")
    return [folded.index(fold(name)) for name in names]


def _which_column(sheet: Sheet, role: str, cause: str) -> InputError:
    columns = listed([name for name in sheet.header if name], 40)
    none = "" if role == "outcome" else f", or --{role} none"
    return InputError(
        cause, sheet.place(), f"The columns are {columns}.\nChoose with --{role} NAME{none}."
    )


def _usual(header: Sequence[str], role: str) -> list[int]:
    return [at for at, name in enumerate(header) if re.fullmatch(_USUAL[role], _key(name))]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


_LONE_CUE = "A"
_JOINT = re.compile(r"(?<=\S)\s*[+&](?=\s*\w)\s*")  # but not the sign that ends CS+
_SAMPLE = 200  # different cells, among which compounds are looked for


def read_cues(
    sheet: Sheet, columns: Sequence[int], compounds: str | None
) -> tuple[tuple[str, ...], list[int]]:
    """The channels, and the set of them in each trial."""
    if compounds not in (None, *_SPLITS):
        raise InputError(
            f"compounds is {listed([*_SPLITS], word='or')}, not {quoted(str(compounds))}"
        )
    spellings: dict[str, tuple[str, int]] = {}

    def members(names: Sequence[str]) -> int:
        for name in names:
            spellings.setdefault(key_of(name), (spelled(harmless(name)), 1 << len(spellings)))
        limits.CHANNELS.check(len(spellings), Place(sheet.file))
        return sum({spellings[key_of(name)][1] for name in names})

    def column(at: int) -> list[int]:
        cells = {row[at] for row in sheet.rows if row[at].casefold() not in MISSING}
        if cells and all(truth_of(cell) is not None for cell in cells):
            bit = members([sheet.header[at]])
            return read_column(sheet, at, lambda cell: bit if truth_of(cell) else 0)
        if not any(map(str.isdecimal, cells - {"0"})):
            cells.discard("0")  # among names, it means none
        if not compounds:
            _refuse_ambiguous_compounds(sheet, at, sorted(cells)[:_SAMPLE])
        split = _SPLITS[compounds or "names"]
        return read_column(sheet, at, lambda cell: members(split(cell)) if cell in cells else 0)

    sets = [0 if columns else members([_LONE_CUE])] * len(sheet.rows)
    for at in columns:
        sets = [*map(or_, sets, column(at))]
    if not spellings:
        raise _which_column(sheet, "cues", "no trial has a cue")
    return tuple(name for name, _ in spellings.values()), sets


def _letters(cell: str) -> list[str]:
    """The cues of a cell such as AB, AB+ or A+B."""
    letters = [*"".join(_words(cell)).upper().rstrip("+-")]
    are_cues = "".join(letters).isalpha() and len(set(letters)) == len(letters)
    return letters if are_cues else [cell]


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\s,/&]+", _JOINT.sub(" ", cell)) or [cell]


_SPLITS: dict[str, Callable[[str], list[str]]] = {
    "letters": _letters,
    "words": _words,
    "names": lambda cell: [cell],
}


def _refuse_ambiguous_compounds(sheet: Sheet, at: int, cells: list[str]) -> None:
    has_words = any(
        _JOINT.search(cell) or set(_words(cell)) & (set(cells) - {cell}) for cell in cells
    )
    sets = {frozenset(_letters(cell)) for cell in cells if cell.isupper() or len(cell) < 4}
    has_letters = any(a < b or (a & b and len(a) == len(b) == 2) for a, b in permutations(sets, 2))
    if has_words or has_letters:
        how = "words for a cue a word" if has_words else "letters for a cue a letter"
        cause = f"in {sheet.header[at]}, {listed(cells, 4)} could be compounds or names"
        raise InputError(cause, sheet.place(), f"Say --compounds {how}, or --compounds names.")


_TRIAL_NUMBER = re.compile(r"(?i)trial[\W_]?(n|no|nr|num|number)?")
_MISSING_CODES = ("-9", "99", "-99", "999", "-999", "9999", "-9999")


def read_log(sheet: Sheet, options: LogOptions) -> Table:
    if not sheet.rows:
        raise InputError("there are no trials under this header", sheet.place())
    limits.COLUMNS.check(len(sheet.rows), Place(sheet.file))
    name, is_matched, pattern = (options.outcome or "").partition("=")
    given = options._asdict() | {"outcome": name or None}
    found = {role: columns_for(sheet, role, given[role]) for role in LogOptions._fields[:4]}
    channels, cues = read_cues(sheet, found["cues"], options.compounds)
    outcomes = _outcomes(sheet, found["outcome"][0], pattern if is_matched else None)
    responses, coding = _responses(sheet, found["response"][0]) if found["response"] else (None, "")

    participants, groups = _participants(sheet, found["participant"]), {}
    _check_order(sheet, participants.values())
    kinds: dict[tuple[int, int], int] = {}
    sequence = np.array(
        [kinds.setdefault(each, len(kinds)) for each in zip(cues, outcomes, strict=True)]
    )
    trials = [(Event(members, Outcome(outcome)),) for members, outcome in kinds]
    for name, rows in participants.items():
        builder = GroupBuilder(channels=channels)
        builder.add_sequence(trials, sequence[rows])
        place = Place(sheet.file, sheet.lines[rows[0] + 1] if sheet.lines else 1)
        groups[name] = builder.group(name, place, None if responses is None else responses[rows])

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
