"""The repair that Rescorla's table forces: weigh a unit against the one beneath it.

credit(U) = ln( p(F/U) / p(F/base) )
"""

import numpy as np

from condbench.design.columns import Amounts
from condbench.design.settings import Array
from condbench.machines.counts import Counts, Pick
from condbench.machines.machine import State


class Contrast(Counts):
    about = "weighs each unit's p(F/U) against that of its context"
    takes = Amounts.SIZES
    free = ("recency",)
    credit_working = "ln(p̂{unit} / p̂{base}) = ln({p_hat} / {base_p_hat})"
    weighs_subunits = True

    def weigh(self, state: State, unit: Pick, base: Pick) -> Array:
        (own, own_factor), (under, under_factor) = self.share(state, unit), self.share(state, base)
        # A base of 0 makes p̂ 0 too, and 0 / 0 is undefined, as it should be.
        credit: Array = np.log(own / under)
        return credit + own_factor - under_factor if self.fades else credit
