"""Every unit of a group after one column."""

from typing import NamedTuple

from condbench.design.settings import Array
from condbench.engine.frame import Unit
from condbench.engine.traces import Traces


class Standing(NamedTuple):
    history: Traces
    column: int
    figures: dict[str, Array]  # the fields of `Unit`, along the units
    w: Array  # NaN for a unit that is no learner


def standing(history: Traces, column: int | None) -> Standing:
    """With several orders, all but the counts are means, as the claims' readings are."""
    column = len(history.columns) if column is None else min(column, len(history.columns))
    frame, units = history.frame(column), history.lattice.units
    figures = dict(zip(Unit._fields, frame.figures(units), strict=True))
    w = frame.trace("w", units)
    if history.columns.order_count > 1 and units:
        p_hat, credit = (history.means(name, units, column) for name in ("p_hat", "credit"))
        figures |= {"p_hat": p_hat, "credit": credit, "lamp": frame.machine.lamp(credit)}
        learners = set(history.learners)
        if rows := [at for at, unit in enumerate(units) if unit in learners]:
            w[rows] = history.means("w", [units[at] for at in rows], column)
    return Standing(history, column, figures, w)
