"""Lines in colour: as Rich's segments for a terminal, or as an SVG picture."""

from collections.abc import Iterator, Sequence
from functools import cache
from html import escape

from rich.cells import split_graphemes
from rich.segment import Segment
from rich.style import Style
from rich.terminal_theme import SVG_EXPORT_THEME as THEME

from condbench.panels.terminal import BRAILLE
from condbench.panels.text import Line

_WIDE, _TALL = 12, 24  # a cell, in pixels
_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))  # of braille, by bit


@cache
def rich_style(style: str) -> Style:
    return Style.parse(style)


def segments(spans: Line) -> list[Segment]:
    return [Segment(text, rich_style(style)) for text, style, _ in spans]


def as_svg(lines: Sequence[Line], width: int) -> str:
    across, down = (width + 2) * _WIDE, (len(lines) + 1) * _TALL
    shapes = (
        shape
        for row, spans in enumerate(lines)
        for column, (text, style) in enumerate(_cells(spans))
        for shape in _cell(text, style, (column + 1) * _WIDE, row * _TALL + _TALL // 2)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}"'
        f' viewBox="0 0 {across} {down}" font-size="20"'
        ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">\n'
        f'<rect width="100%" height="100%" fill="{THEME.background_color.hex}"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _cells(spans: Line) -> Iterator[tuple[str, str]]:
    """The right half of a wide character is empty."""
    for text, style, _ in spans:
        for start, stop, width in split_graphemes(text)[0]:
            yield from [(text[start:stop], style), ("", style)][:width]


def _cell(text: str, name: str, x: int, y: int) -> Iterator[str]:
    style = rich_style(name)
    ink = style.color.get_truecolor(THEME) if style.color else THEME.foreground_color
    if style.reverse:
        yield f'<rect x="{x}" y="{y}" width="{_WIDE}" height="{_TALL}" fill="{ink.hex}"/>'
        ink = THEME.background_color
    paint = f'fill="{ink.hex}"' + (' opacity="0.6"' if style.dim else "")
    if len(text) == 1 and 0 <= (dots := ord(text) - BRAILLE) < 256:
        for bit, (i, j) in enumerate(_DOTS):
            if dots >> bit & 1:
                yield f'<circle cx="{x + 3 + 6 * i}" cy="{y + 3 + 6 * j}" r="2" {paint}/>'
    elif text.strip():
        weight = ' font-weight="bold"' if style.bold else ""
        yield f'<text x="{x}" y="{y + 19}" {paint}{weight}>{escape(text)}</text>'
