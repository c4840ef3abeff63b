"""Two kinds of attention: Mackintosh's α to good predictors, and Pearce and Hall's σ to surprise.

    Δw = σ × the Δw of mackintosh-extended        σ ← γ · |δ| + (1 − γ) · σ,  within 0.5…1

Le Pelley (2004).
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Number, Switch
from condbench.machines.column import Column, held
from condbench.machines.machine import BY_LEARNER, State, Terms
from condbench.machines.mackintosh_extended import ATTENTION_WORKING, MackintoshExtended


class Hybrid(MackintoshExtended):
    about = "Le Pelley's: attends both to good predictors and to surprise"
    takes = Amounts.SIZES
    free = ("beta", "beta-off", "gamma")
    state = {**MackintoshExtended.state, "sigma": BY_LEARNER}
    terms = {**MackintoshExtended.terms, "news": ()}
    traces = {**MackintoshExtended.traces, "sigma": "σ, attention to surprise"}
    working = (
        "{learner} gains σ·α·β·(1 ∓ w)·δ = {sigma} × {attention} × {beta:g} × {room} × {delta}"
        " = {gain}",
        ATTENTION_WORKING,
        "σ moves {gamma:g} of the way to {news}, within 0.5…1: {sigma} → {sigma'}",
    )

    sigma = Number(0.9, "a channel's σ at the start", scope="channel")
    gamma = Number(0.15, "how fast σ follows the error")
    signed_error = Switch(False, "σ follows δ and not |δ|, as it does in PALMS")

    def blank(self, zeros: State) -> State:
        return super().blank(zeros) | {"sigma": zeros["sigma"] + self.sigma}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        sigma = state["sigma"]
        after, terms = self.learned(state, column, sigma * column.lit)
        news = terms["delta"] if self.signed_error else abs(terms["delta"])
        moved = held(self.gamma * news + (1 - self.gamma) * sigma, 0.5, 1)
        if self.signed_error:  # PALMS also skips a channel that is all zeros, and only holds it
            is_skipped = (abs(state["w"]) + state["attention"] + sigma == 0) * column.lit
            moved = np.where(is_skipped, 0.5, moved)
            after["attention"] = np.where(is_skipped, 0.05, after["attention"])
        return after | {"sigma": np.where(column.lit, moved, sigma)}, terms | {"news": news}
