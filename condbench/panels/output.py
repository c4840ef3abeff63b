"""Lines as Rich segments, as plain text and as an SVG picture."""

import io
import re
from collections.abc import Iterable, Sequence
from functools import cache

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from condbench.design.text import harmless
from condbench.panels.text import Line


@cache
def style_of(style: str) -> Style:
    return Style.parse(style)


def segments(spans: Line) -> list[Segment]:
    return [Segment(text, style_of(style)) for text, style in spans]


def show(lines: Iterable[Line], console: Console) -> None:
    parts = (part for spans in lines for part in (*segments(spans), Segment.line()))
    console.print(Segments(parts), crop=False)


def as_svg(lines: Sequence[Line], width: int, title: str) -> str:
    console = Console(file=io.StringIO(), width=width, record=True)
    show(lines, console)
    svg = console.export_svg(title=harmless(title))
    return re.sub(r"@font-face \{[^}]*\}", "", svg, count=2)  # opening it should fetch nothing
