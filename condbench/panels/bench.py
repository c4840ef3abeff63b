"""Which panels a screen of some size shows, and how large each is. The stylesheet places them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from condbench.design.columns import Columns
from condbench.design.errors import InputError
from condbench.panels import lattice, table, units
from condbench.panels.chart import plot_panel
from condbench.panels.column import column_panel
from condbench.panels.compare import card_capacity, compare_panel
from condbench.panels.notation import claims_met
from condbench.panels.pages import errors, page_title, side_panel, text_of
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
    scrolled,
    titled,
    width_of,
    wrap,
)
from condbench.results.claims import Verdict
from condbench.scenes.scene import Scene, Selection
from condbench.scenes.view import COMPARISONS, Capacity, Page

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
_SPACE = "  "
_LEAST_NAME = 8  # cells that a name keeps before the next one gives way
_MOST_WARNING_LINES, _LONGEST_STAGE = 2, 12
_WITH_WORD, _WITH_STAGE = 60, 78  # screens with room for the word "column", and for the stage


class Slot(NamedTuple):
    size: Size
    draw: Callable[[Size], list[Line]]
    hidden_lines: int = 0  # of a page that scrolls

    def lines(self) -> list[Line]:
        return block(self.draw(self.size), self.size.height)


def capacity_of(selection: Selection, size: Size) -> Capacity:
    """How many units, plots and cards a screen of this size can show."""
    least = _PLOT.width if selection.machine.traces else _PLOT.width * 5 // 4
    plots = min(max((size.width + GAP) // (least + GAP), 2 if size.width >= 56 else 1), 4)
    page = selection.view.page
    return Capacity(
        max(size.height // 6, 4), plots, card_capacity(page, Size(size.width, size.height - 1))
    )


def arranged(selection: Selection, size: Size) -> dict[str, Slot]:
    """The slot of each panel that is in view, by its name in `ROWS`."""
    width, height = size
    scene = selection if isinstance(selection, Scene) else None
    verdicts, columns = (scene.verdicts, scene.columns) if scene else ((), None)
    right = position_width(selection, columns, width)
    warnings = warning_lines(selection, width) if height > 12 else []
    slots = {
        "header": Slot(Size(width - right - GAP, 1), partial(header, selection, verdicts)),
        "position": Slot(Size(right, 1), partial(position, selection, columns)),
        "remarks": Slot(Size(width, len(warnings)), lambda _: warnings),
    }
    rest = Size(width, height - 1 - len(warnings))
    if scene and selection.view.page not in COMPARISONS:
        slots |= _bench(scene, rest)
    elif selection.error:
        slots["page"] = _errors(selection, selection.error, rest, is_stale=scene is not None)
    elif scene:
        slots["page"] = Slot(rest, partial(compare_panel, scene))
    return {name: slot for name, slot in slots.items() if min(slot.size) > 0}


def scroll_limit(selection: Selection, size: Size) -> int:
    """How many lines the open page can scroll by."""
    page = arranged(selection, size).get("page")
    return page.hidden_lines if page else 0


def _page(title: Line, lines: list[Line], top: int, size: Size) -> Slot:
    shown = [title, *scrolled(lines, size.height - 1, top)]
    return Slot(size, lambda _: shown, max(len(lines) - size.height + 1, 0))


def _errors(selection: Selection, error: InputError, size: Size, is_stale: bool) -> Slot:
    title = (
        titled("the saved file has errors", size.width, ("the last good table is above", DIM))
        if is_stale
        else titled("this cannot run", size.width)
    )
    return _page(title, errors(error, size.width), selection.view.scroll, size)


def bench(selection: Selection, size: Size) -> list[Line]:
    """The whole screen, as the app lays it out."""
    slots, lines = arranged(selection, size), []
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
    if scene.error:
        return slots | {"page": _errors(scene, scene.error, Size(width, left), is_stale=True)}
    if page != Page.PLOTS:
        title, lines = page_title(scene, width), text_of(scene, scene.view.page, width)
        return slots | {"page": _page(title, lines, scene.view.scroll, Size(width, left))}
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


def position_width(selection: Selection, columns: Columns | None, width: int) -> int:
    """The cells that the position takes, which are the same at every column."""
    number = 2 * len(f"{selection.length:,}") + len(" of ")
    if width < _WITH_WORD:
        return min(number, width // 2)
    names = columns.stage_names[:50] if columns and width >= _WITH_STAGE else ()
    stage = max((width_of(line(name)) + 1 for name in names), default=0)
    return len("column ") + number + min(stage, _LONGEST_STAGE)


def position(selection: Selection, columns: Columns | None, size: Size) -> list[Line]:
    where = line((f"{selection.column:,}", BOLD), f" of {selection.length:,}")
    where = line("column ", where) if size.width >= width_of(where) + len("column ") else where
    has_room = size.width > width_of(where) + 3
    if columns and columns.stage_names and has_room:
        stage = columns.stage(min(max(selection.column, 1), len(columns)))
        where += line(" ", (columns.stage_name(stage), DIM))
    return [clickable(clipped(where, size.width), "ask('column')")]


def warning_lines(selection: Selection, width: int) -> list[Line]:
    if not selection.warnings:
        return []
    lines = wrap("; ".join(selection.warnings[:50]), width, ("settings  ", DIM))
    if len(lines) > _MOST_WARNING_LINES:
        lines[_MOST_WARNING_LINES - 1] = fit(line(*lines[_MOST_WARNING_LINES - 1 :]), width)
    return [clickable(each, "ask('settings')") for each in lines[:_MOST_WARNING_LINES]]


def header(selection: Selection, verdicts: Sequence[Verdict], size: Size) -> list[Line]:
    """The table, group, machine and claims. The names are cut before the machine is."""
    groups = selection.table.group_names
    place = (
        line((f" {groups.index(selection.group) + 1}/{len(groups):,}", DIM)) if groups[1:] else []
    )
    rest = clickable((selection.machine.name, BOLD), "ask('machine')")
    if verdicts and size.width >= 45:
        tally = line(("claims ", DIM), claims_met(verdicts))
        rest += line(_SPACE, clickable(tally, "turn_to('claims')"))
    table, group = line((selection.table.name, BOLD)), line(selection.group)
    room = size.width - width_of(rest + place) - 2 * len(_SPACE)
    table = clipped(table, max(room - width_of(group), min(_LEAST_NAME, room // 2)))
    group = clipped(group, room - width_of(table))
    names = clickable(table, "ask('table')"), clickable(group + place, "ask('group')")
    return [clipped(line(*(line(each, _SPACE) for each in names if room > 1), rest), size.width)]
