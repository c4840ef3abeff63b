"""Mackintosh's attention with a summed error, so that cues can block and inhibit.

    δ > 0:  Δw = α · β · (1 − w) · δ         Δα = θ · ( |λf − u| − |λf − w| )
    δ < 0:  Δw = α · β_off · (1 + w) · δ     Δα = θ_off · ( |u − δ| − |w − δ| )

u = v − w is what the other active channels predict, and α is held within 0.05…1.
Le Pelley (2004), as PALMS runs it.
"""

from typing import ClassVar

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array, Number
from condbench.machines.attention import Attending, attention_setting
from condbench.machines.column import Column, either, held
from condbench.machines.machine import (
    BY_LEARNER,
    RATE_RANGE,
    RATES,
    State,
    Terms,
    reinforcer_settings,
)

ATTENTION_WORKING = (
    "α moves by θ·(others' miss − own) = {theta:g} × ({others} − {own}): {attention} → {attention'}"
)


class MackintoshExtended(Attending):
    about = "attends to the better predictors, and learns from their summed error"
    takes = Amounts.SIZES
    free: ClassVar[tuple[str, ...]] = ("beta", "beta-off", "theta")
    terms = {"beta": (), "theta": ()} | dict.fromkeys(("room", "own", "others", "gain"), BY_LEARNER)
    working: ClassVar[tuple[str, ...]] = (
        "{learner} gains α·β·(1 ∓ w)·δ = {attention} × {beta:g} × {room} × {delta} = {gain}",
        ATTENTION_WORKING,
    )
    fate = "to {lit}"
    largest = 1e6

    attention = attention_setting(0.9, grid=(0.2, 0.5, 0.9))
    theta = Number(0.3, "how fast α changes when δ is above 0", grid=RATES)
    theta_off = Number(0.1, "how fast α changes when δ is below 0")
    beta, beta_off, lambda_ = reinforcer_settings(0.3, off=0.1, asymptote=0.8, by_error=True)
    beta_absent = Number(
        beta, "the rate when δ is above 0 without F", scope="stage", search=RATE_RANGE
    )

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        return self.learned(state, column, column.lit)

    def learned(self, state: State, column: Column, pace: Array) -> tuple[State, Terms]:
        """`pace` scales each learner's gain, and is 0 where it is not lit."""
        w, alpha = state["w"], state["attention"]
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        excites = delta > 0
        beta = either(excites, either(column.f, self.beta, self.beta_absent), self.beta_off)
        room = 1 - np.sign(delta) * w
        gain = beta * delta * alpha * room * pace

        theta = either(excites, self.theta, self.theta_off) * (delta != 0)
        aim = either(excites, target, delta)
        own, others = abs(aim - w), abs(aim - (v - w))
        moved = np.where(column.lit, held(alpha + theta * (others - own), 0.05, 1), alpha)
        terms = {"v": v, "delta": delta, "beta": beta, "theta": theta, "room": room, "gain": gain}
        return {"w": w + gain, "attention": moved}, terms | {"own": own, "others": others}
