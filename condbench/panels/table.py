"""The table itself around the cursor, with each stage's name over its block."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from condbench.design.channels import Names, bits
from condbench.design.columns import Columns
from condbench.design.table import Event
from condbench.panels.boxes import Box, Size
from condbench.panels.notation import style_of
from condbench.panels.terminal import BOLD, CURSOR, DIM, REINFORCER, TITLE, as_shown
from condbench.panels.text import Line, clickable, clipped, fit, line, plain, width_of
from condbench.scenes.labels import mark_of, outcome_mark
from condbench.scenes.scene import Scene

_LONGEST_NAME, _LONGEST_LABEL, _LONGEST_STAGE = 10, 12, 14
_TITLE = "table"


class _Block(NamedTuple):
    """The part of a stage that is in view."""

    stage: int
    columns: range
    width: int


def rows_needed(channels: int, box: Box) -> int:
    """The height that shows the stages, every channel, the reinforcer and the cursor."""
    return channels + 3 + 2 * box.is_framed


def natural_widths(scene: Scene) -> list[int]:
    """The widths that show every column: with every stage spelt out, with the last, with none."""
    columns = scene.columns
    margin = _margin_width(columns.channels.own, (*scene.labels.items(),), scene.reinforcer) - 1
    blocks = _blocks(columns, range(1, min(len(columns), 500) + 1))
    tight = [block.width + 1 for block in blocks]
    spelt = [max(block.width, _name_width(columns, block)) + 1 for block in blocks]
    return [margin + sum(widths) for widths in (spelt, tight[:-1] + spelt[-1:], tight)]


def table_panel(scene: Scene, box: Box) -> list[Line]:
    """Without a frame, the title shares a line with the stages' names."""
    if box.is_framed:
        return box.around(_TITLE, strip(scene, scene.columns, scene.reinforcer, box.inside, []))
    return strip(
        scene, scene.columns, scene.reinforcer, Size(box.width, box.height), line((_TITLE, TITLE))
    )


