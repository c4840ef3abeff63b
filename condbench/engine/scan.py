"""The core of the engine: a machine steps through columns, and a probe changes nothing."""

from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from condbench.machines.column import Column
from condbench.machines.machine import Machine, State, Terms

Step = tuple[State, Terms]  # the state after a column, and how the machine came to it

quietly = np.errstate(all="ignore")  # undefined figures are NaN, and divergence is checked apart


def scan(machine: Machine, state: State, columns: Iterable[Column]) -> Iterator[Step]:
    for column in columns:
        state, terms = advance(machine, state, column)
        yield state, terms


def advance(machine: Machine, state: State, column: Column) -> Step:
    after, terms = machine.step({**state}, column)  # a rule may return the dict it is given
    if not column.any_probe:
        return after, terms
    v = np.where(column.probe, machine.predict(state, column), terms["v"])
    kept = {name: np.where(column.probe, state[name], part) for name, part in after.items()}
    return kept, terms | {"v": v}


def last_state(steps: Iterable[Step], state: State) -> State:
    last = deque(steps, maxlen=1)
    return last[0][0] if last else state
