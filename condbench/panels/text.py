"""Lines of styled text, measured in terminal cells. No text here meets a markup parser."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size, split_graphemes

from condbench.design.text import harmless
from condbench.panels.glyphs import ascii_only, to_ascii

Span = tuple[str, str]  # text, and the Rich style to show it in
Line = list[Span]
Part = str | Span | Line

# Only the terminal's own colours, which read on light and dark alike.
BOLD, DIM, CURSOR = "bold", "dim", "reverse"
ACCENT, GOOD, BAD, REINFORCER = "bold cyan", "bold green", "bold red", "red"


class Size(NamedTuple):
    width: int
    height: int


def line(*parts: Part) -> Line:
    spans: Line = []
    for part in parts:
        if isinstance(part, list):
            spans += part
        else:
            text, style = (part, "") if isinstance(part, str) else part
            if not text.isprintable():
                text = harmless(text).replace("\t", " ")
            if ascii_only.get() and not text.isascii():
                text = to_ascii(text)
            spans += [(text, style)] if text else []
    return spans


@lru_cache(4096)
def _cells(text: str) -> int:
    return cell_len(text)


def width_of(spans: Line) -> int:
    return sum([len(text) if text.isascii() else _cells(text) for text, _ in spans])


def cells_of(spans: Line) -> list[Span]:
    """A span for each cell. The right half of a wide character is empty."""
    return [*chain.from_iterable(map(_split, spans))]


@lru_cache(2_048)
def _split(span: Span) -> list[Span]:
    text, style = span
    if text.isascii() or all(cell_len(character) == 1 for character in set(text)):
        return [*zip(text, repeat(style))]
    graphemes = ((text[start:stop], width) for start, stop, width in split_graphemes(text)[0])
    return [cell for each, width in graphemes for cell in [(each, style), ("", style)][:width]]


def plain(spans: Line) -> str:
    return "".join(text for text, _ in spans).rstrip()


def fit(part: Part, width: int, right: bool = False) -> Line:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    spans = part if isinstance(part, list) else line(part)
    spare = width - width_of(spans)
    if spare >= 0:
        padding = [(" " * spare, "")] if spare else []
        return padding + spans if right else spans + padding
    more = ("~" if ascii_only.get() else "…") * (cell_len(plain(spans)) > width > 0)
    cut, left = [], width - len(more)
    for text, style in spans:
        if left > 0:
            cut.append((set_cell_size(text, min(left, _cells(text))), style))
        left -= _cells(text)
    return line(cut, (more, DIM))


def restyled(spans: Line, style: str) -> Line:
    return [(text, style) for text, _ in spans]


def ends(left: Line, right: Line, width: int) -> Line:
    """One part at each end of a line. The left gives way."""
    room = width - width_of(right)
    return fit(left, room - 1) + line(" ", right) if room > 0 else fit(right, width)


def wrap(part: Part, width: int, indent: int = 0) -> list[Line]:
    """Break at spaces. Lines after the first hang by `indent`."""
    width = max(width, 2)
    indent = indent if indent < width // 2 else 0
    spans = line(part)
    if width_of(spans) <= width:
        return [spans]
    lines: list[Line] = [[]]
    used = 0
    for text, style in spans:
        for word in re.findall(r"[^ ]+ *| +", text):
            long = _cells(word) > width - indent
            for piece in chop_cells(word, width - indent) if long else (word,):
                if used + _cells(piece.rstrip()) > width and piece.strip():
                    lines.append(line(" " * indent))
                    used = indent
                if lines[-1] and lines[-1][-1][1] == style:
                    lines[-1][-1] = (lines[-1][-1][0] + piece, style)
                else:
                    lines[-1].append((piece, style))
                used += _cells(piece)
    return [[*spans[:-1], (spans[-1][0].rstrip(), spans[-1][1])] for spans in lines]


def block(lines: Sequence[Line], height: int) -> list[Line]:
    """Exactly `height` lines."""
    return [*lines[: max(height, 0)], *([] for _ in range(height - len(lines)))]


def beside(blocks: Iterable[tuple[Sequence[Line], int]], gap: int = 2) -> list[Line]:
    """Blocks of lines side by side, each in its width."""
    blocks = list(blocks)
    rows: list[Line] = [[] for _ in range(max((len(lines) for lines, _ in blocks), default=0))]
    for at, (lines, width) in enumerate(blocks):
        for row, spans in zip(rows, block(lines, len(rows)), strict=True):
            row += line(" " * gap * bool(at), fit(spans, width))
    return rows


def rule(title: Part, width: int) -> Line:
    head = line(("── ", DIM), title, " ")
    return fit(line(head, ("─" * (width - width_of(head)), DIM)), width)


def window(count: int, room: int, at: int) -> range:
    """The page of a list that holds item `at`. Turning whole pages keeps the screen still."""
    room = max(room, 1)
    start = max(0, min(at // room * room, count - room))
    return range(start, min(start + room, count))


def scrolled(lines: Sequence[Line], height: int, top: int) -> list[Line]:
    """Lines from `top`, with a word on what lies below."""
    below = len(lines) - top - height
    more = [line((f"↓ {below + 1:,} more lines", DIM))] if below > 0 and height > 1 else []
    return block(lines[top:], height - len(more)) + more
