"""The lattice's counts, which are the same under every machine.

    N(U) ← recency · N(U) + [U is lit]        N(UF) ← recency · N(UF) + [U is lit] · f

The empty set is lit by every counted column, so its counts are the total K and N(F).
Uttley (1956, 1959).
"""

from functools import cached_property
from typing import Self

import numpy as np

from condbench.design.settings import Array, General
from condbench.machines.machine import Column, Learners, Machine, State, Terms, total


class Counts(Machine):
    learners = Learners.UNITS_AND_EMPTY_SET
    keeps_w = False
    coupled = False
    working = ("{learner} counts {count:g} → {count':g}, with F {count_f:g} → {count_f':g}",)

    recency = General.recency

    def blank(self, zeros: Array) -> State:
        return {"count": zeros, "count_f": zeros}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        came = self.came(column, v)
        count, count_f = state["count"], state["count_f"]
        if self._fades:
            count, count_f = self.recency * count, self.recency * count_f
        after = {
            "count": count + column.lit,
            "count_f": count_f + column.lit * came,
        }
        return after, {"v": v, "delta": column.f - v, "came": came}

    def came(self, column: Column, v: Array) -> Array:
        """Whether F is counted as having come."""
        return column.f

    def predict(self, state: State, column: Column) -> Array:
        return total(column.exact, state["count_f"]) / total(column.exact, state["count"])

    def trace(self, name: str, state: State, own: Array | slice, bases: Array) -> Array:
        count, count_f = state["count"], state["count_f"]
        return self.credit(count_f[own] / count[own], count_f[bases] / count[bases])

    def linear_from(self, state: State) -> Self | None:
        return self

    @property
    def is_local(self) -> bool:
        return not self._fades

    @cached_property
    def _fades(self) -> bool:
        return bool(np.any(self.recency != 1))
