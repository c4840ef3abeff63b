"""One unit's credit in every group, or under every machine."""

import numpy as np

from condbench.machines.machine import reaches
from condbench.panels import table
from condbench.panels.boxes import Box, Size, beside, block
from condbench.panels.chart import plot_panel
from condbench.panels.notation import against, claims_met, correlation, lamp, styled_unit
from condbench.panels.terminal import BAD, BOLD, CURSOR, DIM
from condbench.panels.text import (
    Line,
    clickable,
    clipped,
    ends,
    first_that_fits,
    fit,
    joined,
    line,
    width_of,
    wrap,
)
from condbench.scenes.scene import Card, Scene
from condbench.scenes.view import Page

_GROUP_WIDTH, _MACHINE_CARD = 24, Size(38, 9)  # the least that read well, inside their boxes
_MOST_ACROSS = 4  # machines
_ROWS_WITH_V = 28  # under the tables, from which each group's v is plotted too


def card_capacity(page: Page, box: Box) -> int:
    across, down = _grid(page, box)
    return across * down


def compare_panel(scene: Scene, box: Box) -> list[Line]:
    return _groups(scene, box) if scene.view.page == Page.GROUPS else _machines(scene, box)


def _grid(page: Page, box: Box) -> tuple[int, int]:
    """How many cards fit across, and how many down."""
    least = _GROUP_WIDTH if page == Page.GROUPS else _MACHINE_CARD.width
    across = max((box.width + box.gap) // (least + box.width - box.inside.width + box.gap), 1)
    if page == Page.GROUPS:
        return across, 1
    down = (box.height - 1) // (_MACHINE_CARD.height + box.edge_rows)
    return min(across, _MOST_ACROSS), max(down, 2 if box.height > 16 else 1)


def _subject(scene: Scene, width: int) -> Line:
    """What is compared, in as many words as fit."""
    mean = f", mean of {scene.columns.order_count:,}" if scene.columns.order_count > 1 else ""
    credit = line(("credit of ", BOLD), styled_unit(scene, scene.unit), mean)
    each = " in each group" if scene.table.group_names[1:] else ""
    meaning = line(credit, f": {scene.how_far_learned}")
    return first_that_fits([line(meaning, each), meaning, line(credit, each), credit], width)


def _which(scene: Scene, key: str) -> Line:
    """Which of the cards are in view, unless all are."""
    first, last = scene.cards[0].number + 1, scene.cards[-1].number + 1
    text = f"{first}{f'–{last}' * (last > first)} of {scene.card_count:,}; {key} for more"
    return line((text, DIM)) if len(scene.cards) < scene.card_count else []


def _title(card: Card, width: int, action: str) -> Line:
    name = clipped((card.name, f"{BOLD} {CURSOR}" if card.is_chosen else BOLD), width)
    return clickable(name, f"{action}({card.number})")


def _refused(card: Card, title: Line, box: Box) -> list[Line]:
    cause = card.refusal.problems[0].cause if card.refusal else ""
    return box.around(title, wrap((cause, BAD), box.inside.width))


def _machines(scene: Scene, box: Box) -> list[Line]:
    across, which = min(_grid(Page.MACHINES, box)[0], len(scene.cards)), _which(scene, "m")
    rows = [scene.cards[at : at + across] for at in range(0, len(scene.cards), across)]
    subject = _subject(scene, box.width - width_of(which) - 1)
    if scene.table.observed:
        subject = line(("v, and what animals did (o)", BOLD), f" in {scene.group}")
    lines = [ends(subject, which, box.width)]
    for done, cards in enumerate(rows):
        height, widths = (box.height - len(lines)) // (len(rows) - done), box.widths(len(cards))
        boxes = [box._replace(width=width, height=height) for width in widths]
        panels = (_machine(scene, card, own) for card, own in zip(cards, boxes, strict=True))
        lines += beside(zip(panels, widths, strict=True), box.gap)
    return lines


def _machine(scene: Scene, card: Card, box: Box) -> list[Line]:
    verdict = line(("  claims ", DIM), claims_met(card.verdicts)) if card.verdicts else []
    verdict += line("  " * bool(card.agreement), correlation(card.agreement))
    title = _title(card, box.title_width - width_of(verdict), "use_machine") + verdict
    if not card.plot:
        return _refused(card, title, box)
    return plot_panel(scene, card.plot, box, title)


def _groups(scene: Scene, box: Box) -> list[Line]:
    """Each group's table and, if there is room, its v; under them the credit in them all."""
    channels = max(
        (len(card.columns.channels.own) for card in scene.cards if card.columns), default=0
    )
    rows = min(table.rows_needed(channels, box) + (not box.is_framed), box.height // 3 + 1)
    v_rows = (box.height - rows) * 2 // 5 if box.height - rows >= _ROWS_WITH_V else 0
    v_rows = box.height - rows if scene.agreement else v_rows  # which is what was observed
    widths = box.widths(len(scene.cards))
    cards = (
        (_group(scene, card, box._replace(width=width, height=rows), v_rows), width)
        for card, width in zip(scene.cards, widths, strict=True)
    )
    lines, which = beside(cards, box.gap), _which(scene, "g")
    if scene.agreement:
        return lines
    title = _subject(scene, box.title_width - width_of(which) - 1)
    note = _note(scene, box.width) if box.height - len(lines) > 14 and not box.is_framed else []
    below = box.of_height(box.height - len(lines) - len(note))
    return lines + plot_panel(scene, scene.plots[0], below, title, which) + note


def _note(scene: Scene, width: int) -> list[Line]:
    """What the table says of the chosen group, in two rows, if it has notes at all."""
    rows = (
        wrap(line((f"{scene.group}: ", BOLD), scene.note[: 3 * width]), width) if scene.note else []
    )
    return [*block(rows, 1), fit(joined(rows[1:], " "), width)] if scene.notes else []


def _group(scene: Scene, card: Card, box: Box, v_rows: int) -> list[Line]:
    if not (card.columns and card.plot):
        title = _title(card, box.title_width, "use_group")
        return _refused(card, title, box.of_height(box.height + v_rows))
    is_on = bool(reaches(np.array(card.credit), np.array(card.threshold)))
    figure = line(against(card.credit, card.threshold), " ", lamp(is_on))
    title = _title(card, box.title_width - width_of(figure) - 1, "use_group")
    longest = max(width_of(line(each.name)) for each in scene.cards)  # so that all cards are alike
    credit = line(
        ("credit " if longest + len(" credit −0.00 ● ") < box.title_width else "", DIM), figure
    )
    lines = box.around(
        title,
        table.strip(scene, card.columns, scene.table.reinforcer_of(card.name), box.inside, []),
        credit,
    )
    return lines + (plot_panel(scene, card.plot, box.of_height(v_rows)) if v_rows else [])
