"""The figures that can be read from a run, how each is read, and how it is averaged."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from condbench.design.channels import base_of
from condbench.design.settings import Array
from condbench.engine.encoder import Encoder
from condbench.engine.scan import quietly
from condbench.machines.machine import Machine, State, Terms

TERMS = ("v", "delta")  # of a column
ANSWERS = ("p_hat", "credit")  # of any set of channels

Reader = Callable[[Machine, State, Terms], Array]


class Measure(NamedTuple):
    """A term, an answer or a machine's trace, with a row for each learner or set, or just one."""

    name: str
    learners: range | tuple[int, ...] | None = None  # by their indices
    sets: tuple[int, ...] | None = None  # a trace is summed over the learners that each lights

    @property
    def rows(self) -> int:
        return next((len(each) for each in (self.learners, self.sets) if each is not None), 1)

    def reader(self, encoder: Encoder, batch_axes: int) -> Reader:
        """A function that gives rows × the batch's axes, or what broadcasts to that."""
        name, learners, sets = self
        if name in TERMS:
            return lambda machine, state, terms: terms[name]
        if sets is None:
            own = _as_index(learners or ())
            return lambda machine, state, terms: machine.trace(name, state, own)
        if name in ANSWERS:
            return _answers(name, sets, encoder, batch_axes)
        parts = [encoder.lit_by(members) for members in sets]
        return lambda machine, state, terms: np.array(
            [machine.trace(name, state, own).sum(axis=0) for own in parts]
        )

    def undefined(self, encoder: Encoder, machine: Machine) -> Array:
        """By event: rest has no prediction, and a probe has no outcome."""
        if self.name == "v":
            return np.asarray(encoder.is_rest & (not machine.predicts_at_rest))
        has_no_error = encoder.is_probe | (encoder.is_rest & (not machine.sees_time))
        return np.asarray(has_no_error & (self.name == "delta"))


def rows_of(measures: Sequence[Measure], figures: Array) -> list[Array]:
    """Each measure's own rows, out of those of them all."""
    edges = accumulate((each.rows for each in measures), initial=0)
    return [figures[start:stop] for start, stop in pairwise(edges)]


def _as_index(learners: range | tuple[int, ...]) -> Array | slice:
    if isinstance(learners, range):
        return slice(learners.start, learners.stop)
    return np.array(learners, int)


def _answers(name: str, sets: tuple[int, ...], encoder: Encoder, batch_axes: int) -> Reader:
    """Each set is a probe, and they go side by side on a new first axis of the batch."""
    probes = [encoder.probes(sets, batch_axes)]
    if name == "credit":
        bases = tuple([base_of(members, encoder.sets.context) for members in sets])
        probes.append(encoder.probes(bases, batch_axes))

    def read(machine: Machine, state: State, terms: Terms) -> Array:
        answer: Callable[..., Array] = (
            machine.widened.credit if name == "credit" else machine.widened.predict
        )
        widened = {
            part: np.asarray(state[part])[(*[slice(None)] * len(axes), np.newaxis)]
            for part, axes in machine.state.items()
        }
        return np.concatenate([answer(widened, *each) for each in zip(*probes, strict=True)])

    return read


# Over the orders, which are on the last axis


def _totals(figures: Array) -> tuple[Array, Array]:
    """The sum and the count of the figures that are defined."""
    total, count = figures.sum(axis=-1), np.full(figures.shape[:-1], figures.shape[-1])
    if (gaps := np.isnan(total)).any():
        total[gaps] = np.nansum(figures[gaps], axis=-1)
        count[gaps] -= np.isnan(figures[gaps]).sum(axis=-1)
    return total, count


@quietly
def mean_of(figures: Array) -> Array:
    """The mean of the figures that are defined."""
    return figures[..., 0] if figures.shape[-1] == 1 else np.divide(*_totals(figures))


@quietly
def deviation_of(figures: Array) -> Array:
    """The sample standard deviation to go with the mean; 0 for one order."""
    mean = mean_of(figures)
    squares, count = _totals((figures - mean[..., np.newaxis]) ** 2)
    deviation = np.sqrt(squares / (count - 1)) if figures.shape[-1] > 1 else 0.0
    return np.where(np.isfinite(mean), deviation, np.nan)
