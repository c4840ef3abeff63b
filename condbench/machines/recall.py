"""The repair that sensory preconditioning forces: a unit hears from the units just above it.

    news(U) = Σ_c N(Uc) · (q(Uc) − p(F/Uc)) / max(N(U), Σ_c N(Uc))
    p̂(U) = max(0, q(U) + (1 − 2 · a(U)) · news(U))

q is the p̂ of promise, and Uc is U with one more cue. A unit that has seldom met F takes the news
as its own, and one that has mostly met F takes its opposite. Learning is that of promise.
This project's own. Its relative is Stout and Miller's comparator.
"""

import numpy as np

from condbench.design.settings import Array
from condbench.machines.column import Column
from condbench.machines.machine import State, Terms
from condbench.machines.promise import Promise


class Recall(Promise):
    about = "promise, but a cue also recalls what has become of its partners"
    terms = {**Promise.terms, "q": (), "recalled": ()}
    expectation = "max(0, learned {q} + recalled {recalled})"

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        after, terms = super().step(state, column)
        q, recalled = terms["v"], column.own(self._recalled(state, terms["a"]))
        v = self.expected(q + recalled)
        return after, terms | {"q": q, "recalled": recalled, "v": v, "delta": column.f - v}

    def predict(self, state: State, column: Column) -> Array:
        recalled = column.own(self._recalled(state, self.promise(state)))
        return self.expected(super().predict(state, column) + recalled)

    def beyond_the_sum(self, state: State, learner: int | None) -> str:
        if learner is None or not (news := self._news(state)[learner]):
            return super().beyond_the_sum(state, learner)
        a = self.promise(state)[learner]
        return f"recalls (1 − 2 × a {a:.2f}) × news {news:z.2f}".replace("-", "−")

    def _recalled(self, state: State, a: Array) -> Array:
        return (1 - 2 * a) * self._news(state)  # type: ignore[no-any-return]

    def _news(self, state: State) -> Array:
        upper, lower = self.sets.cue_edges
        if not len(upper):
            return np.zeros_like(state["count"])
        q = self.expected(self.sets.summed(self.trace("w", state, slice(None))))
        count, fade = state["count"], self.log_fade(state, "count")
        share = count[upper] / count[lower]  # N(Uc) / N(U), which is NaN if neither was seen
        share = share * np.exp(fade[upper] - fade[lower]) if self.fades else share
        is_heard = share > 0
        news = self.sets.from_above(np.where(is_heard, share * (q - self.p(state))[upper], 0))
        return news / np.maximum(self.sets.from_above(np.where(is_heard, share, 0)), 1)
