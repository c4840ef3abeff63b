"""The repair that Pavlov's table forces: two stores of surprise, fast and slow.

    w = e · w_fast + (1 − e) · w_slow        e ← (1 − fast) · e + fast · [not rest]

Each store learns from its own error. The fast store's evidence e fades during rest, which
hands the say back to the slow one.
"""

from typing import ClassVar, Self

import numpy as np

from condbench.design.settings import Array, Number, Switch
from condbench.machines.machine import Column, Extra, Learners, Machine, State, Terms, total
from condbench.machines.surprise import learn


class Depth(Machine):
    name = "depth"
    about = "a fast and a slow store of surprise; after rest the slow one speaks"
    learners = Learners.UNITS
    extras: ClassVar = {
        "w_fast": Extra("fast", summed=True),
        "w_slow": Extra("slow", summed=True),
        "evidence": Extra("e", by_learner=False),
    }
    working = (
        "{learner} gains {fast_gain} in the fast store and {slow_gain} in the slow",
        "rate·δ/k: fast {fast:g} × {fast_delta} / {k:g}, slow {slow:g} × {slow_delta} / {k:g}",
        "w = e·fast + (1 − e)·slow = {evidence'} × {w_fast'} + (1 − {evidence'}) × {w_slow'}",
    )
    working_at_rest = (
        "Both stores hold, but the fast one's evidence fades: {evidence} → {evidence'}"
    )

    fast = Number(0.5, "the rate of the fast store", grid=(0.2, 0.35, 0.5, 0.65, 0.8))
    slow = Number(0.1, "the rate of the slow store", grid=(0.01, 0.02, 0.05, 0.1, 0.15))
    warm_up = Switch(False, "start each store as a plain proportion")

    def blank(self, zeros: Array) -> State:
        nought = zeros.sum(axis=0)
        return {"w_fast": zeros, "w_slow": zeros, "evidence": nought, "n": nought}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        e, n, fast, slow = state["evidence"], state["n"], self.fast, self.slow
        if self.warm_up:
            n = n + column.counted
            fast, slow = (np.maximum(rate, 1 / np.maximum(n, 1)) for rate in (fast, slow))
        w_fast, v_fast, fast_delta, fast_gain = learn(state["w_fast"], fast, column)
        w_slow, v_slow, slow_delta, slow_gain = learn(state["w_slow"], slow, column)
        v = _blend(e, v_fast, v_slow)
        evidence = (1 - self.fast) * e + self.fast * column.counted
        return {"w_fast": w_fast, "w_slow": w_slow, "evidence": evidence, "n": n}, {
            "v": v,
            "delta": column.f - v,
            "k": column.k,
            "fast": fast,
            "fast_delta": fast_delta,
            "fast_gain": fast_gain,
            "slow": slow,
            "slow_delta": slow_delta,
            "slow_gain": slow_gain,
        }

    def predict(self, state: State, column: Column) -> Array:
        fast, slow = total(column.lit, state["w_fast"]), total(column.lit, state["w_slow"])
        return _blend(state["evidence"], fast, slow)

    def trace(self, name: str, state: State, own: Array | slice, bases: Array) -> Array:
        if name == "w":
            return _blend(state["evidence"], state["w_fast"][own], state["w_slow"][own])
        return state[name][own] if self.extras[name].by_learner else state[name]

    def linear_from(self, state: State) -> Self | None:
        if self.warm_up and state["n"] * np.minimum(self.fast, self.slow) < 1:
            return None
        return type(self)(vars(self) | {"warm_up": False})

    @property
    def is_local(self) -> bool:
        return True


def _blend(evidence: Array, fast: Array, slow: Array) -> Array:
    blend: Array = evidence * fast + (1 - evidence) * slow
    return blend
