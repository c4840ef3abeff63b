"""The top of the bench: the table, the group, the machine, the claims' tally and the column."""

from condbench.panels.figures import claims_met
from condbench.panels.text import (
    BOLD,
    DIM,
    Line,
    Size,
    clickable,
    clipped,
    ends,
    fit,
    line,
    width_of,
    wrap,
)
from condbench.scenes.scene import Scene, Subject

_GAP = "  "
_LEAST_NAME = 8  # cells that a name keeps before the next one gives way
_MOST_REMARK_LINES, _LONGEST_STAGE = 2, 14


def header(subject: Subject, size: Size) -> list[Line]:
    return [_first_line(subject, size.width), *remark_lines(subject, size.width)][: size.height]


def remark_lines(subject: Subject, width: int) -> list[Line]:
    if not subject.remarks:
        return []
    lines = wrap("; ".join(subject.remarks[:50]), width, ("settings  ", DIM))
    if len(lines) > _MOST_REMARK_LINES:
        lines[_MOST_REMARK_LINES - 1] = fit(line(*lines[_MOST_REMARK_LINES - 1 :]), width)
    return [clickable(each, "ask('settings')") for each in lines[:_MOST_REMARK_LINES]]


def _first_line(subject: Subject, width: int) -> Line:
    groups, is_wide = subject.table.group_names, width >= 60
    where = line((f"{subject.column:,}", BOLD), f" of {subject.length:,}")
    if isinstance(subject, Scene) and subject.columns.stage_names and width >= 78:
        stage = subject.columns.stage_name(subject.columns.stage(max(subject.frame.column, 1)))
        where += line(" ", clipped((stage, DIM), _LONGEST_STAGE))
    where = clickable(line("column " if is_wide else "", where), "ask('column')")
    place = line((f" {groups.index(subject.group) + 1}/{len(groups):,}", DIM)) if groups[1:] else []
    rest = clickable((subject.machine.name, BOLD), "ask('machine')")
    if isinstance(subject, Scene) and subject.verdicts and is_wide:
        rest += line(
            _GAP,
            clickable(line(("claims ", DIM), claims_met(subject.verdicts)), "turn_to('claims')"),
        )
    table, group = line((subject.table.name, BOLD)), line(subject.group)
    room = width - width_of(line(where, rest, place)) - 3 * len(_GAP)
    table = clipped(table, max(room - width_of(group), min(_LEAST_NAME, room // 2)))
    group = clipped(group, room - width_of(table))
    names = clickable(table, "ask('table')"), clickable(group + place, "ask('group')")
    return ends(line(*(line(each, _GAP) for each in names if room > 1), rest), where, width)
