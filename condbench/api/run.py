"""A run as a user meets it: by the names of its units, and with only what the manual lists."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from numbers import Integral

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Table
from condbench.design.text import counted, quoted
from condbench.engine.frame import Frame
from condbench.engine.traces import Traces, traces_by_group
from condbench.machines.machine import Machine
from condbench.results.series import as_columns

_MOST_SHOWN = 8  # strengths in a repr


class Run:
    """One group under one machine. Arrays have an entry for each column.

    In a sweep they gain a leading axis.
    """

    def __init__(self, history: Traces) -> None:
        self._history = history

    def __repr__(self) -> str:
        history = self._history
        length = counted(len(history.columns), "column")
        about = f"{history.name!r} under {history.machine.name}, {length}"
        return f"<Run of {about}; {self.w!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        return _again, (self._history.table, self._history.name, self._history.machine)

    @property
    def name(self) -> str:
        return self._history.name

    @property
    def v(self) -> Array:
        """The prediction at each column, made before it. NaN where there is none."""
        return self.trace("v")

    @property
    def w(self) -> "Strengths":
        """Each strength after each column, by the name of its channel, unit or pattern."""
        return Strengths(self._history)

    @cached_property
    def v_by_trial(self) -> Array:
        return self._history.v_by_trial()

    @property
    def diverged(self) -> Array:
        """In a sweep, which values diverge."""
        return self._history.diverged

    def trace(self, name: str, unit: str | None = None) -> Array:
        """`v`, `delta`, `w`, `p_hat`, `credit` or one of the machine's: the mean of the orders."""
        return self._history.trace(name, self._find(name, unit))

    def spread(self, name: str, unit: str | None = None) -> Array:
        """The standard deviation of a trace across the orders."""
        return self._history.spread(name, self._find(name, unit))

    def each(self, name: str, unit: str | None = None) -> Array:
        """A trace in every order, as orders × columns."""
        return self._history.each(name, self._find(name, unit))

    def at(self, column: int) -> Frame:
        length = len(self._history.columns)
        if not isinstance(column, Integral) or not 0 <= column <= length:
            there = f"its columns run from 0 to {length:,}"
            raise InputError(f"{quoted(self.name)} has no column {column}; {there}")
        return self._history.frame(int(column))

    def _find(self, name: str, unit: str | None) -> int:
        if unit is None and name in ("p_hat", "credit"):
            raise KeyError(f'{name} is of a unit, as in trace("{name}", "XB")')
        return 0 if unit is None else self._history.columns.channels.find(unit)


class Strengths(dict[str, Array]):
    """A mapping that is worked out on request. It is a dict, since pandas looks for that."""

    keys, values, items = Mapping.keys, Mapping.values, Mapping.items  # type: ignore[assignment]
    get, __contains__ = Mapping.get, Mapping.__contains__  # type: ignore[assignment]

    def __init__(self, history: Traces) -> None:
        self._history = history

    def __repr__(self) -> str:
        history = self._history
        shown = history.learners[:_MOST_SHOWN]
        last = history.means("w", shown, len(history.columns)).T if shown else np.zeros(0)
        with np.printoptions(precision=3, threshold=6, suppress=True):
            ends = [
                f"{history.learner_name(u)} {np.round(w, 3)}"
                for u, w in zip(shown, last, strict=True)
            ]
        return f"last w: {', '.join(ends)}{', …' if len(self) > _MOST_SHOWN else ''}"

    def __getitem__(self, unit: str) -> Array:
        return self._history.trace("w", self._history.columns.channels.find(unit))

    def __iter__(self) -> Iterator[str]:
        return map(self._history.learner_name, self._history.learners)

    def __len__(self) -> int:
        return len(self._history.learners)

    def copy(self) -> dict[str, Array]:
        return dict(self.items())


def tidy(runs: Mapping[str, Run] | Run) -> dict[str, Array]:
    """The columns of `condbench run --format csv`, ready for `pd.DataFrame`."""
    given = {runs.name: runs} if isinstance(runs, Run) else runs
    if not (
        isinstance(given, Mapping) and given and all(isinstance(r, Run) for r in given.values())
    ):
        raise InputError("tidy takes what run or sweep gives, or one run of those")
    return as_columns({name: run._history for name, run in given.items()})


def _again(table: Table, group: str, machine: type[Machine]) -> Run:
    return Run(traces_by_group(table, machine)[group])
