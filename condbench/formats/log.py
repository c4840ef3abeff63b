"""A trial log, with a line for each trial, becomes a table with a group for each participant.

Where a cell could be read in two ways, the error names the option that says which.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, permutations, product, takewhile
from operator import eq, or_
from pathlib import PurePath
from shlex import quote

import numpy as np

from condbench.design import limits
from condbench.design.channels import spelled
from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER, Array, General
from condbench.design.table import Event, Group, Outcome, ResolvedSetting, Source, Table
from condbench.design.text import fold, harmless, listed, quoted
from condbench.formats.log_columns import (
    EMPTY,
    LogOptions,
    Role,
    Roles,
    as_float,
    cells_of,
    find_roles,
    group_columns,
    lines_matching,
    matching_any,
    refuse_lines_that_are_no_trials,
    split_patterns,
    trial_numbers,
    usual_roles,
)
from condbench.formats.sheet import Sheet
from condbench.reader.amounts import size_of
from condbench.reader.builder import GroupBuilder
from condbench.reader.lines import number_of, truth_of

_LONE_CUE = "A"
_JOINT = re.compile(r"(?<=\S)(?:\+|\s+\+\s*|\s*&\s*)(?=\w)")  # but not the sign that ends CS+
_SAMPLE = 200  # different cells, among which compounds are looked for
_MISSING_CODE = re.compile(r"-\d+|-?9+(\.9+)?|9+[78]|(\d)\2+|100+|127|255|32767|65535|2147483647")
_MOST_CODES = 3  # at either end of the responses
_COULD_BE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")

Result = tuple[Outcome, float]  # of a trial: its outcome, and the size of any F


def read_log(sheet: Sheet, options: LogOptions, amounts: Sequence[str] = ()) -> Table:
    """If `amounts` names F, or the outcome's column, that column holds sizes."""
    if not sheet.rows:
        raise InputError("there are no trials under this header", sheet.place())
    is_kept, filters = lines_matching(sheet, "where", options.where)
    sheet = sheet.keeping(is_kept)
    limits.COLUMNS.check(len(sheet.rows), Place(sheet.file))
    refuse_lines_that_are_no_trials(sheet)
    is_scored, _ = lines_matching(sheet, "scored", options.scored)
    roles = find_roles(sheet, options, filters)

    has_sizes = _has_sizes(sheet, roles.outcome, amounts)
    codes = _codes(options.missing)
    outcomes = _sizes(sheet, roles.outcome, codes) if has_sizes else _outcomes(sheet, roles)
    cues = _Cues(sheet, roles.cues, options.compounds)
    if not options.compounds and roles.cues.value is None:
        _refuse_marks_as_names(sheet, roles.cues.columns)
        for at in roles.cues.columns:
            _refuse_labels_of_outcomes(sheet, at, outcomes)
    responses = None
    if roles.response.columns:
        responses = np.full(len(sheet.rows), np.nan)
        responses[is_scored] = _responses(sheet.keeping(is_scored), roles.response, codes)
        has_no_cue = np.array([not each for each in cues.by_row])
        _check_responses_with_no_cue(
            sheet, roles, np.flatnonzero(np.isfinite(responses) & has_no_cue)
        )
    participants = _participants(sheet, roles.participant)
    _check_trial_numbers(sheet, participants, cues.by_row)
    if roles.participant.columns and not roles.participant.is_named:
        _refuse_shared_names(sheet, roles.participant.columns[0], participants)
    events = zip(cues.by_row, outcomes, strict=True)

    reinforcer = next(f for f in ("F", "US", "F_") if fold(f) not in map(fold, cues.channels))
    label = sheet.header[roles.outcome.columns[0]][:30]
    entry = ResolvedSetting(General.label.name, label, Source.FILE, Place(sheet.file), reinforcer)
    return Table(
        sheet.file,
        _groups(sheet, participants, cues.channels, events, responses),
        (_description(sheet, roles, cues.channels),),
        (entry,) if roles.outcome.value is None else (),
        reinforcer=reinforcer,
        amounts=tuple(amounts),
        warnings=(*cues.warnings, *_participants_in_several_files(sheet, participants)),
    )


