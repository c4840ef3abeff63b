"""How numbers, lamps and units are written, and the colour that each unit keeps."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from condbench.design.channels import Channels, Names
from condbench.design.table import Table
from condbench.design.text import with_minus
from condbench.machines.machine import ROUNDING, reaches
from condbench.panels.terminal import BAD, BOLD, DIM, GOOD, UNIT_COLOURS
from condbench.panels.text import Line, line
from condbench.results.claims import Verdict
from condbench.results.observed import Agreement
from condbench.scenes.scene import Scene

_MOST_COLOURED = 16  # groups, and trials of each, whose colours are kept apart
_FIGURE = r"[−≈]?\d+(?:\.\d+)?"
_SUM = re.compile(
    rf"(?:^|(?<== ))(?P<terms>{_FIGURE}(?: [+−] \(?{_FIGURE}\)?)+) = (?P<total>{_FIGURE})(?![\w.])"
)


def format_number(value: float) -> str:
    """Two decimals, or more where those would make zero of a figure that is not."""
    size = abs(value)
    if 0.0095 <= size < 1e5 or size < ROUNDING:
        text = f"{value:z.2f}"
    elif not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    else:
        text = f"{value:.3f}" if 0.00095 <= size < 1 else f"{value:.0e}".replace("e-0", "e-")
    return with_minus(text)


def brief(value: float) -> str:
    """A figure to be read at a glance, in which a minute one is ≈0."""
    return "≈0" if ROUNDING <= abs(value) < 0.00095 else format_number(value)


def with_rounding_shown(text: str) -> str:
    """The text with ≈ for = wherever a sum's figures, as rounded, are minute or do not add up."""

    def mended(found: re.Match[str]) -> str:
        terms = re.findall(rf"(?:− )?\(?{_FIGURE}", found["terms"])
        if "≈" not in found["terms"] and adds_up(terms, found["total"]):
            return found[0]
        return f"{found['terms'].replace('≈0', '0.00')} ≈ {found['total'].removeprefix('≈')}"

    return _SUM.sub(mended, text).replace("= ≈0", "≈ 0")


def adds_up(terms: Sequence[str], total: str) -> bool:
    """Whether figures as they are written, each with its signs, give a total to its last digit."""

    def value(text: str) -> float:
        digits = re.search(r"\d[\d.e+-]*", text)
        return float(digits[0] if digits else "nan") * (-1 if text.count("−") % 2 else 1)

    allowed = 0.5001 * 10.0 ** -max(len(total.partition(".")[2]), 2)
    return abs(sum(map(value, terms)) - value(total)) <= allowed


def against(value: float, bound: float, written: Callable[[float], str] = format_number) -> str:
    """A figure beside a threshold, with the digits to show which side of it it is on."""
    text, is_on = written(value), reaches(value, bound)  # type: ignore[arg-type]
    if not math.isfinite(value) or "e" in text or "≈" in text:
        return text
    closest = (math.ceil if is_on else math.floor)(value * 1e4) / 1e4
    texts = (text, f"{value:.3f}", f"{value:.4f}", f"{closest:.4f}")
    fits = (each for each in texts if (float(each.replace("−", "-")) >= bound) == is_on)
    return with_minus(next(fits, text))


def precise(value: float) -> str:
    """A figure for the working, where a small one needs two digits."""
    if math.isnan(value):
        return "undefined"
    if not ROUNDING <= abs(value) < 0.0995:
        return format_number(value)
    return format(value, "#.2g" if abs(value) >= 1e-4 else ".1e").replace("-", "−")


def term(value: float) -> str:
    """A figure that follows an operator."""
    return f"({precise(value)})" if value <= -ROUNDING else precise(value)


def tally(count: float) -> str:
    """A count as text. It is whole, unless `recency` has weighted it."""
    return with_minus(f"{count:z.0f}") if count == round(count) else format_number(count)


def fraction(top: float, bottom: float) -> str:
    return f"{tally(top)}/{tally(bottom)}"


