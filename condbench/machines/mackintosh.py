"""Attention goes to the cues that predict better than the rest.

    Δw = α · β · (λf − w)        Δα = θ · ( |λf − (v − w)| − |λf − w| ),  α within 0.1…1

Mackintosh (1975), with the α rule of Le Pelley et al. (2016).
"""

from typing import ClassVar

import numpy as np

from condbench.design.settings import Array, Number
from condbench.machines.machine import (
    RATES,
    Column,
    Extra,
    Machine,
    State,
    Terms,
    either,
    reinforcer_settings,
    starting_strength,
)


class Mackintosh(Machine):
    name = "mackintosh"
    about = "attends to the cues that predict better than the rest"
    extras: ClassVar = {"attention": Extra("α, attention")}
    working = (
        "{learner} gains α·β·(λf − w) = {attention} × {beta:g} × {own} = {gain}",
        "α moves by θ·(|others' error| − |own|) = {theta:g} × (|{others}| − |{own}|):"
        " {attention} → {attention'}",
    )

    attention = Number(0.5, "a channel's α at the start", scope="channel", grid=(0.2, 0.5, 0.8))
    theta = Number(0.2, "how fast α changes", grid=RATES)
    beta, beta_off, lambda_ = reinforcer_settings(0.3)
    start = starting_strength()

    def blank(self, zeros: Array) -> State:
        return {"w": zeros + self.start, "attention": zeros + self.attention}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        w, alpha = state["w"], state["attention"]
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        beta = either(column.f, self.beta, self.beta_off)
        own, others = target - w, delta + w
        gain = beta * alpha * own * column.lit
        moved = np.minimum(np.maximum(alpha + self.theta * (abs(others) - abs(own)), 0.1), 1.0)
        return {"w": w + gain, "attention": np.where(column.lit, moved, alpha)}, {
            "v": v,
            "target": target,
            "delta": delta,
            "beta": beta,
            "own": own,
            "others": others,
            "gain": gain,
        }