def _groups(
    sheet: Sheet,
    participants: Mapping[str, list[int]],
    channels: Sequence[str],
    events: Iterable[tuple[int, Result]],
    responses: Array | None,
) -> dict[str, Group]:
    kinds: dict[tuple[int, Result], int] = {}
    sequence = np.array([kinds.setdefault(event, len(kinds)) for event in events])
    trials, groups = [(Event(cues, *result),) for cues, result in kinds], {}
    for name, rows in participants.items():
        builder, file = GroupBuilder(channels=channels), sheet.origins[rows[0]]
        builder.add_sequence(trials, sequence[rows])
        place = Place(file.name, sheet.lines[rows[0]] if file.text else 1)
        groups[name] = builder.group(name, place, None if responses is None else responses[rows])
    return groups


def _description(sheet: Sheet, roles: Roles, channels: Sequence[str]) -> str:
    """Any title, and then which column was read as what."""
    said = {
        name: listed([sheet.header[at] for at in role.columns]) or "none"
        for name, role in roles._asdict().items()
    }
    if len(sheet.files) > 1 and not roles.participant.columns:
        said["participant"] = "none, so each file is one"
    if roles.cues.columns:
        said["cues"] += f" ({listed(channels, 8)})"
    for name, role in (("outcome", roles.outcome), ("response", roles.response)):
        said[name] += "" if role.value is None else f" ({harmless(role.value)} is 1)"
    columns = "; ".join(f"{name}: {text}" for name, text in said.items())
    return f"{sheet.files[0].title} A trial log, with columns for {columns}.".strip()


def _key(name: str) -> str:
    """What is left of a name once the ways of typing it are taken away."""
    plain = re.sub(r"[\0\u200b\ufeff]|^\*\*|\*\*$", "", unicodedata.normalize("NFKC", name))
    plain = re.sub(r"^(\d+)[.,]0$", r"\1", plain)  # a whole number, once it has been a float
    return fold(re.sub("[−–]", "-", plain)).rstrip(".")


def _truth(cell: str) -> bool | None:
    return {"y": True, "n": False}.get(cell.casefold(), truth_of(cell))


def _filled(cells: Collection[str]) -> set[str]:
    """The different cells that hold something. Beside a + cell, so does a dash."""
    different = set(cells)
    empty = {word for word in EMPTY if _key(word) != "-"} if "+" in different else EMPTY
    return {cell for cell in different if cell.casefold() not in empty}


# Participants


def _participants(sheet: Sheet, role: Role) -> dict[str, list[int]]:
    """Each participant's rows. In a file with no such column, the file is the participant."""
    stems = Counter(PurePath(file.name).stem for file in sheet.files)
    spellings: dict[str, str] = {}

    def read(cell: str) -> str:
        is_code = cell not in (cell.lower(), cell.upper(), cell.title())  # aB3x is not Ab3X
        return spellings.setdefault(
            cell if is_code else _key(cell), " ".join(harmless(cell).split())
        )

    by_file = {}
    for file in sheet.files:
        if not (role.columns and file.has(sheet.header[role.columns[0]])):
            name = stem if stems[stem := PurePath(file.name).stem] == 1 else file.name
            by_file[file.name] = (harmless(name) if len(sheet.files) > 1 else "Group 1",)

    columns = [sheet.read_column(at, read) for at in role.columns]
    rows: dict[tuple[str, ...], list[int]] = {}
    for row, (file, *names) in enumerate(zip(sheet.origins, *columns, strict=True)):
        rows.setdefault(by_file.get(file.name) or tuple(names), []).append(row)
    for parts, own in rows.items():
        if "" in parts:
            mend = "Name one on every line, or keep only the trials with --where COL=PATTERN."
            at = role.columns[parts.index("")]
            raise sheet.error(own[0], at, "this line has no participant", mend)
    joint = " " if len({" ".join(parts) for parts in rows}) == len(rows) else " | "
    return {joint.join(parts): own for parts, own in rows.items()}


def _trial_numbers(sheet: Sheet, at: int) -> list[int]:
    """−1 where a line has none."""
    return sheet.read_column(at, lambda cell: int(n[:18]) if (n := _key(cell)).isdecimal() else -1)


def _check_trial_numbers(
    sheet: Sheet, participants: Mapping[str, list[int]], cues: Sequence[int]
) -> None:
    """A participant's numbers count up: throughout, within each block, or for each set of cues."""
    if (at := trial_numbers(sheet)) is None:
        return
    numbers = _trial_numbers(sheet, at)
    for own in participants.values():
        rows = [row for row in own if numbers[row] >= 0]
        stalls = [(last, row) for last, row in pairwise(rows) if numbers[row] <= numbers[last]]
        are_blocks = (
            len({numbers[row] for row in rows}) < len(rows)
            and all(numbers[row] < numbers[last] for last, row in stalls)
            and all(first[1] != second[0] for first, second in pairwise(stalls))
        )
        if stalls and not are_blocks and not _counts_each_cue(rows, numbers, cues):
            cause = "this trial's number is out of order, or is repeated"
            mend = (
                f"Sort the lines. If they are the true trials in order, rename {sheet.header[at]}."
            )
            raise sheet.error(stalls[0][1], at, cause, mend)


