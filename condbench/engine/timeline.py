"""A batch at any column: its state is kept at checkpoints, and replayed from the nearest."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from math import isqrt, prod

import numpy as np

from condbench.design.settings import Array
from condbench.engine import affine_scan, progress
from condbench.engine.batch import Batch
from condbench.engine.narrowing import Narrowing
from condbench.engine.parallel_blocks import Blocks, stacked, unstacked
from condbench.engine.relaxation import relaxed_ends
from condbench.engine.scan import Step, advance, last_state, quietly, scan
from condbench.machines.machine import Machine, State, Terms

# Writes some rows of figures after a column, into an array of rows × the batch's axes.
Watch = Callable[[Machine, State, Terms, Array], None]

KEPT_CELLS = 2**23  # numbers in all the checkpoints
_BLOCK = 250  # columns; not a power of two, at which strided copies thrash the cache
_LONG_BLOCK = 1_000  # for a rule that is not linear, whose state must forget within a few
_PARALLEL_CELLS = 2**16  # numbers in the state of blocks side by side, to stay in cache
_PARALLEL_SIZE = 256  # numbers in the state of one, past which a step is busy enough alone
_PIECE_CELLS = 2**21  # numbers that are encoded or recorded at once


def watching(read: Callable[[Machine, State, Terms], Array]) -> Watch:
    def watch(machine: Machine, state: State, terms: Terms, rows: Array) -> None:
        rows[:] = read(machine, state, terms)

    return watch


class Timeline:
    def __init__(self, batch: Batch, stops: Iterable[int] = (), room: int = KEPT_CELLS) -> None:
        """`stops` are columns after which the state will be wanted, and is kept if it fits."""
        self.batch, self.narrowing = batch, Narrowing(batch)
        length, self._is_linear = len(batch), affine_scan.suits(batch.machine(0))
        self._is_parallel = not batch.shape and length >= _BLOCK and batch.size <= _PARALLEL_SIZE
        self._block = _BLOCK
        if self._is_parallel:
            self._block = min(_BLOCK if self._is_linear else _LONG_BLOCK, isqrt(length))
        self._block = max(self._block, length * batch.size // room)
        cuts = {cut for a, b in pairwise(batch.edges) for cut in range(a, b, self._block)}
        if not self._is_parallel and len(wanted := set(stops)) * batch.size <= room:
            cuts |= wanted
        self._cuts = sorted(cuts | {0, length})
        self._ends: list[State] = []  # of the blocks so far
        self._walk_until = 0  # the block up to which going side by side has failed
        # The states last replayed, so that a step back costs no more than a step on.
        self._trail: deque[tuple[int, State]] = deque(maxlen=max(2, room // 4 // batch.size))

    @quietly
    def state(self, done: int) -> State:
        """The state after `done` columns."""
        block, trail = bisect_right(self._cuts, done) - 1, self._trail
        if (start := self._cuts[block]) == done:
            return self._checkpoint(block)
        if not (trail and start <= trail[0][0] <= done):
            first = max(start, done - (trail.maxlen or 0) + 1)
            state = self._after(self._checkpoint(block), start, first)
            trail.clear()
            trail.append((first, state))
        while (last := trail[-1][0]) < done:
            trail.append((last + 1, self._after(trail[-1][1], last, last + 1)))
        return trail[done - trail[0][0]][1]

    @quietly
    def terms(self, column: int) -> Terms:
        """How the machine worked at a column, counted from 1."""
        (encoded,) = self.batch.encoder.columns(self.batch.sequences[column - 1 : column])
        return advance(self.batch.machine(column - 1), self.state(column - 1), encoded)[1]

    def follow(
        self, watch: Watch, rows: int, into: Array | None = None
    ) -> Iterator[tuple[slice, Array]]:
        """What `watch` writes, in pieces: some columns, and rows × those × the batch's axes.

        The pieces are parts of `into`, if that is given.
        """

        def piece(start: int, stop: int) -> tuple[slice, Array]:
            some, shape = slice(start, stop), (rows, stop - start, *self.batch.shape)
            return some, np.empty(shape) if into is None else into[:, some]

        block, at_once = 0, _PIECE_CELLS // (rows * prod(self.batch.shape) + 1) + 1
        while block < len(self._cuts) - 1:
            blocks = self._side_by_side(block, self.batch.size)
            start, stop = self._cuts[block], self._cuts[block + (blocks.count if blocks else 1)]
            if blocks:
                columns, seen = piece(start, stop)
                self._watch_blocks(block, blocks, watch, seen)
                yield columns, seen
                block += blocks.count
                continue
            state = self._checkpoint(block)
            for at in range(start, stop, at_once):
                columns, seen = piece(at, min(at + at_once, stop))
                state = self._watch_columns(state, columns, watch, seen)
                yield columns, seen
            if len(self._ends) == block:
                self._ends.append(state)
            block += 1

    @quietly
    def _watch_columns(self, first: State, columns: slice, watch: Watch, seen: Array) -> State:
        machine, state = self.batch.machine(columns.start), first
        for at, (state, terms) in enumerate(self._steps(first, columns.start, columns.stop)):
            watch(machine, state, terms, seen[:, at])
        return state

    @quietly
    def _watch_blocks(self, block: int, blocks: Blocks, watch: Watch, seen: Array) -> None:
        starts = stacked([self._checkpoint(block + at) for at in range(blocks.count)])
        machine, by_step = blocks.machine(), np.empty((len(seen), blocks.length, blocks.count))
        for at, (state, terms) in enumerate(blocks.steps(starts)):
            watch(machine, state, terms, by_step[:, at])
        for row, own in zip(seen, by_step, strict=True):
            row.reshape(blocks.count, blocks.length)[:] = own.T

    @quietly
    def _checkpoint(self, block: int) -> State:
        """The state at the start of a block."""
        while (last := len(self._ends)) < block:
            state = self._ends[-1] if self._ends else self.batch.blank()
            start, stop = self._cuts[last : last + 2]
            self._ends += self._shortcut(last, state) or [self._after(state, start, stop)]
        return self._ends[block - 1] if block else self.batch.blank()

    def _shortcut(self, block: int, state: State) -> list[State]:
        """The ends of as many blocks from here as can be found side by side."""
        starts = affine_scan.starts_needed(self.batch.machine(0)) if self._is_linear else 1
        blocks = self._side_by_side(block, self.batch.size * starts)
        if not blocks or block < self._walk_until:
            return []
        ends = (affine_scan.affine_ends if self._is_linear else relaxed_ends)(blocks, state)
        self._walk_until = block + blocks.count
        return unstacked(ends)

    def _side_by_side(self, block: int, size: int) -> Blocks | None:
        if not self._is_parallel:
            return None
        start = self._cuts[block]
        whole = (self.batch.edges[self.batch.segment(start) + 1] - start) // self._block
        count = min(whole, 2_000, max(_PARALLEL_CELLS // size, 64))
        return Blocks(self.batch, start, self._block, count) if count >= 4 else None

    def _after(self, state: State, start: int, stop: int) -> State:
        return last_state(self._steps(state, start, stop), state)

    def _steps(self, state: State, start: int, stop: int) -> Iterator[Step]:
        pieces, machine = self._pieces(start, stop), self.batch.machine(start)
        if self.narrowing.share < 1:
            return self.narrowing.scan(machine, state, pieces)
        return scan(machine, state, chain.from_iterable(map(self.batch.encoder.columns, pieces)))

    def _pieces(self, start: int, stop: int) -> Iterator[Array]:
        at_once = _PIECE_CELLS // self.batch.size + 16
        for at in range(start, stop, at_once):
            progress.report(at / len(self.batch))
            yield self.batch.sequences[at : min(at + at_once, stop)]
