"""Rescorla and Wagner's error, at a rate that follows how surprising a cue's outcomes have been.

    Δw = β · α · δ        and then  α ← γ · |δ| + (1 − γ) · α

Li, Schiller, Schoenbaum, Phelps and Daw (2011).
"""

from condbench.design.columns import Amounts
from condbench.design.settings import Number
from condbench.machines.attention import Attending, attention_setting
from condbench.machines.column import Column
from condbench.machines.machine import BY_LEARNER, RATE_RANGE, RATES, State, Terms, lambda_setting


class Associability(Attending):
    about = "learns from the error, and faster after it has been surprised"
    free = ("beta", "gamma")
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES | Amounts.LEVELS
    terms = {"gain": BY_LEARNER}
    working = (
        "{learner} gains β·α·δ{by_level} = {beta:g} × {attention} × {delta}{times_level} = {gain}",
        "α = γ·|δ| + (1 − γ)·α = {gamma:g} × |{delta}| + (1 − {gamma:g}) × {attention}"
        " = {attention'}",
    )
    fate = "to {lit}"
    largest = 1e6

    attention = attention_setting(0.8)
    beta = Number(0.3, "the rate at full α", scope="stage", grid=(0.1, 0.3, 1), search=RATE_RANGE)
    gamma = Number(0.2, "how fast α follows the error", grid=RATES)
    lambda_ = lambda_setting()

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        alpha = state["attention"]
        v = self.predict(state, column)
        delta = self.lambda_ * column.f - v
        gain = self.beta * delta * alpha * column.lit
        alpha = alpha + self.gamma * (column.lit > 0) * (abs(delta) - alpha)
        return {"w": state["w"] + gain, "attention": alpha}, {"v": v, "delta": delta, "gain": gain}
