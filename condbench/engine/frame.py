"""Everything that the bench shows of a run at one column."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Outcome, Trial
from condbench.engine import progress
from condbench.engine.batch import quietly
from condbench.engine.question import ask
from condbench.machines.machine import Machine, State, Terms

if TYPE_CHECKING:
    from condbench.engine.run import Run


class Unit(NamedTuple):
    """A unit after a column. An undefined figure is NaN. In a sweep each is an array."""

    count: float  # type: ignore[assignment]
    rarity: float
    count_f: float
    rarity_f: float
    p: float
    p_hat: float
    credit: float
    lamp: bool


class Frame:
    """A run after `column` columns, in its first order. Column 0 is the blank state."""

    def __init__(self, run: "Run", column: int) -> None:
        self.run, self.column = run, column
        self.units: Mapping[str, Unit] = _Units(self)
        self._driver = run.first_order
        self._read: dict[int, Unit] = {}

    def __repr__(self) -> str:
        return f"<Frame of {self.run.name!r} at column {self.column}>"

    @property
    def trial(self) -> Trial | None:
        return self.run.columns.trial(self.column) if self.column else None

    @property
    def learns(self) -> bool:
        """Whether this column is counted and learned from."""
        trial = self.trial
        return trial is not None and not trial.is_rest and trial.outcome != Outcome.PROBE

    @property
    def machine(self) -> Machine:
        return self._driver.machine(max(self.column - 1, 0))

    @property
    def before(self) -> State:
        return self._driver.state(max(self.column - 1, 0))

    @property
    def after(self) -> State:
        return self._driver.state(self.column)

    @cached_property
    def terms(self) -> Terms:
        """What the machine's step worked out at this column."""
        return self._driver.terms(self.column) if self.column else {}

    @cached_property
    def v(self) -> float:
        """The prediction for this column, made before it."""
        return self._expectation[0]

    @property
    def inferred(self) -> bool:
        """Whether the lamp of the column's set was on before it."""
        return self._expectation[1]

    @cached_property
    def _expectation(self) -> tuple[float, bool]:
        if not self.trial or self.trial.is_rest:
            return nan, False
        p_hat, credit = self._ask(self.column - 1, [self.trial.cues])
        return _plain(p_hat)[0], _plain(self.machine.lamp(credit))[0]

    @cached_property
    @quietly
    def w(self) -> Array:
        """Each learner's w."""
        return self.machine.trace("w", self.after, slice(None), self._driver.encoder.bases)

    def shares(self, unit: int) -> dict[int, float]:
        """How far each learner's w counts towards a unit's p̂."""
        encoder = self._driver.encoder
        column, among = encoder.ask((unit,), 0)
        reach = self.machine.reach(column)[:, 0]
        indices = np.flatnonzero(reach)
        learners = indices if among is None else among[indices]
        return dict(zip(learners.tolist(), reach[indices].tolist(), strict=True))

    def read(self, sets: Sequence[int]) -> list[Unit]:
        """Any sets, whether or not they are units. The empty one gives K and N(F)."""
        missing = [members for members in dict.fromkeys(sets) if members not in self._read]
        at_once = min(64, 2**19 // (len(self.run.learners.sets) + 1) + 1)  # each sees every learner
        for at in progress.track(range(0, len(missing), at_once)):
            some = missing[at : at + at_once]
            self._read.update(zip(some, self._work_out(some), strict=True))
        return [self._read[members] for members in sets]

    def _ask(self, done: int, sets: Sequence[int]) -> Array:
        """p̂ and credit, which a value of a sweep that diverges does not have."""
        answers = np.array(ask(self._driver, done, sets))
        return np.where(self.run.diverged, nan, answers) if self.run.values else answers

    @quietly
    def _work_out(self, sets: list[int]) -> Iterator[Unit]:
        counts = self.run.counts
        state, index = counts.state(self.column), counts.encoder.index
        rows = np.array([index.get(members, -1) for members in sets])
        count, count_f = state["count"][rows], state["count_f"][rows]
        count[rows < 0] = count_f[rows < 0] = 0
        total = state["count"][0]
        rarity, rarity_f = (np.where(n > 0, np.log(total / n), np.inf) for n in (count, count_f))
        p_hat, credit = self._ask(self.column, sets)
        lamp = self.machine.lamp(credit)
        figures = (count, rarity, count_f, rarity_f, count_f / count, p_hat, credit, lamp)
        return map(Unit._make, zip(*map(_plain, figures), strict=True))


class _Units(Mapping[str, Unit]):
    """The lattice by name. A set that the group never lights can still be looked up."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._run = frame, frame.run

    def __getitem__(self, name: str) -> Unit:
        return self._frame.read([self._run.columns.channels.find(name)])[0]

    def __contains__(self, name: object) -> bool:
        try:
            members = self._run.columns.channels.find(str(name))
        except KeyError:
            return False
        return members in self._run.counts.encoder.index

    def __iter__(self) -> Iterator[str]:
        self._frame.read(self._run.lattice.units)
        return map(self._run.columns.channels.name, self._run.lattice.units)

    def __len__(self) -> int:
        return len(self._run.lattice.units)


def _plain(rows: Array) -> list[Any]:
    """Python numbers for a single run, and an array a row for a sweep."""
    return list(rows) if rows.ndim > 1 else rows.tolist()
