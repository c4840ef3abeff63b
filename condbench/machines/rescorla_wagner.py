"""The active channels share one error.

    Δw = α · β · (λf − v)

Rescorla and Wagner (1972).
"""

from typing import Self

from condbench.design.settings import Array, Number
from condbench.machines.machine import (
    RATES,
    Column,
    Machine,
    State,
    Terms,
    either,
    reinforcer_settings,
    starting_strength,
)


class RescorlaWagner(Machine):
    name = "rescorla-wagner"
    about = "each active channel learns from the error of their summed prediction"
    working = ("{learner} gains α·β·δ = {alpha:g} × {beta:g} × {delta} = {gain}",)

    alpha = Number(0.2, "how fast a channel learns", scope="channel", grid=RATES)
    beta, beta_off, lambda_ = reinforcer_settings(1.0)
    start = starting_strength()

    def blank(self, zeros: Array) -> State:
        return {"w": zeros + self.start}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        beta = either(column.f, self.beta, self.beta_off)
        gain = self.alpha * beta * delta * column.lit
        terms = {"v": v, "target": target, "delta": delta, "beta": beta, "gain": gain}
        return {"w": state["w"] + gain}, terms

    def pull(self, column: Column) -> Array:
        beta = either(column.f, self.beta, self.beta_off)
        pull: Array = (self.alpha * column.lit).sum(axis=0) * beta
        return pull

    def advice(self, most_active: int) -> str:
        return f"An alpha of {1 / most_active:.2g} or less for every channel would do."

    def linear_from(self, state: State) -> Self:
        return self
