"""How a claim's readings move with a setting, and where the claim holds."""

from collections.abc import Sequence

import numpy as np

from condbench.design.settings import Array
from condbench.design.text import listed
from condbench.panels.plot import PENS, Outline, Plot, chart, limits_of
from condbench.panels.text import BAD, BOLD, GOOD, Line, Size, line, wrap
from condbench.results.claims import Verdict


def sweep(name: str, values: Array, verdicts: Sequence[Verdict], size: Size) -> list[Line]:
    count, lines = len(values), []
    labels = _told_apart(values)
    ticks = [(at, labels[at - 1]) for at in (count, 1, (count + 1) // 2)]
    for verdict in verdicts:
        series = [(reading.label, Outline(reading.value)) for reading in verdict.readings]
        limits = limits_of((outline for _, outline in series), 0.1)
        marks = Outline(np.where(verdict.holds, 1, np.nan))
        plot = Plot("", series, limits, count, ticks, (), marks, "holds", GOOD)
        lines += wrap((verdict.claim, BOLD), size.width)
        for (label, _), (marker, colour) in zip(series, PENS, strict=False):
            lines.append(line((f"  {marker} {label}", colour)))
        lines += chart(plot, count + 1, size)
        held = _stretches(labels, verdict.holds)
        lines += wrap(
            f"holds at {name} {held}" if held else f"holds at no {name} tried", size.width
        )
        if broken := _stretches(labels, verdict.diverged):
            lines += wrap((f"diverges at {name} {broken}", BAD), size.width)
        lines.append([])
    return lines[:-1]


def _told_apart(values: Array) -> list[str]:
    """With as few digits as keep neighbours different."""
    attempts = ([f"{value:.{digits}g}" for value in values] for digits in range(3, 16))
    return next(labels for labels in attempts if len(set(labels)) == len(set(values)))


def _stretches(labels: list[str], chosen: Array) -> str:
    edges = np.flatnonzero(np.diff(chosen.astype(int), prepend=0, append=0)).reshape(-1, 2)
    pairs = (dict.fromkeys(labels[at] for at in (a, b - 1)) for a, b in edges)
    return listed([" to ".join(pair) for pair in pairs])
