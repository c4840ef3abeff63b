"""Attention goes to the cues that predict better than the rest.

    Δw = α · β · (λf − w)        Δα = θ · ( |λf − (v − w)| − |λf − w| ),  α within 0.1…1

Mackintosh (1975), with the α rule of Le Pelley et al. (2016).
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Number
from condbench.machines.attention import Attending, attention_setting
from condbench.machines.column import Column, either, held
from condbench.machines.machine import BY_LEARNER, RATES, State, Terms, reinforcer_settings


class Mackintosh(Attending):
    about = "attends to the cues that predict better than the rest"
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES
    free = ("beta", "theta")
    terms = {"beta": (), "own": BY_LEARNER, "others": BY_LEARNER, "gain": BY_LEARNER}
    working = (
        "{learner} gains α·β·(λf − w) = {attention} × {beta:g} × {own} = {gain}",
        "α moves by θ·(|others' error| − |own|) = {theta:g} × (|{others}| − |{own}|):"
        " {attention} → {attention'}",
    )
    fate = "but each cue learns from its own error"

    attention = attention_setting(0.5, grid=(0.2, 0.5, 0.8))
    theta = Number(0.2, "how fast α changes", grid=RATES)
    beta, beta_off, lambda_ = reinforcer_settings(0.3)

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        w, alpha = state["w"], state["attention"]
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        beta = either(column.f, self.beta, self.beta_off)
        own, others = target - w, delta + w
        gain = beta * alpha * own * column.lit
        moved = held(alpha + self.theta * (abs(others) - abs(own)), 0.1, 1)
        terms = {"v": v, "delta": delta, "beta": beta, "own": own, "others": others, "gain": gain}
        return {"w": w + gain, "attention": np.where(column.lit, moved, alpha)}, terms
