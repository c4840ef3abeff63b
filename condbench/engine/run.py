"""One group under one machine: its traces and its frames."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from numbers import Integral

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Table
from condbench.design.text import listed, quoted
from condbench.engine import divergence
from condbench.engine.batch import Batch
from condbench.engine.driver import Driver
from condbench.engine.encoder import encoder_for
from condbench.engine.frame import Frame
from condbench.engine.recorder import Recorder
from condbench.machines import MACHINES
from condbench.machines.counts import Counts
from condbench.machines.machine import Machine


class Run:
    """Arrays have an entry for each column. In a sweep they gain a leading axis."""

    def __init__(self, table: Table, group: str, machine: str) -> None:
        self.table, self.name, self.machine = table, group, MACHINES[machine]
        self.settings = table.settings[group]
        self.learners = encoder_for(table, group, self.machine.learners)
        self.lattice, self.columns = self.learners.lattice, self.learners.lattice.columns
        self.orders = self.columns.orders.shape[1]
        self.values = len(table.swept[0].value) if table.swept else 0
        self.driver = self._driver(self.machine, self.orders)
        self.recorder = Recorder(self.driver)

    def __repr__(self) -> str:
        return f"<Run of {self.name!r} under {self.machine.name}, {len(self.columns)} columns>"

    def __reduce__(self) -> tuple[type["Run"], tuple[Table, str, str]]:
        return Run, (self.table, self.name, self.machine.name)

    @cached_property
    def v(self) -> Array:
        """The prediction at each column, made before it. NaN where there is none."""
        return self.trace("v")

    @property
    def w(self) -> Mapping[str, Array]:
        """Each strength after each column, by the name of its channel, unit or pattern."""
        return _Strengths(self)

    @cached_property
    def v_by_trial(self) -> Array:
        return self.mean(self.aligned_v())

    def trace(self, name: str, unit: str | None = None) -> Array:
        """`v`, `w`, `p_hat`, `credit` or one of the machine's extras: the mean of the orders."""
        return self.mean(self.recorder.trace(name, unit))

    def spread(self, name: str, unit: str | None = None) -> Array:
        """The standard deviation of a trace across the orders."""
        return self.deviation(self.recorder.trace(name, unit))

    def each(self, name: str, unit: str | None = None) -> Array:
        """A trace in every order, as orders × columns."""
        return self._presented(
            self.driver.batch.split(self.recorder.trace(name, unit)).transpose(2, 0, 1)
        )

    def at(self, column: int) -> Frame:
        if not isinstance(column, Integral) or not 0 <= column <= len(self.columns):
            there = f"its columns run from 0 to {len(self.columns):,}"
            raise InputError(f"{quoted(self.name)} has no column {column}; {there}")
        return Frame(self, int(column))

    @cached_property
    def diverged(self) -> Array:
        """Whether the run diverges; in a sweep, an array that marks the values that do."""
        marked = np.asarray(self.driver.batch.split(divergence.diverged(self.driver)).any(axis=-1))
        return marked if self.values else marked[0]

    # The rest is for the other layers, and is no part of the documented interface.

    def refuse_divergence(self) -> None:
        """A sweep marks its values instead."""
        if not self.values and self.diverged:
            raise divergence.refusal(self.driver, f"{quoted(self.name)} under {self.machine.name}")

    def aligned_v(self) -> Array:
        """Raw v along the first order: the n-th trial of a kind, wherever it falls in each.

        A column holds different trials in different orders, so its plain mean mixes them.
        """
        raw = self.recorder.trace("v")
        if self.orders == 1:
            return raw
        by_kind = self.columns.orders.argsort(axis=0, kind="stable")
        places = by_kind[by_kind[:, 0].argsort(), None]
        return np.take_along_axis(self.driver.batch.split(raw), places, axis=0).reshape(raw.shape)

    def mean(self, raw: Array) -> Array:
        return self._presented(self.driver.batch.mean(raw))

    def deviation(self, raw: Array) -> Array:
        return self._presented(self.driver.batch.deviation(raw))

    @cached_property
    def first_order(self) -> Driver:
        return self.driver if self.orders == 1 else self._driver(self.machine, 1)

    @cached_property
    def counts(self) -> Driver:
        """The lattice's counts in the first order. A counting machine's are its own."""
        return self.first_order if issubclass(self.machine, Counts) else self._driver(Counts, 1)

    def _driver(self, machine: type[Machine], orders: int) -> Driver:
        encoder = encoder_for(self.table, self.name, machine.learners)
        return Driver(machine, self.settings, encoder, Batch(self.values, orders))

    def _presented(self, by_value: Array) -> Array:
        """The values of a sweep come first, and those that diverge are NaN."""
        if not self.values:
            return by_value[..., 0]
        if self.diverged.any():
            by_value = np.where(self.diverged, np.nan, by_value)
        return np.moveaxis(by_value, -1, 0)


class _Strengths(Mapping[str, Array]):
    def __init__(self, run: Run) -> None:
        self._run = run

    def __repr__(self) -> str:
        return f"<w of {listed(list(self))}>"

    def __getitem__(self, unit: str) -> Array:
        return self._run.trace("w", unit)

    def __iter__(self) -> Iterator[str]:
        return map(self._run.columns.channels.name, filter(None, self._run.learners.sets))

    def __len__(self) -> int:
        return len(self._run.learners.sets) - (0 in self._run.learners.index)


def runs_of(table: Table, machine: str | None = None) -> dict[str, Run]:
    """Every group of a table, in its order. Nothing is worked out until it is asked for."""
    return {group: Run(table, group, machine or table.machine) for group in table.groups}
