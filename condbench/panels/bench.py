"""Which panels a screen of some size shows, and how large each is.

The table and the units come first, then the least that a plot needs. Rows that are left go to the
plots and, once those read well, to the extras.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from condbench.design.errors import InputError
from condbench.panels import lattice, table, units
from condbench.panels.boxes import Box, Size, beside, block, scrolled
from condbench.panels.chart import plot_panel
from condbench.panels.column import column_panel
from condbench.panels.compare import card_capacity, compare_panel
from condbench.panels.header import header, position, position_width, warning_lines
from condbench.panels.pages import beside_others, errors, other_pages, side_panel, text_of, title_of
from condbench.panels.terminal import BOLD, DIM
from condbench.panels.text import Line, Part, clickable, line, wrap
from condbench.panels.working import usual_rows
from condbench.scenes.scene import Scene, Selection
from condbench.scenes.view import COMPARISONS, Capacity, Page

# Every panel by its name, in the rows in which it can stand.
ROWS = (
    ("header", "position"),
    ("remarks",),
    ("question",),
    ("table", "column", "about"),
    ("units", "lattice"),
    ("working", "claims"),
    ("plot-0", "plot-1", "plot-2", "plot-3"),
    ("page",),
)

_FRAMED = Size(100, 32)  # from here on panels have frames
_WIDE = 150  # from here on the about page stands beside the account
_ACCOUNT = Size(44, 5)  # the least that reads well, inside its box
_WHOLE_ACCOUNT, _SCROLLING_TABLE = 50, 23  # cells, where the table cannot all be shown
_FEW_UNIT_ROWS = 7
_PLOT_WIDTH, _OBSERVED_WIDTH = 38, 60
_LEAST_PLOT, _FAIR_PLOT, _GOOD_PLOT, _OBSERVED_PLOT = 4, 7, 10, 16  # rows inside its box


class Slot(NamedTuple):
    """A panel's place in its row. Its size takes in the gap after it."""

    size: Size
    draw: Callable[[], list[Line]]
    hidden_lines: int = 0  # of a page that scrolls

    def lines(self) -> list[Line]:
        return block(self.draw(), self.size.height)


class _Rows(NamedTuple):
    """How the bench's height is shared out."""

    question: int
    top: int  # the table and the account of the column
    units: int
    caption: int  # those of the units' rows that are about the selected one
    details: int  # the working and the claims
    spaces: tuple[int, int]  # after the top, and after the units


