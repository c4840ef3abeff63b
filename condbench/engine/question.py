"""Asks a machine about any sets of channels, without changing it."""

from collections.abc import Sequence
from functools import cache, partial

from condbench.design.settings import Array
from condbench.engine.batch import quietly
from condbench.engine.driver import Driver, narrowed
from condbench.engine.encoder import Encoder
from condbench.machines.machine import Machine, State


class Question:
    def __init__(self, encoder: Encoder, sets: Sequence[int]) -> None:
        bases = map(encoder.lattice.columns.base, sets)
        self._probes, self._count = cache(partial(encoder.ask, (*sets, *bases))), len(sets)

    def __call__(self, machine: Machine, state: State) -> tuple[Array, Array]:
        """p̂ and credit, as sets × batch."""
        axes = next(iter(state.values())).ndim - 1
        probes, among = self._probes(axes)
        if among is not None:
            state = narrowed(state, among, axes)
        state = {name: part[:, None] if part.ndim > axes else part for name, part in state.items()}
        both = machine.predict(state, probes)
        p_hat, base_p_hat = both[: self._count], both[self._count :]
        return p_hat, machine.credit(p_hat, base_p_hat)


@quietly
def ask(driver: Driver, done: int, sets: Sequence[int]) -> tuple[Array, Array]:
    """p̂ and credit after `done` columns."""
    return Question(driver.encoder, sets)(driver.machine(0), driver.state(done))
