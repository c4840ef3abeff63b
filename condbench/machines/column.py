"""What a rule is shown: the learners that it keeps numbers for, and one column at a time.

An array with a value for each learner has the learners on its first axis. Any axes after its
declared ones are the batch, so a rule reads the same for one run as for thousands.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property

import numpy as np

from condbench.design.channels import Channels, base_of, bits
from condbench.design.settings import Array


class Learners(Enum):
    """The sets of channels for which a machine keeps numbers."""

    CHANNELS = auto()  # and with `unique-cues` each compound, which only its own set lights
    UNITS = auto()  # each set within some column's
    PATTERNS = auto()  # each whole set that some column holds
    COUNTERS = auto()  # the units, and first the empty set, which every counted column lights

    @property
    def is_by_unit(self) -> bool:
        return self in (Learners.UNITS, Learners.COUNTERS)


def learner_name(channels: Channels, kind: Learners, members: int) -> str:
    is_unique_cue = kind == Learners.CHANNELS and members.bit_count() > 1
    return f"[{channels.name(members)}]" if is_unique_cue else channels.name(members)


class Column:
    """A column as the learners see it. S is its set of active channels."""

    # By learner
    lit: Array  # 1, or its level, if it lies within S and the column is no rest
    exact: Array  # 1 if it is S
    overlap: Array  # how many of its channels are in S
    sizes: Array  # how many channels it has
    context: Array  # 1 if it holds no cue

    # One number
    f: Array  # 1, or its size, if F comes
    size: Array  # of S
    k: Array  # how many learners are lit, or 1 if none is
    counted: Array  # 0 at rest, and otherwise 1
    probe: Array  # the engine undoes what a rule learns from these
    any_probe: bool

    def total(self, values: Array) -> Array:
        """The sum of some values by learner, over those that are lit, each at its level."""
        return weighted_sum(self.lit, values)

    def own(self, values: Array) -> Array:
        """The value of the learner that is S, or 0 if there is none."""
        return weighted_sum(self.exact, values)


class Sets:
    """The learners as sets of channels, for a rule in which one bears on its neighbours."""

    def __init__(self, members: Sequence[int], context: int, taught_context: int) -> None:
        """Credit is weighed against the one context, and a rule learns by the other."""
        self.members, self.context, self.taught_context = members, context, taught_context

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def index(self) -> dict[int, int]:
        return {members: index for index, members in enumerate(self.members)}

    @cached_property
    def bases(self) -> Array:
        """The index of each learner's base, or 0 where that is no learner."""
        bases = (base_of(members, self.context) for members in self.members)
        return np.array([self.index.get(base, 0) for base in bases], dtype=int)

    def summed(self, values: Array) -> Array:
        """For each unit, the sum of some values over it and the units within it."""
        sums = np.array(values)
        for upper, lower in self._edges:
            sums[upper] += sums[lower]
        return sums

    @cached_property
    def cue_edges(self) -> tuple[Array, Array]:
        """Each unit of several cues, paired with each that has one cue fewer, in their order."""
        upper, lower = np.concatenate([np.empty((2, 0), int), *self._edges], axis=1)
        cues = np.array([(each & ~self.taught_context).bit_count() for each in self.members], int)
        (kept,) = np.nonzero((cues[upper] > cues[lower]) & (cues[lower] > 0))
        kept = kept[lower[kept].argsort(kind="stable")]
        return upper[kept], lower[kept]

    def from_above(self, by_edge: Array) -> Array:
        """For each unit, the sum of some values over the `cue_edges` that come down to it."""
        sums, (units, starts) = np.zeros((len(self), *by_edge.shape[1:])), self._edge_runs
        if len(units):
            sums[units] = np.add.reduceat(by_edge, starts)
        return sums

    @cached_property
    def _edge_runs(self) -> tuple[Array, Array]:
        return np.unique(self.cue_edges[1], return_index=True)

    @cached_property
    def _edges(self) -> list[Array]:
        """For each n: the learners that have an n-th channel, and the same without it."""
        pairs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for upper, members in enumerate(self.members):
            for n, place in enumerate(bits(members)):
                if (lower := self.index.get(members ^ 1 << place)) is not None:
                    pairs[n].append((upper, lower))
        return [np.array(pairs[n]).T for n in sorted(pairs)]


def weighted_sum(weights: Array, values: Array) -> Array:
    """Σ weights · values, over the learners."""
    if weights.ndim == 1 and values.ndim < 3:
        return weights.dot(values)  # type: ignore[no-any-return]
    return np.einsum("i...,i...->...", weights, values)  # type: ignore[no-any-return]


def either(flag: Array, yes: Array, no: Array) -> Array:
    """`np.where`, without its cost for a single run or for equal choices."""
    if yes is no:
        return yes
    return np.where(flag, yes, no) if isinstance(flag, np.ndarray) else yes if flag else no


def held(values: Array, low: float, high: float) -> Array:
    """`np.clip`, without its cost for a single run."""
    return np.minimum(np.maximum(values, low), high)
