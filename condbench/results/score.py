"""Every machine against a table: at its settings, or across a grid of them."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array, Number
from condbench.design.table import Source, Table
from condbench.engine import progress
from condbench.engine.run import runs_of
from condbench.machines import MACHINES
from condbench.reader.entries import keywords, with_settings
from condbench.results.claims import verdicts

Scores = dict[str, "Score"]  # by machine


class Score(NamedTuple):
    """Over the runs tried: one, or one for each point of the grid."""

    held: int = 0
    diverged: int = 0
    tried: int = 0  # none if the table has no claims, or the run is past a limit

    @property
    def holds(self) -> bool | None:
        return self.held == self.tried if self.diverged < self.tried else None

    @property
    def share(self) -> float | None:
        return self.held / self.tried if self.diverged < self.tried else None


def grid_of(machine: str) -> dict[str, tuple[float, ...]]:
    """The values that `--grid` tries of each setting, in every combination."""
    settings = MACHINES[machine].settings.items()
    return {name: each.grid for name, each in settings if isinstance(each, Number) and each.grid}


def score(table: Table, machine: str, grid: bool = False) -> Score:
    """A table holds when all its claims do."""
    if not table.claims:
        return Score()
    if grid:
        axes = grid_of(machine)
        points: Mapping[str, Array] = dict(
            zip(axes, np.array(list(product(*axes.values()))).T, strict=True)
        )
        table = with_settings(table, keywords(points), Source.CALLER)
    try:
        runs = runs_of(table, machine)
    except InputError:  # past a limit under this machine, which leaves the others to be scored
        return Score()
    diverged = np.any([run.diverged for run in progress.track(runs.values())], axis=0)
    holds = np.all([verdict.holds for verdict in verdicts(table, runs)], axis=0) & ~diverged
    return Score(int(holds.sum()), int(diverged.sum()), holds.size)


def scores(table: Table, machines: list[str], grid: bool = False) -> Scores:
    return {machine: score(table, machine, grid) for machine in progress.track(machines)}
