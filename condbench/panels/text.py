"""Lines of styled text, measured in terminal cells. No text here meets a markup parser."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cached_cell_len, set_cell_size

from condbench.design.text import harmless
from condbench.panels.glyphs import as_shown, ascii_only, to_ascii

if TYPE_CHECKING:
    from rich.console import Console

# What a click does: one of the bench's actions, or a function from the cell clicked to one.
Action = str | Callable[[int], str]


class Span(NamedTuple):
    text: str
    style: str = ""  # as Rich writes it
    action: Action | None = None


Line = list[Span]
Part = str | tuple[str, str] | Line

# Only the terminal's own colours, which read on light and dark alike. Each means one thing.
BOLD, DIM, CURSOR, TITLE = "bold", "dim", "reverse", "bold not dim"
GOOD, BAD, REINFORCER = "bold green", "bold red", "red"
UNIT_COLOURS = ("blue", "magenta", "cyan")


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


def line(*parts: Part) -> Line:
    spans: Line = []
    for part in parts:
        if isinstance(part, list):
            spans += part
            continue
        text, style = (part, "") if isinstance(part, str) else part
        if text:
            spans.append(_span(text, style, ascii_only.get()))
    return spans


@lru_cache(4_096)
def _span(text: str, style: str, is_ascii: bool) -> Span:
    text = harmless(text).replace("\t", " ")
    return Span(to_ascii(text) if is_ascii else text, style)


def width_of(spans: Line) -> int:
    return sum([cached_cell_len(span[0]) for span in spans])


def plain(spans: Line) -> str:
    return "".join([span.text for span in spans]).rstrip()


def as_text(lines: Iterable[Line]) -> str:
    return "".join(plain(spans) + "\n" for spans in lines)


def fit(part: Part, width: int, right: bool = False) -> Line:
    """The part in exactly `width` cells: padded, or cut with an ellipsis."""
    spans = part if isinstance(part, list) else line(part)
    spare = width - width_of(spans)
    if spare >= 0:
        padding = [_span(" " * spare, "", False)] if spare else []
        return padding + spans if right else spans + padding
    more = ("~" if ascii_only.get() else "…") if width_of([Span(plain(spans))]) > width > 0 else ""
    cut, left = [], width - len(more)
    for span in spans:
        if left > 0:
            cut.append(span._replace(text=set_cell_size(span.text, min(left, width_of([span])))))
        left -= width_of([span])
    return line(cut, (more, DIM))


def clipped(part: Part, width: int) -> Line:
    """The part in at most `width` cells."""
    spans = line(part)
    return spans if width_of(spans) <= width else fit(spans, max(width, 0))


def first_that_fits(choices: Sequence[Part], width: int) -> Line:
    """The first of some wordings that fits in `width` cells, or else the last, cut."""
    lines = map(line, choices)
    return next((each for each in lines if width_of(each) <= width), clipped(choices[-1], width))


def joined(parts: Iterable[Part], joint: str) -> Line:
    return line(*(line(joint if at else "", part) for at, part in enumerate(parts)))


def as_many_as_fit(entries: Sequence[Line], width: int, count: int | None = None) -> Line:
    """The first entries on one line, and how many more there are of `count`, or of them all."""
    count = count or len(entries)
    for some in range(len(entries), -1, -1):
        more = [(f"{count - some:,} more", DIM)] if some < count else []
        if width_of(shown := joined([*entries[:some], *more], "  ")) <= width:
            return shown
    return []


def centred(spans: Line, width: int) -> Line:
    return line(" " * ((width - width_of(spans)) // 2), spans)


def restyled(spans: Line, style: str) -> Line:
    return [Span(text, style, action) for text, _, action in spans]


def clickable(part: Part, action: Action) -> Line:
    return [
        Span(span[0], span[1], action) for span in (part if isinstance(part, list) else line(part))
    ]


def action_at(spans: Line, x: int) -> str | None:
    """What a click on a cell does. A function counts cells from the first span that has it."""
    starts: dict[Action | None, int] = {}
    left = 0
    for span in spans:
        start = starts.setdefault(span.action, left)
        if left <= x < (left := left + width_of([span])):
            return span.action(x - start) if callable(span.action) else span.action
    return None


def ends(left: Line, right: Line, width: int) -> Line:
    """One part at each end of a line. The left gives way."""
    room = width - width_of(right)
    return fit(left, room - 1) + line(" ", right) if room > 0 else fit(right, width)


def titled(title: Part, width: int, right: Part = "") -> Line:
    """A panel's first line. What stands at its right is dropped if there is no room."""
    head, tail = line((title, TITLE)) if isinstance(title, str) else line(title), line(right)
    if tail and width_of(head) + width_of(tail) + 1 > width:
        tail = []
    tail = line(" ", tail) if tail else []
    rule = "─" * (width - width_of(head) - width_of(tail) - 1)
    return fit(line(head, (f" {rule}" if rule else "", DIM), tail), width)


def wrap(part: Part, width: int, label: Part = "") -> list[Line]:
    """Lines broken at spaces. A label stands before the first, and the rest hang under it."""
    spans, head = line(part), line(label)
    if width_of(head) > width // 2:
        spans, head = head + spans, []
    indent = width_of(head)
    if indent + width_of(spans) <= width:
        return [head + spans]
    first, *rest = _wrapped(tuple(spans), max(width - indent, 2))
    return [head + first, *(line(" " * indent, each) for each in rest)]


@lru_cache(256)
def _wrapped(spans: tuple[Span, ...], width: int) -> list[Line]:
    from rich.text import Text  # most commands never wrap a line

    rows = Text.assemble(*((s.text, s.style or "none") for s in spans)).wrap(_console(), width)
    for row in rows:
        row.rstrip()
    return [[Span(row.plain[a:b], str(style)) for a, b, style in row.spans] for row in rows]


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console()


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


def at_most(lines: Sequence[Line], count: int, width: int) -> list[Line]:
    """The first few of some wrapped lines. If there are more, the last shows that it is cut."""
    if len(lines) <= count:
        return [*lines]
    return [*lines[: count - 1], fit(joined(lines[count - 1 :], " "), width)]


def scrolled(lines: Sequence[Line], height: int, top: int) -> list[Line]:
    """Lines from `top`, with a word on what lies below."""
    top = max(min(top, len(lines) - height), 0)
    below = len(lines) - top - height
    more = [line((f"↓ {below + 1:,} more lines", DIM))] if below > 0 and height > 1 else []
    return block(lines[top:], height - len(more)) + more