def _counts_each_cue(rows: Sequence[int], numbers: Sequence[int], cues: Sequence[int]) -> bool:
    counts = Counter[int]()
    for row in rows:
        counts[cues[row]] += 1
        if numbers[row] != counts[cues[row]]:
            return False
    return True


def _refuse_shared_names(sheet: Sheet, at: int, participants: Mapping[str, list[int]]) -> None:
    """Rats are often numbered within their groups, so that two are called 1."""
    numbered = trial_numbers(sheet)
    numbers = [0] * len(sheet.rows) if numbered is None else _trial_numbers(sheet, numbered)
    groups = [sheet.read_column(each, _key) for each in group_columns(sheet)]
    for name, rows in participants.items():
        for last, row in pairwise(rows):
            starts_again = row > last + 1 and 0 <= numbers[row] < numbers[last]
            if starts_again or (
                groups and any("" != own[last] != own[row] != "" for own in groups)
            ):
                heading = quote(sheet.header[at])
                cause = f"{name} comes again here, so is this the same participant?"
                mend = f"If so, say --participant {heading}. If not, add a column: COL,{heading}."
                raise sheet.error(row, at, cause, mend)


def _participants_in_several_files(
    sheet: Sheet, participants: Mapping[str, list[int]]
) -> Iterator[str]:
    origins = sheet.origins
    names = [n for n, rows in participants.items() if origins[rows[0]] is not origins[rows[-1]]]
    if names:
        yield (
            f"the trials of {listed(names, 4)} run on through several files, in the order given; "
            "with --participant none, each file is a participant"
        )


# Cues


class _Cues:
    """The channels, and the set of them in each row."""

    def __init__(self, sheet: Sheet, role: Role, compounds: str | None) -> None:
        if compounds is not None and compounds not in _SPLITS:
            ways = listed([*_SPLITS], word="or")
            raise InputError(f"compounds is {ways}, not {quoted(str(compounds))}")
        self._sheet, self._compounds = sheet, compounds
        self._spellings: dict[str, tuple[str, int]] = {}  # with each one's bit, by its key
        self.warnings: list[str] = []
        self.by_row = [0 if role.columns else self._set_of([_LONE_CUE])] * len(sheet.rows)
        for at in role.columns:
            own = self._of_column(at) if role.value is None else self._of_patterns(at, role.value)
            self.by_row = [*map(or_, self.by_row, own)]
        if not any(self.by_row):
            mend = "Choose another column with --cues COL, or say --cues none."
            raise InputError("no trial has a cue", sheet.place(), mend)

    @property
    def channels(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self._spellings.values())

    def _set_of(self, names: Sequence[str]) -> int:
        spellings = self._spellings
        for name in names:
            spellings.setdefault(_key(name), (spelled(harmless(name)), 1 << len(spellings)))
        limits.CHANNELS.check(len(spellings), Place(self._sheet.file))
        return sum({spellings[_key(name)][1] for name in names})

    def _of_column(self, at: int) -> list[int]:
        """Its cells name cues, or say whether the cue that heads it came."""
        sheet, heading = self._sheet, self._sheet.header[at]
        cells = _filled(sheet.column(at))
        truth = truth_of if "cues" in usual_roles([heading]) else _truth  # Y may be a cue
        if cells and all(truth(cell) is not None for cell in cells):
            bit = self._set_of([heading])
            return sheet.read_column(at, lambda cell: bit if truth(cell) else 0)
        if not any(map(str.isdecimal, cells - {"0"})):
            cells.discard("0")  # among names, it means none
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
            return self._set_of(split(cell))

        return sheet.read_column(at, read)

    def _of_patterns(self, at: int, patterns: str) -> list[int]:
        """Each pattern is a cue, which is named by the pattern's own text."""
        sheet, sets = self._sheet, Counter[str]()
        written = split_patterns(sheet, at, patterns)
        names = [" ".join(each.split("*")).strip(" _./") or sheet.header[at] for each in written]
        if len({*map(_key, names)}) < len(names):
            raise InputError(f"two of the patterns in {quoted(patterns)} would name the same cue")
        for name, cells in zip(names, matching_any(sheet, at, patterns), strict=True):
            sets.update(dict.fromkeys(cells, self._set_of([name])))
        if others := sorted(_filled(sheet.column(at)) - sets.keys()):
            cells_left = listed([*map(quoted, others)], 4)
            self.warnings.append(harmless(f"no pattern matches {cells_left}, which gives no cue"))
        return sheet.read_column(at, sets.__getitem__)


