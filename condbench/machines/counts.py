"""The lattice's counts, which are the same under every machine.

    N(U) ← recency · N(U) + [U is lit]        N(UF) ← recency · N(UF) + [U is lit] · f

The empty set is lit by every counted column, so its counts are the total K and N(F).
Uttley (1956, 1959).

A count that fades could underflow, and read as never seen. So it is kept as it stood when it last
grew, with its age in columns.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array, General
from condbench.design.table import Table
from condbench.machines.column import Column, Learners
from condbench.machines.machine import BY_LEARNER, Axes, Machine, State, Terms

Pick = Callable[[Array], Array]  # some learners' values, out of all

_NONE = np.zeros(())
_AGES = {"count": "age", "count_f": "age_f"}


class KeepsCounts(Machine):
    """The parts and the arithmetic of the counts, for any machine that reads them."""

    recency = General.recency

    @cached_property
    def fades(self) -> bool:
        return bool(np.any(self.recency != 1))

    @property
    def count_parts(self) -> dict[str, Axes]:
        return dict.fromkeys([*_AGES, *(_AGES.values() if self.fades else ())], BY_LEARNER)

    def counted(self, state: State, lit: Array, came: Array) -> State:
        after = {}
        for name, gain in (("count", lit), ("count_f", lit * came)):
            if self.fades:
                age = state[_AGES[name]] + 1
                after[name] = state[name] * np.exp(age * gain * self._log_recency) + gain
                after[_AGES[name]] = age * (1 - gain)
            else:
                after[name] = state[name] + gain
        return after

    def count(self, state: State, name: str, pick: Pick = np.asarray) -> Array:
        kept = pick(state[name])
        return kept * np.exp(self.log_fade(state, name, pick)) if self.fades else kept

    def log_fade(self, state: State, name: str, pick: Pick = np.asarray) -> Array:
        """The logarithm of the share that is left of a count as it was kept."""
        return pick(state[_AGES[name]]) * self._log_recency if self.fades else _NONE

    def share(self, state: State, pick: Pick) -> tuple[Array, Array]:
        """p(F/U), as a ratio and the logarithm of a factor."""
        ratio = pick(state["count_f"]) / pick(state["count"])
        if not self.fades:
            return ratio, _NONE
        return ratio, self.log_fade(state, "count_f", pick) - self.log_fade(state, "count", pick)

    def p(self, state: State, pick: Pick = np.asarray) -> Array:
        ratio, log_factor = self.share(state, pick)
        return ratio * np.exp(log_factor) if self.fades else ratio

    def tallies(self, state: State, sets: Sequence[int]) -> list[Array]:
        """N(U), R(U), N(UF), R(UF) and p(F/U) of any sets. One that is no unit was never seen."""
        rows = np.array([0, *(self.sets.index.get(members, -1) for members in sets)])

        def pick(part: Array) -> Array:
            picked = np.array(part[rows])
            picked[rows < 0] = 0
            return picked

        figures, total = [], pick(state["count"])
        total_fade = np.broadcast_to(self.log_fade(state, "count", pick), total.shape)
        for name in _AGES:
            kept = pick(state[name])
            rarity = np.log(total[0] / kept) + total_fade[0] - self.log_fade(state, name, pick)
            figures += [self.count(state, name, pick), np.where(kept > 0, rarity, np.inf)]
        return [each[1:] for each in (*figures, self.p(state, pick))]

    @cached_property
    def _log_recency(self) -> Array:
        return np.log(np.maximum(self.recency, np.finfo(float).tiny))


class Counts(KeepsCounts):
    """Only the counts. p̂(U) is p(F/U)."""

    learners = Learners.COUNTERS
    keeps_w = False
    takes = ~Amounts.NONE
    terms = {"came": ()}

    @cached_property
    def state(self) -> Mapping[str, Axes]:  # type: ignore[override]
        return self.count_parts

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        f = 1.0 * (column.f != 0)  # whatever its size
        came = self.came(f, v)
        return self.counted(state, column.lit, came), {"v": v, "delta": f - v, "came": came}

    def came(self, f: Array, v: Array) -> Array:
        """Whether F is counted as having come."""
        return f

    def predict(self, state: State, column: Column) -> Array:
        return self.p(state, column.own)

    def credit(self, state: State, column: Column, base: Column) -> Array:
        return self.weigh(state, column.own, base.own)

    def trace(self, name: str, state: State, own: Array | slice) -> Array:
        return self.weigh(state, lambda part: part[own], lambda part: part[self.sets.bases[own]])

    def weigh(self, state: State, unit: Pick, base: Pick) -> Array:
        """The credit of some units."""
        return self.p(state, unit)

    @classmethod
    def warnings(cls, table: Table) -> list[str]:
        events = (event for group in table.groups.values() for event in group.events)
        has_sizes = Amounts.SIZES in Amounts.used_by(events)
        return [f"sizes have no effect, as {cls.name} sees only that F came"] if has_sizes else []
