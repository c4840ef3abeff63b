"""The repair that latent inhibition forces: lit units share the surprise by their records with F.

    a(U) = (N(UF) + datum · ballast) / (N(U) + ballast)        Δw_U = rate · δ · a(U) / Σ_lit a

This project's own. Its relative is Esber and Haselgrove's acquired salience.
"""

from collections.abc import Mapping
from functools import cached_property

from condbench.design.columns import Amounts
from condbench.design.settings import Array, Number, Range
from condbench.machines.column import Column
from condbench.machines.counts import KeepsCounts
from condbench.machines.floor import Floor
from condbench.machines.machine import BY_LEARNER, Axes, State, Terms


class Promise(Floor, KeepsCounts):
    about = "floor, but a unit learns faster the more often it has met F"
    takes = Amounts.SIZES
    terms = {**Floor.terms, "a": BY_LEARNER, "fast_gain": BY_LEARNER, "slow_gain": BY_LEARNER}
    working = (
        "{learner}, of promise {a}, gains {fast_gain} fast and {slow_gain} slow",
        "rate·δ·a/Σa: ({fast_rate:g} × {fast_delta}, and {slow_rate:g} × {slow_delta}) × {a} / {k}",
        "a = (N(UF) + {datum:g} × {ballast:g}) / (N(U) + {ballast:g}) = {a}",
        *Floor.working[2:],
    )

    datum = Number(0.3, "the promise of a unit that has never been lit", within=(1e-6, 1))
    ballast = Number(
        10.0,
        "how many columns the datum weighs as",
        within=(1e-6, 1e6),
        search=Range(0.1, 1_000, is_log=True),
    )

    @cached_property
    def state(self) -> Mapping[str, Axes]:  # type: ignore[override]
        return {**Floor.state, **self.count_parts}

    def promise(self, state: State) -> Array:
        count, count_f = self.count(state, "count"), self.count(state, "count_f")
        return (count_f + self.datum * self.ballast) / (count + self.ballast)  # type: ignore[no-any-return]

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        a = self.promise(state)
        whole = column.total(a)  # which is 0 where nothing is lit
        after, terms = self.learned(state, column, a * column.lit, whole + (whole == 0))
        gains = {name: a * terms[name] for name in ("fast_gain", "slow_gain")}
        return after | self.counted(state, column.lit, column.f != 0), terms | gains | {"a": a}
