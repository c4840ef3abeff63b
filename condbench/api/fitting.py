"""Trial logs from Python, and fits to them."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.fitting.fit import Fitted, Rank, fit_machines
from condbench.formats import paths
from condbench.formats.checks import unused_by_all
from condbench.formats.log import read_log
from condbench.formats.log_columns import Names, Roles
from condbench.formats.machine_spec import MachineSpec, machines_to_fit
from condbench.formats.opening import Options, laid_over, open_table
from condbench.formats.sheet import Sheet


class Fits(dict[str, list[Any]]):
    """The columns of `condbench fit --format csv`, ready for `pd.DataFrame`."""

    def __init__(self, fitted: Fitted) -> None:
        super().__init__(fitted.columns())
        self.ranking: list[Rank] = fitted.ranking()

    def __repr__(self) -> str:
        ranks = (f"{rank.machine} BIC {rank.bic:.1f}, wins {rank.wins}" for rank in self.ranking)
        return f"<Fits: {'; '.join(ranks)}>"


def from_trials(
    data: Any,
    participant: Names = None,
    cues: Names = None,
    outcome: str | None = None,
    response: str | None = None,
    compounds: str | None = None,
) -> Table:
    """A table from a DataFrame or a mapping of columns, with a row for each trial."""
    try:
        names, columns = zip(
            *((str(name), [*map(_cell, own)]) for name, own in data.items()), strict=True
        )
        rows = [list(row) for row in zip(*columns, strict=True) if any(row)]
    except (AttributeError, TypeError, ValueError):
        raise InputError("trials are a DataFrame, or a mapping of equally long columns") from None
    return read_log(
        Sheet("trials", "", list(names), rows, []),
        Roles(participant, cues, outcome, response, compounds),
    )


def fit(
    data: Any,
    machine: MachineSpec | Sequence[MachineSpec] | None = None,
    *,
    free: str | Sequence[str] | None = None,
    pooled: bool = False,
    **settings: object,
) -> Fits:
    """`data` is a trial log: its path, its table, or whatever `from_trials` takes."""
    is_one = isinstance(machine, str | os.PathLike | type)
    kinds = machines_to_fit([machine] if is_one else machine)  # type: ignore[arg-type, list-item]
    options = replace(Options.of_keywords(None, settings), rivals=kinds)
    if isinstance(data, str | os.PathLike):
        table = open_table(paths.locate(data), options)
    elif isinstance(data, Table):
        table = laid_over(data, options)
    else:
        table = laid_over(from_trials(data, *options.roles), replace(options, roles=Roles()))
    fitted = fit_machines(table, kinds, free.split(",") if isinstance(free, str) else free, pooled)
    for remark in (*unused_by_all(table, kinds), *fitted.warnings):
        warnings.warn(remark, stacklevel=2)
    return Fits(fitted)


def _cell(value: object) -> str:
    """As a CSV would hold it."""
    text = str(value).strip()
    if text in ("None", "nan", "<NA>"):
        return ""
    return text.removesuffix(".0") if isinstance(value, float) else text
