"""The repair that an inhibitor given alone forces: no expectation is below zero.

    each store's δ = f − max(0, Σ w_store)        p̂(U) = max(0, Σ w)

This project's own. Its relative is Konorski's inhibition as a raised threshold.
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array
from condbench.machines.depth import Depth, fast_rate
from condbench.machines.machine import State


class Floor(Depth):
    about = "depth, but nothing is expected less than never"
    takes = Amounts.SIZES
    expectation = f"max(0, {Depth.expectation})"

    fast = fast_rate(0.4)

    def expected(self, total: Array) -> Array:
        return np.maximum(total, 0)

    def beyond_the_sum(self, state: State, learner: int | None) -> str:
        return "floored at 0"