def _letters(cell: str) -> list[str]:
    """The cues of a cell such as AB, AB+ or A+B. There are none if it is not of that form."""
    if re.fullmatch(r"(?i)CS\d*[-+−–]\d*", cell):
        return [cell]
    letters = [*"".join(_words(cell)).upper().rstrip("+-−–")]
    return letters if "".join(letters).isalpha() and len(set(letters)) == len(letters) else []


def _words(cell: str) -> list[str]:
    if cell[0] + cell[-1] in ("[]", "()"):  # a list, as Python or JSON writes one
        return re.findall(r"[^\s,'\"]+", cell[1:-1])
    return re.findall(r"[^\s,;|/&]+", _JOINT.sub(" ", cell)) or [cell]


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
    sets = {frozenset(_letters(cell)) for cell in cells if cell.isupper() or len(cell) < 4}
    has_letters = any(a & b and (a < b or len(a) == len(b) == 2) for a, b in permutations(sets, 2))
    if has_words or has_letters:
        how = "words for a cue a word" if has_words else "letters for a cue a letter"
        cause = f"in {sheet.header[at]}, {listed(cells, 4)} could be compounds or names"
        raise InputError(cause, sheet.place(), f"Say --compounds {how}, or --compounds names.")


def _refuse_marks_as_names(sheet: Sheet, columns: Sequence[int]) -> None:
    """Columns such as tone and light, of T and F or 1 and 2, would share two meaningless cues."""
    seen: set[str] = set()
    for at in columns if len(columns) > 1 else ():
        cells = {*map(_key, _filled(sheet.column(at)))}
        if all(_truth(cell) is not None for cell in cells):
            continue
        is_a_slot = "cues" in usual_roles([sheet.header[at]])  # as cue1 is, for any cue
        are_shared = (cells - {"0"}) & seen and (not is_a_slot or len(cells | seen) < 3)
        if are_shared or {"0", "1"} <= cells or {"absent", "off"} & cells:
            cause = f"do the cells of {sheet.header[at]} name cues, or say whether one came?"
            mend = "For a cue that came or not, write 1 or 0. If they are names, and a name is the"
            mend += f" same cue in any column, say --compounds names.\n{cells_of(sheet, at)}"
            raise InputError(cause, sheet.place(), mend)
        seen |= cells - {"0"}


# Outcomes


def _has_sizes(sheet: Sheet, outcome: Role, amounts: Sequence[str]) -> bool:
    heading = sheet.header[outcome.columns[0]]
    for name in amounts:
        if fold(name) not in ("f", fold(heading)):
            cause = f"in a trial log only the outcome has amounts, and not {name}"
            raise InputError(cause, mend=f"amounts=F reads {heading} as sizes.")
    if amounts and outcome.value is not None:
        raise InputError("the outcome is read by a pattern or as sizes, and not in both ways")
    return bool(amounts)


def _sizes(sheet: Sheet, role: Role, codes: Collection[float | str]) -> list[Result]:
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


def _outcomes(sheet: Sheet, roles: Roles) -> list[Result]:
    (at,), patterns, _ = roles.outcome
    if patterns is None:
        truths = {cell: _truth(cell) for cell in set(sheet.column(at))}
        if "+" in truths:
            truths |= {cell: cell == "+" for cell in truths if _key(cell) in ("+", "-")}
    else:
        matched = set().union(*matching_any(sheet, at, patterns))
        truths = {cell: cell in matched for cell in set(sheet.column(at))}
        if all(truths.values()):
            cause = f"{quoted(patterns)} matches every cell of {sheet.header[at]}"
            mend = f"{cells_of(sheet, at)}\nGive a pattern that only the reinforced trials match."
            raise InputError(cause, sheet.place(), mend)
        if "*" in patterns and (nothing := sorted(c for c in matched if truth_of(c) is False)):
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
            mend = (
                "An outcome is 0 or 1, true or false, yes or no, or ? for a test.\n"
                f"Say which cells are reinforced with --outcome {pattern}; * is any text.\n"
                "If this line is no trial, keep only those that are with --where COL=PATTERN."
            )
            if re.fullmatch(NUMBER, cell):
                mend = f"If these numbers are the outcomes' sizes, say --set amounts=F.\n{mend}"
            raise ValueError(cause, mend)
        return Outcome(truth), 1.0

    return sheet.read_column(at, read)


