"""Finds where the blocks of any machine end, as long as its state forgets.

Run every block from a guess, hand each block's end to the next as its start, and repeat until the
starts stop changing.
"""

import numpy as np

from condbench.design.settings import Array
from condbench.engine.parallel_blocks import Blocks
from condbench.machines.machine import State

_SETTLED = 1e-13  # the most that a start may still move
_WORTH_IT = 4  # blocks for each pass, below which walking them is as quick
_GAIN = 0.5  # two passes that do not shrink the gaps to this share show no forgetting


def relaxed_ends(blocks: Blocks, first: State) -> State:
    """The state after as many blocks as settle, which is at least the first."""
    starts = {name: np.repeat(part[..., None], blocks.count, -1) for name, part in first.items()}
    moves = [np.inf, np.inf]
    for _ in range(max(blocks.count // _WORTH_IT, 1)):
        ends = blocks.ends(starts)
        gaps = np.zeros(blocks.count - 1)  # from each end to the next start
        for name, end in ends.items():
            gap = abs(end[..., :-1] - starts[name][..., 1:]).reshape(-1, len(gaps))
            gaps = np.maximum(gaps, gap.max(axis=0, initial=0))
        settled = 1 + int(np.append(gaps <= _SETTLED, False).argmin())
        moves.append(float(gaps.mean()))
        if settled == blocks.count or not moves[-1] <= _GAIN * moves[-3]:
            break
        starts = {name: _handed_on(starts[name], ends[name]) for name in starts}
    return {name: end[..., :settled] for name, end in ends.items()}


def _handed_on(starts: Array, ends: Array) -> Array:
    """A number that a block leaves alone, as when its cue never comes, passes straight through."""
    sources = np.concatenate([starts[..., :1], ends[..., :-1]], axis=-1)
    is_changed = np.insert((ends != starts)[..., :-1], 0, True, axis=-1)
    last_change = np.maximum.accumulate(is_changed * np.arange(starts.shape[-1]), axis=-1)
    return np.take_along_axis(sources, last_change, axis=-1)