def lamp(on: bool) -> tuple[str, str]:
    return ("●", GOOD) if on else ("○", DIM)


def lit(on: bool, style: str = "") -> tuple[str, str]:
    return ("■", style) if on else ("□", DIM)


def tick(holds: bool) -> tuple[str, str]:
    return ("✓", GOOD) if holds else ("✗", BAD)


def correlation(agreement: Agreement | None) -> Line:
    return line(("r = ", DIM), (format_number(round(agreement.r, 2)), BOLD)) if agreement else []


def bar(value: float, limits: tuple[float, float], width: int, style: str) -> Line:
    """A bar from an axis at 0, to the right or the left. It stops at the limits."""
    zero = _cell(0, limits, width)
    length = 0 if math.isnan(value) else _cell(value, limits, width) - zero
    return line((("▇" * -length).rjust(zero), style), ("│", DIM), ("▇" * length, style))


def bar_scale(limits: tuple[float, float], width: int) -> Line:
    """0 and the upper limit, to stand over or under bars."""
    zero, top = _cell(0, limits, width), f"{limits[1]:.3g}"
    return line(((" " * zero + "0").ljust(width - len(top)) + top, DIM))


def _cell(value: float, limits: tuple[float, float], width: int) -> int:
    low, high = limits
    return round((min(max(value, low), high) - low) / (high - low) * (width - 1))


def claims_met(verdicts: Sequence[Verdict]) -> Line:
    met = sum(map(bool, verdicts))
    return line(tick(met == len(verdicts)), f" {met}/{len(verdicts)}") if verdicts else []


def unit_name(channels: Channels, members: int, *more: str) -> str:
    return f"◊[{channels.name(members, *more)}]"


def styled_unit(scene: Scene, members: int) -> tuple[str, str]:
    """A unit's name, in its own style."""
    return unit_name(scene.columns.channels, members), style_of(scene, scene.names(members))


def style_of(scene: Scene, unit: Names) -> str:
    """The style of a set of cues, the same in any context and group. The selected is bold."""
    palette = _palette(scene.table, scene.context_names)
    is_selected = unit and palette.places(unit) == palette.places(scene.unit_names)
    return f"{BOLD} {palette.colour(unit)}".strip() if is_selected else palette.colour(unit)


class _Palette:
    """There are few colours, so each set of cues takes the one that is rarest in its plots."""

    def __init__(self, table: Table, context: Names) -> None:
        cues = (name for name in table.channel_names if name not in context)
        self._places = {name: place for place, name in enumerate(cues)}
        plots: list[set[frozenset[int]]] = []
        for group in islice(table.groups.values(), _MOST_COLOURED):
            channels, events = Channels(group.channels, {}), islice(group.events, _MOST_COLOURED)
            trials = {self.places(channels.members(event.cues)) for event in events}
            plots += trials, {frozenset([place]) for each in trials for place in each}
        self._chosen = {frozenset[int](): ""}
        for each in sorted(filter(None, set().union(*plots)), key=lambda s: (len(s), sorted(s))):
            taken = Counter(self._chosen.get(s) for plot in plots if each in plot for s in plot)
            self._chosen[each] = min(_usual_colour(each), *UNIT_COLOURS, key=taken.__getitem__)

    def places(self, unit: Names) -> frozenset[int]:
        return frozenset([self._places[name] for name in unit if name in self._places])

    def colour(self, unit: Names) -> str:
        places = self.places(unit)
        return self._chosen.get(places, _usual_colour(places))


_palette = lru_cache(2)(_Palette)


def _usual_colour(places: frozenset[int]) -> str:
    return UNIT_COLOURS[(sum(places) + len(places) - 1) % len(UNIT_COLOURS)]


def amount(value: float) -> str:
    """A size or a level, as it was written."""
    return with_minus(f"{value:.6g}")


def is_lit(scene: Scene, members: int) -> bool:
    event = scene.frame.event
    return event is not None and not members & ~event.cues and not event.is_rest
