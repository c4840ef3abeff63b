"""Each whole pattern T has one strength, which generalises to patterns like it.

    p̂(U) = Σ w_T · |U ∩ T|² / (|U| · |T|)        Δw_S = β · (λf − v)

Pearce (1987).
"""

from typing import Self

import numpy as np

from condbench.design.settings import Array
from condbench.machines.machine import (
    Column,
    Learners,
    Machine,
    State,
    Terms,
    either,
    reinforcer_settings,
)


class Configural(Machine):
    name = "configural"
    about = "learns about whole patterns, and generalises by their likeness"
    learners = Learners.PATTERNS
    working = ("the pattern {learner} gains β·δ = {beta:g} × {delta} = {gain}",)

    beta, beta_off, lambda_ = reinforcer_settings(0.3)

    def reach(self, column: Column) -> Array:
        likeness: Array = column.overlap**2 / (column.sizes * np.maximum(column.size, 1))
        return likeness

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        beta = either(column.f, self.beta, self.beta_off)
        gain = beta * delta * column.exact
        terms = {"v": v, "target": target, "delta": delta, "beta": beta, "gain": gain}
        return {"w": state["w"] + gain}, terms

    def linear_from(self, state: State) -> Self:
        return self
