"""Holds a table's claims against its runs."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from condbench.design.columns import Columns
from condbench.design.settings import Array, General
from condbench.design.table import Claim, Reading, Table
from condbench.engine import progress
from condbench.engine.scan import quietly
from condbench.engine.traces import Traces
from condbench.machines.machine import ROUNDING, reaches


class Figure(NamedTuple):
    """A reading, taken. In a sweep its figures are arrays."""

    label: str  # as in "credit of ◊[XB] in Control"
    value: Array
    spread: Array  # across the orders

    def __repr__(self) -> str:
        return f"<{self.label}: {np.round(self.value, 4)}>"


class Verdict(NamedTuple):
    claim: str
    holds: Array
    readings: tuple[Figure, ...]
    relation: str
    bound: Array  # the threshold for a lamp, or the margin for a comparison
    diverged: Array
    number: float | None  # that a lone reading is compared with

    def __bool__(self) -> bool:
        return bool(np.all(self.holds))

    def __repr__(self) -> str:
        return f"<Verdict on {self.claim!r}: holds={self.holds}, readings={self.readings}>"


def verdicts(table: Table, runs: Mapping[str, Traces]) -> list[Verdict]:
    return [_verdict(claim, runs) for claim in progress.track(table.claims)]


def with_context(columns: Columns, channels: tuple[str, ...]) -> int:
    """The unit that a claim would mean by these channels, at the end of the first order."""
    units, meant = columns.units_meant(Reading("credit", channels, "", None))
    return units[int(meant[0])]


@quietly
def _verdict(claim: Claim, runs: Mapping[str, Traces]) -> Verdict:
    read = [runs[reading.group] for reading in claim.readings]
    figures = tuple(map(_figure, read, progress.track(claim.readings)))
    if claim.relation in ("on", "off"):
        bound = read[0].settings.value(read[0].machine.threshold)
        holds = reaches(figures[0].value, bound) == (claim.relation == "on")
    else:
        bound = read[0].settings.value(General.margin)
        gap = figures[0].value - (figures[1].value if claim.number is None else claim.number)
        if claim.relation == "=":
            holds = abs(gap) < bound - ROUNDING
        else:
            holds = reaches(gap if claim.relation == ">" else -gap, bound)
    diverged = read[0].diverged | read[-1].diverged
    holds = holds & ~diverged
    return Verdict(claim.text, holds, figures, claim.relation, bound, diverged, claim.number)


def _figure(traces: Traces, reading: Reading) -> Figure:
    is_response = reading.measure == "response"
    columns, figure = traces.columns, "p_hat" if is_response else "credit"
    units, meant = columns.units_meant(reading)
    names = " or ".join(f"◊[{columns.channels.name(unit)}]" for unit in units)
    label = f"{'p̂' if is_response else 'credit'} of {names} in {traces.name}"
    if reading.stage is not None:
        label += f" after {columns.stage_label(reading.stage)}"
    return Figure(label, *traces.reading(figure, units, meant, columns.column_of(reading)))
