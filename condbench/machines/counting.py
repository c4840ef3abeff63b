"""The conditional probability machine, as first designed.

    p̂(U) = credit(U) = p(F/U)

Uttley (1956, 1959).
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array, Switch
from condbench.machines.counts import Counts
from condbench.machines.machine import lamp_threshold, reaches


class Counting(Counts):
    about = "Uttley's machine of 1959: infers F when p(F/U) passes a threshold"
    takes = Amounts.SIZES
    free = ("recency",)
    credit_working = "p̂{unit}"

    threshold = lamp_threshold(0.5)
    one_lamp = Switch(False, "count F whenever it is inferred")

    def came(self, f: Array, v: Array) -> Array:
        return np.maximum(f, reaches(v, self.threshold)) if self.one_lamp else f
