"""A plot's vertical axis: each tick at the middle of its row, and each value at its tick."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from condbench.design.settings import Array

DOTS = 4  # of braille, down a cell
_MIDDLE = 1.5  # of a cell, in dots
_MOST_APART = 6  # rows between ticks
_OVERHANG = _MIDDLE / DOTS  # how far a value may lie beyond the middle of the last row


class Scale(NamedTuple):
    rows: int
    zero: int  # its row, from the bottom
    per_row: float
    tick_rows: int  # between ticks

    def dots(self, values: Array) -> Array:
        """From the bottom."""
        return np.floor(self._height(values)).clip(0, self.rows * DOTS - 1).astype(int)  # type: ignore[no-any-return]

    def dot(self, value: float) -> int:
        return min(max(math.floor(self._height(value)), 0), self.rows * DOTS - 1)

    def row(self, value: float) -> int:
        """From the top."""
        return self.rows - 1 - self.dot(value) // DOTS

    def _height(self, values: Any) -> Any:
        return (values / self.per_row + self.zero) * DOTS + _MIDDLE + 0.5 + 1e-9  # a tick rounds up

    def ticks(self) -> dict[int, float]:
        """By row from the top."""
        rows = range(self.zero % self.tick_rows, self.rows, self.tick_rows)
        return {self.rows - 1 - row: (row - self.zero) * self.per_row for row in rows}


@lru_cache(64)
def scale_for(limits: tuple[float, float], rows: int) -> Scale:
    """The finest scale with round ticks that holds the limits, and 0."""
    low, high = limits if limits[1] - limits[0] > 1e-9 else (0, 0.1)
    power = math.floor(math.log10((high - low) / rows))
    steps = [each * 10.0**p for p in range(power, power + 3) for each in (1, 2, 2.5, 5)]
    apart = range(1 if rows < 5 else 2, max(min(rows, _MOST_APART + 1), 2))
    # Of two equally fine, the one with more ticks comes first.
    for per_row, tick_rows in sorted(
        (float(f"{step / n:.12g}"), n) for step in steps for n in apart
    ):
        below, above = (max(math.ceil(side / per_row - _OVERHANG), 0) for side in (-low, high))
        if below + above < rows and (tick_rows <= max(below, rows - 1 - below) or rows == 1):
            return Scale(rows, below, per_row, tick_rows)
    return Scale(rows, 0, (high - low) / _OVERHANG, 1)