def _refuse_outcome_in_cue(sheet: Sheet, at: int, patterns: str, reinforced: set[str]) -> None:
    """Labels such as tone and tone_shock would be two cues, where one was probably meant."""
    outcome = "|".join(map(re.escape, filter(None, re.split("[*,]", patterns))))
    plain = sorted(_filled(sheet.column(at)) - reinforced)[:_SAMPLE]
    for label in sorted(reinforced)[:_SAMPLE]:
        stem = re.sub(outcome, "", label).strip(" _-./")
        for other in plain:
            if _key(other) in _key(label) or (stem and _key(stem) in _key(other)):
                raise _one_cue_or_two(sheet, at, other, label)


def _refuse_labels_of_outcomes(sheet: Sheet, at: int, outcomes: Sequence[Result]) -> None:
    """So would A+ and A-, or tone_shock and tone, where only the first is ever reinforced."""
    met = {*zip(sheet.column(at), (outcome for outcome, _ in outcomes), strict=True)}
    with_f, without = ({c for c, o in met if o == each} for each in (Outcome.F, Outcome.NOTHING))
    for label, other in product(
        sorted(with_f - without)[:_SAMPLE], sorted(without - with_f)[:_SAMPLE]
    ):
        stem = _shared_start(_key(label), _key(other))
        end, other_end = _key(label).removeprefix(stem), _key(other).removeprefix(stem)
        are_signs = (end, other_end) == ("+", "-") and stem != "cs"
        says_so = end[:1] and not end[0].isdigit() and other_end in ("", f"no{end}", f"no_{end}")
        if stem and (are_signs or says_so):
            raise _one_cue_or_two(
                sheet, at, other, label, "If they are two, say --compounds names."
            )


def _shared_start(first: str, second: str) -> str:
    return first[: sum(takewhile(bool, map(eq, first, second)))]


def _one_cue_or_two(
    sheet: Sheet, at: int, plain: str, reinforced: str, more: str = ""
) -> InputError:
    cue = _shared_start(plain, reinforced).rstrip(" _") or f"*{plain}"
    example = quote(f"{sheet.header[at]}={cue}*,…")
    cause = f"{quoted(plain)} and {quoted(reinforced)} could be one cue or two"
    mend = f"Give a pattern for each cue, as in --cues {example}\n{cells_of(sheet, at)} {more}"
    return InputError(cause, sheet.place(), mend)


# Responses


def _responses(sheet: Sheet, role: Role, codes: Collection[float | str]) -> Array:
    """A number for each row, or NaN where there is none."""
    at, cells = role.columns[0], sheet.column(role.columns[0])
    filled = _filled(cells)
    if role.value is not None:  # beside a word, none may be the other choice
        filled |= {cell for cell in set(cells) if _key(cell) == "none"}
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


def _codes(missing: object) -> set[float | str]:
    """What the caller says stands for no response: as text with commas, one number, or several."""
    if isinstance(missing, str) or not isinstance(missing, Iterable):
        missing = [] if missing is None else str(missing).split(",")
    return {_as_code(str(code).strip()) for code in missing}


def _as_code(cell: str) -> float | str:
    """So that −99, -99.0 and -99 are the same."""
    return _key(cell) if (number := as_float(cell)) is None else number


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
        values = {_as_code(cell): truth for cell in counts if (truth := _truth(cell)) is not None}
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
    """Without the last few, of that sign, if they lie beyond the rest by more than its range."""
    for count in range(min(_MOST_CODES, len(ordered) - 2), 0, -1):
        near, far = ordered[:-count], ordered[-count:]
        is_far = abs(far[0] - near[-1]) > abs(near[-1] - near[0])
        if is_far and sign * far[0] > 0 and max(near) > 0 and any(map(_is_like_a_code, far)):
            return near
    return ordered


def _is_like_a_code(value: float) -> bool:
    return bool(_MISSING_CODE.fullmatch(f"{value:.10g}"))


def _check_responses_with_no_cue(sheet: Sheet, roles: Roles, rows: Iterable[int]) -> None:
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
            heading, names = sheet.header[at], ",".join(sorted(_filled(sheet.column(at))))
            cause = f"this line has a response, so is {cells[at]} another cue, or none?"
            as_cue, as_none = quote(f"{heading}={names}"), quote(heading)
            mend = f"If it is a cue, say --cues {as_cue}. If it is none, say --cues {as_none}."
            raise sheet.error(row, at, cause, mend)
