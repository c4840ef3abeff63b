"""Attention goes to the cues whose outcomes have been surprising.

    δ ≥ 0:  Δw = s · α · β · λf        δ < 0:  Δw = s · α · β_off · δ
    α ← γ · |δ| + (1 − γ) · α

Pearce, Kaye and Hall (1982).
"""

from condbench.design.columns import Amounts
from condbench.design.settings import Number
from condbench.machines.attention import Attending, attention_setting
from condbench.machines.column import Column, either
from condbench.machines.machine import (
    BY_LEARNER,
    RATE_RANGE,
    RATES,
    State,
    Terms,
    reinforcer_settings,
)


class PearceHall(Attending):
    about = "attends to the cues whose outcomes have been surprising"
    takes = Amounts.SIZES
    free = ("salience", "gamma", "attention")
    terms = {"beta": (), "drive": (), "gain": BY_LEARNER}
    working = (
        "{learner} gains s·α·β·(λf, or δ if below 0) = {salience:g} × {attention} × {beta:g}"
        " × {drive} = {gain}",
        "α = γ·|δ| + (1 − γ)·α = {gamma:g} × |{delta}| + (1 − {gamma:g}) × {attention}"
        " = {attention'}",
    )
    fate = "whose size draws attention"

    attention = attention_setting(0.8)
    salience = Number(
        0.2, "how fast a channel learns at full α", scope="channel", grid=RATES, search=RATE_RANGE
    )
    gamma = Number(0.2, "how fast α follows the error", grid=RATES)
    beta, beta_off, lambda_ = reinforcer_settings(1.0, by_error=True)

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        alpha = state["attention"]
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        excites = delta >= 0
        beta, drive = either(excites, self.beta, self.beta_off), either(excites, target, delta)
        gain = self.salience * beta * drive * alpha * column.lit
        alpha = alpha + self.gamma * column.lit * (abs(delta) - alpha)
        terms = {"v": v, "delta": delta, "beta": beta, "drive": drive, "gain": gain}
        return {"w": state["w"] + gain, "attention": alpha}, terms
