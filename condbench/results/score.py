"""A machine against many tables: at its settings, or across a grid of them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from condbench.design.errors import InputError, Place
from condbench.design.limits import LimitError
from condbench.design.settings import Number
from condbench.design.table import SettingKey, Source, Table
from condbench.engine import progress
from condbench.engine.lattice import lattice_of
from condbench.engine.traces import Traces, traces_of
from condbench.machines.machine import Machine
from condbench.reader.settings import WrittenSetting, with_settings
from condbench.results.claims import verdicts
from condbench.results.observed import agreement


class Score(NamedTuple):
    """Over the runs tried: one, or one for each point of the grid."""

    held: int = 0  # runs in which every claim holds
    diverged: int = 0
    tried: int = 0  # none if the table has no claims, or its run is refused
    failed: tuple[str, ...] = ()  # the claims that fail in some run
    claims: int = 0
    r: float | None = None  # with the observed figures, if there are any and there is no grid

    @property
    def holds(self) -> bool | None:
        return self.held == self.tried if self.diverged < self.tried else None

    @property
    def share(self) -> float | None:
        return self.held / self.tried if self.diverged < self.tried else None

    def figure(self, grid: bool) -> float | bool | None:
        """The one figure that stands for it: of the claims or, failing those, r."""
        return self.r if not self.claims else self.share if grid else self.holds


def mean_r(scores: Iterable[Score]) -> float | None:
    """Over those that have an r."""
    found = [score.r for score in scores if score.r is not None]
    return sum(found) / len(found) if found else None


def grid_of(machine: type[Machine]) -> dict[Number, tuple[float, ...]]:
    """The values that `--grid` tries of each setting, in every combination."""
    numbers = (each for each in machine.settings.values() if isinstance(each, Number))
    return {each: each.grid for each in numbers if each.grid}


def scores(tables: Sequence[Table], machine: type[Machine], grid: bool = False) -> list[Score]:
    """Alike groups of all the tables run together. One past a limit leaves the others scored."""
    if grid and (axes := grid_of(machine)):
        points = zip(axes, np.array([*product(*axes.values())]).T, strict=True)
        given = [
            WrittenSetting(SettingKey(setting), values, Place("--grid"))
            for setting, values in points
        ]
        tables = [with_settings(table, given, Source.CALLER) for table in tables]
    groups = [
        (table, name) for table in tables if _can_run(table, machine) for name in table.groups
    ]
    by_table: dict[Table, dict[str, Traces]] = {table: {} for table in tables}
    for traces in traces_of(machine, groups):
        by_table[traces.table][traces.name] = traces
    # A pass that records v also serves the batch's other tables, so those that need one go first.
    in_order = sorted(tables, key=_needs_v, reverse=True)
    found = {table: _score(table, by_table[table]) for table in progress.track(in_order)}
    return [found[table] for table in tables]


def _needs_v(table: Table) -> bool:
    readings = (reading for claim in table.claims for reading in claim.readings)
    return bool(table.observed) or any(reading.measure == "probe" for reading in readings)


def _can_run(table: Table, machine: type[Machine]) -> bool:
    """Whether it has something to score, and no group that is past a limit or is refused."""
    if not (table.claims or (table.observed and not table.swept)):
        return False
    try:
        for name in table.groups:
            lattice_of(table, name).check(machine)
    except InputError:
        return False
    return True


def _score(table: Table, runs: dict[str, Traces]) -> Score:
    if not runs:
        return Score()
    try:
        followed = None if table.swept else agreement(table, runs)  # its pass serves the rest
        judged = verdicts(table, runs, by_probes=False)
        diverged = np.any([traces.diverged for traces in runs.values()], axis=0)
    except LimitError:
        return Score()
    r = followed.r if followed and not diverged else None
    if not judged:
        return Score(diverged=int(diverged), tried=int(diverged), r=r)
    holds = np.all([verdict.holds for verdict in judged], axis=0) & ~diverged
    failed = tuple(verdict.claim for verdict in judged if not verdict)
    return Score(int(holds.sum()), int(diverged.sum()), holds.size, failed, len(judged), r)
