"""The top of the bench: the table, the group, the machine, the claims' tally and the column."""

from condbench.panels.notation import claims_met
from condbench.panels.text import (
    BOLD,
    DIM,
    Line,
    Size,
    clickable,
    clipped,
    fit,
    line,
    width_of,
    wrap,
)
from condbench.scenes.scene import Scene, Selection

_GAP = "  "
_LEAST_NAME = 8  # cells that a name keeps before the next one gives way
_MOST_REMARK_LINES, _LONGEST_STAGE = 2, 12
_WIDE, _WIDER = 60, 78  # screens with room for the word "column", and for the stage


def position_width(subject: Selection, width: int) -> int:
    """The same at every column."""
    number = 2 * len(f"{subject.length:,}") + len(" of ")
    if width < _WIDE:
        return min(number, width // 2)
    names = (
        subject.columns.stage_names[:50] if isinstance(subject, Scene) and width >= _WIDER else ()
    )
    stage = max((width_of(line(name)) + 1 for name in names), default=0)
    return len("column ") + number + min(stage, _LONGEST_STAGE)


def position(subject: Selection, size: Size) -> list[Line]:
    where = line((f"{subject.column:,}", BOLD), f" of {subject.length:,}")
    where = line("column ", where) if size.width >= width_of(where) + len("column ") else where
    has_room = size.width > width_of(where) + 3
    if isinstance(subject, Scene) and subject.columns.stage_names and has_room:
        stage = subject.columns.stage(max(subject.frame.column, 1))
        where += line(" ", (subject.columns.stage_name(stage), DIM))
    return [clickable(clipped(where, size.width), "ask('column')")]


def remark_lines(subject: Selection, width: int) -> list[Line]:
    if not subject.remarks:
        return []
    lines = wrap("; ".join(subject.remarks[:50]), width, ("settings  ", DIM))
    if len(lines) > _MOST_REMARK_LINES:
        lines[_MOST_REMARK_LINES - 1] = fit(line(*lines[_MOST_REMARK_LINES - 1 :]), width)
    return [clickable(each, "ask('settings')") for each in lines[:_MOST_REMARK_LINES]]


def header(subject: Selection, size: Size) -> list[Line]:
    """The names give way before the machine."""
    groups = subject.table.group_names
    place = line((f" {groups.index(subject.group) + 1}/{len(groups):,}", DIM)) if groups[1:] else []
    rest = clickable((subject.machine.name, BOLD), "ask('machine')")
    if isinstance(subject, Scene) and subject.verdicts and size.width >= 45:
        tally = line(("claims ", DIM), claims_met(subject.verdicts))
        rest += line(_GAP, clickable(tally, "turn_to('claims')"))
    table, group = line((subject.table.name, BOLD)), line(subject.group)
    room = size.width - width_of(rest + place) - 2 * len(_GAP)
    table = clipped(table, max(room - width_of(group), min(_LEAST_NAME, room // 2)))
    group = clipped(group, room - width_of(table))
    names = clickable(table, "ask('table')"), clickable(group + place, "ask('group')")
    return [clipped(line(*(line(each, _GAP) for each in names if room > 1), rest), size.width)]
