"""One group under one machine: its traces, worked out on request, and its frames."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from numbers import Integral

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array
from condbench.design.table import Table
from condbench.design.text import listed, quoted
from condbench.engine import divergence
from condbench.engine.driver import Driver, Watch, quietly
from condbench.engine.encoder import encoder_for
from condbench.engine.frame import Frame
from condbench.engine.question import Question
from condbench.machines import MACHINES
from condbench.machines.counts import Counts

_PAGE_CELLS = 2**24  # the most numbers that one pass keeps of a trace
_ASKED = ("p_hat", "credit")


class Run:
    """Arrays have an entry for each column. In a sweep they gain a leading axis."""

    def __init__(self, table: Table, group: str, machine: str) -> None:
        self.name, self.machine, self.settings = group, MACHINES[machine], table.settings[group]
        self.learners = encoder_for(table, group, self.machine.learners)
        self.table, self.lattice = table, self.learners.lattice
        self.columns = self.lattice.columns
        self.orders = self.columns.orders.shape[1]
        self.values = max(
            (len(e.value) for e in table.entries if isinstance(e.value, np.ndarray)), default=0
        )
        self.driver = Driver(
            self.machine, self.settings, self.learners, self.columns.orders, self.values
        )
        self.w: Mapping[str, Array] = _Traces(self)
        self._v: Array | None = None
        self._pages: dict[str, tuple[int, Array]] = {}  # the last one of each trace
        cells = len(self.columns) * self.orders * max(self.values, 1)
        self._page = max(1, min(max(64, 2**20 // cells), _PAGE_CELLS // cells))

    def __repr__(self) -> str:
        return f"<Run of {self.name!r} under {self.machine.name}, {len(self.columns)} columns>"

    def __reduce__(self) -> tuple[type["Run"], tuple[Table, str, str]]:
        return Run, (self.table, self.name, self.machine.name)

    @cached_property
    def v(self) -> Array:
        """The prediction at each column, made before it. NaN where there is none."""
        return self.trace("v")

    def trace(self, name: str, unit: str | None = None) -> Array:
        """`v`, `w`, `p_hat`, `credit` or one of the machine's extras: the mean of the orders."""
        return self.mean(self._raw(name, unit))

    def each(self, name: str, unit: str | None = None) -> Array:
        """A trace in every order, as orders × columns."""
        return np.moveaxis(self._by_order(self._raw(name, unit)), 0, -1).reshape(
            *[self.values] * bool(self.values), self.orders, -1
        )

    def spread(self, name: str, unit: str | None = None) -> Array:
        """The standard deviation of a trace across the orders."""
        return self.deviation(self._raw(name, unit))

    def at(self, column: int) -> Frame:
        if not isinstance(column, Integral) or not 0 <= column <= len(self.columns):
            there = f"its columns run from 0 to {len(self.columns):,}"
            raise InputError(f"{quoted(self.name)} has no column {column}; {there}")
        return Frame(self, int(column))

    @cached_property
    def diverged(self) -> Array:
        """Whether the run diverges; in a sweep, an array that marks the values that do."""
        marked = np.asarray(self._by_order(divergence.diverged(self.driver)).any(axis=-1))
        return marked if self.values else marked[0]

    def work_out(self) -> None:
        """Run to the end now, keeping v. A run that diverges is refused, unless in a sweep."""
        if len(self.learners.sets) <= self._page:  # then w comes almost free in the same pass
            self._page_of("w", 0)
        self._raw("v")
        if not self.values:
            self.refuse_divergence()

    def refuse_divergence(self) -> None:
        if self.diverged.any():
            divergence.diverged(self.driver, f"{quoted(self.name)} under {self.machine.name}")

    @cached_property
    def first_order(self) -> Driver:
        if self.orders == 1:
            return self.driver
        first = self.columns.orders[:, :1]
        return Driver(self.machine, self.settings, self.learners, first, self.values)

    @cached_property
    def counts(self) -> Driver:
        """The lattice's counts in the first order. A counting machine's are its own."""
        if issubclass(self.machine, Counts):
            return self.first_order
        encoder = encoder_for(self.table, self.name, Counts.learners)
        return Driver(Counts, self.settings, encoder, self.columns.orders[:, :1], self.values)

    @cached_property
    def v_by_trial(self) -> Array:
        return self.mean(self.aligned_v())

    def aligned_v(self) -> Array:
        """v along the first order: the n-th trial of a kind, wherever it falls in each order.

        A column holds different trials in different orders, so its plain mean mixes them.
        """
        raw = self._raw("v")
        if self.orders == 1:
            return raw
        by_kind = self.columns.orders.argsort(axis=0, kind="stable")
        places = by_kind[by_kind[:, 0].argsort(), None]
        return np.take_along_axis(self._by_order(raw), places, axis=0).reshape(raw.shape)

    def rows(self, name: str, own: Array | slice) -> Array:
        """A trace of some learners, as learners × columns × batch. It is not kept."""
        bases = self.learners.bases[own]
        return self.follow(
            lambda machine, state: machine.trace(name, state, own, bases), len(bases)
        )

    def follow(self, watch: Watch, rows: int) -> Array:
        """Whatever `watch` reads from the state after each column, as rows × columns × batch."""
        self._v, seen = self.driver.record(watch, rows)
        return seen

    @quietly
    def mean(self, raw: Array) -> Array:
        """Over the orders in which a figure is defined. The batch axis comes last in `raw`."""
        if not self.driver.batch:
            return raw
        if self.orders == 1:
            return self._marked(raw)
        by_order = self._by_order(raw)
        mean = by_order.mean(axis=-1)
        if (gaps := np.isnan(mean)).any():
            some = by_order[gaps]
            mean[gaps] = np.nansum(some, axis=-1) / (~np.isnan(some)).sum(axis=-1)
        return self._marked(mean)

    @quietly
    def deviation(self, raw: Array) -> Array:
        """The sample standard deviation over the orders; 0 where there is only one."""
        mean = self.mean(raw)
        if self.orders == 1:
            return mean * 0
        by_order = self._by_order(raw)
        centre = np.moveaxis(mean, 0, -1) if self.values else mean[..., None]
        squares = np.nansum((by_order - centre[..., None]) ** 2, axis=-1)
        spread = np.sqrt(squares / ((~np.isnan(by_order)).sum(axis=-1) - 1))
        return self._marked(np.where(np.isfinite(centre), spread, np.nan))

    def _by_order(self, raw: Array) -> Array:
        """The batch axis as values × orders."""
        return raw.reshape(*raw.shape[: raw.ndim - len(self.driver.batch)], -1, self.orders)

    def _marked(self, by_value: Array) -> Array:
        """The values of a sweep come first, and those that diverge are NaN."""
        if not self.values:
            return by_value[..., 0]
        if self.diverged.any():
            by_value = np.where(self.diverged, np.nan, by_value)
        return np.moveaxis(by_value, -1, 0)

    def _raw(self, name: str, unit: str | None = None) -> Array:
        if name == "v":
            if self._v is None:
                self.rows("w", slice(0))
            assert self._v is not None
            return self._v
        if name in _ASKED:
            question = Question(self.learners, [self.columns.channels.find(unit or "")])
            answer: Array = self.follow(lambda *at: question(*at)[_ASKED.index(name)], 1)[0]
            return answer
        extra = self.machine.extras.get(name)
        if name != "w" and not extra:
            there = listed(["v", "w", *_ASKED, *self.machine.extras])
            raise KeyError(f"no trace {name}; there are {there}")
        if extra and not extra.by_learner:
            return self.rows(name, slice(1)).squeeze(axis=0)
        members = self.columns.channels.find(unit or "")
        if members not in self.learners.index:
            raise KeyError(f"{self.machine.name} keeps no {name} for {unit} in {self.name}")
        page, row = divmod(self.learners.index[members], self._page)
        raw: Array = self._page_of(name, page)[row]
        return raw if len(self.learners.sets) <= self._page else raw.copy()

    def _page_of(self, name: str, page: int) -> Array:
        if self._pages.get(name, (None,))[0] != page:
            own = slice(page * self._page, (page + 1) * self._page)
            self._pages.pop(name, None)
            self._pages[name] = page, self.rows(name, own)
            self._pages[name][1].flags.writeable = False
        return self._pages[name][1]


class _Traces(Mapping[str, Array]):
    """w by the name of its channel, unit or pattern."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __getitem__(self, unit: str) -> Array:
        return self._run.trace("w", unit)

    def __iter__(self) -> Iterator[str]:
        return map(self._run.columns.channels.name, filter(None, self._run.learners.sets))

    def __len__(self) -> int:
        return sum(map(bool, self._run.learners.sets))


def runs_of(table: Table, machine: str | None = None) -> dict[str, Run]:
    """Every group of a table, in its order. Nothing is worked out until it is asked for."""
    return {group: Run(table, group, machine or table.machine) for group in table.groups}
