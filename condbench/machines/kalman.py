"""Strengths with a covariance, so that news of one cue bears on the others.

    C ← C + qI        g = Cx / (xᵀCx + s)        w ← w + g · δ        C ← C − g · xᵀC

As in Gershman (2015).
"""

from functools import lru_cache

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array, Number, Range
from condbench.machines.column import Column
from condbench.machines.machine import (
    BY_LEARNER,
    LEARNER,
    ChannelMachine,
    State,
    Terms,
    lambda_setting,
)


class Kalman(ChannelMachine):
    about = "keeps its doubt about each strength, and learns most where it is greatest"
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES | Amounts.LEVELS
    free = ("noise", "drift")
    state = {"w": BY_LEARNER, "covariance": (LEARNER, LEARNER)}
    terms = {"cx": BY_LEARNER, "doubt": (), "g": BY_LEARNER, "gain": BY_LEARNER}
    traces = {"variance": "variance"}
    working_at_rest = "No strength changes, but each variance grows by {drift:g}"
    working = (
        "{learner} gains g·δ = {g} × {delta} = {gain}",
        "g = Cx / (xᵀCx + s) = {cx} / ({doubt} + {noise:g}) = {g}",
    )
    fate = "shared by doubt"

    prior = Number(
        1.0,
        "each strength's variance at the start",
        within=(0, 1e6),
        grid=(0.1, 1, 10),
        search=Range(1e-3, 1e3, is_log=True),
    )
    noise = Number(
        1.0,
        "the variance of the outcome, s",
        within=(1e-6, 1e6),
        grid=(0.1, 1, 10),
        search=Range(1e-3, 1e3, is_log=True),
    )
    drift = Number(
        0.01,
        "variance gained a column, q",
        within=(0, 1e3),
        grid=(0, 0.01, 0.1),
        search=Range(1e-6, 100, is_log=True),
    )
    lambda_ = lambda_setting()

    def blank(self, zeros: State) -> State:
        return super().blank(zeros) | {"covariance": self._widened(zeros["covariance"], self.prior)}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        delta = self.lambda_ * column.f - v
        covariance = self._widened(state["covariance"], self.drift)
        cx = column.total(covariance)
        doubt = column.total(cx)
        g = cx / (doubt + self.noise)
        gain = g * delta
        covariance -= g[:, None] * cx
        terms = {"v": v, "delta": delta, "cx": cx, "doubt": doubt, "g": g, "gain": gain}
        return {"w": state["w"] + gain, "covariance": covariance}, terms

    def trace(self, name: str, state: State, own: Array | slice) -> Array:
        variances: Array = np.einsum("ii...->i...", state["covariance"])
        return (variances if name == "variance" else state[name])[own]

    def _widened(self, covariance: Array, variance: Array) -> Array:
        """C + variance · I."""
        return covariance + variance * _identity(len(covariance), covariance.ndim - 2)  # type: ignore[no-any-return]


@lru_cache(16)
def _identity(count: int, batch_axes: int) -> Array:
    return np.eye(count).reshape(count, count, *[1] * batch_axes)