def strip(scene: Scene, columns: Columns, reinforcer: str, size: Size, title: Line) -> list[Line]:
    """The stages, a row for each channel that fits, the reinforcer's, and the cursor."""
    column = min(scene.column, len(columns))
    most = max(size.width // 2, size.width - len(columns) - len(columns.ends) + 1)
    margin = min(_margin_width(columns.channels.own, (*scene.labels.items(),), reinforcer), most)
    blocks = _in_view(columns, column, max(size.width - margin, 1))
    cells = [
        at for each in blocks for at in (*each.columns, *[0] * (each.width + 1 - len(each.columns)))
    ][:-1]
    events = [columns.event(at) if at else None for at in cells]
    here = cells.index(column) if column else -1

    def go(x: int) -> str:
        return f"go({next(filter(None, cells[x::-1]))})"

    def row(name: str, marks: list[str], style: str, mark_style: str = "") -> Line:
        shown = _round_the_cursor("".join(marks), here, mark_style)
        return line(_channel(scene, name, style, margin - 1), " ", clickable(shown, go))

    own, stages = columns.channels.own, _stage_line(columns, blocks, size.width - margin)
    places = _rows_in_view(len(own), events, here, max(size.height - 3, 0))
    lines = [fit(fit(title if width_of(title) < margin else [], margin) + stages, size.width)]
    levels = {event: event.cue_levels for event in set(events) if event}
    for at in places:
        marks = [mark_of(levels[event].get(at, 0)) if event else " " for event in events]
        lines.append(row(own[at], marks, style_of(scene, (own[at],))))
    marks = [outcome_mark(event) if event else " " for event in events]
    lines.append(row(reinforcer, marks, REINFORCER, REINFORCER))
    hidden = f"{len(own) - len(places)} more" if len(places) < len(own) else ""
    cursor = _cursor_line(cells, len(columns), here, _remark(columns, column, stages))
    lines.append(line(fit((hidden, DIM), margin), clickable(cursor, go)))
    return lines[-size.height :] if size.height > 0 else []


def _channel(scene: Scene, name: str, style: str, width: int) -> Line:
    """A row's label and name."""
    own = clipped((name, style), _LONGEST_NAME)
    label = fit((scene.labels.get(name, ""), style), max(width - width_of(own), 0))
    return fit(label + own, width)


def _round_the_cursor(marks: str, here: int, style: str) -> Line:
    past, now, future = marks[: max(here, 0)], marks[max(here, 0) : here + 1], marks[here + 1 :]
    return line((past, style), (now, f"{CURSOR} {style}"), (future, DIM))


def _remark(columns: Columns, column: int, stages: Line) -> str:
    """What stands beside the cursor: at first a key, and then its stage's name if that is cut."""
    if column == 1:
        return "now (1 = on)"
    stage = columns.stage_name(columns.stage(column)) if columns.stage_names else ""
    return "" if as_shown(stage) in plain(stages) else stage


def _rows_in_view(count: int, events: list[Event | None], here: int, room: int) -> list[int]:
    """The places of the channels that have a row: all, or else those active nearest the cursor."""
    if count <= room:
        return [*range(count)]
    nearest = sorted(range(len(events)), key=lambda at: abs(at - here))
    active = (place for at in nearest if (event := events[at]) for place in bits(event.cues))
    return sorted([*dict.fromkeys([*active, *range(room)])][:room])


def _cursor_line(cells: list[int], length: int, here: int, remark: str) -> Line:
    """The cursor, a remark beside it, and a mark at an end that has more."""
    marks = [" "] * len(cells)
    marks[0] = "‹" if cells[0] > 1 else " "
    marks[-1] = "›" if max(cells) < length else marks[-1]
    if here < 0:
        return line(("".join(marks), BOLD))
    left, right = line(("".join(marks[:here]), BOLD)), line(("".join(marks[here + 1 :]), BOLD))
    if name := line((remark, DIM)):
        if (spare := width_of(right) - width_of(name) - 1) > 0:
            right = line(" ", name, fit((marks[-1], BOLD), spare, right=True))
        elif (spare := width_of(left) - width_of(name) - 1) > 0:
            left = line(fit((marks[0], BOLD), spare), name, " ")
    return line(left, ("▲", BOLD), right)


def _stage_line(columns: Columns, blocks: list[_Block], width: int) -> Line:
    """Each stage's name over its block. The last may run on."""
    spans = Line()
    for block in blocks if len(columns.ends) > 1 else ():
        room = width - width_of(spans) if block is blocks[-1] else block.width
        is_worth_it = room > 2 or not columns.stage_names
        name = clipped(columns.stage_name(block.stage), room if is_worth_it else 0)
        rule = "─" * (block.width - width_of(name) - 1)
        ruled = line(name, (f" {rule}" if rule else "", DIM))
        spans += line(fit(ruled, max(block.width, width_of(name))), " ")
    return spans


@lru_cache(32)
def _margin_width(channels: Names, labelled: tuple[tuple[str, str], ...], reinforcer: str) -> int:
    """The cells before the marks, which hold each channel's label and name."""

    def widest(texts: list[str], most: int) -> int:
        return min(most, max(width_of(line(text)) for text in texts))

    names = [*channels, reinforcer]
    label = widest(["", *(text for name, text in labelled if name in names)], _LONGEST_LABEL)
    corner = f"{len(names)} more" if len(names) > 4 else _TITLE
    return max(widest(names, _LONGEST_NAME) + 1 + (label and label + 1), len(corner) + 1)


def _name_width(columns: Columns, block: _Block) -> int:
    return min(width_of(line(columns.stage_name(block.stage))), _LONGEST_STAGE)


def _blocks(columns: Columns, span: range) -> list[_Block]:
    stages = groupby(
        zip(columns.ends.searchsorted(span).tolist(), span, strict=True), lambda pair: pair[0]
    )
    found = [(stage, [column for _, column in pairs]) for stage, pairs in stages]
    return [_Block(stage, range(own[0], own[-1] + 1), len(own)) for stage, own in found]


def _in_view(columns: Columns, column: int, room: int) -> list[_Block]:
    """The blocks round a column. They scroll by a third of the room at a time."""

    def width(blocks: list[_Block]) -> int:
        return sum(block.width + 1 for block in blocks) - 1

    stride = max(room // 3, 1)
    start = max(column - stride // 2 - 1, 0) // stride * stride + 1
    last = _blocks(columns, range(max(len(columns) - room, 0) + 1, len(columns) + 1))
    while width(last) > room:
        last = _blocks(columns, range(last[0].columns.start + 1, len(columns) + 1))
    start = min(start, last[0].columns.start)
    blocks = _blocks(columns, range(start, min(start + room, len(columns) + 1)))
    while width(blocks) > room:
        blocks = _blocks(columns, range(start, blocks[-1].columns.stop - 1))
    if column >= blocks[-1].columns.stop:  # the stages are so short that gaps fill the view
        return _blocks(columns, range(column, min(column + (room + 1) // 2, len(columns) + 1)))
    spelt = [each._replace(width=max(each.width, _name_width(columns, each))) for each in blocks]
    return spelt if width(spelt) <= room else blocks
