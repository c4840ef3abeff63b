"""Speeds up one long run of a linear machine, using nothing but its own `step`.

Over a block of columns, each part of such a machine's state goes through an affine map,
x → Mx + b. Run every block side by side from zero and from each basis vector, and the ends
give b and M. Chaining the maps then gives the state at the end of every block.
"""

from collections.abc import Callable

import numpy as np

from condbench.design.settings import Array
from condbench.machines.machine import State

MOST_WORK = 2_400  # numbers × starts at which the leap costs as much as a plain walk


def starts_needed(learners: int, coupled: bool) -> int:
    """Where no learner bears on another, M is diagonal, and one vector of ones finds it."""
    return 1 + (max(learners, 1) if coupled else 1)


def leap(state: State, width: int, walk_blocks: Callable[[State], State]) -> list[State]:
    """The state after each block. `walk_blocks` runs a batch of `width` starts × blocks."""
    starts = {
        name: _starts(part.size, width).reshape(*part.shape, width, 1)
        for name, part in state.items()
    }
    ends = walk_blocks(starts)
    count = max(end.shape[-1] for end in ends.values())
    chains = []
    for name, part in state.items():
        end = np.broadcast_to(ends[name], (*part.shape, width, count))
        end = np.ascontiguousarray(end.reshape(part.size, width, count).transpose(2, 0, 1))
        offsets, x = end[:, :, 0], part.ravel()
        slopes: Array = end[:, :, 1 : part.size + 1] - end[:, :, :1]
        if width == 2:  # diagonal
            slopes = slopes.reshape(count, part.size)
        times = np.multiply if width == 2 else np.dot
        chain = [x := times(m, x) + b for m, b in zip(slopes, offsets, strict=True)]
        chains.append(np.array(chain).reshape(count, *part.shape))
    return [dict(zip(state, parts, strict=True)) for parts in zip(*chains, strict=True)]


def _starts(size: int, width: int) -> Array:
    return np.eye(size, width, k=1) if width > 2 else np.tile([0.0, 1.0], (size, 1))
