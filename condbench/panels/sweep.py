"""How a claim's readings move with a setting, and where the claim holds."""

from collections.abc import Sequence

import numpy as np

from condbench.design.settings import Array
from condbench.design.text import listed
from condbench.panels.plot import chart
from condbench.panels.text import BAD, BOLD, UNIT_COLOURS, Line, Size, line, wrap
from condbench.results.claims import Verdict
from condbench.scenes.plots import Plot, spanning
from condbench.scenes.series import series_of

_SIDES = dict(zip(("first", "second"), UNIT_COLOURS, strict=False))


def sweep(name: str, values: Array, verdicts: Sequence[Verdict], size: Size) -> list[Line]:
    count, lines = len(values), []
    labels = _told_apart(values)
    ticks = [(at, labels[at - 1]) for at in (1, (count + 1) // 2, count)]
    for verdict in verdicts:
        lines += wrap((verdict.claim, BOLD), size.width)
        series = []
        for (side, colour), reading in zip(_SIDES.items(), verdict.readings, strict=False):
            series.append(series_of(side, reading.value))
            lines.append(line((f"  {side}: {reading.label}", colour)))
        limits = spanning(each.limits for each in series)
        plot = Plot(
            name, "", series, count, limits, (), verdict.holds.astype(int), "holds", labels=ticks
        )
        lines += chart(plot, count + 1, size, lambda each: _SIDES[each.name])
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
