"""Finds the states along one long run by multiple shooting, with nothing but the rule's `step`.

The run is cut into blocks, which step side by side from guesses. Each guess is corrected by the
gap to the end of the block before it, and only the blocks that join up are kept. So a bad guess
costs time, and never a figure.

Blocks join where their numbers are equal to the last bit, since a rule may make much of any
difference: 1 − 1e-15 is far from 1 to Bayes' rule. Only a machine that is known to be `steady` may
differ by rounding, which it never forgets where its learners outnumber its kinds of trial.
"""

from collections import deque
from collections.abc import Iterator
from math import isqrt, prod

import numpy as np

from condbench.design.settings import Array
from condbench.engine import progress
from condbench.engine.batch import Batch
from condbench.engine.scan import last_state, scan
from condbench.machines import is_steady
from condbench.machines.machine import State

_STEP_COST = 2_500  # NumPy's calls in a step cost as much as the arithmetic on this many numbers
_LEAST_BLOCKS = 16
_ROUNDING = 1e-13  # of a gap, against the largest number in its part of the state
_OWN_ROUNDING = 1e-10  # and against the number itself, which may be small by cancellation
_QUICK, _SLOW = 0.03, 0.7  # the share of the gaps that a pass leaves
_NUDGE = 1 / 4  # of a number: large, so that rounding hardly bears on a linear rule's slopes
_FEW = 8  # numbers, whose whole Jacobian costs little more than its diagonal
_PATIENCE = 4  # passes that join no more blocks, before a fresh guess is tried


def shoot(batch: Batch, state: State, start: int, stop: int, spacing: int) -> list[State]:
    """The states every `spacing` columns from `start` towards `stop`, as far as they are found.

    The settings hold still over those columns. It spends at most half of what a plain scan would.
    """
    found: list[State] = []
    budget = (stop - start) / 2
    while (done := start + len(found) * spacing) + _LEAST_BLOCKS * spacing <= stop:
        blocks = _Blocks(batch, found[-1] if found else state, done, stop, spacing, budget)
        is_promising = blocks.solve()
        found += blocks.joined_states()
        if not is_promising or (budget := blocks.budget) <= 0:
            break
    return found


