"""A trial log, with a line for each trial, becomes a table with a group for each participant.

Where a cell could be read in two ways, the error names the option that says which.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

import numpy as np

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, General
from condbench.design.table import Event, Group, ResolvedSetting, Source, Table
from condbench.design.text import fold, harmless, listed, quoted
from condbench.formats.log_columns import (
    Roles,
    find_roles,
    lines_matching,
    refuse_lines_that_are_no_trials,
)
from condbench.formats.log_participants import read_participants, warnings_on_files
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
    refuse_codes_as_cues,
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
            refuse_codes_as_cues(sheet, at, codes)
    responses = None
    if roles.response.columns:
        responses = np.full(len(sheet.rows), np.nan)
        responses[is_scored] = read_responses(sheet.keeping(is_scored), roles.response, codes)
        has_no_cue = np.array([not each for each in cues.by_row])
        check_responses_with_no_cue(
            sheet, roles, np.flatnonzero(np.isfinite(responses) & has_no_cue)
        )
    participants = read_participants(sheet, roles.participant, cues.by_row)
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
            *warnings_on_files(sheet, participants),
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
