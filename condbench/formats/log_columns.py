"""Which lines of a trial log are trials, and which of its columns holds what.

A column is taken by its name only if no other could be meant. Otherwise the caller is asked.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from itertools import compress
from typing import NamedTuple

from condbench.design.errors import InputError
from condbench.design.settings import NUMBER
from condbench.design.text import fold, listed, quoted
from condbench.formats.options import LogOptions, OneOrMany
from condbench.formats.sheet import Sheet
from condbench.reader.lines import truth_of

# What programs write in a cell that has no value, in any letter case.
NO_VALUE = {"na", "n/a", "#n/a", "nan", "<na>", "null", "none", "undefined", "[]"}
EMPTY = {"", *NO_VALUE, *".-−–—"}

_USUAL = {
    "participant": "(participant|subject|subj|sub|ppt|animal|rat)(id|n|no|nr|number)?|p?id",
    "cues": r"(cues?|stimulus|stimuli|stim|cs)(\d+|left|right)?",
    "outcome": "outcome|us|ucs|f|shock|food|reward|reinforce(d|r|ment)",
    "response": "response|resp|rating|expectancy|prediction|choice|cr|scr",
}
_TRIAL_NUMBER = "trial(n|no|nr|num|number|index)?|.*thisn"  # the last is PsychoPy's
_ROW_NUMBER = r"|unnamed\d+|x|\d"  # what pandas and R call a column that was saved with no name
_TOTAL = re.compile(r"(?i)(\S+ )?(totals?|sum|means?|average|avg)( of .+)?:?|median|s[de]|sem")


class Role(NamedTuple):
    """The columns that hold the participant, the cues, the outcome or the response."""

    columns: list[int]
    value: str | None = None  # what the caller wrote after COL=
    is_named: bool = False  # by the caller


class Roles(NamedTuple):
    participant: Role
    cues: Role
    outcome: Role
    response: Role


# Cells


def key_of(name: str) -> str:
    """What is left of a name once the ways of typing it are taken away."""
    plain = re.sub(r"[\0\u200b\ufeff]|^\*\*|\*\*$", "", unicodedata.normalize("NFKC", name))
    plain = re.sub(r"^(\d+)[.,]0$", r"\1", plain)  # a whole number, once it has been a float
    return fold(re.sub("[−–]", "-", plain)).rstrip(".")


def truth_in(cell: str) -> bool | None:
    return {"y": True, "n": False}.get(cell.casefold(), truth_of(cell))


def filled_cells(cells: Collection[str]) -> set[str]:
    """The different cells that hold something. Beside a + cell, so does a dash."""
    different = set(cells)
    empty = {word for word in EMPTY if key_of(word) != "-"} if "+" in different else EMPTY
    return {cell for cell in different if cell.casefold() not in empty}


# Patterns


def matching(sheet: Sheet, at: int, pattern: str) -> set[str]:
    """The cells of a column that are the pattern, in which * is any text, and 1 is 1.0."""
    cells, escaped = set(sheet.column(at)), re.sub(r"([\[?])", r"[\1]", pattern)
    filled = [cell for cell in cells if cell.casefold() not in EMPTY or cell == pattern != ""]
    matched = {cell for cell in filled if fnmatchcase(cell, escaped)}
    if (number := as_float(pattern)) is not None:
        matched |= {cell for cell in filled if as_float(cell) == number}
    if not matched:
        cause = f"nothing in {sheet.header[at]} matches {quoted(pattern)}"
        mend = "A pattern is a whole cell, in its letter case. * stands for any text."
        raise InputError(cause, sheet.place(), f"{mend}\n{cells_of(sheet, at)}")
    return matched


def as_float(cell: str) -> float | None:
    """The number that a cell would be, with any comma as a decimal point."""
    return float(cell.replace("−", "-").replace(",", ".")) if re.fullmatch(NUMBER, cell) else None


def matching_any(sheet: Sheet, at: int, patterns: str) -> list[set[str]]:
    """The cells that each of PATTERN,PATTERN matches."""
    each = [matching(sheet, at, pattern) for pattern in split_patterns(sheet, at, patterns)]
    cells = sheet.column(at)
    spellings = {cell.casefold(): cell for matched in each for cell in matched}
    for cell in sorted(set(cells).difference(*each)):
        if alike := spellings.get(cell.casefold()):
            cause = f"{quoted(patterns)} matches {quoted(alike)} but not {quoted(cell)}"
            mend = "They differ only in letter case. Write them alike, or list both with a comma."
            raise sheet.error(cells.index(cell), at, cause, mend)
    return each


def split_patterns(sheet: Sheet, at: int, patterns: str) -> list[str]:
    """Commas split them, unless the whole is just what some cell holds."""
    return [patterns] if patterns in sheet.column(at) else [*map(str.strip, patterns.split(","))]


def cells_of(sheet: Sheet, at: int) -> str:
    """A sentence that says what a column holds."""
    cells = [*map(quoted, filter(None, dict.fromkeys(sheet.column(at))))]
    return f"Its cells are {listed(cells, 8) or 'empty'}."


# Lines


def lines_matching(
    sheet: Sheet, option: str, conditions: OneOrMany
) -> tuple[list[bool], list[int]]:
    """Whether each line meets every COL=PATTERN, and the columns that those name."""
    is_kept, columns = [True] * len(sheet.rows), []
    for condition in _as_list(conditions):
        name, patterns = _split(sheet, condition)
        if patterns is None:
            raise InputError(f"{option} is COL=PATTERN, as in phase=test*, not {quoted(condition)}")
        columns.append(at := _column_called(sheet, name, f"--{option} COL=PATTERN"))
        matched = set().union(*matching_any(sheet, at, patterns))
        is_kept = [
            kept and row[at] in matched for kept, row in zip(is_kept, sheet.rows, strict=True)
        ]
    with_lines = {file.name for file in compress(sheet.origins, is_kept)}
    for file in (file for file in sheet.files if file.name not in with_lines):
        mend = "A line must meet each. For either of two values, write COL=ONE,OTHER."
        cause = f"no line meets every --{option}" if columns else "there are no trials here"
        raise InputError(cause, file.place(), mend if columns else "")
    return is_kept, columns


def refuse_lines_that_are_no_trials(sheet: Sheet) -> None:
    """A line of units under the header, one of totals, or the only one that lacks a cell."""
    mend = "Take it out, or keep only the trials with --where COL=PATTERN."
    if _starts_with_units(sheet):
        raise sheet.error(0, 0, "this is a line of units or labels, and not a trial", mend)
    for at in range(min(len(sheet.header), 3)):
        cells = sheet.column(at)
        for word in filter(_TOTAL.fullmatch, dict.fromkeys(cells)):
            rows = [row for row, cell in enumerate(cells) if cell == word]
            if rows == [len(cells) - 1] or all(_is_sparse(sheet, row) for row in rows):
                raise sheet.error(rows[0], at, "this is a line of totals, and not a trial", mend)
    for file in (file for file in sheet.files if file.full_comments):
        cause = "this line starts with #, so is it a comment or a trial?"
        raise InputError(cause, file.place(file.full_comments[0]), "Take out the line, or the #.")
    # Some programs drop every empty cell from the ends of lines. One alone is a slip.
    for file, line in zip(sheet.origins, sheet.lines, strict=True):
        if file.short_lines == [line]:
            cause = f"this is the only line with fewer cells than the header's {len(file.header)}"
            mend = "Has it lost a separator? If its last cell is empty, write NA there."
            raise InputError(cause, file.place(line), mend)


def _starts_with_units(sheet: Sheet) -> bool:
    """Whether the first row has no number, where the rows under it have."""
    first, *others = sheet.rows[:20]
    if any(re.fullmatch(NUMBER, cell) for cell in first):
        return False
    labels = [
        cell
        for at, cell in enumerate(first)
        if cell.casefold() not in EMPTY - {"-"}
        and 2 * sum(bool(re.fullmatch(NUMBER, row[at])) for row in others) > len(others)
    ]
    return len(labels) > 1 and all(truth_of(cell) is None for cell in labels)


def _is_sparse(sheet: Sheet, row: int) -> bool:
    return sheet.rows[row].count("") > sheet.rows[row - 1].count("")


# Columns


def usual_roles(header: Sequence[str]) -> list[str]:
    """The roles for which the header has a usual name."""
    return [role for role, names in _USUAL.items() if _called(header, names)]


def trial_number_columns(sheet: Sheet) -> list[int]:
    """The column that numbers the trials, if there is one. Each file may head it differently."""
    columns = _called(sheet.header, _TRIAL_NUMBER)
    by_file = ([at for at in columns if file.has(sheet.header[at])] for file in sheet.files)
    return sorted({own[0] for own in by_file if own})


def block_columns(sheet: Sheet) -> list[int]:
    """Those within which a participant's trials may be numbered."""
    return _called(sheet.header, "(block|phase|stage|session|run|day|part)(id|n|no|nr|num|number)?")


