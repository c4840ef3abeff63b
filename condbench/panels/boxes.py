"""The room that a panel has, and blocks of lines laid out in it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from condbench.panels.terminal import DIM, TITLE, as_shown
from condbench.panels.text import Line, Part, fit, line, plain, width_of


class Size(NamedTuple):
    width: int
    height: int


class Box(NamedTuple):
    """The room that a panel has: under a rule that holds its title, or inside a frame."""

    width: int
    height: int
    is_framed: bool = False

    @property
    def edge_rows(self) -> int:
        return 2 if self.is_framed else 1

    @property
    def gap(self) -> int:
        """The cells between two such panels side by side."""
        return 1 if self.is_framed else 2

    @property
    def inside(self) -> Size:
        return Size(max(self.width - 4 * self.is_framed, 1), max(self.height - self.edge_rows, 0))

    @property
    def title_width(self) -> int:
        return self.width - 6 if self.is_framed else self.width

    def of_width(self, width: int) -> "Box":
        return self._replace(width=width)

    def of_height(self, height: int) -> "Box":
        return self._replace(height=max(height, 0))

    def widths(self, count: int) -> list[int]:
        """Those of some panels that fill this box's width, side by side."""
        edges = [(self.width + self.gap) * at // max(count, 1) for at in range(count + 1)]
        return [stop - start - self.gap for start, stop in pairwise(edges)]

    def around(self, title: Part, body: Sequence[Line], aside: Part = "") -> list[Line]:
        """A whole panel. The `aside` stands at the right of its title, if there is room."""
        width, height = self.inside
        if not self.is_framed:
            return [titled(title, self.width, aside), *block(body, height)]
        top = titled(title, self.title_width, aside)
        joint = "─" if plain(top).endswith(as_shown("──")) else " "
        left, right = line(("│ ", DIM)), line((" │", DIM))
        return [
            line(("╭─ ", DIM), top, (f"{joint}─╮", DIM)),
            *(left + fit(row, width) + right for row in block(body, height)),
            line((f"╰{'─' * (self.width - 2)}╯", DIM)),
        ]


def titled(title: Part, width: int, right: Part = "") -> Line:
    """A panel's first line. What stands at its right is dropped if there is no room."""
    head, tail = line((title, TITLE)) if isinstance(title, str) else line(title), line(right)
    if tail and width_of(head) + width_of(tail) + 1 > width:
        tail = []
    tail = line(" ", tail) if tail else []
    rule = "─" * (width - width_of(head) - width_of(tail) - 1)
    return fit(line(head, (f" {rule}" if rule else "", DIM), tail), width)


def block(lines: Sequence[Line], height: int) -> list[Line]:
    """The lines, cut or padded to exactly `height`."""
    return [*lines[: max(height, 0)], *([] for _ in range(height - len(lines)))]


def beside(blocks: Iterable[tuple[Sequence[Line], int]], gap: int = 2) -> list[Line]:
    """Blocks of lines side by side, each in its width."""
    blocks = list(blocks)
    rows: list[Line] = [[] for _ in range(max((len(lines) for lines, _ in blocks), default=0))]
    for at, (lines, width) in enumerate(blocks):
        for row, spans in zip(rows, block(lines, len(rows)), strict=True):
            row += line(" " * gap if at else "", fit(spans, width))
    return rows


def scrolled(lines: Sequence[Line], height: int, top: int) -> list[Line]:
    """Lines from `top`, with a word on what lies below."""
    top = max(min(top, len(lines) - height), 0)
    below = len(lines) - top - height
    more = [line((f"↓ {below + 1:,} more lines", DIM))] if below > 0 and height > 1 else []
    return block(lines[top:], height - len(more)) + more
