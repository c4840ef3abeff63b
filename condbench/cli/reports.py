"""The text that the commands print around their results: designs, claims, scores and lists."""

import json
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from condbench.design.settings import HasSettings, plainly
from condbench.design.table import Table
from condbench.design.text import counted
from condbench.formats import paths
from condbench.formats.opening import open_table
from condbench.formats.options import Options
from condbench.machines import MACHINES
from condbench.machines.machine import Machine
from condbench.panels.claims import claims
from condbench.panels.scoreboard import Scores, rows_of, scoreboard
from condbench.panels.terminal import BOLD, DIM
from condbench.panels.text import Line, fit, line, wrap
from condbench.results.claims import Check
from condbench.results.design_summary import design_summary
from condbench.results.observed import figures_of
from condbench.results.score import grid_of

Board = Mapping[type[Machine], Scores]


def design_report(table: Table, width: int, with_description: bool = False) -> Iterator[Line]:
    """The design as it was read, with a line for each group or for each of a log's trials."""
    if with_description:
        yield from wrap(" ".join(table.description), width)
    for heading, text in design_summary(table):
        yield from wrap(text, width, (f"  {heading}: ", DIM))


def check_report(table: Table, check: Check, width: int) -> Iterator[Line]:
    found = check.verdicts
    tally = f": {sum(map(bool, found))} of {counted(len(found), 'claim')} met" if found else ""
    yield line((table.file, BOLD), f" under {table.machine}{tally}")
    yield from design_report(table, width)
    if found or check.r is None:
        yield from claims(found, width)
    if check.r is not None:
        figures = counted(int(np.isfinite(figures_of(table)).sum()), "observed figure")
        yield line((f"r = {check.r:z.2f}", BOLD), f" between v and {figures}")


def score_report(
    sections: Sequence[paths.Section], board: Board, is_grid: bool, width: int
) -> Iterator[Line]:
    """The scoreboard, its key, and any grids."""
    by_name = {machine.name: scores for machine, scores in board.items()}
    yield from scoreboard(rows_of(sections), by_name, width)
    if is_grid:
        key = "A figure is the percentage of the grid below in which every claim holds."
    else:
        key = "✓ every claim holds. 2/3 or ~ some do. ✗ none does."
        if any(score.r is not None for scores in board.values() for score in scores.values()):
            key += " A figure is r, the correlation of v with the animals' own figures."
    yield from wrap(
        (f"{key} · no claims, or the machine cannot run it. ! a run diverges.", DIM), width
    )
    for machine in board if is_grid else ():
        axes = (
            f"{setting.name} {' '.join(plainly(float(value)) for value in values)}"
            for setting, values in grid_of(machine).items()
        )
        yield from wrap(" × ".join(axes), width, (f"{machine.name}: ", BOLD))


def scores_as_json(sections: Sequence[paths.Section], board: Board, is_grid: bool) -> str:
    """By table and then by machine: whether the claims hold, in what share of the grid, or r."""
    figures = {
        name: {machine.name: scores[path].figure(is_grid) for machine, scores in board.items()}
        for name, path, _ in rows_of(sections)
        if path
    }
    return json.dumps(figures, indent=1) + "\n"


def bundled_list(width: int) -> Iterator[Line]:
    """The bundled tables and the machines, each with a line about it."""
    for theme, names in paths.themes().items():
        yield line((theme, BOLD))
        column = max(map(len, names)) + 2
        for name in names:
            about = open_table(paths.bundled_path(name), Options()).question
            yield line("  ", fit(name, column), fit((about, DIM), max(width - column - 2, 0)))
    yield line(("A trial log", BOLD))
    yield line(f"  {paths.SAMPLE_LOG}  ", ("Simulated responses, to try condbench fit on.", DIM))
    yield []
    yield line(("Machines", BOLD))
    column = max(map(len, MACHINES)) + 2
    for name, machine in MACHINES.items():
        yield from wrap((machine.about, DIM), width, line("  ", fit(name, column)))


def settings_list(owners: Mapping[str, type[HasSettings]], width: int) -> Iterator[Line]:
    for title, owner in owners.items():
        yield line((title, BOLD))
        for name, setting in owner.settings.items():
            about = setting.about + (f"; also by {setting.scope}" if setting.scope else "")
            yield from wrap((about, DIM), width, f"  {name:15} {setting.shown_default:6} ")