def group_columns(sheet: Sheet) -> list[int]:
    """Those that no participant could change, and within which they may be numbered."""
    return _called(sheet.header, "(group|cohort|squad|batch|lab|site|study|experiment)(id|name)?")


def find_roles(sheet: Sheet, options: LogOptions, filters: Collection[int]) -> Roles:
    """`filters` are the columns that chose the lines. All that is unclear is asked at once."""
    roles = Roles(
        _role(sheet, "participant", options.participant),
        _role(sheet, "cues", options.cues),
        _role(sheet, "outcome", options.outcome),
        _role(sheet, "response", options.response),
    )
    left_over = _spare_columns(sheet, roles, filters)
    spare = {"cues": left_over, "participant": left_over}
    if len(sheet.files) > 1:  # each is a participant, unless it could hold several
        spare["participant"] = [at for at in left_over if _divides_a_file(sheet, at)]
    unclear = {}
    for name, (columns, _, is_named) in roles._asdict().items():
        headings = [sheet.header[at] for at in columns]
        are_numbered = all(re.search(r"(?i)(\d|left|right)$", each) for each in headings)
        if is_named:
            continue
        if len(columns) > 1 and not (name == "cues" and are_numbered):
            unclear[name] = f"{listed(headings, word='or')} could be the {name}"
        elif not columns and name == "outcome":
            unclear[name] = "no column is plainly the outcome"
        elif not columns and spare.get(name):
            others = [sheet.header[at] or "one with no name" for at in spare[name]]
            unclear[name] = f"{listed(others, 5, 'or')} could name the {name}"
    if unclear:
        choices = [f"--{name} COL{'' if name == 'outcome' else ' or none'}" for name in unclear]
        raise _column_error(sheet, f"in this trial log, {'; '.join(unclear.values())}", *choices)
    for at in (*roles.cues.columns, *roles.outcome.columns, *roles.response.columns):
        _require_in_every_file(sheet, at)
    return roles


