"""One unit's credit in every group, or under every machine."""

from condbench.panels.chart import plot_panel
from condbench.panels.notation import against, claims_met, lamp, style_of, unit_name
from condbench.panels.table import natural_size, strip
from condbench.panels.text import (
    BAD,
    BOLD,
    CURSOR,
    DIM,
    Line,
    Size,
    beside,
    block,
    clickable,
    clipped,
    line,
    titled,
    width_of,
    wrap,
)
from condbench.scenes.scene import Card, Scene
from condbench.scenes.view import Page

_GROUP_WIDTH, _MACHINE_CARD = 24, Size(38, 10)  # the least that read well
_GAP = 2


def card_capacity(page: Page, size: Size) -> int:
    across, down = _grid(page, size)
    return across * down


def compare_panel(scene: Scene, size: Size) -> list[Line]:
    if scene.view.page == Page.GROUPS:
        return _groups(scene, size)
    across = min(_grid(Page.MACHINES, size)[0], len(scene.cards))
    down = -(-len(scene.cards) // across)
    card = Size((size.width + _GAP) // across - _GAP, (size.height - 1) // down)
    name = unit_name(scene.columns.channels, scene.unit), style_of(scene, scene.unit_names)
    title = line(
        ("machines", BOLD),
        ": the credit of ",
        name,
        " in each group" if scene.table.group_names[1:] else "",
    )
    lines = [titled(title, size.width, _part(scene, "m"))]
    for at in range(0, len(scene.cards), across):
        lines += beside(
            (_machine(scene, each, card), card.width) for each in scene.cards[at : at + across]
        )
    return block(lines, size.height)


def _grid(page: Page, size: Size) -> tuple[int, int]:
    least = _GROUP_WIDTH if page == Page.GROUPS else _MACHINE_CARD.width
    across = max((size.width + _GAP) // (least + _GAP), 1)
    return (
        (across, 1)
        if page == Page.GROUPS
        else (min(across, 4), max((size.height - 1) // _MACHINE_CARD.height, 1))
    )


def _part(scene: Scene, key: str) -> Line:
    first, last = scene.cards[0].number + 1, scene.cards[-1].number + 1
    return (
        line((f"{first}–{last} of {scene.card_count:,}; {key} for more", DIM))
        if len(scene.cards) < scene.card_count
        else []
    )


def _title(card: Card, right: Line, width: int, action: str) -> Line:
    name = clipped(
        (card.name, f"{BOLD} {CURSOR}" if card.is_chosen else BOLD), width - width_of(right) - 3
    )
    return clickable(titled(name, width, right), f"{action}({card.number})")


def _refused(card: Card, title: Line, size: Size) -> list[Line]:
    cause = card.refusal.problems[0].cause if card.refusal else ""
    return block([title, *wrap((cause, BAD), size.width)], size.height)


def _machine(scene: Scene, card: Card, size: Size) -> list[Line]:
    verdict = line(("claims ", DIM), claims_met(card.verdicts)) if card.verdicts else []
    title = _title(card, verdict, size.width, "use_machine")
    return plot_panel(scene, card.plot, size, title) if card.plot else _refused(card, title, size)


def _groups(scene: Scene, size: Size) -> list[Line]:
    """Each group's table and, if there is room, its v; under them the credit in them all."""
    width = (size.width + _GAP) // len(scene.cards) - _GAP
    tables = (
        natural_size(c.columns, scene.labels, scene.table.reinforcer)
        for c in scene.cards
        if c.columns
    )
    rows = min(max(each.height for each, _ in tables), size.height // 3)
    v_rows = (size.height - rows - 1) * 2 // 5 if size.height - rows > 24 else 0
    lines = beside((_group(scene, card, Size(width, rows), v_rows), width) for card in scene.cards)
    (plot,) = scene.plots
    title = titled(f"{plot.title} in each group", size.width, _part(scene, "g"))
    return block(
        lines + plot_panel(scene, plot, Size(size.width, size.height - len(lines)), title),
        size.height,
    )


def _group(scene: Scene, card: Card, size: Size, v_rows: int) -> list[Line]:
    threshold = float(scene.frame.machine.threshold)
    credit = (
        line(against(card.unit.credit, threshold), " ", lamp(card.unit.lamp)) if card.unit else []
    )
    title = _title(card, credit, size.width, "use_group")
    if not (card.columns and card.plot):
        return _refused(card, title, Size(size.width, size.height + 1))
    lines = [title, *block(strip(scene, card.columns, size, []), size.height)]
    return lines + plot_panel(scene, card.plot, Size(size.width, v_rows))
