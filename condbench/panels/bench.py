"""Which panels a screen of some size shows, and how large each is. The stylesheet places them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from condbench.panels import lattice, table, units
from condbench.panels.chart import plot_panel
from condbench.panels.column import column_panel
from condbench.panels.compare import card_room, compare_panel
from condbench.panels.notation import claims_met
from condbench.panels.pages import page_panel, side_panel
from condbench.panels.text import (
    BOLD,
    DIM,
    Line,
    Size,
    beside,
    block,
    clickable,
    clipped,
    fit,
    line,
    width_of,
    wrap,
)
from condbench.scenes.scene import Scene, Selection
from condbench.scenes.view import Capacity, Page

GAP = 2  # between panels side by side
# Every panel by its name, in the rows in which it can stand.
ROWS = (
    ("header", "position"),
    ("remarks",),
    ("table", "column", "about"),
    ("account",),
    ("units", "lattice"),
    ("working", "claims"),
    ("plot-0", "plot-1", "plot-2", "plot-3"),
    ("page",),
)

_NARROW, _ROOMY, _WIDE = 72, Size(100, 33), 150  # where the layout changes
_COLUMN_WIDTH, _PLOT = 44, Size(38, 9)  # the least that read well


class Slot(NamedTuple):
    size: Size
    draw: Callable[[Size], list[Line]]

    def lines(self) -> list[Line]:
        return block(self.draw(self.size), self.size.height)


def room_for(subject: Selection, size: Size) -> Capacity:
    """A machine with traces of its own gets a plot for them as soon as there is room."""
    least = _PLOT.width if subject.machine.traces else _PLOT.width * 5 // 4
    plots = min(max((size.width + GAP) // (least + GAP), 2 if size.width >= 56 else 1), 4)
    page = subject.view.page
    return Capacity(
        max(size.height // 6, 4), plots, card_room(page, Size(size.width, size.height - 1))
    )


def arranged(subject: Selection, size: Size) -> dict[str, Slot]:
    width, height = size
    right = position_width(subject, width)
    remarks = remark_lines(subject, width) if height > 12 else []
    slots = {
        "header": Slot(Size(width - right - GAP, 1), partial(header, subject)),
        "position": Slot(Size(right, 1), partial(position, subject)),
        "remarks": Slot(Size(width, len(remarks)), lambda _: remarks),
    }
    rest = Size(width, height - 1 - len(remarks))
    is_compared = subject.view.page in (Page.GROUPS, Page.MACHINES)
    if not isinstance(subject, Scene) or (is_compared and subject.error):
        slots["page"] = Slot(rest, partial(page_panel, subject))
    elif is_compared:
        slots["page"] = Slot(rest, partial(compare_panel, subject))
    else:
        slots |= _bench(subject, rest)
    return {name: slot for name, slot in slots.items() if min(slot.size) > 0}


def bench(subject: Selection, size: Size) -> list[Line]:
    """The whole screen, as the app lays it out."""
    slots, lines = arranged(subject, size), []
    for row in ROWS:
        lines += beside(((slots[n].lines(), slots[n].size.width) for n in row if n in slots), GAP)
    return block(lines, size.height)


def _bench(scene: Scene, size: Size) -> dict[str, Slot]:
    width, left = size
    is_roomy = width >= _ROOMY.width and left >= _ROOMY.height
    slots = _top(scene, size, is_roomy)
    left -= slots["table"].size.height + (slots["account"].size.height if "account" in slots else 0)
    page = None if scene.error else scene.view.page
    if is_roomy or page in (Page.PLOTS, Page.WORKING):
        with_headline = not is_roomy and page == Page.PLOTS
        slots |= _middle(scene, Size(width, left), is_roomy, with_headline)
        left -= slots["units"].size.height
    if page != Page.PLOTS:
        return slots | {"page": Slot(Size(width, left), partial(page_panel, scene))}
    if is_roomy and left >= 2 * _PLOT.height:
        rows, working = min(left - _PLOT.height - 2, max(left // 3, 8), 11), width * 2 // 3
        slots["working"] = Slot(Size(working, rows), partial(side_panel, scene, Page.WORKING))
        slots["claims"] = Slot(
            Size(width - working - GAP, rows), partial(side_panel, scene, Page.CLAIMS)
        )
        left -= rows
    for at, plot in enumerate(scene.plots if left > 3 else ()):
        start, stop = ((width + GAP) * edge // len(scene.plots) for edge in (at, at + 1))
        slots[f"plot-{at}"] = Slot(Size(stop - start - GAP, left), partial(plot_panel, scene, plot))
    return slots


def _top(scene: Scene, size: Size, is_roomy: bool) -> dict[str, Slot]:
    width, height = size
    natural, spelt = table.natural_size(scene.columns, scene.labels, scene.table.reinforcer)
    draw_table, draw_column = partial(table.table_panel, scene), partial(column_panel, scene)
    if width < _NARROW:
        rows = min(natural.height, max(height // 3, 5), height)
        account = min(4, height - rows - 3)
        return {
            "table": Slot(Size(width, rows), draw_table),
            "account": Slot(Size(width, max(account, 0)), draw_column),
        }
    rows = min(max(min(natural.height, height // 4 + 2), 8 if is_roomy else 7), height)
    about = width // 3 if width >= _WIDE and is_roomy else 0
    shared = width - GAP - (about and about + GAP)
    most = shared - (max(_COLUMN_WIDTH, shared * 11 // 20) if is_roomy else _COLUMN_WIDTH)
    own = spelt if spelt <= most else min(natural.width, most)
    return {
        "table": Slot(Size(own, rows), draw_table),
        "column": Slot(Size(shared - own, rows), draw_column),
        "about": Slot(Size(about, rows), partial(side_panel, scene, Page.ABOUT)),
    }


def _middle(scene: Scene, size: Size, is_roomy: bool, with_headline: bool) -> dict[str, Slot]:
    width, height = size
    natural, least = lattice.natural_size(scene), units.least_width(scene)
    beside_it = min(max(natural.width, width // 3 if is_roomy else 0), width - least - GAP)
    beside_it = beside_it if beside_it >= min(natural.width, 18) else 0
    if not is_roomy and beside_it and width - least - GAP - beside_it < 14:
        beside_it = width - least - GAP
    wanted = units.rows_needed(scene) + 1 + 2 * with_headline
    wanted = max(wanted, natural.height if beside_it else 0)
    if is_roomy:
        wanted = max(wanted + 1, min(2 * natural.height + 2, height - 28))
    most = max(min(height - _PLOT.height, height // 3 + 1), 7 if height > 14 else 4)
    rows = max(min(wanted, height if scene.view.every_unit else most, height), 0)
    draw = partial(units.units_panel, scene, with_headline=with_headline)
    return {
        "units": Slot(Size(width - (beside_it and beside_it + GAP), rows), draw),
        "lattice": Slot(Size(beside_it, rows), partial(lattice.lattice_panel, scene)),
    }


_SPACE = "  "
_LEAST_NAME = 8  # cells that a name keeps before the next one gives way
_MOST_REMARK_LINES, _LONGEST_STAGE = 2, 12
_WITH_WORD, _WITH_STAGE = 60, 78  # screens with room for the word "column", and for the stage


def position_width(subject: Selection, width: int) -> int:
    """The same at every column."""
    number = 2 * len(f"{subject.length:,}") + len(" of ")
    if width < _WITH_WORD:
        return min(number, width // 2)
    names = (
        subject.columns.stage_names[:50]
        if isinstance(subject, Scene) and width >= _WITH_STAGE
        else ()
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
        rest += line(_SPACE, clickable(tally, "turn_to('claims')"))
    table, group = line((subject.table.name, BOLD)), line(subject.group)
    room = size.width - width_of(rest + place) - 2 * len(_SPACE)
    table = clipped(table, max(room - width_of(group), min(_LEAST_NAME, room // 2)))
    group = clipped(group, room - width_of(table))
    names = clickable(table, "ask('table')"), clickable(group + place, "ask('group')")
    return [clipped(line(*(line(each, _SPACE) for each in names if room > 1), rest), size.width)]
