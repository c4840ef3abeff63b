"""All groups, or all machines, side by side at one column and on shared axes."""

from dataclasses import replace

from condbench.design.errors import InputError
from condbench.engine import progress
from condbench.engine.run import Run
from condbench.machines import MACHINES
from condbench.panels.figures import figure, lamp, unit_name
from condbench.panels.plot import Outline, Plot, chart, legend, limits_of
from condbench.panels.scene import Page, Scene, Study, outcome, remembered, sound_runs
from condbench.panels.strip import natural_size, strip
from condbench.panels.text import (
    ACCENT,
    BAD,
    BOLD,
    DIM,
    Line,
    Size,
    beside,
    block,
    ends,
    line,
    window,
    wrap,
)
from condbench.panels.traces import Names, framed, longest, v_plots

_CARD = Size(24, 7)  # the least that reads well
Cards = tuple[tuple[str, str], ...]  # the group and the machine of each


def compare(scene: Scene, size: Size) -> list[Line]:
    by_group = scene.view.page == Page.GROUPS
    if by_group:
        cards = tuple((group, scene.machine) for group in scene.table.groups)
    else:
        cards = tuple((scene.group, machine) for machine in MACHINES)
    across = max(1, min(len(cards), (size.width + 2) // (_CARD.width + 2)))
    across = 3 if len(cards) == 9 and across == 4 else across
    down = max(1, min(-(-len(cards) // across), (size.height - 1) // _CARD.height))
    card = Size((size.width + 2) // across - 2, (size.height - 1) // down)
    page = window(len(cards), across * down, cards.index((scene.group, scene.machine)))

    channels = scene.run.columns.channels
    unit = channels.members(scene.unit)
    drawn = [_card(scene, cards, at, unit, card) for at in progress.track(page)]
    title = line("credit of ", (unit_name(channels, scene.unit), ACCENT))
    title += line(" in each group" if by_group else " under each machine")
    part = f"{page.start + 1}–{page.stop} of {len(cards)}" if len(page) < len(cards) else ""
    lines = [ends(title, line((part, DIM)), size.width)]
    for at in range(0, len(drawn), across):
        lines += beside((block(each, card.height), card.width) for each in drawn[at : at + across])
    return lines


def _card(scene: Scene, cards: Cards, at: int, unit: Names, size: Size) -> list[Line]:
    group, machine = cards[at]
    by_group = scene.view.page == Page.GROUPS
    chosen = cards[at] == (scene.group, scene.machine)
    name = line(("›" * chosen + (group if by_group else machine), ACCENT if chosen else BOLD))
    run = outcome(scene.study, group, machine)
    if isinstance(run, InputError):
        return [name, *wrap((run.problems[0].cause, BAD), size.width)]
    column = min(scene.view.column, len(run.columns))
    (reading,) = run.at(column).read([run.columns.channels.set_of(unit)])
    lines = [ends(name, line((figure(reading.credit), BOLD), " ", lamp(reading.lamp)), size.width)]
    credit = _credit_plots(scene.study, cards, unit)[run]
    if by_group and size.height >= 12:
        tallest = max(natural_size(each.columns).height for each in sound_runs(scene.study, cards))
        rows = min(tallest, size.height // 4 + 1)
        lines += block(strip(run.columns, column, Size(size.width, rows)), rows)
    if (room := size.height - len(lines)) >= 14:
        lines += legend(credit, size.width) + chart(credit, column, Size(size.width, room // 2 - 1))
        v = v_plots(scene.study, sound_runs(scene.study, cards))[run]
        v = replace(v, title=v.title.removesuffix(", prediction"))  # a card is narrow
        lines += legend(v, size.width)
        return lines + chart(v, column, Size(size.width, size.height - len(lines)))
    return lines + chart(credit, column, Size(size.width, room))


@remembered
def _credit_plots(study: Study, cards: Cards, unit: Names) -> dict[Run, Plot]:
    credit = {run: _credit(study, run, unit) for run in progress.track(sound_runs(study, cards))}
    limits, length, plots = limits_of(credit.values(), 0.1), longest(credit), {}
    for run, outline in credit.items():
        name = run.columns.channels.name(run.columns.channels.set_of(unit))
        plots[run] = framed(run, "credit", [(name, outline)], limits, length)
    return plots


@remembered
def _credit(study: Study, run: Run, unit: Names) -> Outline:
    return Outline(run.trace("credit", "+".join(unit)) if unit else run.v[:0])
