"""Reads what came on each trial of a log: its cues and its outcome."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import permutations, product
from operator import or_
from shlex import quote

from condbench.design import limits
from condbench.design.channels import LetterCases, spelled
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER
from condbench.design.table import Outcome
from condbench.design.text import fold, harmless, listed, quoted, shared_start
from condbench.formats.log_columns import (
    NO_VALUE,
    Role,
    Roles,
    as_float,
    cells_of,
    filled_cells,
    key_of,
    matching_any,
    split_patterns,
    truth_in,
    usual_roles,
)
from condbench.formats.sheet import Sheet
from condbench.reader.lines import size_of, truth_of

_LONE_CUE = "A"
_JOINT = re.compile(r"(?<=\S)(?:\+|\s+\+\s*|\s*&\s*)(?=\w)")  # but not the sign that ends CS+
_SAMPLE = 200  # different cells, among which compounds are looked for

Result = tuple[Outcome, float]  # of a trial: its outcome, and the size of any F


# Cues


class Cues:
    """The channels, and the set of them in each row."""

    def __init__(self, sheet: Sheet, role: Role, compounds: str | None) -> None:
        if compounds is not None and compounds not in _SPLITS:
            ways = listed([*_SPLITS], word="or")
            raise InputError(f"compounds is {ways}, not {quoted(str(compounds))}")
        self._sheet, self._compounds = sheet, compounds
        self._spellings: dict[str, tuple[str, int]] = {}  # with each one's bit, by its key
        self._cases = LetterCases()
        self.warnings: list[str] = []
        self.by_row = [0 if role.columns else self._set_of([_LONE_CUE])] * len(sheet.rows)
        self._marked = _columns_of_marks(sheet, role.columns) if role.value is None else []
        for at in role.columns:
            own = self._of_column(at) if role.value is None else self._of_patterns(at, role.value)
            self.by_row = [*map(or_, self.by_row, own)]
        if not compounds and role.value is None and len(role.columns) > 1:
            _refuse_marks_as_names(sheet, [at for at in role.columns if at not in self._marked])
        if not any(self.by_row):
            mend = "Choose another column with --cues COL, or say --cues none."
            raise InputError("no trial has a cue", sheet.place(), mend)

    @property
    def channels(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self._spellings.values())

    def _set_of(self, names: Sequence[str]) -> int:
        spellings = self._spellings
        for name in names:
            spellings.setdefault(key_of(name), (spelled(harmless(name)), 1 << len(spellings)))
        limits.CHANNELS.check(len(spellings), Place(self._sheet.file))
        return sum({spellings[key_of(name)][1] for name in names})

    def _of_column(self, at: int) -> list[int]:
        """Its cells name cues, or say whether the cue that heads it came."""
        sheet, cells = self._sheet, filled_cells(self._sheet.column(at))
        if at in self._marked:
            bit = self._set_of([sheet.header[at]])
            return sheet.read_column(at, lambda cell: bit if truth_in(cell) else 0)
        if all(as_float(cell) is None for cell in cells - {"0"}):
            cells.discard("0")  # among names that are no numbers, it means none
        if not any(cell.casefold() == "true" for cell in cells):
            cells = {cell for cell in cells if cell.casefold() != "false"}
        if not self._compounds:
            _refuse_possible_compounds(sheet, at, sorted(cells)[:_SAMPLE])
        split, has_capitals = _SPLITS[self._compounds or "names"], any(map(str.isupper, cells))

        def read(cell: str) -> int:
            if cell not in cells:
                return 0
            is_word = has_capitals and len(cell) > 3 and cell.isalpha() and not cell.isupper()
            if split is _letters and (is_word or not split(cell)):
                mend = "Write it as letters, or name the cues with --cues COL=PATTERN,PATTERN."
                raise ValueError(f"{quoted(cell)} cannot be split into letters", mend)
            for name in (names := split(cell)):
                if len(name) == 1:
                    self._cases.check(name)
            return self._set_of(names)

        return sheet.read_column(at, read)

    def _of_patterns(self, at: int, patterns: str) -> list[int]:
        """Each pattern is a cue, which is named by the pattern's own text."""
        sheet, sets = self._sheet, Counter[str]()
        written = split_patterns(sheet, at, patterns)
        names = [" ".join(each.split("*")).strip(" _./") or sheet.header[at] for each in written]
        if len({*map(key_of, names)}) < len(names):
            raise InputError(f"two of the patterns in {quoted(patterns)} would name the same cue")
        for name, cells in zip(names, matching_any(sheet, at, patterns), strict=True):
            sets.update(dict.fromkeys(cells, self._set_of([name])))
        if others := sorted(filled_cells(sheet.column(at)) - sets.keys()):
            cells_left = listed([*map(quoted, others)], 4)
            self.warnings.append(harmless(f"no pattern matches {cells_left}, which gives no cue"))
        return sheet.read_column(at, sets.__getitem__)


