"""The repair that Kamin's table forces: count surprises, not occurrences.

Δw = rate · (f − v) / k    for each of the k lit units
"""

from typing import Self

from condbench.design.settings import Array, Number
from condbench.machines.machine import RATES, Column, Learners, Machine, State, Terms, total


def learn(w: Array, rate: Array, column: Column) -> tuple[Array, Array, Array, Array]:
    """One store's step: its new w, then its v, its δ and what each lit unit gains."""
    v = total(column.lit, w)
    delta = column.f - v
    gain = rate / column.k * delta
    return w + gain * column.lit, v, delta, gain


class Surprise(Machine):
    name = "surprise"
    about = "the lit units share out the part of F that was not expected"
    learners = Learners.UNITS
    working = ("{learner} gains rate·δ/k = {rate:g} × {delta} / {k:g} = {gain}",)

    rate = Number(0.3, "how far p̂ moves towards the outcome", grid=RATES)

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        w, v, delta, gain = learn(state["w"], self.rate, column)
        return {"w": w}, {"v": v, "delta": delta, "gain": gain, "k": column.k}

    def linear_from(self, state: State) -> Self:
        return self

    @property
    def is_local(self) -> bool:
        return True
