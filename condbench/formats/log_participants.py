"""Whose trials the lines of a log are, and whether they stand in their true order."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import PurePath
from shlex import quote

from condbench.design.text import harmless, listed
from condbench.formats.log_columns import (
    Role,
    block_columns,
    group_columns,
    key_of,
    trial_number_columns,
)
from condbench.formats.sheet import Sheet


def read_participants(sheet: Sheet, role: Role, cues: list[int]) -> dict[str, list[int]]:
    """Each participant's rows, once they are seen to be one person's trials in their order."""
    participants = _participants(sheet, role)
    numbers = [-1] * len(sheet.rows)
    for at in trial_number_columns(sheet):
        own = _trial_numbers(sheet, at)
        _check_trial_numbers(sheet, at, own, participants.values(), cues)
        numbers = [*map(max, numbers, own)]
    if role.columns and not role.is_named:
        _refuse_shared_names(sheet, role.columns[0], participants, numbers)
    return participants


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
    sheet: Sheet, at: int, numbers: list[int], participants: Collection[list[int]], cues: list[int]
) -> None:
    """A participant's numbers count up: throughout, within each block, or for each set of cues."""
    columns = {each: sheet.read_column(each, key_of) for each in block_columns(sheet)}
    blocks = [*zip([""] * len(numbers), *columns.values(), strict=True)]
    _refuse_missorted_blocks(sheet, participants, columns)
    for own in participants:
        rows = [row for row in own if numbers[row] >= 0]
        stray = _first_out_of_order(rows, numbers, blocks)
        if stray is not None and not _counts_each_cue(rows, numbers, cues):
            cause = "this trial's number is out of order, or is repeated"
            mend = f"Sort the lines. If they are in their true order, rename {sheet.header[at]}."
            raise sheet.error(stray, at, cause, mend)


def _refuse_missorted_blocks(
    sheet: Sheet, participants: Collection[list[int]], columns: Mapping[int, list[str]]
) -> None:
    """Numbered blocks may be shuffled, but a sheet's sorting leaves two orders that tell."""
    for at, cells in columns.items():
        mend = f"Sort the lines. If they are in their true order, rename {sheet.header[at]}."
        all_fall = True
        for rows in participants:
            names = [*dict.fromkeys(cells[row] for row in rows)]
            rising = sorted(names, key=float) if all(map(str.isdecimal, names)) else names
            if names == sorted(names) != rising:
                cause = f"{sheet.header[at]} is sorted as text, with 10 before 2"
                raise sheet.error(rows[0], at, cause, mend)
            all_fall &= names == rising[::-1] != rising
        if all_fall:
            raise sheet.error(0, at, f"{sheet.header[at]} counts down for every participant", mend)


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


def warnings_on_files(sheet: Sheet, participants: Mapping[str, list[int]]) -> Iterator[str]:
    origins = sheet.origins
    names = [n for n, rows in participants.items() if origins[rows[0]] is not origins[rows[-1]]]
    if names:
        yield (
            f"the trials of {listed(names, 4)} run on through several files, in the order given; "
            "with --participant none, each file is a participant"
        )
