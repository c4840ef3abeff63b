"""Fits, from Python."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from condbench.design.table import Table
from condbench.fitting.fit import Fitted, as_columns
from condbench.fitting.models import Model
from condbench.fitting.recovery import Recovery
from condbench.fitting.recovery import recover as recover_models
from condbench.fitting.request import Request
from condbench.formats import paths
from condbench.formats.opening import open_columns, open_logs, open_table
from condbench.formats.options import MachineSpec, OneOrMany, Options

__all__ = ["Fits", "fit", "recover"]

Machines = MachineSpec | Sequence[MachineSpec] | None


class Fits(dict[str, list[Any]]):
    """The machines' lines of `condbench fit --format csv`, as columns for `pd.DataFrame`.

    Where there are several machines, the baseline's lines follow theirs.
    """

    def __init__(self, fitted: Fitted) -> None:
        baseline = fitted.rivals[:1] if len(fitted.machines) > 1 else []
        super().__init__(as_columns([*fitted.machines, *baseline]))
        self.rivals = as_columns(fitted.rivals)
        self.ranking = fitted.ranking()
        self._fitted = fitted

    def __repr__(self) -> str:
        ranks = (f"{rank.machine} BIC {rank.bic:.1f}, wins {rank.wins:g}" for rank in self.ranking)
        return f"<Fits: {'; '.join(ranks)}>"

    @cached_property
    def trials(self) -> dict[str, list[Any]]:
        """The columns of `--format trials`: a line for each machine, participant and trial."""
        return self._fitted.trials()

    def plot(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Draw the best machine's fit in a .svg, .pdf or .png file, as `plot --fit` does."""
        from condbench.fitting.figure import fit_figure

        paths.write_new(Path(path), fit_figure(lambda: self._fitted, Path(path).suffix), force)


def fit(
    data: Any,
    machine: Machines = None,
    *,
    free: OneOrMany = None,
    predictors: OneOrMany = None,
    pooled: bool = False,
    intervals: bool = False,
    **settings: object,
) -> Fits:
    """Fit machines to a trial log, or to a table's observed figures.

    `data` is a table, its path, the paths of several logs, or whatever `from_trials` takes.
    """
    request = Request(_as_list(machine), free, predictors, pooled, intervals)
    return Fits(request.fit(_models(data, request, settings)))


def recover(
    data: Any,
    machine: Machines = None,
    *,
    free: OneOrMany = None,
    predictors: OneOrMany = None,
    **settings: object,
) -> Recovery:
    """Simulate participants from each machine's fit to a log, and fit them again."""
    recovery = recover_models(_models(data, Request(_as_list(machine), free, predictors), settings))
    for warning in recovery.warnings:
        warnings.warn(warning, stacklevel=2)
    return recovery


def _as_list(machine: Machines) -> Sequence[MachineSpec] | None:
    return [machine] if isinstance(machine, str | os.PathLike | type) else machine


def _models(data: Any, request: Request, keywords: Mapping[str, object]) -> list[Model]:
    options = replace(Options.of_keywords(None, keywords), fitted_machines=request.machines)
    if isinstance(data, Table):
        table = open_table(data, options)
    elif isinstance(data, str | os.PathLike):
        table = open_table(paths.locate(data), options)
    elif isinstance(data, list | tuple):
        table = open_logs([*map(paths.locate, data)], options)
    else:
        table = open_columns(data, options)
    models, left_out = request.models(table)
    for warning in left_out:
        warnings.warn(warning, stacklevel=3)
    return models
