"""The active channels share one error.

    Δw = α · β · (λf − v)

Rescorla and Wagner (1972).
"""

from condbench.design.columns import Amounts
from condbench.design.settings import Array, Number
from condbench.machines.column import Column, either
from condbench.machines.machine import (
    BY_LEARNER,
    RATE_RANGE,
    RATES,
    ChannelMachine,
    State,
    Terms,
    reinforcer_settings,
)


class RescorlaWagner(ChannelMachine):
    about = "each active channel learns from the error of their summed prediction"
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES | Amounts.LEVELS
    free = ("alpha",)
    terms = {"beta": (), "gain": BY_LEARNER}
    working = (
        "{learner} gains α·β·δ{by_level} = {alpha:g} × {beta:g} × {delta}{times_level} = {gain}",
    )
    fate = "to {lit}"

    alpha = Number(0.2, "how fast a channel learns", scope="channel", grid=RATES, search=RATE_RANGE)
    beta, beta_off, lambda_ = reinforcer_settings(1.0)

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        delta = self.lambda_ * column.f - v
        beta = either(column.f, self.beta, self.beta_off)
        gain = self.alpha * beta * delta * column.lit
        return {"w": state["w"] + gain}, {"v": v, "delta": delta, "beta": beta, "gain": gain}

    def total_rate(self, column: Column) -> Array:
        beta = either(column.f, self.beta, self.beta_off)
        return (self.alpha * column.lit**2).sum(axis=0) * beta  # type: ignore[no-any-return]

    def advice(self, most_active: int) -> str:
        return f"An alpha of {1 / most_active:.2g} or less for every channel would do."
