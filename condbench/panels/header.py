"""The top of the bench: the table, the group, the machine, the claims' tally and the column."""

from collections.abc import Sequence

from condbench.panels.notation import claims_met, correlation
from condbench.panels.text import (
    BOLD,
    DIM,
    Line,
    Size,
    clickable,
    clipped,
    fit,
    joined,
    line,
    width_of,
    wrap,
)
from condbench.scenes.scene import Scene, Selection

_LEAST_NAME = 8  # cells that a name keeps before the next one gives way
_MOST_WARNING_LINES = 2
_WIDE = 72  # a screen with room for the word "column"


def header(selection: Selection, scene: Scene | None, size: Size) -> list[Line]:
    """The table, group, machine and claims. The claims give way first, and the machine last."""
    groups = selection.table.group_names
    word = "" if "group" in selection.group.lower() else "group: "
    place = line(
        (f" {groups.index(selection.group) + 1}/{len(groups):,}" if groups[1:] else "", DIM)
    )
    machine = line(("machine: ", DIM), (selection.machine.name, BOLD))
    met, r = (claims_met(scene.verdicts), correlation(scene.agreement)) if scene else ([], [])
    tally = joined(filter(None, [met and line(("claims ", DIM), met), r]), "  ")

    def parts(table: Line, group: Line, machine: Line, tally: Line, gap: str = "  ") -> Line:
        actions = "ask('table')", "ask('group')", "ask('machine')", "turn_to('claims')"
        return joined(filter(None, map(clickable, (table, group, machine, tally), actions)), gap)

    table, group = line((selection.table.name, BOLD)), line(selection.group)
    named = line((word, DIM), group, place)
    for choice in (
        parts(table, named, machine, tally, "   "),
        parts(table, named, machine, tally),
        parts(table, group + place, machine, tally),
        parts(table, group + place, machine, r or met),
        parts(table, group + place, machine, r),
    ):
        if width_of(choice) <= size.width:
            return [choice]
    if width_of(machine + place + r) + 2 * _LEAST_NAME + 4 > size.width:
        machine = machine[1:]
    room = size.width - width_of(machine + place + r) - 4 - 2 * bool(r)
    table = clipped(table, max(room - width_of(group), min(_LEAST_NAME, room // 2)))
    group = clipped(group, room - width_of(table)) + place
    return [clipped(parts(table, group, machine, r) if room > 1 else machine, size.width)]


def position_width(selection: Selection, width: int) -> int:
    """The cells that the position takes, which are the same at every column."""
    number = 2 * len(f"{selection.length:,}") + len(" of ")
    return number + len("column ") if width >= _WIDE else min(number, width // 2)


def position(selection: Selection, size: Size) -> list[Line]:
    where = line((f"{selection.column:,}", BOLD), f" of {selection.length:,}")
    where = line("column ", where) if size.width >= width_of(where) + len("column ") else where
    return [clickable(fit(where, size.width, right=True), "ask('column')")]


def warning_lines(selection: Selection, width: int) -> list[Line]:
    """The settings that differ from the file's or that the machine lacks, and its own cautions."""

    def lines(label: str, texts: Sequence[str]) -> list[Line]:
        rows = wrap("; ".join(texts[:50]), width, (label, DIM)) if texts else []
        if len(rows) > _MOST_WARNING_LINES:
            rows[_MOST_WARNING_LINES - 1 :] = [fit(line(*rows[_MOST_WARNING_LINES - 1 :]), width)]
        return [clickable(row, "ask('settings')") for row in rows]

    return lines("settings  ", selection.warnings) + lines("note  ", selection.cautions)
