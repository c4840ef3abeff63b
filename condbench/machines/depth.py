"""The repair that Pavlov's table forces: two stores of surprise, fast and slow.

    w = e · w_fast + (1 − e) · w_slow        e ← (1 − fast) · e + fast · [not rest]

Each store learns from its own error. The trust in the fast one, e, fades during rest, which
leaves the prediction to the slow one.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array, Number, Switch
from condbench.machines.column import Column, Learners
from condbench.machines.machine import BY_LEARNER, RATE_RANGE, Machine, State, Terms

# What each store keeps, and its terms.
_FAST = "w_fast", "fast_v", "fast_delta", "fast_rate", "fast_gain"
_SLOW = "w_slow", "slow_v", "slow_delta", "slow_rate", "slow_gain"


def fast_rate(default: float) -> Number:
    return Number(
        default, "the rate of the fast store", grid=(0.2, 0.35, 0.5, 0.65, 0.8), search=RATE_RANGE
    )


class Depth(Machine):
    about = "a fast and a slow store of surprise; after rest the slow one predicts"
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES
    free = ("fast", "slow")
    learners = Learners.UNITS
    state = {"w_fast": BY_LEARNER, "w_slow": BY_LEARNER, "evidence": (), "n": ()}
    terms = dict.fromkeys(("k", "slow_weight", *_FAST[1:], *_SLOW[1:]), ())
    traces = {"w_fast": "fast", "w_slow": "slow", "evidence": "e, trust in fast"}
    working: ClassVar[tuple[str, ...]] = (
        "{learner} gains {fast_gain} in the fast store and {slow_gain} in the slow",
        "rate·δ/k: fast {fast_rate:g} × {fast_delta} / {k:g},"
        " slow {slow_rate:g} × {slow_delta} / {k:g}",
        "w = e·fast + (1 − e)·slow = {evidence'} × {w_fast'} + (1 − {evidence'}) × {w_slow'}",
    )
    working_at_rest = (
        "both stores hold, but e, trust in the fast one, fades: {evidence} → {evidence'}"
    )
    expectation = "{evidence} × fast {fast_v} + {slow_weight} × slow {slow_v}"
    error = "to fast {fast_delta}, to slow {slow_delta}"

    fast = fast_rate(0.5)
    slow = Number(
        0.1, "the rate of the slow store", grid=(0.01, 0.02, 0.05, 0.1, 0.15), search=RATE_RANGE
    )
    warm_up = Switch(False, "start each store as a plain proportion")

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        return self.learned(state, column, column.lit, column.k)

    def learned(
        self, state: State, column: Column, shares: Array, whole: Array
    ) -> tuple[State, Terms]:
        """The learners' `shares` of each store's error come to `whole`."""
        n = state["n"] + column.counted if self.warm_up else state["n"]
        evidence = (1 - self.fast) * state["evidence"] + self.fast * column.counted
        after, terms = {"evidence": evidence, "n": n}, {"k": whole}
        for (w, v, delta, rate, gain), own_rate in ((_FAST, self.fast), (_SLOW, self.slow)):
            terms[rate] = np.maximum(own_rate, 1 / np.maximum(n, 1)) if self.warm_up else own_rate
            terms[v] = column.total(state[w])
            terms[delta] = column.f - self.expected(terms[v])
            terms[gain] = terms[rate] / whole * terms[delta]
            after[w] = state[w] + terms[gain] * shares
        expected = self.expected(blend(state, terms["fast_v"], terms["slow_v"]))
        terms.update(v=expected, delta=column.f - expected, slow_weight=1 - state["evidence"])
        return after, terms

    def expected(self, total: Array) -> Array:
        """What a sum of strengths predicts."""
        return total

    def aside(self, terms: Mapping[str, Any]) -> str:
        is_warming = terms["slow_rate"] > self.slow
        return f"warm-up: slow's rate is {float(terms['slow_rate']):.2g}" if is_warming else ""

    def predict(self, state: State, column: Column) -> Array:
        fast, slow = column.total(state["w_fast"]), column.total(state["w_slow"])
        return self.expected(blend(state, fast, slow))

    def trace(self, name: str, state: State, own: Array | slice) -> Array:
        if name == "w":
            return blend(state, state["w_fast"][own], state["w_slow"][own])
        return super().trace(name, state, own)


def blend(state: State, fast: Array, slow: Array) -> Array:
    return state["evidence"] * fast + (1 - state["evidence"]) * slow  # type: ignore[no-any-return]
