"""Each whole pattern T has one strength, which generalises to patterns like it.

    p̂(U) = Σ w_T · |U ∩ T|² / (|U| · |T|)        Δw_S = β · (λf − v)

Pearce (1987).
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array
from condbench.machines.column import Column, Learners, either, weighted_sum
from condbench.machines.machine import BY_LEARNER, Machine, State, Terms, reinforcer_settings


class Configural(Machine):
    about = "learns about whole patterns, and generalises by their likeness"
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES
    free = ("beta",)
    learners = Learners.PATTERNS
    terms = {"beta": (), "gain": BY_LEARNER}
    working = ("the pattern {learner} gains β·δ = {beta:g} × {delta} = {gain}",)
    fate = "all for this one pattern"

    beta, beta_off, lambda_ = reinforcer_settings(0.3)

    def reach(self, column: Column) -> Array:
        likeness: Array = column.overlap**2 * (1 / column.sizes) * (1 / np.maximum(column.size, 1))
        return likeness

    def predict(self, state: State, column: Column) -> Array:
        return weighted_sum(self.reach(column), state["w"])

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        delta = self.lambda_ * column.f - v
        beta = either(column.f, self.beta, self.beta_off)
        gain = beta * delta * column.exact
        return {"w": state["w"] + gain}, {"v": v, "delta": delta, "beta": beta, "gain": gain}
