"""A table's claims with their readings and verdicts, at one setting or along a sweep."""

from collections.abc import Sequence

import numpy as np

from condbench.design.settings import Array
from condbench.design.text import listed
from condbench.machines.machine import ROUNDING
from condbench.panels.boxes import Size
from condbench.panels.chart import chart
from condbench.panels.notation import against, precise, tick
from condbench.panels.terminal import BAD, BOLD, DIM, UNIT_COLOURS
from condbench.panels.text import Line, as_many_as_fit, fit, line, wrap
from condbench.results.claims import Verdict
from condbench.scenes.scene import Plot, series_of, spanning

_NONE = (
    "This table makes no claims. Write down what animals do in a line such as "
    "expect: B in Blocking < B in Control, and each machine is held against it."
)
_BY_PROBES = "That claim does not read the probes at the end. This one would:"
_INDENT = 9
_SIDES = dict(zip(("first", "second"), UNIT_COLOURS, strict=False))


def claims(verdicts: Sequence[Verdict], width: int) -> list[Line]:
    """Each claim with its figures and the reason for its verdict."""
    lines = []
    for verdict in verdicts:
        lines += _claim(verdict, width)
        if (other := verdict.by_probes) is not None:
            lines += wrap((_BY_PROBES, DIM), width, "  ")
            as_written = other._replace(claim=f"expect: {other.claim}")
            lines += (line("  ", each) for each in _claim(as_written, width - 2))
    return lines or wrap(_NONE, width)


def _claim(verdict: Verdict, width: int) -> list[Line]:
    lines = wrap((verdict.claim, BOLD), width, line(tick(bool(verdict.holds)), " "))
    for label, value, spread in verdict.readings if not verdict.diverged else ():
        shown = _figure(verdict, float(value))
        across = f", mean of the orders (sd {precise(float(spread))})" if spread > ROUNDING else ""
        lines += wrap(
            label + across, width, line(fit(shown, max(len(shown), _INDENT - 2), True), "  ")
        )
    return lines + wrap((_reason(verdict), DIM), width, " " * _INDENT)


def _figure(verdict: Verdict, value: float) -> str:
    is_lamp = verdict.relation in ("on", "off")
    return against(value, float(verdict.bound)) if is_lamp else precise(value)


def _reason(verdict: Verdict) -> str:
    bound, values = float(verdict.bound), [float(each.value) for each in verdict.readings]
    if verdict.diverged:
        return "the run diverges"
    if verdict.relation in ("on", "off"):
        is_on = verdict.holds == (verdict.relation == "on")
        return f"the lamp needs {bound:g}, so it is {'on' if is_on else 'off'}"
    gap = values[0] - (values[1] if verdict.number is None else verdict.number)
    if gap != gap:
        return "these cannot be compared"
    if verdict.relation == "=":
        return f"they differ by {against(abs(gap), bound)}; the claim needs less than {bound:g}"
    needs = f"{'more' if verdict.relation == '>' else 'less'} by at least {bound:g}"
    if abs(gap) < ROUNDING:
        return f"they are equal; the claim needs the first to be {needs}"
    found = f"{'more' if gap > 0 else 'less'} by {against(abs(gap), bound)}"
    return f"the first is {found}; it must be {needs}"


def sweep(name: str, values: Array, verdicts: Sequence[Verdict], size: Size) -> list[Line]:
    """Each claim's readings along a setting's values, and the values at which it holds."""
    labels, lines = _distinct_labels(values), []
    for verdict in verdicts:
        lines += wrap((verdict.claim, BOLD), size.width) + _readings(verdict, labels, size)
        held = _stretches(labels, verdict.holds)
        where = f"{name} {held}" if held else f"no {name} tried"
        lines += wrap(f"holds at {where}", size.width)
        if broken := _stretches(labels, verdict.diverged):
            lines += wrap((f"diverges at {name} {broken}", BAD), size.width)
        lines.append([])
    return lines[:-1]


def _readings(verdict: Verdict, labels: list[str], size: Size) -> list[Line]:
    """A chart of a claim's readings, under their names."""
    sides, count = dict(zip(_SIDES, verdict.readings, strict=False)), len(labels)
    series = [series_of(side, reading.value) for side, reading in sides.items()]
    ticks = [(at, labels[at - 1]) for at in (1, (count + 1) // 2, count)]
    limits, marks = spanning(each.limits for each in series), np.where(verdict.holds, "1", "·")
    plot = Plot("", "", series, count, limits, marks=marks, marks_name="holds", labels=ticks)
    drawn, unlabelled = chart(plot, count + 1, size, lambda each: _SIDES[each.name])
    names = [line((f"  {side}: {reading.label}", _SIDES[side])) for side, reading in sides.items()]
    key = [line("  ", as_many_as_fit(unlabelled, size.width - 2))] if unlabelled else []
    return names + drawn + key


def _distinct_labels(values: Array) -> list[str]:
    """The values as text, with as few digits as keep them different."""
    attempts = ([f"{value:.{digits}g}" for value in values] for digits in range(3, 16))
    return next(labels for labels in attempts if len(set(labels)) == len(set(values)))


def _stretches(labels: list[str], chosen: Array) -> str:
    edges = np.flatnonzero(np.diff(chosen.astype(int), prepend=0, append=0)).reshape(-1, 2)
    pairs = (dict.fromkeys(labels[at] for at in (a, b - 1)) for a, b in edges)
    return listed([" to ".join(pair) for pair in pairs])
