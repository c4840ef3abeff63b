"""A cohort's traces and readings, worked out on request and kept as far as they fit."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from condbench.design import limits
from condbench.design.settings import Array
from condbench.engine import divergence, progress
from condbench.engine.cohort import Cohort
from condbench.engine.question import Question, question_of
from condbench.engine.scan import quietly
from condbench.engine.timeline import KEPT_CELLS, Timeline, Watch
from condbench.machines.machine import Machine, State, Terms

_BATCH_CELLS = 2**18  # numbers in the state of the orders that go at once
_KEPT_TRACES = 2**24  # numbers


class Simulation:
    """Its arrays end in the variants, and then the orders unless those are averaged."""

    def __init__(self, cohort: Cohort) -> None:
        self.cohort = cohort
        self._kept: dict[Hashable, Array] = {}

    @cached_property
    def timelines(self) -> list[Timeline]:
        """One for each batch of orders. A run past a limit is refused here."""
        cohort, place = self.cohort, self.cohort.members[0].lattice.place
        size = (whole := cohort.batch(slice(None))).size
        limits.STATE.check(size, place)
        count = min(-(-size // _BATCH_CELLS), cohort.orders)
        edges = pairwise(cohort.orders * at // count for at in range(count + 1))
        batches = [cohort.batch(slice(*each)) for each in edges] if count > 1 else [whole]
        stops = {int(end) for member in cohort.members for end in member.columns.ends[-100:]}
        timelines = [Timeline(batch, stops, KEPT_CELLS // count) for batch in batches]
        limits.WORK.check(len(cohort) * size * timelines[0].narrowing.share, place)
        return timelines

    def kept(self, key: Hashable, work: Callable[[], Array]) -> Array:
        if key not in self._kept:
            result = work()
            result.flags.writeable = False
            while self._kept and sum(a.size for a in (result, *self._kept.values())) > _KEPT_TRACES:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = result
        return self._kept[key]

    def each(self, watch: Watch, blank: Array | None = None) -> Array:
        """One row of figures in every run. `blank` marks the events at which it is undefined."""
        figures = np.empty((len(self.cohort), self.cohort.variants, self.cohort.orders))
        for columns, orders, seen in self._pieces(watch, 1, [blank]):
            figures[columns, :, orders] = seen[0]
        return figures

    @quietly
    def mean(self, watch: Watch, rows: int, blanks: Sequence[Array | None] = ()) -> Array:
        """Rows × columns × variants, each over the orders in which it is defined."""
        sums = np.zeros((rows, len(self.cohort), self.cohort.variants))
        if self.cohort.orders == 1:
            into = sums if self.cohort.has_variants else sums[..., 0]
            deque(self._pieces(watch, rows, blanks, into), maxlen=0)
            return sums
        counts = np.zeros(sums.shape, np.int32)
        for columns, _, seen in self._pieces(watch, rows, blanks):
            total, count = totals(seen)
            sums[:, columns] += total
            counts[:, columns] += count
        return sums / counts

    def ask(self, figure: str, sets: Sequence[int], done: int) -> Array:
        """`p_hat` or `credit` after `done` columns, as sets × variants × orders."""
        question = question_of(self.cohort.encoder, sets, len(self.timelines[0].batch.shape))
        answer = getattr(question, figure)
        return self.read(lambda t: answer(t.batch.machine(max(done - 1, 0)), t.state(done)))

    def asking(self, figure: str, unit: int) -> Watch:
        """Follows a unit's `p_hat` or `credit`. Blocks that go side by side have one more axis."""
        questions = cache(lambda axes: getattr(Question(self.cohort.encoder, [unit], axes), figure))

        def watch(machine: Machine, state: State, terms: Terms, rows: Array) -> None:
            rows[:] = questions(rows.ndim - 1)(machine, state)

        return watch

    @quietly
    def read(self, read: Callable[[Timeline], Array]) -> Array:
        pieces = [self._by_run(each, read(each)) for each in progress.track(self.timelines)]
        return np.concatenate(pieces, axis=-1)

    @cached_property
    def diverged(self) -> Array:
        """By variant."""
        lengths = [len(member.columns) for member in self.cohort.members]
        ends = np.repeat(lengths, self.cohort.variants // len(lengths))
        marked = np.zeros(self.cohort.variants, bool)
        for timeline in progress.track(self.timelines):
            marked |= self._by_run(timeline, divergence.overshoots(timeline.batch)).any(axis=-1)
            for end in sorted(set(lengths)) if not marked.all() else ():
                is_huge = self._by_run(timeline, divergence.is_huge(timeline, end))
                marked |= is_huge.any(axis=-1) & (ends == end)
        return marked

    def _pieces(
        self, watch: Watch, rows: int, blanks: Sequence[Array | None], into: Array | None = None
    ) -> Iterator[tuple[slice, slice, Array]]:
        done = 0
        for timeline in progress.track(self.timelines):
            for columns, seen in timeline.follow(watch, rows, into):
                for row, blank in zip(seen, blanks, strict=False):
                    if blank is not None and blank.any():
                        np.copyto(row, np.nan, where=blank[timeline.batch.sequences[columns]])
                seen = self._by_run(timeline, seen)
                yield columns, slice(done, done + seen.shape[-1]), seen
            done += seen.shape[-1]

    def _by_run(self, timeline: Timeline, figures: Array) -> Array:
        """The batch's axes as variants × orders."""
        shape, figures = timeline.batch.shape, np.asarray(figures)
        rows = figures.shape[: figures.ndim - len(shape)]
        orders = shape[-1] if self.cohort.orders > 1 else 1
        return np.broadcast_to(figures, (*rows, *shape)).reshape(
            *rows, self.cohort.variants, orders
        )


def totals(figures: Array) -> tuple[Array, Array]:
    """The sum and the count of those that are defined, along the last axis."""
    total, count = figures.sum(axis=-1), np.full(figures.shape[:-1], figures.shape[-1])
    if (gaps := np.isnan(total)).any():
        total[gaps] = np.nansum(figures[gaps], axis=-1)
        count[gaps] -= np.isnan(figures[gaps]).sum(axis=-1)
    return total, count


@quietly
def mean_of(figures: Array) -> Array:
    """Over the orders in which a figure is defined."""
    return figures[..., 0] if figures.shape[-1] == 1 else np.divide(*totals(figures))


@quietly
def deviation_of(figures: Array) -> Array:
    """The sample standard deviation to go with the mean; 0 for one order."""
    mean = mean_of(figures)
    squares, count = totals((figures - mean[..., np.newaxis]) ** 2)
    deviation = np.sqrt(squares / (count - 1)) if figures.shape[-1] > 1 else 0.0
    return np.where(np.isfinite(mean), deviation, np.nan)
