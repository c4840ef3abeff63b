"""The fewest bytes that turn one screen into the next.

Textual repaints a changed line from its left edge. On a slow link it is much better to send
only the cells that differ.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, count, groupby, repeat
from operator import itemgetter, ne

from rich.cells import cell_len, split_graphemes

from condbench.panels.text import Line, Span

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
    return [*chain.from_iterable(map(_cells_of, spans))]


@lru_cache(2_048)
def _cells_of(span: Span) -> list[Cell]:
    text, style = span
    if text.isascii() or all(cell_len(character) == 1 for character in set(text)):
        return [*zip(text, repeat(style))]
    graphemes = ((text[start:stop], width) for start, stop, width in split_graphemes(text)[0])
    return [cell for each, width in graphemes for cell in [(each, style), ("", style)][:width]]


def _changes(old: list[Cell], new: list[Cell]) -> Iterator[tuple[int, int]]:
    if len(old) != len(new):
        yield 0, len(new)
        return
    differing = list(compress(count(), map(ne, old, new)))
    start = None
    for x, following in zip(differing, [*differing[1:], None], strict=False):
        start = x if start is None else start
        if following is None or following - x > _BRIDGE:
            yield start - (not new[start][0]), x + 1
            start = None