class _Blocks:
    """Here a state is flat, and an array of them is numbers × blocks."""

    def __init__(
        self, batch: Batch, first: State, start: int, stop: int, spacing: int, budget: float
    ) -> None:
        self.budget = budget  # in steps of a single run
        self._batch, self._start, self._machine = batch, start, batch.machine(start)
        self._shapes = {n: self._machine.lengths(axes) for n, axes in self._machine.state.items()}
        self._edges = np.cumsum([0, *map(prod, self._shapes.values())])
        # As few blocks as keep NumPy busy, since a longer one forgets more of its guess.
        spans = (stop - start) // spacing
        wanted = min(max(2 * _STEP_COST // batch.size, 2 * _LEAST_BLOCKS), isqrt(stop - start))
        self._spans = -(-spans // wanted)  # in each block
        count = spans // self._spans
        events = batch.sequences[start : start + count * self._spans * spacing]
        self._events = (
            events.reshape(count, -1, spacing).transpose(1, 2, 0).astype(np.intp, order="C")
        )
        self._starts = np.repeat(self._flat(first, ())[:, np.newaxis], count, axis=1)
        self._states = np.array([*self._run(self._starts)])  # spans × numbers × blocks

    def solve(self) -> bool:
        """Corrects the starts while that helps. Gives whether a fresh guess could get further."""
        slopes, remedies = None, self._slopes_to_try()
        gaps, counts = [np.inf], list[int]()  # by pass: the widest, and how many joints have any
        while (apart := self._apart(*self._joints)).any() and self.budget > 0:
            gaps.append(float(np.nan_to_num(self._gaps(*self._joints), nan=1).max()))
            is_slow = gaps[-1] > _QUICK * gaps[-2]
            if gaps[-1] <= _ROUNDING * (10 if is_slow else 1):  # last bits or tiny numbers are left
                slopes, counts = None, [*counts, int(apart.sum())]
                wait = _PATIENCE if counts[-1] > _FEW else 3 * _PATIENCE  # few cost little
                if len(counts) > wait and counts[-1] > _SLOW * counts[-wait]:
                    return True
            elif is_slow:
                slopes = next(remedies, None)
                if slopes is None and len(gaps) > _PATIENCE and gaps[-1] > _SLOW * gaps[-3]:
                    return False
            handed_on = self._handed_on(apart)
            if len(gaps) == 2:
                self._restart(np.where(*self._as_counts(), handed_on))
            else:
                self._restart(handed_on if slopes is None else self._chained(slopes, handed_on))
        return not apart.any()

    def joined_states(self) -> list[State]:
        """The state after each span, up to the first block that fails to join."""
        count = 1 + int(np.r_[self._apart(*self._joints), True].argmax())
        flat = self._states[..., :count].transpose(1, 2, 0).reshape(-1, count * self._spans)
        parts = (np.moveaxis(part, -1, 0).copy() for part in self._unflat(flat).values())
        return [dict(zip(self._shapes, each, strict=True)) for each in zip(*parts, strict=True)]

    @property
    def _joints(self) -> tuple[Array, Array]:
        """The end of each block but the last, and the start of the next."""
        return self._states[-1][:, :-1], self._starts[:, 1:]

    def _gaps(self, these: Array, those: Array) -> Array:
        """Between states, against the largest number in their part of the state."""
        gaps = np.where(_same(these, those), 0, abs(these - those))
        for part, own in zip(*(np.split(a, self._edges[1:-1]) for a in (gaps, these)), strict=True):
            part /= abs(own).max(initial=0, where=np.isfinite(own)) or 1
        return gaps

    def _apart(self, these: Array, those: Array, rounding: float = _ROUNDING) -> Array:
        """By block: whether its two states fail to join."""
        joins = _same(these, those)
        if is_steady(self._machine):
            is_near = abs(these - those) <= _OWN_ROUNDING * abs(those)
            joins |= is_near & (self._gaps(these, those) <= rounding)
        return np.asarray(~joins.all(axis=0))

    # Better starts

    def _handed_on(self, apart: Array) -> Array:
        """The last block's end, at each joint that is apart. An idle number passes straight on."""
        sources = np.c_[self._starts[:, :1], np.where(apart, *self._joints)]
        rounding = _ROUNDING / 2 * is_steady(self._machine)
        is_idle = (abs(self._states - self._starts) <= rounding * abs(self._starts)).all(axis=0)
        is_changed = np.roll(~is_idle, 1, axis=1)
        last_change = np.maximum.accumulate(is_changed * np.arange(len(apart) + 1), axis=1)
        return np.take_along_axis(sources, last_change, axis=1)

    def _as_counts(self) -> tuple[Array, Array]:
        """Which numbers are whole and grow steadily, and their starts if they are counts."""
        growth, length = self._states[-1] - self._starts, self._events[..., 0].size
        is_count = ((growth >= 0) & (growth % 1 == 0)).all(axis=1) & (growth.mean(1) > length / 64)
        return is_count[:, np.newaxis], self._starts[:, :1] + growth.cumsum(axis=1) - growth

    def _chained(self, slopes: Array, otherwise: Array) -> Array:
        """Newton's step: a block's end moves by its slopes, as far as its start is corrected."""
        times = np.dot if slopes.ndim > 2 else np.multiply
        better = [self._starts[:, 0]]
        for slope, start, end in zip(slopes[:-1], self._starts.T, self._states[-1].T, strict=False):
            better.append(end + times(slope, better[-1] - start))
        chained = np.array(better).T
        return np.where(np.isfinite(chained), chained, otherwise)

    def _slopes_to_try(self) -> Iterator[Array]:
        """The cheaper first. A Jacobian never finds the last bit, so only a steady rule gains."""
        (unsettled,) = np.nonzero((self._gaps(*self._joints) > _ROUNDING).any(axis=1))
        cost = self._events[..., 0].size * len(unsettled) * self._starts.size / _STEP_COST
        has_jacobian = is_steady(self._machine) and cost < self.budget
        if len(unsettled) > _FEW or not has_jacobian:
            yield self._slopes(unsettled, coupled=False)
        for _ in range(2):  # the second, where the rule is not linear
            if has_jacobian and cost < self.budget:
                yield self._slopes(unsettled, coupled=True)

    def _slopes(self, numbers: Array, coupled: bool) -> Array:
        """By block: how its end moves with some numbers of its start, found by nudging them.

        If they are `coupled` this is a Jacobian, and otherwise its diagonal.
        """
        sizes = np.nan_to_num(abs(self._starts[numbers]).max(axis=1), posinf=0)
        nudges = np.ldexp(_NUDGE, np.frexp(np.maximum(sizes, _NUDGE))[1])
        directions = np.eye(len(self._starts))[:, numbers] * nudges
        directions = directions if coupled else directions.sum(axis=1, keepdims=True)
        (ends,) = deque(self._run(self._starts[:, np.newaxis] + directions[..., np.newaxis]), 1)
        moves = np.nan_to_num(ends - self._states[-1][:, np.newaxis], posinf=0, neginf=0)
        inverse = np.divide(1, directions, where=directions > 0, out=np.zeros_like(directions))
        by_block = moves.transpose(2, 0, 1)
        slopes: Array = (
            by_block @ inverse.T if coupled else np.clip(by_block * inverse, 0, 1)[..., 0]
        )
        return slopes

    # Stepping

    def _restart(self, starts: Array) -> None:
        """Runs again each block whose start has changed, until it is back on its old track."""
        (blocks,) = np.nonzero(~_same(starts, self._starts).all(axis=0))
        self._starts, states = starts, starts[:, blocks]
        for span, track in enumerate(self._states):
            if len(blocks) == 1:  # alone, NumPy would sum its numbers in another order
                blocks, states = blocks.repeat(2), states.repeat(2, axis=1)
            states = self._after(states, span, blocks)
            is_off = self._apart(states, track[:, blocks], _ROUNDING / 10)
            blocks, states = blocks[is_off], states[:, is_off]
            track[:, blocks] = states
            if not len(blocks):
                break

    def _run(self, states: Array) -> Iterator[Array]:
        for span in range(self._spans):
            yield (states := self._after(states, span, slice(None)))

    def _after(self, states: Array, span: int, blocks: Array | slice) -> Array:
        """Some blocks' states after one span. Each may have several, along a middle axis."""
        progress.report(self._start / len(self._batch))
        events, machine = (
            self._events[span][:, blocks],
            self._machine.widened,
        )
        if states.ndim > 2:
            events, machine = events[:, np.newaxis], machine.widened
        self.budget -= len(events) * (1 + states.size / _STEP_COST)
        steps = scan(machine, self._unflat(states), self._batch.encoder.columns(events))
        return self._flat(last_state(steps, {}), states.shape[1:])

    def _flat(self, state: State, batch: tuple[int, ...]) -> Array:
        parts = (np.broadcast_to(state[name], own + batch) for name, own in self._shapes.items())
        return np.concatenate([part.reshape(-1, *batch) for part in parts], dtype=float)

    def _unflat(self, flat: Array) -> State:
        parts = zip(self._shapes.items(), np.split(flat, self._edges[1:-1]), strict=True)
        return {name: part.reshape(own + flat.shape[1:]).copy() for (name, own), part in parts}


def _same(these: Array, those: Array) -> Array:
    same: Array = (these == those) | (np.isnan(these) & np.isnan(those))
    return same
