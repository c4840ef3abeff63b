"""The fewest bytes that turn one screen into the next.

Textual repaints a changed line from its left edge. On a slow link it is much better to send
only the cells that differ.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import compress, count, groupby
from operator import itemgetter, ne

from condbench.panels.text import Line, Span, cells_of

_BRIDGE = 6  # equal cells that are cheaper to send again than to skip


def patch(old: Sequence[Line], new: Sequence[Line], paint: Callable[[str, str], str]) -> str:
    """`paint` wraps text in its style's escape codes. The screens must be of one size."""
    out = []
    for y, (before, after) in enumerate(zip(old, new, strict=True)):
        if before != after:
            cells = cells_of(after)
            for start, stop in _changes(cells_of(before), cells):
                out.append(f"\x1b[{y + 1};{start + 1}H")
                for style, run in groupby(cells[start:stop], itemgetter(1)):
                    out.append(paint("".join([text for text, _ in run]), style))
    return "".join(out)


def _changes(old: list[Span], new: list[Span]) -> Iterator[tuple[int, int]]:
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
