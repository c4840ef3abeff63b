"""Holds a table's claims against its runs."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from condbench.design.settings import Array, General
from condbench.design.table import Claim, Reading, Table
from condbench.engine import progress
from condbench.engine.batch import quietly
from condbench.engine.question import ask
from condbench.engine.run import Run
from condbench.machines.machine import ROUNDING


class Measure(NamedTuple):
    """A reading, taken. In a sweep its figures are arrays."""

    label: str  # as in "credit of ◊[XB] in Control"
    value: Array
    spread: Array  # across the orders


class Verdict(NamedTuple):
    claim: str
    holds: Array
    readings: tuple[Measure, ...]
    relation: str
    bound: Array  # the threshold for a lamp, or the margin for a comparison
    diverged: Array
    number: float | None  # that a lone reading is compared with

    def __bool__(self) -> bool:
        return bool(np.all(self.holds))


def verdicts(table: Table, runs: Mapping[str, Run]) -> list[Verdict]:
    return [_verdict(claim, runs) for claim in progress.track(table.claims)]


@quietly
def _verdict(claim: Claim, runs: Mapping[str, Run]) -> Verdict:
    measures = tuple(_measure(runs[r.group], r) for r in progress.track(claim.readings))
    run, values = runs[claim.readings[0].group], [measure.value for measure in measures]
    values += [] if claim.number is None else [np.array(claim.number)]
    if len(values) == 1:
        bound = run.settings.value(run.machine.threshold)
        holds = (values[0] >= bound - ROUNDING) == (claim.relation == "on")
    else:
        bound, gap = run.settings.value(General.margin), values[0] - values[1]
        if claim.relation == "=":
            holds = abs(gap) < bound - ROUNDING
        else:
            holds = (gap if claim.relation == ">" else -gap) >= bound - ROUNDING
    diverged = np.any([runs[reading.group].diverged for reading in claim.readings], axis=0)
    return Verdict(
        claim.text, holds & ~diverged, measures, claim.relation, bound, diverged, claim.number
    )


def with_context(run: Run, channels: tuple[str, ...]) -> int:
    """The unit that a claim would mean by these channels, at the end of the first order."""
    units, meant = run.columns.units_meant(Reading(False, channels, run.name, None))
    return units[int(meant[0])]


def _measure(run: Run, reading: Reading) -> Measure:
    units, meant = run.columns.units_meant(reading)
    p_hat, credit = ask(run.driver, run.columns.column_of(reading), units)
    figures = p_hat if reading.response else credit
    if run.driver.batch.shape:
        raw = figures[np.tile(meant, max(run.values, 1)), np.arange(*run.driver.batch.shape)]
    else:
        raw = figures[meant[0]]
    names = " or ".join(f"◊[{run.columns.channels.name(units[at])}]" for at in sorted(set(meant)))
    label = f"{'p̂' if reading.response else 'credit'} of {names} in {run.name}"
    if reading.stage is not None:
        label += f" after {run.columns.stage_label(reading.stage)}"
    return Measure(label, run.mean(raw)[()], run.deviation(raw)[()])
