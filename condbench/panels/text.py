"""Lines of styled text, measured in terminal cells. No text here meets a markup parser."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cached_cell_len, set_cell_size

from condbench.design.text import harmless
from condbench.panels.terminal import DIM, ascii_only, to_ascii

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


def at_most(lines: Sequence[Line], count: int, width: int) -> list[Line]:
    """The first few of some wrapped lines. If there are more, the last shows that it is cut."""
    if len(lines) <= count:
        return [*lines]
    return [*lines[: count - 1], fit(joined(lines[count - 1 :], " "), width)]