def _columns_of_marks(sheet: Sheet, columns: Sequence[int]) -> list[int]:
    """Those that say whether the cue that heads them came. The others name cues."""
    marked, names = dict[int, set[str]](), set[str]()
    for at in columns:
        cells = filled_cells(sheet.column(at))
        truth = truth_of if _is_a_slot(sheet, at) else truth_in  # Y may be a cue
        if cells and all(truth(cell) is not None for cell in cells):
            marked[at] = cells
        else:
            names.update(map(key_of, cells))
    for at, cells in [*marked.items()]:
        is_a_name = any(truth_in(cell) and key_of(cell) in names for cell in cells)
        if _is_a_slot(sheet, at) and (is_a_name or any(map(str.isdecimal, names - {"0"}))):
            del marked[at]
        elif is_a_name and all(map(truth_in, cells)):
            mend = "If they say that it came, write 0 where it did not. If not, head it cue2."
            raise _names_or_marks(sheet, at, mend)
    return [*marked]


def _is_a_slot(sheet: Sheet, at: int) -> bool:
    """Whether a column is for any cue, as cue1 is."""
    return "cues" in usual_roles([sheet.header[at]])


def _names_or_marks(sheet: Sheet, at: int, mend: str) -> InputError:
    cause = f"do the cells of {sheet.header[at]} name cues, or say whether one came?"
    return InputError(cause, sheet.place(), f"{mend}\n{cells_of(sheet, at)}")


def _letters(cell: str) -> list[str]:
    """The cues of a cell such as AB, AB+ or A+B. There are none if it is not of that form."""
    if re.fullmatch(r"(?i)CS\d*[-+−–]\d*", cell):
        return [cell]
    letters = [*"".join(_words(cell)).rstrip("+-−–")]
    are_different = len({*map(str.upper, letters)}) == len(letters)
    return letters if "".join(letters).isalpha() and are_different else []


def _words(cell: str) -> list[str]:
    if cell[0] + cell[-1] in ("[]", "()"):  # a list, as Python or JSON writes one
        items = re.findall(r"""'[^']*'|"[^"]*"|[^\s,'"]+""", cell[1:-1])
        words = [item.strip("'\" ") for item in items]
    else:
        words = re.findall(r"[^\s,;|/&]+", _JOINT.sub(" ", cell)) or [cell]
    return [word for word in words if word and word.casefold() not in NO_VALUE]


_SPLITS: dict[str, Callable[[str], list[str]]] = {
    "letters": _letters,
    "words": _words,
    "names": lambda cell: [cell],
}


def _refuse_possible_compounds(sheet: Sheet, at: int, cells: list[str]) -> None:
    has_words = any(
        _JOINT.search(cell) or re.search("[,;|]", cell) or set(_words(cell)) & (set(cells) - {cell})
        for cell in cells
    )
    sets = {frozenset(_letters(cell.upper())) for cell in cells if cell.isupper() or len(cell) < 4}
    has_letters = any(a & b and (a < b or len(a) == len(b) == 2) for a, b in permutations(sets, 2))
    if has_words or has_letters:
        how = "words for a cue a word" if has_words else "letters for a cue a letter"
        cause = f"in {sheet.header[at]}, {listed(cells, 4)} could be compounds or names"
        raise InputError(cause, sheet.place(), f"Say --compounds {how}, or --compounds names.")


def refuse_codes_as_cues(sheet: Sheet, at: int, codes: Collection[float | str]) -> None:
    """A program that writes −99 for no response often writes it for no cue too."""
    cells = sheet.column(at)
    for cell in dict.fromkeys(cells):
        if as_float(cell) and as_float(cell) in codes:
            cause = f"{cell} could be a cue, or the code for none"
            mend = "For no cue, leave the cell empty. If it is a cue, say --compounds names."
            raise sheet.error(cells.index(cell), at, cause, mend)


def _refuse_marks_as_names(sheet: Sheet, columns: Sequence[int]) -> None:
    """Columns such as tone and light, of T and F or 1 and 2, would share two meaningless cues."""
    seen: set[str] = set()
    for at in columns:
        cells = {*map(key_of, filled_cells(sheet.column(at)))}
        could_be_marks = not _is_a_slot(sheet, at) or len(cells) == len(cells | seen) < 3
        has_zero = "0" in cells and any(as_float(cell) for cell in cells)
        if (could_be_marks and (cells - {"0"}) & seen) or has_zero or {"absent", "off"} & cells:
            mend = (
                "For a cue that came or not, write 1 or 0. Among names, leave the cell empty for "
                "no cue.\nIf each is a name, and the same cue in any column, say --compounds names."
            )
            raise _names_or_marks(sheet, at, mend)
        seen |= cells - {"0"}


# Outcomes


def has_sizes(sheet: Sheet, outcome: Role, amounts: Sequence[str]) -> bool:
    heading = sheet.header[outcome.columns[0]]
    for name in amounts:
        if fold(name) not in ("f", fold(heading)):
            cause = f"in a trial log only the outcome has amounts, and not {name}"
            raise InputError(cause, mend=f"amounts=F reads {heading} as sizes.")
    if amounts and outcome.value is not None:
        raise InputError("the outcome is read by a pattern or as sizes, and not in both ways")
    return bool(amounts)


