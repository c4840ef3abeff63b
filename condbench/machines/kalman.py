"""Strengths with a covariance, so that news of one cue bears on the others.

    C ← C + qI        g = Cx / (xᵀCx + s)        w ← w + g · δ        C ← C − g · xᵀC

As in Gershman (2015).
"""

from typing import ClassVar

from condbench.design.settings import Array, Number
from condbench.machines.machine import (
    Column,
    Extra,
    Machine,
    State,
    Terms,
    asymptote,
    starting_strength,
    total,
)


class Kalman(Machine):
    name = "kalman"
    about = "keeps its doubt about each strength, and learns most where it is greatest"
    extras: ClassVar = {"variance": Extra("variance")}
    working_at_rest = "No strength changes, but each variance grows by {drift:g}"
    working = (
        "{learner} gains g·δ = {g} × {delta} = {gain}",
        "g = Cx / (xᵀCx + s) = {cx} / ({doubt} + {noise:g}) = {g}",
    )

    prior = Number(1.0, "each strength's variance at the start", within=(0, 1e6), grid=(0.1, 1, 10))
    noise = Number(1.0, "the variance of the outcome, s", within=(1e-6, 1e6), grid=(0.1, 1, 10))
    drift = Number(0.01, "variance gained a column, q", within=(0, 1e3), grid=(0, 0.01, 0.1))
    lambda_ = asymptote()
    start = starting_strength()

    def blank(self, zeros: Array) -> State:
        return {"w": zeros + self.start, "covariance": _widened(zeros[:, None] * zeros, self.prior)}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        v = self.predict(state, column)
        target = self.lambda_ * column.f
        delta = target - v
        covariance = _widened(state["covariance"], self.drift)
        cx = total(column.lit, covariance)
        doubt = total(column.lit, cx)
        g = cx / (doubt + self.noise)
        gain = g * delta
        covariance -= g[:, None] * cx
        return {"w": state["w"] + gain, "covariance": covariance}, {
            "v": v,
            "target": target,
            "delta": delta,
            "cx": cx,
            "doubt": doubt,
            "g": g,
            "gain": gain,
        }

    def trace(self, name: str, state: State, own: Array | slice, bases: Array) -> Array:
        return (_diagonal(state["covariance"]) if name == "variance" else state[name])[own]


def _diagonal(covariance: Array) -> Array:
    count, _, *batch = covariance.shape
    return covariance.reshape(count * count, *batch)[:: count + 1]


def _widened(covariance: Array, variance: Array) -> Array:
    """A new array, C + variance · I."""
    widened = covariance.copy()
    _diagonal(widened)[:] += variance
    return widened
