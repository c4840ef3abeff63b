"""Lines in Rich's styles."""

from functools import cache

from rich.segment import Segment
from rich.style import Style

from condbench.panels.text import Line


@cache
def rich_style(style: str) -> Style:
    return Style.parse(style)


def segments(spans: Line) -> list[Segment]:
    return [Segment(text, rich_style(style)) for text, style, _ in spans]
