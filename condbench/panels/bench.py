"""Lays the panels out in a screen of any size."""

from collections.abc import Sequence
from functools import cached_property

from condbench.design.errors import InputError
from condbench.panels.about import about, errors
from condbench.panels.claims import claims
from condbench.panels.compare import compare
from condbench.panels.figures import unit_name
from condbench.panels.header import header
from condbench.panels.lattice import in_view, lattice, listed_units, rows_needed
from condbench.panels.scene import Page, Scene, Study, remembered, run_of
from condbench.panels.strip import natural_size, story, strip
from condbench.panels.text import (
    ACCENT,
    BOLD,
    DIM,
    Line,
    Size,
    beside,
    block,
    fit,
    line,
    rule,
    scrolled,
    wrap,
)
from condbench.panels.traces import plots
from condbench.panels.working import headline, working
from condbench.results.claims import Verdict, verdicts

TABS = (Page.PLOTS, Page.WORKING, Page.CLAIMS, Page.ABOUT)
_PLOT_ROWS = 10  # what the plots keep before the lattice may grow
_STORY_WIDTH = 47
_WHEN = "A claim is read at the end of its group or stage, wherever the cursor is."


class Bench:
    """One screen of a scene. `error` is shown in place of the lower half."""

    def __init__(self, scene: Scene, size: Size, error: InputError | None = None) -> None:
        self.scene, self.page, self.error = scene, scene.view.page, error
        self.margin = int(size.width >= 40)
        self.width, self.height = size.width - 2 * self.margin, size.height - 1
        self.roomy = size.height >= 34 and size.width >= 80

    def lines(self) -> list[Line]:
        if obstacle := self.obstacle:
            body = [[], *errors(obstacle, self.width)]
        elif self.comparing:
            body = compare(self.scene, Size(self.width, self.height))
        else:
            body = self._top + self._lattice()
            body += self._lower(Size(self.width, self.height - len(body)))
        lines = [header(self.scene, self.width), *block(body, self.height)]
        return [line(" " * self.margin, fit(spans, self.width)) for spans in lines]

    @property
    def obstacle(self) -> InputError | None:
        """What takes the whole screen. A comparison has room for a run that diverges."""
        if self.comparing:
            return self.error or (None if self.scene.has_run else self.scene.refusal)
        return (self.error or self.scene.refusal) if self.scene.refusal else None

    @property
    def comparing(self) -> bool:
        return self.page not in TABS

    @property
    def units(self) -> Sequence[int]:
        """Those that the selection moves through."""
        return listed_units(self.scene, self._lattice_room)

    @property
    def most_scroll(self) -> int:
        """How far the lower half can scroll, if it is text that is too long for it."""
        room = self.height - len(self._top) - self._rows - bool(self._rows) - 1
        return max(len(self._text) - room, 0)

    @cached_property
    def _top(self) -> list[Line]:
        """The strip, with the story beside it or, on a narrow screen, its lamps below."""
        scene, natural = self.scene, natural_size(self.scene.run.columns)
        rows = min(natural.height, max(self.height // 4 + 1, min(self.height - 1, 5)))
        if self.width < _STORY_WIDTH + 20:
            lines = strip(scene.run.columns, scene.column, Size(self.width, rows))
            return lines + (story(scene, Size(self.width, 2)) if self.height > rows + 5 else [])
        width = min(natural.width, max(self.width - _STORY_WIDTH - 3, 17), self.width // 2)
        told = Size(min(self.width - width - 3, 90), max(rows, min(self.height // 4, 5)))
        marks = strip(scene.run.columns, scene.column, Size(width, rows))
        gap: list[Line] = [[]] * self.roomy
        return gap + beside([(marks, width), (story(scene, told), told.width)], 3) + gap

    @property
    def _working_rows(self) -> int:
        """On the plots' page: the whole working and its rule if there is room, or one line."""
        return 7 + len(self.scene.run.machine.working) if self.roomy else 1

    @cached_property
    def _lattice_room(self) -> int:
        free = self.height - len(self._top) - 1
        if self.scene.view.every_unit:
            return free - 1
        left = free - self._working_rows - _PLOT_ROWS - self.roomy
        return max(min(left, free // 2), min(free - 1, 4))

    @cached_property
    def _rows(self) -> int:
        """Of the lattice, its heading apart. A long text below takes them over."""
        rows = min(max(rows_needed(self.scene, self.units), 1), self._lattice_room)
        if self._text:
            least = int(self.page == Page.WORKING and not self.error)
            rows = min(rows, max(self.height - len(self._top) - len(self._text) - 2, least))
        return max(rows, 0)

    def _lattice(self) -> list[Line]:
        if not self._rows:
            return []
        shown = lattice(self.scene, self._in_view, Size(self.width, self._rows + 1))
        return block(shown, self._rows + 1)

    @cached_property
    def _in_view(self) -> Sequence[int]:
        return in_view(self.scene, self.units, self._rows)

    @cached_property
    def _text(self) -> list[Line]:
        scene = self.scene
        if self.error:
            return errors(self.error, self.width)
        match self.page:
            case Page.WORKING if scene.unit:
                return working(scene, self.width)
            case Page.CLAIMS:
                found = _verdicts(scene.study, scene.machine)
                if isinstance(found, InputError):
                    return errors(found, self.width)
                return claims(found, self.width) + wrap((_WHEN, DIM), self.width) * bool(found)
            case Page.ABOUT:
                return about(scene, self.width)
        return []

    def _lower(self, size: Size) -> list[Line]:
        scene = self.scene
        if self._text:
            tabs = [(f" {tab.value} ", ACCENT if tab == self.page else DIM) for tab in TABS]
            head = rule(
                ("the saved file has errors", BOLD) if self.error else line(*tabs), size.width
            )
            top = min(scene.view.scroll, self.most_scroll)
            return [head, *scrolled(self._text, size.height - 1, top)]
        lines = [headline(scene, size.width)] if scene.unit else []
        if lines and self.roomy and size.height >= self._working_rows + _PLOT_ROWS:
            name = unit_name(scene.run.columns.channels, scene.unit)
            head = rule(line("working for ", (name, ACCENT)), size.width)
            lines = block([head, *working(scene, size.width)], self._working_rows)
            lines.append(line(("─" * size.width, DIM)))
        if (rows := size.height - len(lines)) >= 4:
            lines += plots(scene, self._in_view, Size(size.width, rows))
        return lines


@remembered
def _verdicts(study: Study, machine: str) -> list[Verdict] | InputError:
    groups = {reading.group for claim in study.table.claims for reading in claim.readings}
    try:
        return verdicts(study.table, {group: run_of(study, group, machine) for group in groups})
    except InputError as error:
        return error
