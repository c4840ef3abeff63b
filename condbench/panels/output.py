"""Lines in Rich's styles, on a console."""

from collections.abc import Iterable
from functools import cache

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from condbench.panels.text import Line


@cache
def style_of(style: str) -> Style:
    return Style.parse(style)


def segments(spans: Line) -> list[Segment]:
    return [Segment(text, style_of(style)) for text, style in spans]


def show(lines: Iterable[Line], console: Console) -> None:
    parts = (part for spans in lines for part in (*segments(spans), Segment.line()))
    console.print(Segments(parts), crop=False)
