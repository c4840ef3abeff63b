"""A run as a user meets it: by the names of its units, and with only what the manual lists."""

from collections.abc import Iterator, Mapping, MutableMapping
from functools import cached_property
from numbers import Integral

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Table
from condbench.design.text import counted, quoted
from condbench.engine.frame import Frame
from condbench.engine.measures import ANSWERS
from condbench.engine.traces import Traces, traces_by_group
from condbench.machines.machine import Machine
from condbench.results.csv_export import as_columns

_MOST_SHOWN = 8  # strengths in a repr


class Run:
    """One group under one machine. Arrays have an entry for each column.

    In a sweep they gain a leading axis.
    """

    def __init__(self, traces: Traces) -> None:
        self._traces = traces

    def __repr__(self) -> str:
        traces = self._traces
        length = counted(len(traces.columns), "column")
        about = f"{traces.name!r} under {traces.machine.name}, {length}"
        return f"<Run of {about}; {self.w!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        return _again, (self._traces.table, self._traces.name, self._traces.machine)

    @property
    def name(self) -> str:
        return self._traces.name

    @property
    def v(self) -> Array:
        """The prediction at each column, made before it. NaN where there is none."""
        return self.trace("v")

    @cached_property
    def w(self) -> "Strengths":
        """Each strength after each column, by the name of its channel, unit or pattern."""
        return Strengths(self._traces)

    @cached_property
    def v_by_trial(self) -> Array:
        return self._traces.v_by_trial()

    @property
    def diverged(self) -> Array:
        """In a sweep, which values diverge."""
        return self._traces.diverged

    def trace(self, name: str, unit: str | None = None) -> Array:
        """`v`, `delta`, `w`, `p_hat`, `credit` or one of the machine's: the mean of the orders."""
        return self._traces.trace(name, self._find(name, unit))

    def spread(self, name: str, unit: str | None = None) -> Array:
        """The standard deviation of a trace across the orders."""
        return self._traces.spread(name, self._find(name, unit))

    def each(self, name: str, unit: str | None = None) -> Array:
        """A trace in every order, as orders × columns."""
        return self._traces.each(name, self._find(name, unit))

    def at(self, column: int) -> Frame:
        length = len(self._traces.columns)
        if not isinstance(column, Integral) or not 0 <= column <= length:
            there = f"its columns run from 0 to {length:,}"
            raise InputError(f"{quoted(self.name)} has no column {column}; {there}")
        return self._traces.frame(int(column))

    def _find(self, name: str, unit: str | None) -> int:
        if unit is None and name in ANSWERS:
            raise KeyError(f'{name} is of a unit, as in trace("{name}", "XB")')
        return 0 if unit is None else self._traces.columns.channels.find(unit)


class Strengths(dict[str, Array]):
    """A dict of traces, each of which is worked out when it is first read.

    A wide lattice could not hold them all. Until then a value is None underneath, so every way of
    reading one goes through `__getitem__`.
    """

    keys, values, items, get = Mapping.keys, Mapping.values, Mapping.items, Mapping.get  # type: ignore[assignment]
    pop, popitem = MutableMapping.pop, MutableMapping.popitem
    setdefault, __contains__ = MutableMapping.setdefault, Mapping.__contains__

    def __init__(self, traces: Traces) -> None:
        self._traces = traces
        self._learners = {traces.learner_name(each): each for each in traces.learners}
        super().__init__(dict.fromkeys(self._learners))  # type: ignore[arg-type]

    def __getitem__(self, unit: str) -> Array:
        given = super().get(unit)
        if given is not None:
            return given
        learner = self._learners.get(unit) or self._traces.columns.channels.find(unit)
        return self._traces.trace("w", learner)

    def __iter__(self) -> Iterator[str]:
        return super().__iter__()  # unless this is overridden, `dict(w)` reads underneath

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping) or set(self) != set(other):
            return False
        return all(np.array_equal(w, other[unit], equal_nan=True) for unit, w in self.items())

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)

    def __repr__(self) -> str:
        traces = self._traces
        shown = traces.learners[:_MOST_SHOWN]
        last = traces.means("w", shown, len(traces.columns)).T if shown else np.zeros(0)
        with np.printoptions(precision=3, threshold=6, suppress=True):
            ends = [f"{name} {np.round(w, 3)}" for name, w in zip(self, last, strict=False)]
        return f"last w: {', '.join(ends)}{', …' if len(self) > _MOST_SHOWN else ''}"


def tidy(runs: Mapping[str, Run] | Run) -> dict[str, Array]:
    """The columns of `condbench run --format csv`, ready for `pd.DataFrame`."""
    given = {runs.name: runs} if isinstance(runs, Run) else runs
    if not (
        isinstance(given, Mapping) and given and all(isinstance(r, Run) for r in given.values())
    ):
        raise InputError("tidy takes what run or sweep gives, or one run of those")
    return as_columns({name: run._traces for name, run in given.items()})


def _again(table: Table, group: str, machine: type[Machine]) -> Run:
    return Run(traces_by_group(table, machine)[group])