def _spare_columns(sheet: Sheet, roles: Roles, filters: Collection[int]) -> list[int]:
    """The columns that hold something, and that nothing accounts for."""
    used = {at for role in roles for at in role.columns}
    used.update(_called(sheet.header, _TRIAL_NUMBER))
    spare = []
    for at, name in enumerate(sheet.header):
        cells = set() if at in used else set(sheet.column(at)) - {""}
        numbers_rows = re.fullmatch(_ROW_NUMBER, _letters(name)) and len(cells) == len(sheet.rows)
        if cells and not numbers_rows and not (at in filters and len(cells) == 1):
            spare.append(at)
    return spare


def _divides_a_file(sheet: Sheet, at: int) -> bool:
    """Whether in some file it has several values, each on enough lines for a participant."""
    lines = Counter(zip((file.name for file in sheet.origins), sheet.column(at), strict=True))
    values = Counter(file for (file, cell), count in lines.items() if cell and count >= 8)
    return any(count > 1 for count in values.values())


def _role(sheet: Sheet, role: str, given: OneOrMany) -> Role:
    if given is None:
        return Role(_called(sheet.header, _USUAL[role]))
    names, value = _as_list(given), None
    if len(names) == 1:
        text, value = _split(sheet, names[0]) if role != "participant" else (names[0], None)
        if fold(text) in map(fold, sheet.header):
            names = [text]
        else:
            names = [] if fold(text) == "none" and value is None else text.split(",")
    columns = [_column_called(sheet, name, f"--{role} COL") for name in names]
    takes_one = role in ("outcome", "response") or value is not None
    if (takes_one and len(columns) > 1) or (role == "outcome" and not columns):
        raise _column_error(sheet, f"--{role} takes one column here", f"--{role} COL")
    return Role(columns, value, is_named=True)


def _split(sheet: Sheet, text: str) -> tuple[str, str | None]:
    """The two sides of COL=VALUE. A heading may itself hold the sign."""
    if "=" not in text or fold(text) in map(fold, sheet.header):
        return text, None
    name, _, value = text.partition("=")
    return name, value.strip()


def _column_called(sheet: Sheet, name: str, option: str) -> int:
    found = [at for at, heading in enumerate(sheet.header) if fold(heading) == fold(name)]
    if len(found) != 1:
        there = "are two columns" if found else "is no column"
        raise _column_error(sheet, f"there {there} {quoted(name)}", option)
    _require_in_every_file(sheet, found[0])
    return found[0]


def _require_in_every_file(sheet: Sheet, at: int) -> None:
    for file in sheet.files:
        if not file.has(sheet.header[at]):
            cause = f"there is no column {quoted(sheet.header[at])}, which another file has"
            raise InputError(cause, file.place())


def _column_error(sheet: Sheet, cause: str, *options: str) -> InputError:
    columns = listed([name for name in sheet.header if name], 40)
    mend = f"The columns are {columns}.\nChoose with {', and '.join(options)}."
    return InputError(cause, sheet.place(), mend)


def _called(header: Sequence[str], names: str) -> list[int]:
    return [at for at, name in enumerate(header) if re.fullmatch(names, _letters(name))]


def _letters(name: str) -> str:
    """A heading without its case, its punctuation or a unit in brackets."""
    return re.sub(r"(?<=\w)\s*[(\[][^()\[\]]*[)\]]$|[\W_]", "", name[:100].casefold())


def _as_list(given: object) -> list[str]:
    if isinstance(given, list | tuple):
        return [*map(str, given)]
    return [] if given is None else [str(given)]
