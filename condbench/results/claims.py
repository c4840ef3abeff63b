"""Holds a table's claims against its runs."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from condbench.design.columns import Columns
from condbench.design.settings import Array, General, plainly
from condbench.design.table import Claim, Reading, Table
from condbench.engine import progress
from condbench.engine.scan import quietly
from condbench.engine.traces import Traces
from condbench.machines.machine import ROUNDING, reaches
from condbench.results.probes import probe_reading, probes


class ReadingValue(NamedTuple):
    """A reading, taken. In a sweep its figures are arrays."""

    label: str  # as in "credit of ◊[XB] in Control"
    value: Array
    spread: Array  # across the orders

    def __repr__(self) -> str:
        return f"<{self.label}: {np.round(self.value, 4)}>"


class Verdict(NamedTuple):
    claim: str
    holds: Array
    readings: tuple[ReadingValue, ...]
    relation: str
    bound: Array  # the threshold for a lamp, or the margin for a comparison
    diverged: Array
    number: float | None  # that a lone reading is compared with
    by_probes: "Verdict | None" = None  # on the like claim about the last probes, if this one fails

    def __bool__(self) -> bool:
        return bool(np.all(self.holds))

    def __repr__(self) -> str:
        return f"<Verdict on {self.claim!r}: holds={self.holds}, readings={self.readings}>"


class Check(NamedTuple):
    """One table, held against one machine."""

    table: str
    machine: str
    verdicts: list[Verdict]
    r: float | None = None  # with its observed figures, if it has any


def verdicts(table: Table, runs: Mapping[str, Traces], by_probes: bool = True) -> list[Verdict]:
    """With `by_probes`, a single run's failed claim is also tried on its groups' last probes."""
    found = []
    for claim in progress.track(table.claims):
        verdict = _verdict(claim, runs)
        if by_probes and not (verdict or table.swept) and (like := _on_probes(claim, runs)):
            verdict = verdict._replace(by_probes=_verdict(like, runs))
        found.append(verdict)
    return found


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
        bound = np.maximum(*(each.settings.value(General.margin) for each in (read[0], read[-1])))
        gap = figures[0].value - (figures[1].value if claim.number is None else claim.number)
        if claim.relation == "=":
            holds = abs(gap) < bound - ROUNDING
        else:
            holds = reaches(gap if claim.relation == ">" else -gap, bound)
    diverged = read[0].diverged | read[-1].diverged
    holds = holds & ~diverged
    return Verdict(claim.text, holds, figures, claim.relation, bound, diverged, claim.number)


def _figure(traces: Traces, reading: Reading) -> ReadingValue:
    columns, channels, where = traces.columns, traces.columns.channels, f"in {traces.name}"
    if reading.stage is not None:
        where += f" after {columns.stage_label(reading.stage)}"
    if reading.measure == "probe":
        cues = channels.set_of(reading.channels)
        label = f"v at {channels.name(cues)}? {where}"
        return ReadingValue(label, *probe_reading(traces, cues, reading.stage))
    name, symbol = ("p_hat", "p̂") if reading.measure == "response" else ("credit", "credit")
    units, meant = columns.units_meant(reading)
    label = f"{symbol} of {' or '.join(f'◊[{channels.name(unit)}]' for unit in units)} {where}"
    return ReadingValue(label, *traces.reading(name, units, meant, columns.column_of(reading)))


def _on_probes(claim: Claim, runs: Mapping[str, Traces]) -> Claim | None:
    """The same comparison of the probes that end its groups, if each side has just one kind."""
    sides = [_last_probe(runs[reading.group], reading) for reading in claim.readings]
    found = dict(filter(None, sides))
    if claim.relation in ("on", "off") or len(found) < len(sides):
        return None
    texts = [*found.values(), *([] if claim.number is None else [plainly(claim.number)])]
    return claim._replace(text=f" {claim.relation} ".join(texts), readings=tuple(found))


def _last_probe(traces: Traces, reading: Reading) -> tuple[Reading, str] | None:
    """The reading of the same cues at the probes of a group's last stage, and how it is written."""
    columns, table, end = traces.columns, traces.table, len(traces.columns)
    is_last = reading.measure != "probe" and columns.column_of(reading) == end
    if not is_last or not columns.event(end).is_probe:
        return None
    stage, cues = columns.stage(end), columns.channels.set_of(reading.channels)
    alike = [p for p in probes(traces) if cues in (p.cues, p.cues & ~columns.context)]
    if len(last := {probe.cues for probe in alike if probe.stage == stage}) != 1:
        return None
    (cues,) = last
    has_earlier = any(probe.cues == cues and probe.stage < stage for probe in alike)
    text = f"{columns.channels.name(cues)}?"
    text += f" in {traces.name}" if len(table.groups) > 1 else ""
    text += f" after {table.stage_key(traces.name, stage)}" if has_earlier else ""
    members = columns.channels.members(cues)
    return Reading("probe", members, traces.name, stage if has_earlier else None), text
