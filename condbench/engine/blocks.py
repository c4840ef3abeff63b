"""Speeds up one long run of a linear machine, using nothing but its own `step`.

Over a block of columns, each part of such a machine's state goes through an affine map,
x → Mx + b. Run every block side by side from zero and from each basis vector, and the ends
give b and M. Chaining the maps then gives the state at the end of every block.
"""

from collections.abc import Callable

import numpy as np

from condbench.machines.machine import State

MOST_LEARNERS = 48  # the cost grows as their square, and here meets that of a plain walk


def leap(state: State, walk_blocks: Callable[[State], State]) -> list[State]:
    """The state after each block. `walk_blocks` runs a batch of starts × blocks."""
    width = 1 + max(part.size for part in state.values())
    starts = {
        name: np.eye(part.size, width, k=1).reshape(*part.shape, width, 1)
        for name, part in state.items()
    }
    ends = walk_blocks(starts)
    count = max(end.shape[-1] for end in ends.values())
    chains = {}
    for name, part in state.items():
        end = np.broadcast_to(ends[name], (*part.shape, width, count))
        end = end.reshape(part.size, width, count).transpose(2, 0, 1)[:, :, : part.size + 1]
        # In homogeneous coordinates, (1, x), a map is one matrix.
        maps = np.zeros((count, part.size + 1, part.size + 1))
        maps[:, 0, 0] = 1
        maps[:, 1:] = end
        maps[:, 1:, 1:] -= end[:, :, :1]
        x = np.append(1.0, part)
        chain = np.array([x := block.dot(x) for block in maps])
        chains[name] = chain[:, 1:].reshape(count, *part.shape)
    return [dict(zip(chains, parts, strict=True)) for parts in zip(*chains.values(), strict=True)]
