"""A batch through time: its state at any column, and its figures over any columns.

The state is kept at checkpoints and replayed from the nearest, so a late column is as quick to
reach as an early one.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise
from math import isqrt

import numpy as np

from condbench.design.limits import AT_ONCE, KEPT
from condbench.design.settings import Array
from condbench.engine import divergence, progress
from condbench.engine.batch import Batch
from condbench.engine.measures import Measure, rows_of
from condbench.engine.narrowing import Narrowing
from condbench.engine.scan import Step, advance, last_state, quietly, scan
from condbench.engine.shooting import shoot
from condbench.machines.machine import Machine, State, Terms

_SPACING = 250  # columns between checkpoints; at a power of two, strided copies thrash the cache
_LONG = 2_500  # columns, from which a single run is quicker in blocks side by side
_SMALL = 256  # numbers in its state, past which a step keeps NumPy busy enough alone


class Timeline:
    def __init__(self, batch: Batch, room: int = KEPT) -> None:
        """`room` is how many numbers it may keep."""
        self.batch, self.narrowing, self._room = batch, Narrowing(batch), room
        self._checkpoints: list[State] = []  # at the first few of the cuts after 0
        self._shot: set[int] = set()  # the stretches of one setting that shooting has been tried on

    @quietly
    def state(self, done: int) -> State:
        """The state after `done` columns."""
        cut, trail = bisect_right(self._cuts, done) - 1, self._trail
        if (start := self._cuts[cut]) == done:
            return self._checkpoint(cut)
        if not (trail and start <= trail[0][0] <= done):
            first = max(start, done - (trail.maxlen or 0) + 1)
            self._keep(first, self._after(self._checkpoint(cut), start, first))
        while (last := trail[-1][0]) < done:
            trail.append((last + 1, self._after(trail[-1][1], last, last + 1)))
        return trail[done - trail[0][0]][1]

    @quietly
    def terms(self, column: int) -> Terms:
        """How the machine worked at a column, counted from 1."""
        (encoded,) = self.batch.encoder.columns(self.batch.sequences[column - 1 : column])
        return advance(self.batch.machine(column - 1), self.state(column - 1), encoded)[1]

    @quietly
    def read(self, measure: Measure, done: int) -> Array:
        """A measure after `done` columns, as rows × groups × values × orders."""
        batch = self.batch
        read = measure.reader(batch.encoder, len(batch.shape))
        return batch.by_run(read(batch.machine(max(done - 1, 0)), self.state(done), {}))

    @quietly
    def record(self, measures: Sequence[Measure], start: int = 0, stop: int | None = None) -> Array:
        """The measures' rows at each column, as rows × columns × groups × values × orders."""
        batch, stop = self.batch, len(self.batch) if stop is None else stop
        figures = np.empty((sum(each.rows for each in measures), stop - start, *batch.shape))
        for starts, length in self._stretches(start, stop):
            own = figures[:, starts[0] - start : starts[-1] + length - start]
            if len(starts) == 1:
                steps = self._steps(self.state(starts[0]), starts[0], starts[0] + length)
                last = self._write(measures, batch.machine(starts[0]), steps, own)
                self._keep(starts[0] + length, last)
            else:
                self._record_side_by_side(measures, starts, length, own)
        for measure, rows in zip(measures, rows_of(measures, figures), strict=True):
            if (undefined := measure.undefined(batch.encoder, batch.machine(0))).any():
                np.copyto(rows, np.nan, where=undefined[batch.sequences[start:stop]])
        return batch.by_run(figures)

    @cached_property
    def diverged(self) -> Array:
        """By group and value: whether its run diverges in any order."""
        batch, lengths = self.batch, np.array([len(each.columns) for each in self.batch.lattices])
        marked = np.array(batch.by_run(divergence.overshoots(batch)).any(axis=-1))
        for end in sorted(set(lengths.tolist())) if not marked.all() else ():
            is_huge = batch.by_run(divergence.is_huge(batch.machine(0), self.state(end)))
            marked |= is_huge.any(axis=-1) & (lengths == end)[:, np.newaxis]
        return marked

    # Checkpoints

    @cached_property
    def _is_long(self) -> bool:
        return not self.batch.shape and len(self.batch) >= _LONG and self.batch.size <= _SMALL

    @cached_property
    def _spacing(self) -> int:
        usual = min(_SPACING, isqrt(len(self.batch))) if self._is_long else _SPACING
        return max(usual, 2 * len(self.batch) * self.batch.size // self._room)

    @cached_property
    def _cuts(self) -> list[int]:
        """After how many columns a checkpoint is kept. Claims read the ends of stages."""
        batch = self.batch
        cuts = {cut for a, b in pairwise(batch.edges) for cut in range(a, b, self._spacing)}
        ends = {end for each in batch.lattices for end in each.columns.ends[-100:].tolist()}
        if not self._is_long and 2 * len(ends) * batch.size <= self._room:
            cuts |= ends
        return sorted(cuts | {0, len(batch)})

    @cached_property
    def _trail(self) -> deque[tuple[int, State]]:
        """The states last replayed, so that a step back costs no more than a step on."""
        return deque(maxlen=max(2, self._room // 8 // self.batch.size))

    def _checkpoint(self, cut: int) -> State:
        found, edges = self._checkpoints, self.batch.edges
        while len(found) < cut:
            state, cuts = self._checkpoint(len(found)), self._cuts
            start, stop = cuts[len(found)], cuts[len(found) + 1]
            if self._is_long and (edge := edges[bisect_right(edges, start)]) not in self._shot:
                found += shoot(self.batch, state, start, edge, self._spacing)
                self._shot.add(edge)
            else:
                found.append(self._after(state, start, stop))
        return found[cut - 1] if cut else self.batch.blank()

    def _keep(self, done: int, state: State) -> None:
        """As the next checkpoint, if it is that, and otherwise as the start of the trail."""
        self._trail.clear()
        following = len(self._checkpoints) + 1
        if self._cuts[following : following + 1] == [done]:
            self._checkpoints.append(state)
        else:
            self._trail.append((done, state))

    # Stepping

    def _after(self, state: State, start: int, stop: int) -> State:
        return last_state(self._steps(state, start, stop), state)

    def _steps(self, state: State, start: int, stop: int) -> Iterator[Step]:
        pieces, machine = self._pieces(start, stop), self.batch.machine(start)
        if self.narrowing.share < 1:
            return self.narrowing.scan(machine, state, pieces)
        return scan(machine, state, chain.from_iterable(map(self.batch.encoder.columns, pieces)))

    def _pieces(self, start: int, stop: int) -> Iterator[Array]:
        at_once = AT_ONCE // self.batch.size + 16
        for at in range(start, stop, at_once):
            progress.report(at / len(self.batch))
            yield self.batch.sequences[at : min(at + at_once, stop)]

    # Recording

    def _stretches(self, start: int, stop: int) -> Iterator[tuple[list[int], int]]:
        """The starts and the length of the stretches between cuts that can go side by side."""
        inner = self._cuts[bisect_right(self._cuts, start) : bisect_left(self._cuts, stop)]
        at_once = max(AT_ONCE // 64 // self.batch.size, 64) if self._is_long else 1
        stretches = pairwise([start, *inner, stop])
        for (_, length), alike in groupby(stretches, self._machine_and_length):
            starts = [first for first, _ in alike]
            yield from (
                (starts[at : at + at_once], length) for at in range(0, len(starts), at_once)
            )

    def _machine_and_length(self, stretch: tuple[int, int]) -> tuple[Machine, int]:
        return self.batch.machine(stretch[0]), stretch[1] - stretch[0]

    def _record_side_by_side(
        self, measures: Sequence[Measure], starts: list[int], length: int, figures: Array
    ) -> None:
        states = [self.state(start) for start in starts]
        state = {name: np.stack([each[name] for each in states], axis=-1) for name in states[0]}
        events = self.batch.sequences[starts[0] : starts[-1] + length].reshape(-1, length).T
        machine = self.batch.machine(starts[0]).widened
        by_step = np.empty((len(figures), length, len(starts)))
        progress.report(starts[0] / len(self.batch))
        steps = scan(machine, state, self.batch.encoder.columns(events))
        self._write(measures, machine, steps, by_step)
        for row, own in zip(figures, by_step, strict=True):
            row.reshape(-1, length)[:] = own.T

    def _write(
        self, measures: Sequence[Measure], machine: Machine, steps: Iterator[Step], figures: Array
    ) -> State:
        """Fills in rows × steps × the batch's axes, and gives the last state."""
        readers = [each.reader(self.batch.encoder, figures.ndim - 2) for each in measures]
        targets = list(zip(readers, rows_of(measures, figures), strict=True))
        for at, (state, terms) in enumerate(steps):
            for read, rows in targets:
                rows[:, at] = read(machine, state, terms)
        return state