def capacity_of(selection: Selection, size: Size) -> Capacity:
    """How many units, plots and cards a screen of this size can show."""
    least = _PLOT_WIDTH if selection.machine.traces else _PLOT_WIDTH * 5 // 4
    plots = min(max((size.width + 2) // (least + 2), 2 if size.width >= 56 else 1), 4)
    if selection.table.observed:  # their points need the width
        plots = min(max(size.width // _OBSERVED_WIDTH, 1), plots)
    box = _body(selection, size)
    rows = _most_unit_rows(selection, box) - units.rows_without_units(box)
    return Capacity(rows, plots, card_capacity(selection.view.page, box), box.height)


def arranged(selection: Selection, size: Size) -> dict[str, Slot]:
    """The slot of each panel that is in view, by its name in `ROWS`."""
    scene = selection if isinstance(selection, Scene) else None
    right, box = Size(position_width(selection, size.width), 1), _body(selection, size)
    left = Size(size.width - right.width - 2, 1)
    slots = {
        "header": Slot(Size(size.width - right.width, 1), partial(header, selection, left)),
        "position": Slot(right, partial(position, selection, right)),
        "remarks": Slot(
            Size(size.width, size.height - 1 - box.height),
            partial(warning_lines, selection, size.width),
        ),
    }
    if scene and selection.view.page not in COMPARISONS:
        slots |= _bench(scene, box)
    elif selection.error:
        slots["page"] = _errors(selection, selection.error, box)
    elif scene:
        slots |= _row(box, ("page", box.width, partial(compare_panel, scene)))
    return {name: slot for name, slot in slots.items() if min(slot.size) > 0}


def bench(selection: Selection, size: Size) -> list[Line]:
    """The whole screen, as the app lays it out."""
    slots, lines = arranged(selection, size), []
    for row in ROWS:
        lines += beside(((slots[n].lines(), slots[n].size.width) for n in row if n in slots), 0)
    return block(lines, size.height)


# Heights


def _body(selection: Selection, size: Size) -> Box:
    """The screen under its header."""
    warnings = len(warning_lines(selection, size.width)) if size.height > 12 else 0
    is_framed = size.width >= _FRAMED.width and size.height >= _FRAMED.height
    return Box(size.width, size.height - 1 - warnings, is_framed)


def _top_rows(selection: Selection, box: Box) -> int:
    channels = len(selection.table.groups[selection.group].channels)
    own = min(table.rows_needed(channels, box), box.height // 4 + 2 + box.is_framed)
    account = _ACCOUNT.height + box.edge_rows + box.is_framed
    return min(max(own, account), box.height)


def _most_unit_rows(selection: Selection, box: Box) -> int:
    """What the top and the smallest plots leave. On a very low screen there are no plots."""
    left = box.height - _top_rows(selection, box)
    plots = _FAIR_PLOT + 1 if box.is_framed else _LEAST_PLOT
    beside_plots = left - plots - box.edge_rows
    return left if beside_plots < 4 or selection.view.every_unit else beside_plots


@dataclass
class _Spare:
    """The rows of the plots or the page, from which the extras take theirs."""

    rows: int
    kept: int  # whatever the extra

    def take(self, rows: int, leaving: int) -> int:
        """All the rows asked for or, if that would leave too few, none."""
        taken = rows if 0 < rows <= self.rows - max(leaving, self.kept) else 0
        self.rows -= taken
        return taken


def _shared_out(scene: Scene, box: Box) -> _Rows:
    top, kept = _top_rows(scene, box), _rows_kept(scene, box)
    listed = _unit_rows(scene, box, box.height - top - kept - box.edge_rows)
    spare = _Spare(box.height - top - listed - box.edge_rows, kept)

    question = len(_question(scene, box))
    question = spare.take(question if question <= 2 else 0, _GOOD_PLOT)
    caption = spare.take(2 + box.is_framed, _GOOD_PLOT if box.is_framed else _FAIR_PLOT)
    caption += spare.take(bool(caption), _GOOD_PLOT)
    drawn = lattice.natural_size(scene).height + box.edge_rows
    listed += caption + spare.take(drawn - listed - caption, _LEAST_PLOT + 1)
    if not box.is_framed:
        spaces = spare.take(1, _FAIR_PLOT), spare.take(1, _FAIR_PLOT + 1)
        return _Rows(question, top + spare.take(1, _GOOD_PLOT), listed, caption, 0, spaces)

    if details := spare.take(usual_rows(scene) + box.edge_rows, _GOOD_PLOT + 1):
        claims = box.of_width(box.width - _working_width(scene, box) - box.gap)
        details += spare.take(_text_rows(scene, Page.CLAIMS, claims) - details, _GOOD_PLOT + 3)
    about = box.of_width(_about_width(box))
    top += spare.take(_text_rows(scene, Page.ABOUT, about) - top, _GOOD_PLOT + 3)
    return _Rows(question, top, listed, caption, details, (0, 0))


def _rows_kept(scene: Scene, box: Box) -> int:
    """Those that no extra may take: from the working, which cannot scroll, or observed figures."""
    if scene.view.page == Page.WORKING:
        return max(usual_rows(scene), len(text_of(scene, Page.WORKING, box.inside)))
    return _OBSERVED_PLOT if scene.agreement and scene.view.page == Page.PLOTS else 0


def _unit_rows(scene: Scene, box: Box, beside_working: int) -> int:
    most, headings = _most_unit_rows(scene, box), units.rows_without_units(box)
    rows = headings + units.rows_needed(scene)
    if rows > most:  # some units are left out anyway, so the plots need not be their smallest
        rows = most if scene.view.every_unit else max(most - 3, min(most, _FEW_UNIT_ROWS))
    return min(rows, max(beside_working, headings + 1)) if scene.view.page == Page.WORKING else rows


def _text_rows(scene: Scene, page: Page, box: Box) -> int:
    """The height that shows the whole of a page beside the others, if it has any width."""
    return len(beside_others(scene, page, box.inside)) + box.edge_rows if box.width > 0 else 0


# Widths


def _row(box: Box, *panels: tuple[str, int, Callable[[Box], list[Line]]]) -> dict[str, Slot]:
    """Panels side by side, each by its name and its width. One of no width is left out."""
    shown = [panel for panel in panels if panel[1] > 0]
    return {
        name: Slot(
            Size(width + box.gap * (at + 1 < len(shown)), box.height),
            partial(draw, box.of_width(width)),
        )
        for at, (name, width, draw) in enumerate(shown)
    }


def _bench(scene: Scene, box: Box) -> dict[str, Slot]:
    rows, page = _shared_out(scene, box), None if scene.error else scene.view.page
    slots = {"question": Slot(Size(box.width, rows.question), partial(_question, scene, box))}
    slots |= _spaced(_top(scene, box.of_height(rows.top), not rows.question), rows.spaces[0])
    left = box.height - rows.question - rows.top - rows.spaces[0]
    if page in (Page.PLOTS, Page.WORKING) or _leaves_room(scene, box.of_height(left - rows.units)):
        slots |= _spaced(_units(scene, box.of_height(rows.units), rows.caption), rows.spaces[1])
        left -= rows.units + rows.spaces[1]
    if scene.error:
        return slots | {"page": _errors(scene, scene.error, box.of_height(left))}
    if page != Page.PLOTS:
        return slots | {"page": _text_page(scene, box.of_height(left))}
    working = _working_width(scene, box)
    slots |= _row(
        box.of_height(rows.details),
        ("working", working, partial(side_panel, scene, Page.WORKING)),
        ("claims", box.width - working - box.gap, partial(side_panel, scene, Page.CLAIMS)),
    )
    box = box.of_height(left - rows.details)
    plots = zip(scene.plots, box.widths(len(scene.plots)), strict=True) if box.height > 3 else ()
    panels = ((width, partial(plot_panel, scene, plot)) for plot, width in plots)
    return slots | _row(box, *((f"plot-{at}", *panel) for at, panel in enumerate(panels)))


def _leaves_room(scene: Scene, box: Box) -> bool:
    """Whether the units can stay on a framed screen, with only this box left for the page."""
    if scene.error or not box.is_framed:
        return box.is_framed
    is_short = scene.view.page in (Page.CLAIMS, Page.TESTS)
    return is_short and len(text_of(scene, scene.view.page, box.inside)) <= box.inside.height


def _spaced(slots: dict[str, Slot], rows: int) -> dict[str, Slot]:
    """The slots, with blank rows under them."""
    return {n: s._replace(size=Size(s.size.width, s.size.height + rows)) for n, s in slots.items()}


def _question(scene: Scene, box: Box) -> list[Line]:
    lines = wrap((scene.question[: 3 * box.width], BOLD), box.width) if scene.question else []
    return [clickable(each, "turn_to('about')") for each in lines]


def _top(scene: Scene, box: Box, with_question: bool) -> dict[str, Slot]:
    draw_table = partial(table.table_panel, scene)
    draw_column = partial(column_panel, scene, with_question=with_question)
    about = _about_width(box)
    shared, edges = box.width - box.gap - (about and about + box.gap), box.width - box.inside.width
    most = shared - min(_ACCOUNT.width + edges, shared * 4 // 7)
    whole = (width + edges for width in table.natural_widths(scene))
    scrolling = min(shared * 2 // 5, max(shared - _WHOLE_ACCOUNT, _SCROLLING_TABLE))
    own = next((width for width in whole if width <= most), scrolling)
    return _row(
        box,
        ("table", own, draw_table),
        ("column", shared - own, draw_column),
        ("about", about, partial(side_panel, scene, Page.ABOUT)),
    )


def _working_width(scene: Scene, box: Box) -> int:
    return box.width * 3 // 5 if scene.verdicts else box.width


def _about_width(box: Box) -> int:
    return box.width // 3 if box.is_framed and box.width >= _WIDE else 0


def _units(scene: Scene, box: Box, caption: int) -> dict[str, Slot]:
    """The lattice is drawn where the units' figures leave room for the whole of it."""
    edges, needed = box.width - box.inside.width, lattice.natural_size(scene)
    least, with_labels = (width + edges + box.gap for width in units.natural_widths(scene))
    own = max(min(box.width - with_labels, box.width // 4), needed.width + edges)
    if own > box.width - least or needed.height > box.inside.height:
        own = 0
    draw_units = partial(units.units_panel, scene, caption_rows=max(caption - box.is_framed, 0))
    return _row(
        box,
        ("units", box.width - (own and own + box.gap), draw_units),
        ("lattice", own, partial(lattice.lattice_panel, scene)),
    )


# Pages of text


def _text_page(scene: Scene, box: Box) -> Slot:
    page = scene.view.page
    title, lines = title_of(scene, page), text_of(scene, page, box.inside)
    return _scrolling(title, other_pages(scene), lines, scene.view.scroll, box)


def _errors(selection: Selection, error: InputError, box: Box) -> Slot:
    is_stale = isinstance(selection, Scene)
    title = "the saved file has errors" if is_stale else "this cannot run"
    aside = line(("the last good table is above" if is_stale else "", DIM))
    lines = errors(error, box.inside.width)
    if not is_stale and selection.question:
        lines += [[], *wrap((selection.question, DIM), box.inside.width)]
    return _scrolling(title, aside, lines, selection.view.scroll, box)


def _scrolling(title: Part, aside: Line, lines: list[Line], top: int, box: Box) -> Slot:
    height = box.inside.height
    draw = partial(box.around, title, scrolled(lines, height, top), aside)
    return Slot(Size(box.width, box.height), draw, max(len(lines) - height, 0))
