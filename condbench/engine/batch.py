"""A batch is a sequence of events and a set of values for each of its runs.

Orders, sweeps, grids, groups and participants all become one.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

from condbench.design.settings import Array
from condbench.engine.encoder import Encoder
from condbench.machines.machine import Machine, State


class Segment(NamedTuple):
    """A stretch of columns over which the settings hold still."""

    start: int  # how many columns come before it
    machine: Machine


@dataclass(frozen=True, eq=False)
class Batch:
    encoder: Encoder
    sequences: Array  # columns × the batch's axes, of indices into the events
    segments: Sequence[Segment]
    shape: tuple[int, ...]  # a single run has no axes

    def __len__(self) -> int:
        return len(self.sequences)

    @cached_property
    def edges(self) -> list[int]:
        """Where each segment starts, and where the last one stops."""
        return [*(segment.start for segment in self.segments), len(self)]

    @cached_property
    def size(self) -> int:
        """How many numbers its state holds."""
        machine = self.machine(0)
        return max(
            prod(self.shape) * sum(prod(machine.lengths(a)) for a in machine.state.values()), 1
        )

    def segment(self, done: int) -> int:
        """That of the column after the first `done`."""
        return bisect_right(self.edges, done, hi=len(self.segments)) - 1

    def machine(self, done: int) -> Machine:
        """For the column after the first `done`."""
        return self.segments[self.segment(done)].machine

    def blank(self) -> State:
        machine = self.machine(0)
        return machine.blank(machine.zeros(self.shape))
