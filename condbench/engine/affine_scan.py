"""Finds where the blocks of a linear machine end, using nothing but its own `step`.

Over a block, each part of such a machine's state goes through an affine map, x → Mx + b. Run every
block from zero and from each basis vector, and the ends give b and M. Chaining the maps then gives
the state at the end of every block.
"""

import numpy as np

from condbench.design.settings import Array
from condbench.engine.parallel_blocks import Blocks
from condbench.machines.machine import Machine, State

_MOST_WORK = 2_400  # learners × starts, at which this costs as much as a plain walk


def starts_needed(machine: Machine) -> int:
    """Where no learner bears on another, M is diagonal, and one vector of ones finds it."""
    return 1 + (max(len(machine.sets), 1) if machine.is_coupled else 1)


def suits(machine: Machine) -> bool:
    return bool(machine.affine) and len(machine.sets) * starts_needed(machine) <= _MOST_WORK


def affine_ends(blocks: Blocks, first: State) -> State:
    """The state after each block, given that before the first."""
    ends: State = {}
    for names in blocks.machine().affine:
        is_single = all(first[name].size == 1 for name in names)
        width = 2 if is_single else starts_needed(blocks.machine())
        starts = {}
        for name, part in first.items():
            if name in ends:  # solved, so that each block can start where it truly does
                solved = np.concatenate([part[..., None], ends[name][..., :-1]], -1)
                starts[name] = solved[..., None, :]
            else:
                starts[name] = _basis(part.size, width).reshape(*part.shape, width, 1)
        images = blocks.ends(starts, axes=2)
        for name in names:
            shape = first[name].shape
            image = np.broadcast_to(images[name], (*shape, width, blocks.count))
            chain = _chained(image.reshape(-1, width, blocks.count), first[name].ravel())
            ends[name] = chain.reshape(*shape, blocks.count)
    return {name: ends[name] for name in first}


def _basis(size: int, width: int) -> Array:
    return np.eye(size, width, k=1) if width > 2 else np.tile([0.0, 1.0], (size, 1))


def _chained(images: Array, x: Array) -> Array:
    """`images` is numbers × starts × blocks, with the start from zero first."""
    by_block = np.ascontiguousarray(images.transpose(2, 0, 1))
    offsets, slopes = by_block[:, :, 0], by_block[:, :, 1 : len(x) + 1] - by_block[:, :, :1]
    if images.shape[1] == 2:  # diagonal
        return np.array([x := m * x + b for m, b in zip(slopes[:, :, 0], offsets, strict=True)]).T
    return np.array([x := m.dot(x) + b for m, b in zip(slopes, offsets, strict=True)]).T
