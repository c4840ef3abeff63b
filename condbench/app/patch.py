"""The fewest bytes that turn one screen into the next.

Textual repaints a changed line from its left edge. On a slow link it is much better to send
only the cells that differ.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len, split_graphemes

from condbench.panels.text import Line

_BRIDGE = 6  # equal cells that are cheaper to send again than to skip
Cell = tuple[str, str]  # a grapheme and its style; the right half of a wide one is empty


def patch(old: Sequence[Line], new: Sequence[Line], paint: Callable[[str, str], str]) -> str:
    """`paint` wraps text in its style's escape codes. The screens must be of one size."""
    out = []
    for y, (before, after) in enumerate(zip(old, new, strict=True)):
        if before != after:
            cells = _cells(after)
            for start, stop in _changes(_cells(before), cells):
                out.append(f"\x1b[{y + 1};{start + 1}H")
                for style, run in groupby(cells[start:stop], itemgetter(1)):
                    out.append(paint("".join([text for text, _ in run]), style))
    return "".join(out)


def _cells(spans: Line) -> list[Cell]:
    cells: list[Cell] = []
    for text, style in spans:
        if text.isascii() or (max(text) < "\u2900" and all(map(_is_one_cell, set(text)))):
            cells += [(character, style) for character in text]
            continue
        for start, stop, width in split_graphemes(text)[0]:
            cells += [(text[start:stop], style), ("", style)][:width]
    return cells


def _is_one_cell(character: str) -> bool:
    return cell_len(character) == 1


def _changes(old: list[Cell], new: list[Cell]) -> Iterator[tuple[int, int]]:
    if len(old) != len(new):
        yield 0, len(new)
        return
    differing = [x for x, cell in enumerate(new) if cell != old[x]]
    start = None
    for x, following in zip(differing, [*differing[1:], None], strict=False):
        start = x if start is None else start
        if following is None or following - x > _BRIDGE:
            yield start - (not new[start][0]), x + 1
            start = None
