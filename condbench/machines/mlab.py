"""Rescorla and Wagner's rule, with an α that decays unless learning keeps it up.

    α ← 0.95 · α ± α₀ · w · δ,  within 0.05…1        and then  Δw = α · β · δ

The sign is + when F comes, and α₀ is α at the start. PALMS's own model.
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.machines.attention import Attending, attention_setting
from condbench.machines.column import Column, either, held
from condbench.machines.machine import BY_LEARNER, State, Terms, reinforcer_settings


class Mlab(Attending):
    about = "PALMS's own: a summed error, and an α that decays with exposure"
    takes = Amounts.SIZES
    free = ("beta", "beta-off", "attention")
    terms = {"beta": (), "boost": BY_LEARNER, "gain": BY_LEARNER}
    working = (
        "{learner} gains α·β·δ = {attention'} × {beta:g} × {delta} = {gain}",
        "α = 0.95·α ± α₀·w·δ = 0.95 × {attention} + {boost}, within 0.05…1: {attention'}",
    )
    fate = "to {lit}"
    largest = 1e6

    attention = attention_setting(0.2, grid=(0.2, 0.5, 0.8))
    beta, beta_off, lambda_ = reinforcer_settings(0.5, off=0.4)

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        w, alpha = state["w"], state["attention"]
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        boost = either(target > 0, delta, -delta) * self.attention * w
        alpha = np.where(column.lit, held(0.95 * alpha + boost, 0.05, 1), alpha)
        beta = either(column.f, self.beta, self.beta_off)
        gain = beta * delta * alpha * column.lit
        terms = {"v": v, "delta": delta, "beta": beta, "boost": boost, "gain": gain}
        return {"w": w + gain, "attention": alpha}, terms
