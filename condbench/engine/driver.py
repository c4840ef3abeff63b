"""The one owner of time: probes, rest, batches and checkpoints.

The columns are cut into blocks, and the state at the start of each is kept. Any state is then
a checkpoint and a short replay, and the blocks of one long run can be replayed side by side.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise
from math import isqrt

import numpy as np

from condbench.design import limits
from condbench.design.settings import Array
from condbench.design.table import Outcome, Settings
from condbench.engine import blocks, progress
from condbench.engine.batch import Batch, quietly
from condbench.engine.binding import bind, spells
from condbench.engine.encoder import Encoder, Narrowed
from condbench.machines.machine import Machine, State, Terms

Watch = Callable[[Machine, State], Array]  # some rows of figures from a state

_BLOCK = 250  # columns; not a power of two, at which strided copies thrash the cache
_ABREAST_CELLS = 2**16  # numbers in the state of blocks side by side, to stay in cache
_KEPT_CELLS = 2**23  # numbers in all the checkpoints


class Driver:
    """A machine over a group's columns, for each run of a batch."""

    def __init__(
        self, kind: type[Machine], settings: Settings, encoder: Encoder, batch: Batch
    ) -> None:
        lattice, columns = encoder.lattice, encoder.lattice.columns
        self.encoder, self.batch, self._axes = encoder, batch, len(batch.shape)
        self._orders, length = columns.orders[:, : batch.orders], len(columns)
        self.spells = [*spells(kind, settings, columns.ends), length]
        self._any_probe = any(trial.outcome == Outcome.PROBE for trial in columns.trials)

        fill = partial(bind, kind, settings, columns.channels.own)
        alone = fill(0, 0, 0).blank(np.zeros(len(encoder.sets)))
        self._size = max(1, batch.runs * sum(part.size for part in alone.values()))
        limits.STATE.check(self._size, lattice.place)
        picks = np.arange(batch.runs) // batch.orders
        self._bound = cache(lambda spell, axes: fill(columns.stage(spell + 1), picks, axes))
        lit = batch.orders * lattice.most_lit() / len(encoder.sets) if self._is_local else 1
        limits.WORK.check(length * self._size * min(lit, 1), lattice.place)

        self._block = _BLOCK if self._axes or length < _BLOCK else min(_BLOCK, isqrt(length))
        self._block = max(self._block, length * self._size // _KEPT_CELLS)
        self._cuts = [c for a, b in pairwise(self.spells) for c in range(a, b, self._block)]
        self._cuts.append(length)
        self._checkpoints = [
            self.machine(0).blank(np.zeros((len(encoder.sets), *self.batch.shape)))
        ]
        # The states last replayed, so that a step back costs no more than a step on.
        self._trail: deque[tuple[int, State]] = deque()
        self._trail_length = max(2, _KEPT_CELLS // 4 // self._size)

    def machine(self, done: int, more_axes: int = 0) -> Machine:
        """The machine for the column after the first `done`."""
        spell = self.spells[bisect_right(self.spells, done, hi=len(self.spells) - 1) - 1]
        return self._bound(spell, self._axes + more_axes)

    @quietly
    def state(self, done: int) -> State:
        """The state after `done` columns."""
        block = bisect_right(self._cuts, done) - 1
        start, trail = self._cuts[block], self._trail
        if start == done:
            return self._checkpoint(block)
        if not (trail and start <= trail[0][0] <= done):
            kept = max(start, done - self._trail_length + 1)
            state = self._after(self._checkpoint(block), start, kept)
            trail = self._trail = deque([(kept, state)], self._trail_length)
        while (last := trail[-1][0]) < done:
            trail.append((last + 1, self._after(trail[-1][1], last, last + 1)))
        return trail[done - trail[0][0]][1]

    @quietly
    def terms(self, column: int) -> Terms:
        """The working of a single run at a column, counted from 1."""
        ((encoded, _),) = self.encoder.each(self._orders[column - 1, :1], 0, False)
        return self.machine(column - 1).step(self.state(column - 1), encoded)[1]

    @quietly
    def record(self, watch: Watch, rows: int) -> tuple[Array, Array]:
        """v at each column, and what `watch` reads after it: rows × columns × batch."""
        shape = (len(self._orders), *self.batch.shape)
        limits.TRACE.check(len(self._orders) * self.batch.runs, self.encoder.lattice.place)
        v, seen = np.empty(shape), np.empty((rows, *shape))
        block = 0
        while block < len(self._cuts) - 1:
            count = self._abreast(block, self._size)
            start, stop = self._cuts[block], self._cuts[block + count]
            if count > 1:
                self._record_abreast(block, count, watch, v[start:stop], seen[:, start:stop])
            else:
                machine, state = self.machine(start), self._checkpoint(block)
                steps = self._walk(machine, state, self._columns(start, stop))
                for column, (state, terms) in enumerate(steps, start):
                    v[column], seen[:, column] = terms["v"], watch(machine, state)
                if len(self._checkpoints) == block + 1:
                    self._checkpoints.append(state)
            block += count
        if any(rest := [trial.is_rest for trial in self.encoder.trials]):
            self.batch.split(v).swapaxes(1, 2)[np.array(rest)[self._orders]] = np.nan
        return v, seen

    def _record_abreast(self, block: int, count: int, watch: Watch, v: Array, seen: Array) -> None:
        machine = self.machine(self._cuts[block], more_axes=1)
        self._checkpoint(block + count - 1)
        starts = self._checkpoints[block : block + count]
        state = {
            name: np.ascontiguousarray(np.moveaxis(np.array([s[name] for s in starts]), 0, -1))
            for name in starts[0]
        }
        rows = np.empty((1 + len(seen), self._block, count))
        steps = self._walk(machine, state, map(self.encoder.many, self._kinds(block, count)))
        for step, (state, terms) in enumerate(steps):
            rows[0, step], rows[1:, step] = terms["v"], watch(machine, state)
        for trace, row in zip((v, *seen), rows, strict=True):
            trace.reshape(count, self._block)[:] = row.T

    def _checkpoint(self, block: int) -> State:
        while (last := len(self._checkpoints) - 1) < block:
            state, start = self._checkpoints[last], self._cuts[last]
            if self._axes or not (ends := self._leap(last)):
                ends = [self._after(state, start, self._cuts[last + 1])]
            self._checkpoints += ends
        return self._checkpoints[block]

    def _leap(self, block: int) -> list[State]:
        """The checkpoints after as many blocks as can be leapt from here."""
        state, machine = self._checkpoints[block], self.machine(self._cuts[block], more_axes=2)
        width = blocks.starts_needed(len(self.encoder.sets), machine.coupled)
        count = self._abreast(block, self._size * width)
        if count == 1 or len(self.encoder.sets) * width > blocks.MOST_WORK:
            return []
        if not (linear := machine.linear_from(state)):
            return []
        columns = map(self.encoder.many, self._kinds(block, count)[:, None])
        return blocks.leap(state, width, lambda starts: _last(self._walk(linear, starts, columns)))

    def _abreast(self, block: int, size: int) -> int:
        """How many blocks from this one can go side by side."""
        start = self._cuts[block]
        whole = (self.spells[bisect_right(self.spells, start)] - start) // self._block
        count = min(whole, 2_000, max(_ABREAST_CELLS // size, 64))
        return 1 if self._axes or self._size > 256 or count < 4 else count

    def _kinds(self, block: int, count: int) -> Array:
        """The trials of some blocks, as steps × blocks."""
        start, stop = self._cuts[block], self._cuts[block + count]
        progress.report(start / len(self._orders))
        return np.ascontiguousarray(self._orders[start:stop, 0].reshape(count, -1).T)

    def _columns(self, start: int, stop: int) -> Iterator[Narrowed]:
        local, axes = self._is_local, self._axes
        stride = 2**20 // self._size + 16
        for at in range(start, stop, stride):
            progress.report(at / len(self._orders))
            orders = self._orders[at : min(at + stride, stop)]
            if orders.shape[1] == 1:
                yield from self.encoder.each(orders[:, 0], axes, local)
            else:
                for kinds in np.tile(orders, max(self.batch.values, 1)):
                    yield self.encoder.many(kinds, local)

    def _after(self, state: State, start: int, stop: int) -> State:
        steps = self._walk(self.machine(start), state, self._columns(start, stop))
        return _last(steps) if stop > start else state

    def _walk(
        self, machine: Machine, state: State, columns: Iterable[Narrowed]
    ) -> Iterator[tuple[State, Terms]]:
        """Step through columns. A state that is yielded is good only until the next."""
        axes, step, any_probe, own = self._axes, machine.step, self._any_probe, False
        for column, among in columns:
            before = state if among is None else narrowed(state, among, axes)
            after, terms = step(before, column)
            if any_probe and np.count_nonzero(column.probe):
                after = {name: np.where(column.probe, before[name], after[name]) for name in after}
            if among is not None:
                if not own:  # the first state is the caller's; after it, write in place
                    state, own = {name: part.copy() for name, part in state.items()}, True
                after = _merged(after, among, state, axes)
            state = after
            yield state, terms

    @property
    def _is_local(self) -> bool:
        return self.encoder.is_wide and self.machine(0).is_local


def narrowed(state: State, among: Array, batch_axes: int) -> State:
    """The state of some learners only."""
    return {name: part[among] if part.ndim > batch_axes else part for name, part in state.items()}


def _merged(part_of: State, among: Array, whole: State, batch_axes: int) -> State:
    """The reverse of `narrowed`. It writes into `whole`."""
    for name, part in part_of.items():
        if part.ndim > batch_axes:
            whole[name][among] = part
        else:
            whole[name] = part
    return whole


def _last(steps: Iterator[tuple[State, Terms]]) -> State:
    return deque(steps, maxlen=1)[0][0]
