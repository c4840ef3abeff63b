"""The repair that Kamin's table forces: count surprises, not occurrences.

Δw = rate · (f − v) / k    for each of the k lit units
"""

from condbench.design.columns import Amounts
from condbench.design.settings import Number
from condbench.machines.column import Column, Learners
from condbench.machines.machine import RATE_RANGE, RATES, Machine, State, Terms


class Surprise(Machine):
    about = "the lit units share out the part of F that was not expected"
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES
    free = ("rate",)
    learners = Learners.UNITS
    terms = {"gain": (), "k": ()}
    working = ("{learner} gains rate·δ/k = {rate:g} × {delta} / {k:g} = {gain}",)
    fate = "shared by {lit}"

    rate = Number(0.3, "how far p̂ moves towards the outcome", grid=RATES, search=RATE_RANGE)

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        delta = column.f - v
        gain = self.rate / column.k * delta
        terms = {"v": v, "delta": delta, "gain": gain, "k": column.k}
        return {"w": state["w"] + gain * column.lit}, terms
