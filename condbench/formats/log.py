"""A trial log, with a line for each trial, becomes a table with a group for each participant.

Where a cell could be read in two ways, the error names the option that says which.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from pathlib import PurePath
from shlex import quote

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, General
from condbench.design.table import Event, Group, ResolvedSetting, Source, Table
from condbench.design.text import fold, harmless, listed, quoted
from condbench.formats.log_columns import (
    Role,
    Roles,
    block_columns,
    find_roles,
    group_columns,
    key_of,
    lines_matching,
    refuse_lines_that_are_no_trials,
    trial_number_column,
)
from condbench.formats.log_responses import (
    check_responses_with_no_cue,
    missing_codes,
    read_responses,
)
from condbench.formats.log_trials import (
    Cues,
    Result,
    has_sizes,
    read_outcomes,
    read_sizes,
    refuse_labels_of_outcomes,
)
from condbench.formats.options import LogOptions
from condbench.formats.sheet import Sheet
from condbench.reader.builder import GroupBuilder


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

    are_sizes = has_sizes(sheet, roles.outcome, amounts)
    codes = missing_codes(options.missing)
    outcomes = (
        read_sizes(sheet, roles.outcome, codes) if are_sizes else read_outcomes(sheet, roles, codes)
    )
    cues = Cues(sheet, roles.cues, options.compounds)
    if not options.compounds and roles.cues.value is None:
        for at in roles.cues.columns:
            refuse_labels_of_outcomes(sheet, at, outcomes)
    responses = None
    if roles.response.columns:
        responses = np.full(len(sheet.rows), np.nan)
        responses[is_scored] = read_responses(sheet.keeping(is_scored), roles.response, codes)
        has_no_cue = np.array([not each for each in cues.by_row])
        check_responses_with_no_cue(
            sheet, roles, np.flatnonzero(np.isfinite(responses) & has_no_cue)
        )
    participants = _participants(sheet, roles.participant)
    numbers = [0] * len(sheet.rows)
    if (numbered := trial_number_column(sheet)) is not None:
        numbers = _trial_numbers(sheet, numbered)
        _check_trial_numbers(sheet, numbered, numbers, participants.values(), cues.by_row)
    if roles.participant.columns and not roles.participant.is_named:
        _refuse_shared_names(sheet, roles.participant.columns[0], participants, numbers)
    events = zip(cues.by_row, outcomes, strict=True)

    reinforcer = next(f for f in ("F", "US", "F_") if fold(f) not in map(fold, cues.channels))
    label = sheet.header[roles.outcome.columns[0]][:30]
    place, entries = Place(sheet.file), []
    if roles.outcome.value is None:
        entries.append(ResolvedSetting(General.label.name, label, Source.FILE, place, reinforcer))
    if reinforcer != "F":
        entries.append(ResolvedSetting(General.reinforcer.name, reinforcer, Source.FILE, place))
    return Table(
        sheet.file,
        _groups(sheet, participants, cues.channels, events, responses),
        (_description(sheet, roles, cues.channels),),
        tuple(entries),
        reinforcer=reinforcer,
        amounts=tuple(amounts),
        warnings=(
            *cues.warnings,
            *_idle_cues(cues, outcomes, responses),
            *_participants_in_several_files(sheet, participants),
        ),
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


def _idle_cues(cues: Cues, outcomes: Sequence[Result], responses: Array | None) -> Iterator[str]:
    """A warning of cues that meet no F and no response, as instructions and fixations do."""
    if responses is None:
        return
    rows = zip(cues.by_row, outcomes, np.isfinite(responses).tolist(), strict=True)
    busy = reduce(or_, {own for own, (outcome, _), answered in rows if outcome or answered}, 0)
    if idle := [quoted(name) for at, name in enumerate(cues.channels) if not busy >> at & 1]:
        yield (
            f"no response and no outcome ever comes with {listed(idle, 4)}; "
            "if such lines are no trials, drop them with --where"
        )


# Participants


def _participants(sheet: Sheet, role: Role) -> dict[str, list[int]]:
    """Each participant's rows. In a file with no such column, the file is the participant."""
    stems = Counter(PurePath(file.name).stem for file in sheet.files)
    spellings: dict[str, str] = {}

    def read(cell: str) -> str:
        is_code = cell not in (cell.lower(), cell.upper(), cell.title())  # aB3x is not Ab3X
        return spellings.setdefault(
            cell if is_code else key_of(cell), " ".join(harmless(cell).split())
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
    return sheet.read_column(
        at, lambda cell: int(n[:18]) if (n := key_of(cell)).isdecimal() else -1
    )


def _check_trial_numbers(
    sheet: Sheet, at: int, numbers: list[int], participants: Iterable[list[int]], cues: list[int]
) -> None:
    """A participant's numbers count up: throughout, within each block, or for each set of cues."""
    columns = {each: sheet.read_column(each, key_of) for each in block_columns(sheet)}
    blocks = [*zip([""] * len(numbers), *columns.values(), strict=True)]
    for own in participants:
        rows = [row for row in own if numbers[row] >= 0]
        _refuse_blocks_sorted_as_text(sheet, own, columns)
        stray = _first_out_of_order(rows, numbers, blocks)
        if stray is not None and not _counts_each_cue(rows, numbers, cues):
            cause = "this trial's number is out of order, or is repeated"
            mend = f"Sort the lines. If they are in their true order, rename {sheet.header[at]}."
            raise sheet.error(stray, at, cause, mend)


def _refuse_blocks_sorted_as_text(
    sheet: Sheet, rows: list[int], columns: Mapping[int, list[str]]
) -> None:
    for at, cells in columns.items():
        names = [*dict.fromkeys(cells[row] for row in rows)]
        are_numbers = all(map(str.isdecimal, names))
        if are_numbers and names == sorted(names) != sorted(names, key=float):
            cause = f"{sheet.header[at]} is sorted as text, with 10 before 2"
            raise sheet.error(rows[0], at, cause, "Sort the lines into their true order.")


def _first_out_of_order(
    rows: Sequence[int], numbers: Sequence[int], blocks: Sequence[Hashable]
) -> int | None:
    """A number may fall where a new block starts, or back to one that its block has had."""
    seen, has_just_fallen = defaultdict[Hashable, set[int]](set), False
    has_repeats = len({numbers[row] for row in rows}) < len(rows)
    for last, row in pairwise(rows):
        seen[blocks[last]].add(numbers[last])
        falls = numbers[row] <= numbers[last]
        starts_again = numbers[row] < numbers[last] and numbers[row] in seen.get(blocks[row], ())
        is_new_block = has_repeats and blocks[row] not in seen
        if falls and not is_new_block and (has_just_fallen or not starts_again):
            return row
        has_just_fallen = falls
    return None


def _counts_each_cue(rows: Sequence[int], numbers: Sequence[int], cues: Sequence[int]) -> bool:
    counts = Counter[int]()
    for row in rows:
        counts[cues[row]] += 1
        if numbers[row] != counts[cues[row]]:
            return False
    return True


def _refuse_shared_names(
    sheet: Sheet, at: int, participants: Mapping[str, list[int]], numbers: list[int]
) -> None:
    """Rats are often numbered within their groups, so that two are called 1."""
    groups = [sheet.read_column(each, key_of) for each in group_columns(sheet)]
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
