"""The pages of text: the working, the claims, what the table is about, and errors."""

from typing import cast

from condbench.design.errors import MOST_SHOWN, InputError
from condbench.design.text import counted, listed
from condbench.panels.claims import claims, claims_in_brief
from condbench.panels.notation import style_of, unit_name
from condbench.panels.text import (
    BAD,
    BOLD,
    DIM,
    TITLE,
    Line,
    Size,
    clickable,
    line,
    scrolled,
    titled,
    wrap,
)
from condbench.panels.working import working
from condbench.scenes.scene import Scene, Selection
from condbench.scenes.view import TABS, Page

_WHEN = "A claim is read at the end of its group or stage, wherever the cursor is."
_SYMBOLS = (
    "◊[XB] is the unit for X and B together. It is lit ■ when the world shows both. Its p̂ is "
    "how far it expects F, its credit is what it says beyond the context, and its lamp ● is on "
    "when that reaches the threshold. Press ? for the manual."
)
_WIDEST = 100  # that prose is read at


def text_of(scene: Scene, page: Page, width: int) -> list[Line]:
    """All the lines of a page."""
    if page == Page.WORKING:
        return working(scene, width)
    if page == Page.CLAIMS:
        return claims(scene.verdicts, width) + (wrap((_WHEN, DIM), width) if scene.verdicts else [])
    return _about(scene, min(width, _WIDEST))


def page_lines(selection: Selection, width: int) -> list[Line]:
    if selection.error:
        return errors(selection.error, width)
    return text_of(cast(Scene, selection), selection.view.page, width)


def page_title(scene: Scene, width: int) -> Line:
    """The open page's title, with the other pages at its right."""
    tabs = (
        clickable((each.value, DIM), f"turn_to('{each.value}')")
        for each in TABS
        if each != scene.view.page
    )
    others = line("tab:", *(line(" ", tab) for tab in tabs))
    return titled(_title(scene, scene.view.page), width, others)


def side_panel(scene: Scene, page: Page, size: Size, is_whole: bool = False) -> list[Line]:
    """A page beside the others, where the screen has room. Its title opens the whole of it."""
    title = clickable(titled(_title(scene, page), size.width), f"turn_to('{page.value}')")
    is_brief = page == Page.CLAIMS and not is_whole
    text = (
        claims_in_brief(scene.verdicts, size.width)
        if is_brief
        else text_of(scene, page, size.width)
    )
    return [title, *scrolled(text, size.height - 1, 0)]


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


def _title(scene: Scene, page: Page) -> Line:
    title = line((page.value, TITLE))
    if page == Page.WORKING and scene.unit:
        name = unit_name(scene.columns.channels, scene.unit)
        title += line(" for ", (name, style_of(scene, scene.unit_names)))
    return title


def _about(scene: Scene, width: int) -> list[Line]:
    columns, table = scene.columns, scene.table
    paragraphs = [line(text) for text in (*table.description, *table.warnings)]
    paragraphs.append(line((f"{scene.machine.name}: ", BOLD), f"{scene.machine.about}."))
    for note in table.notes:
        for stage in note.stages.get(scene.group, ())[:1]:
            paragraphs.append(line((f"{columns.stage_label(stage)}: ", BOLD), note.text))
    context = listed(columns.channels.members(columns.context))
    paragraphs.append(
        line(
            (f"The context is {context}. " if context else "There is no context. ", DIM),
            (_SYMBOLS, DIM),
        )
    )
    return [row for text in paragraphs for row in ([], *wrap(text, width))][1:]