def read_sizes(sheet: Sheet, role: Role, codes: Collection[float | str]) -> list[Result]:
    def read(cell: str) -> Result:
        if cell == "?":
            return Outcome.PROBE, 1.0
        if as_float(cell) and as_float(cell) in codes:
            raise ValueError(
                "an outcome cannot be missing", "Write ? for a trial that teaches nothing."
            )
        try:
            size = size_of(cell)
        except ValueError as error:
            raise ValueError(str(error), "Write 0 where nothing came, or ? for a test.") from None
        return (Outcome.F, size) if size else (Outcome.NOTHING, 1.0)

    return sheet.read_column(role.columns[0], read)


def read_outcomes(sheet: Sheet, roles: Roles, codes: Collection[float | str]) -> list[Result]:
    (at,), patterns, _ = roles.outcome
    if patterns is None:
        truths = {cell: truth_in(cell) for cell in set(sheet.column(at))}
        if "+" in truths:
            truths |= {cell: cell == "+" for cell in truths if key_of(cell) in ("+", "-")}
    else:
        matched = set().union(*matching_any(sheet, at, patterns))
        truths = {cell: cell in matched for cell in set(sheet.column(at))}
        if all(truths.values()):
            cause = f"{quoted(patterns)} matches every cell of {sheet.header[at]}"
            mend = f"{cells_of(sheet, at)}\nGive a pattern that only the reinforced trials match."
            raise InputError(cause, sheet.place(), mend)
        nothing = sorted(c for c in matched if truth_of(c) is False or as_float(c) in codes)
        if "*" in patterns and nothing:
            cause = f"{quoted(patterns)} matches {quoted(nothing[0])}, which says that nothing came"
            raise InputError(
                cause, sheet.place(), f"List the reinforced cells. {cells_of(sheet, at)}"
            )
        if at in roles.cues.columns and roles.cues.value is None:
            _refuse_outcome_in_cue(sheet, at, patterns, matched)

    def read(cell: str) -> Result:
        if cell == "?":
            return Outcome.PROBE, 1.0
        if (truth := truths[cell]) is None:
            cause = f"{quoted(cell)} is no outcome" if cell else "this line has no outcome"
            pattern = quote(f"{sheet.header[at]}=PATTERN")
            ways = [
                f"Say which cells are reinforced with --outcome {pattern}; * is any text.",
                "If this line is no trial, keep only those that are with --where COL=PATTERN.",
            ]
            mend = "An outcome is 0 or 1, true or false, yes or no, or ? for a test.\n"
            mend += "\n".join(ways if cell else ways[::-1])
            if re.fullmatch(NUMBER, cell):
                mend = f"If these numbers are the outcomes' sizes, say --set amounts=F.\n{mend}"
            raise ValueError(cause, mend)
        return Outcome(truth), 1.0

    return sheet.read_column(at, read)


def _refuse_outcome_in_cue(sheet: Sheet, at: int, patterns: str, reinforced: set[str]) -> None:
    """Labels such as tone and tone_shock would be two cues, where one was probably meant."""
    outcome = "|".join(map(re.escape, filter(None, re.split("[*,]", patterns))))
    plain = sorted(filled_cells(sheet.column(at)) - reinforced)[:_SAMPLE]
    for label in sorted(reinforced)[:_SAMPLE]:
        stem = re.sub(outcome, "", label).strip(" _-./")
        for other in plain:
            if key_of(other) in key_of(label) or (stem and key_of(stem) in key_of(other)):
                raise _one_cue_or_two(sheet, at, other, label)


def refuse_labels_of_outcomes(sheet: Sheet, at: int, outcomes: Sequence[Result]) -> None:
    """So would A+ and A-, or tone_shock and tone, where only the first is ever reinforced."""
    met = {*zip(sheet.column(at), (outcome for outcome, _ in outcomes), strict=True)}
    with_f, without = ({c for c, o in met if o == each} for each in (Outcome.F, Outcome.NOTHING))
    for label, other in product(
        sorted(with_f - without)[:_SAMPLE], sorted(without - with_f)[:_SAMPLE]
    ):
        stem = shared_start(key_of(label), key_of(other))
        end, other_end = key_of(label).removeprefix(stem), key_of(other).removeprefix(stem)
        are_signs = (end, other_end) == ("+", "-") and stem != "cs"
        says_so = end[:1] and not end[0].isdigit() and other_end in ("", f"no{end}", f"no_{end}")
        if stem and (are_signs or says_so):
            raise _one_cue_or_two(
                sheet, at, other, label, "If they are two, say --compounds names."
            )


def _one_cue_or_two(
    sheet: Sheet, at: int, plain: str, reinforced: str, more: str = ""
) -> InputError:
    cue = shared_start(plain, reinforced).rstrip(" _") or f"*{plain}"
    example = quote(f"{sheet.header[at]}={cue}*,…")
    cause = f"{quoted(plain)} and {quoted(reinforced)} could be one cue or two"
    mend = f"Give a pattern for each cue, as in --cues {example}\n{cells_of(sheet, at)} {more}"
    return InputError(cause, sheet.place(), mend)
