"""The repair that Rescorla's table forces: weigh a unit against the one beneath it.

credit(U) = ln( p(F/U) / p(F/base) )
"""

import numpy as np

from condbench.design.settings import Array
from condbench.machines.counts import Counts


class Contrast(Counts):
    name = "contrast"
    about = "weighs each unit's p(F/U) against that of its context"
    credit_working = "ln(p̂{unit} / p̂{base}) = ln({p_hat} / {base_p_hat})"

    def credit(self, p_hat: Array, base_p_hat: Array) -> Array:
        # A base of 0 makes p̂ 0 too, and 0 / 0 is undefined, as it should be.
        return np.log(p_hat / base_p_hat)
