"""How numbers, lamps and units are written."""

import math

from condbench.design.channels import Channels
from condbench.panels.text import BAD, DIM, GOOD, Line, Span, line


def figure(value: float) -> str:
    """Two decimals, and never −0.00."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return format(value, "z.2f" if abs(value) < 1e5 else ".1e").replace("-", "−")


def precise(value: float) -> str:
    """For the working, where a small value must not be taken for zero."""
    if math.isnan(value):
        return "undefined"
    if not 0 < abs(value) < 0.0995:
        return figure(value)
    return format(value, "#.2g" if abs(value) >= 1e-4 else ".1e").replace("-", "−")


def term(value: float) -> str:
    """A figure that follows an operator."""
    return f"({precise(value)})" if value < 0 else precise(value)


def tally(count: float) -> str:
    """A count is whole, unless `recency` has weighted it."""
    return f"{count:.0f}" if count == round(count) else figure(count)


def fraction(top: float, bottom: float) -> str:
    return f"{tally(top)}/{tally(bottom)}"


def lamp(on: bool) -> Span:
    return ("●", GOOD) if on else ("○", DIM)


def tick(holds: bool) -> Span:
    return ("✓", GOOD) if holds else ("✗", BAD)


def bar(share: float, width: int, style: str) -> Line:
    """A bar that is `share` of `width` long."""
    cells = round(min(share, 1) * width) if share > 0 else 0
    return line(("━" * cells, style))


def unit_name(channels: Channels, members: int, *more: str) -> str:
    return f"◊[{channels.name(members, *more)}]"
