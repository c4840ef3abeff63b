"""The pages of text: the working, claims, steps and tests, what the table is about, and errors."""

from functools import lru_cache

from condbench.design.errors import MOST_SHOWN, InputError
from condbench.design.text import counted
from condbench.panels.claims import claims
from condbench.panels.notation import style_of, unit_name
from condbench.panels.probes import tests_page
from condbench.panels.steps import steps_page
from condbench.panels.text import (
    BAD,
    BOLD,
    DIM,
    TITLE,
    Box,
    Line,
    Size,
    clickable,
    joined,
    line,
    scrolled,
    wrap,
)
from condbench.panels.working import working
from condbench.results.design_summary import design_summary
from condbench.scenes.scene import Scene
from condbench.scenes.view import Page

_WHEN = "A claim is read at the end of its group or stage, wherever the cursor is."
_WIDEST = 100  # that prose is read at

_design_of = lru_cache(4)(design_summary)


def text_of(scene: Scene, page: Page, size: Size) -> list[Line]:
    """All the lines of a page."""
    width = size.width
    if page == Page.WORKING:
        return working(scene, width)
    if page == Page.STEPS:
        return steps_page(scene, size)
    if page == Page.TESTS:
        return tests_page(scene, width)
    if page == Page.CLAIMS:
        when = [[], *wrap((_WHEN, DIM), width)] if scene.verdicts else []
        return claims(scene.verdicts, width) + when
    return _about(scene, min(width, _WIDEST))


def other_pages(scene: Scene) -> Line:
    """The pages that tab turns to, the next one first."""
    at = scene.tabs.index(scene.view.page) if scene.view.page in scene.tabs else len(scene.tabs)
    pages = (each.value for each in (*scene.tabs[at + 1 :], *scene.tabs[:at]))
    return joined([("tab:", DIM), *(clickable((n, DIM), f"turn_to('{n}')") for n in pages)], " ")


def beside_others(scene: Scene, page: Page, size: Size) -> list[Line]:
    """A page's lines, less what the rest of a large screen shows."""
    if page == Page.ABOUT:
        rest = [*map(line, scene.table.description[1:]), _on_machine(scene)]
        return _paragraphs(rest, size.width)
    if page == Page.CLAIMS:
        return claims(scene.verdicts, size.width)
    return text_of(scene, page, size)


def side_panel(scene: Scene, page: Page, box: Box) -> list[Line]:
    """A page beside the others, where the screen has room. Its title opens the whole of it."""
    title = clickable(title_of(scene, page), f"turn_to('{page.value}')")
    return box.around(title, scrolled(beside_others(scene, page, box.inside), box.inside.height, 0))


def errors(error: InputError, width: int) -> list[Line]:
    """Each cause and mend is wrapped; a quoted line and its caret must stay lined up."""
    lines = []
    for problem in error.problems[:MOST_SHOWN]:
        cause, *details = problem.lines()
        quoted = 2 if problem.place and problem.place.text else 0
        lines += wrap((cause, BAD), width)
        lines += [line(text) for text in details[:quoted]]
        lines += [row for text in details[quoted:] for row in wrap(text.lstrip(), width, "  ")]
    more = len(error.problems) - MOST_SHOWN
    return lines + ([line(f"and {counted(more, 'more mistake')}")] if more > 0 else [])


def title_of(scene: Scene, page: Page) -> Line:
    title = line((page.value, TITLE))
    if page == Page.WORKING and scene.unit:
        name = unit_name(scene.columns.channels, scene.unit)
        title += line(" for ", (name, style_of(scene, scene.unit_names)))
    if page == Page.STEPS and scene.columns.order_count > 1:
        title += line(", first order")
    return title


def _about(scene: Scene, width: int) -> list[Line]:
    """The description, the machine, the design as it was read, and this group's notes."""
    table = scene.table
    prose = [*map(line, (*table.description, *table.warnings)), _on_machine(scene)]
    design = [line((f"{heading}: ", BOLD), text) for heading, text in _design_of(table)]
    notes = [
        line((f"{scene.columns.stage_label(stage)}: ", BOLD), note.text)
        for note in scene.notes
        for stage in note.stages.get(scene.group, ())[:1]
    ]
    lines = _paragraphs(prose, width)
    for title, items in (("As it was read", design), (f"Notes on {scene.group}", notes)):
        rows = [row for item in items for row in wrap(item, width, "  ")]
        lines += [[], line((title, DIM)), *rows] if rows else []
    return lines


def _on_machine(scene: Scene) -> Line:
    return line("The machine ", (scene.machine.name, BOLD), f": {scene.machine.about}.")


def _paragraphs(paragraphs: list[Line], width: int) -> list[Line]:
    return [row for text in paragraphs for row in ([], *wrap(text, width))][1:]
