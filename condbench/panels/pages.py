"""The pages of text: the working, claims, steps and tests, what the table is about, and errors."""

from functools import lru_cache

from condbench.design.errors import MOST_SHOWN, InputError
from condbench.design.text import cell_width, counted
from condbench.machines.machine import ROUNDING
from condbench.panels.boxes import Box, Size, beside, scrolled
from condbench.panels.claims import claims
from condbench.panels.notation import bar, bar_scale, format_number, style_of, styled_unit
from condbench.panels.steps import steps_page
from condbench.panels.terminal import BAD, BOLD, DIM, TITLE
from condbench.panels.text import Line, clickable, fit, joined, line, width_of, wrap
from condbench.panels.working import working
from condbench.results.design_summary import design_summary
from condbench.scenes.scene import Scene
from condbench.scenes.view import Page

_CLAIMS_WHEN = "A claim is read at the end of its group or stage, wherever the cursor is."
_NO_TESTS = "This table has no tests. A probe, such as XA?, asks for v and teaches nothing."
_TESTS_WHEN = "These are read over the whole of each group, wherever the cursor is."
_LONGEST_NAME, _LEAST_BAR, _MOST_BAR = 24, 8, 60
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
        return _tests(scene, width)
    if page == Page.CLAIMS:
        when = [[], *wrap((_CLAIMS_WHEN, DIM), width)] if scene.verdicts else []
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
        title += line(" for ", styled_unit(scene, scene.unit))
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


def _tests(scene: Scene, width: int) -> list[Line]:
    """Each group's v at each kind of probe, as a figure and, if there is room, a bar."""
    if not scene.tests:
        return wrap(_NO_TESTS, width)
    heading, *rows = _test_rows(scene, min(_LONGEST_NAME, width // 4))
    room = min(width - width_of(heading) - 1, _MOST_BAR)
    values = [test.v for test in scene.tests if test.v == test.v]
    limits = min([0, *values]), max([1, *values])
    reinforcer = "its reinforcer" if scene.table.reinforcers[1:] else scene.reinforcer_label
    expected = f"how far {reinforcer} is expected"
    lines = [line(heading, " ", (expected if room >= len(expected) else "", DIM))]
    for row, test in zip(rows, scene.tests, strict=True):
        drawn = bar(test.v, limits, room, style_of(scene, test.unit)) if room >= _LEAST_BAR else []
        number = scene.table.group_names.index(test.group)
        lines.append(clickable(line(row, " ", drawn), f"use_group({number})"))
    if room >= _LEAST_BAR:
        lines.append(line(fit("", width_of(heading) + 1), bar_scale(limits, room)))
    has_spread = any(test.spread > ROUNDING for test in scene.tests)
    means = " With several orders, a figure is their mean ± sd." if has_spread else ""
    return [*lines, [], *wrap((_TESTS_WHEN + means, DIM), width)]


def _test_rows(scene: Scene, longest: int) -> list[Line]:
    """The headings and a row for each test, in columns. An empty column is left out."""
    has_labels = all(cell_width(test.label) <= longest for test in scene.tests)
    names = [[line((word, DIM)) for word in ("group", "stage", "probe", "")]]
    figures = [line(("v", DIM))]
    for at, test in enumerate(scene.tests):
        is_first = not at or scene.tests[at - 1].group != test.group
        group = line((test.group * is_first, BOLD if test.group == scene.group else ""))
        probe = line(
            (test.name, style_of(scene, test.unit)), f" ×{test.count:,}" if test.count > 1 else ""
        )
        names.append([group, line(test.stage), probe, line(test.label * has_labels)])
        spread = f" ± {format_number(test.spread)}" if test.spread > ROUNDING else ""
        figures.append(line(format_number(test.v), spread))
    columns = [(each, min(max(map(width_of, each)), longest)) for each in zip(*names, strict=True)]
    widest = max(map(width_of, figures))
    right = [fit(each, widest, right=True) for each in figures], widest + 1
    return beside([*(column for column in columns if column[1]), right])
