"""Temporal differences: each moment's prediction learns from the next moment's.

    v = w·x        δ = λf + discount · v − w·x′        Δw = α · δ · z
    z ← 1 where x′ is lit, and elsewhere discount · eligibility · z

x marks a feature for each active cue, by the columns since its onset, and x′ those of the last
column. Sutton and Barto (1990), with the serial compound of Ludvig, Sutton and Kehoe (2012).
"""

import numpy as np

from condbench.design.settings import Array, Number, Whole
from condbench.machines.column import Column
from condbench.machines.machine import (
    BY_LEARNER,
    LEARNER,
    RATE_RANGE,
    RATES,
    ChannelMachine,
    State,
    Terms,
    lambda_setting,
)


class Td(ChannelMachine):
    about = "sees time within a trial: each moment predicts the F still to come"

    alpha = Number(0.2, "how fast a channel learns", scope="channel", grid=RATES, search=RATE_RANGE)
    discount = Number(0.9, "what F is worth one column earlier", grid=(0.5, 0.9))
    eligibility = Number(0.5, "how far an error reaches back")
    horizon = Whole(20, "the columns of a cue that are told apart", within=(1, 1_000))
    lambda_ = lambda_setting()

    free = ("alpha", "discount")
    state = dict.fromkeys(("w", "z", "last"), (LEARNER, horizon))
    terms = {"reward": (), "ahead": (), "was": (), "z": BY_LEARNER, "gain": BY_LEARNER}
    working = ("{learner}'s onset gains α·δ·z = {alpha:g} × {delta} × {z} = {gain}",)
    expectation = "w·x, the F still to come"
    error = "{reward:g} + {discount:g} × {ahead} − last {was} = {delta}"
    sees_time, largest = True, 1e9

    def blank(self, zeros: State) -> State:
        w = np.array(zeros["w"])
        w[:, 0] += self.start
        return zeros | {"w": w}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        w, last = state["w"], state["last"]
        x = _a_column_on(last * (1 - column.context[:, None])) * column.lit[:, None]
        v, was = (np.einsum("ij...,ij...->...", w, each) for each in (x, last))
        reward = self.lambda_ * column.f
        delta = reward + self.discount * v - was
        z = np.maximum(last, self.discount * self.eligibility * state["z"])
        gain = (self.alpha * delta * np.ones_like(column.lit))[:, None] * z
        terms = {"v": v, "delta": delta, "reward": reward, "ahead": v, "was": was}
        return {"w": w + gain, "z": z, "last": x}, terms | {"z": z[:, 0], "gain": gain[:, 0]}

    def predict(self, state: State, column: Column) -> Array:
        return column.total(state["w"][:, 0])

    def trace(self, name: str, state: State, own: Array | slice) -> Array:
        return state["w"][own, 0]


def _a_column_on(last: Array) -> Array:
    """Each channel's next feature: its onset if it was off, and never past the horizon."""
    x = np.concatenate([1 - last.sum(axis=1, keepdims=True), last[:, :-1]], axis=1)
    x[:, -1] += last[:, -1]
    return x
