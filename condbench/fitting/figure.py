"""A fit as a figure: a log's mean response and fitted value by trial, or a table's figures."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np

from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, General
from condbench.design.table import SettingKey, Source
from condbench.design.text import counted
from condbench.fitting.fit import Fitted, Solution
from condbench.fitting.models import MachineModel
from condbench.panels.figure import COLOURS, saved, slide
from condbench.reader.settings import WrittenSetting, with_settings
from condbench.scenes.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_SETS = 2 * len(COLOURS)


def fit_figure(fitted: Callable[[], Fitted], suffix: str) -> Iterator[bytes]:
    """Of the machine with the least BIC. The fit is not asked for until the file can be drawn."""

    def draw() -> "Figure":
        best = min(fitted().machines, key=lambda each: each.bic)
        return _over_v(best) if best.model.responses.table.observed else _by_trial(best)

    return saved(draw, suffix)


def _over_v(solution: Solution) -> "Figure":
    """The table's usual figure at the fitted settings, with its observed figures over v."""
    model, place = solution.model, Place("--fit")
    assert isinstance(model, MachineModel)
    values = {SettingKey(General.machine): model.machine, **solution.settings()}
    settings = [WrittenSetting(key, value, place) for key, value in values.items()]
    table = with_settings(model.responses.table, settings, Source.CALLER)
    groups = [*dict.fromkeys(line.group for line in table.observed)]
    return slide(table, View(column=sys.maxsize), groups, ["v"])


def means_by_trial(solution: Solution) -> dict[str, Array]:
    """For each set of cues: its trials' numbers, and the mean response and fitted value at each.

    Both means are over the participants who met those cues at that trial, and responded.
    """
    responses, found = solution.model.responses, defaultdict[str, list[Array]](list)
    for row, (y, fitted) in enumerate(zip(responses.values, solution.expected, strict=True)):
        cues, lines = np.array(responses.trials(row)["cues"]), np.c_[np.arange(len(y)), y, fitted]
        for name in dict.fromkeys(cues[np.isfinite(y)].tolist()):
            found[name or "no cue"].append(lines[np.isfinite(y) & (cues == name)])
    means = {}
    for name, parts in found.items():
        trials, *figures = np.vstack(parts).T
        numbers, at, counts = np.unique(trials, return_inverse=True, return_counts=True)
        means[name] = np.array([numbers + 1, *(np.bincount(at, f) / counts for f in figures)])
    return means


def _by_trial(solution: Solution) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    responses, means = solution.model.responses, means_by_trial(solution)
    if len(means) > _MOST_SETS:
        mend = "Draw your own from condbench fit --format trials."
        raise InputError(f"a figure of a fit holds up to {_MOST_SETS} sets of cues", mend=mend)
    figure = Figure(figsize=(8, 4), layout="constrained")
    axes, handles = figure.add_subplot(), []
    for at, (colour, (trials, y, fitted)) in enumerate(zip(cycle(COLOURS), means.values())):
        marker, dashes = ("o", "-") if at < len(COLOURS) else ("^", "--")
        axes.plot(trials, y, marker, color=colour, markersize=3.5, alpha=0.55, markeredgewidth=0)
        axes.plot(trials, fitted, dashes, color=colour, linewidth=1.6)
        handles += axes.plot([], [], marker + dashes, color=colour, markersize=4)
    handles += axes.plot([], [], "o", [], [], "-", color="grey", markersize=4)
    figure.legend(handles, [*means, "response", "fitted"], loc="outside right center")
    people = counted(len(responses), "participant")
    axes.set_title(f"{solution.model.name}, fitted to {people} of {responses.table.name}")
    axes.set(xlabel="trial", ylabel="share of 1s" if responses.is_choice else "mean response")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
