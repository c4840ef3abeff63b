"""The top of the bench: the table, the group, the machine, the claims' tally and the column."""

from collections.abc import Sequence

from condbench.panels.boxes import Size
from condbench.panels.notation import claims_met, correlation
from condbench.panels.terminal import BOLD, DIM
from condbench.panels.text import (
    Line,
    at_most,
    clickable,
    clipped,
    first_that_fits,
    fit,
    joined,
    line,
    width_of,
    wrap,
)
from condbench.scenes.scene import Scene, Selection

_LEAST_NAME = 8  # cells that a name keeps before the next one gives way
_ACTIONS = "ask('table')", "ask('group')", "ask('machine')", *["turn_to('claims')"] * 2
_MOST_WARNING_LINES = 2
_WIDE = 72  # a screen with room for the word "column"


def header(selection: Selection, size: Size) -> list[Line]:
    """The table, group, machine and claims. The words go first, and then the names are cut."""
    groups = selection.table.group_names
    place = f" {groups.index(selection.group) + 1}/{len(groups):,}" if groups[1:] else ""
    met, r = Line(), Line()
    if isinstance(selection, Scene):
        met, r = claims_met(selection.verdicts), correlation(selection.agreement)
    machine = line(("machine: ", DIM), (selection.machine.name, BOLD))
    table, group = line((selection.table.name, BOLD)), line(selection.group)

    def written(table: Line, group: Line, met: Line, gap: str = "  ") -> Line:
        parts = table, line(group, (place, DIM)), machine, met, r
        return joined(filter(None, map(clickable, parts, _ACTIONS)), gap)

    named = line(("" if "group" in selection.group.lower() else "group: ", DIM), group)
    tally = met and line(("claims ", DIM), met)
    whole = written(table, named, tally, "   "), written(table, group, tally)
    room = size.width - width_of(written(line("-"), line("-"), met)) + 2  # for the two names
    if room < 2 * _LEAST_NAME:
        machine, room = machine[1:], room + width_of(machine[:1])
    short = clipped(table, max(room - width_of(group), min(_LEAST_NAME, room // 2)))
    cut = written(short, clipped(group, room - width_of(short)), met) if room > 3 else machine
    return [first_that_fits([*whole, cut], size.width)]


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
        rows = at_most(rows, _MOST_WARNING_LINES, width)
        return [clickable(row, "ask('settings')") for row in rows]

    return lines("settings  ", selection.warnings) + lines("note  ", selection.cautions)
