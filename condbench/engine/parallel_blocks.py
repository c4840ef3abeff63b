"""Cuts one long run into equal blocks, which then step side by side as a batch."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from condbench.engine import progress
from condbench.engine.batch import Batch
from condbench.engine.scan import Step, last_state, scan
from condbench.machines.machine import Machine, State


@dataclass(frozen=True)
class Blocks:
    """A state of theirs has the blocks on its last axis."""

    batch: Batch  # of a single run
    start: int
    length: int  # of each
    count: int

    def machine(self, axes: int = 1) -> Machine:
        machine = self.batch.machine(self.start).widened
        return machine if axes == 1 else machine.widened

    def steps(self, starts: State, axes: int = 1) -> Iterator[Step]:
        """With two `axes`, each block is run from several starts."""
        progress.report(self.start / len(self.batch))
        kinds = self.batch.sequences[self.start : self.start + self.length * self.count]
        by_step = kinds.reshape(self.count, self.length).T
        columns = self.batch.encoder.columns(by_step if axes == 1 else by_step[:, None])
        return scan(self.machine(axes), starts, columns)

    def ends(self, starts: State, axes: int = 1) -> State:
        return last_state(self.steps(starts, axes), starts)


def stacked(states: list[State]) -> State:
    return {
        name: np.ascontiguousarray(np.moveaxis(np.array([each[name] for each in states]), 0, -1))
        for name in states[0]
    }


def unstacked(state: State) -> list[State]:
    parts = (np.ascontiguousarray(np.moveaxis(part, -1, 0)) for part in state.values())
    return [dict(zip(state, each, strict=True)) for each in zip(*parts, strict=True)]
