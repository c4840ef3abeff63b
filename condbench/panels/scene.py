"""What is being looked at: a view of a table, resolved to a run and a frame."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from condbench.design.columns import length
from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.engine import progress
from condbench.engine.divergence import DivergenceError
from condbench.engine.frame import Frame
from condbench.engine.run import Run
from condbench.results.claims import with_context

P = ParamSpec("P")
T = TypeVar("T")


class Page(Enum):
    """The first four fill the lower half of the bench, and the last two the whole of it."""

    PLOTS = "plots"
    WORKING = "working"
    CLAIMS = "claims"
    ABOUT = "about"
    GROUPS = "groups"
    MACHINES = "machines"


@dataclass(frozen=True)
class View:
    """The user's choices. Those that a table cannot honour are kept for one that can."""

    machine: str | None = None
    group: str | None = None
    column: int = 1
    unit: tuple[str, ...] = ()
    every_unit: bool = False
    page: Page = Page.PLOTS
    scroll: int = 0


class Study:
    """A table, with all that has been worked out from it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.lengths = {name: length(table, group) for name, group in table.groups.items()}
        self.memory: dict[Hashable, Any] = {}


def remembered(work: Callable[Concatenate[Study, P], T]) -> Callable[Concatenate[Study, P], T]:
    """Keep a function's results for as long as their study lives."""

    @wraps(work)
    def recall(study: Study, /, *args: P.args, **_: P.kwargs) -> T:
        key = (work, *args)
        if key not in study.memory:
            study.memory[key] = work(study, *args, **_)
        result: T = study.memory[key]
        return result

    return recall


@remembered
def run_of(study: Study, group: str, machine: str) -> Run:
    return Run(study.table, group, machine)


@remembered
def outcome(study: Study, group: str, machine: str) -> Run | InputError:
    """A run that can be shown, or why there is none."""
    try:
        run = run_of(study, group, machine)
        run.refuse_divergence()
        for driver in (run.counts, run.first_order):  # now, so that no later jump has to wait
            driver.state(len(run.columns))
    except InputError as error:
        return error
    return run


@remembered
def sound_runs(study: Study, pairs: tuple[tuple[str, str], ...]) -> tuple[Run, ...]:
    """Of these groups and machines, the runs that can be shown."""
    runs = (outcome(study, *pair) for pair in progress.track(pairs))
    return tuple(run for run in runs if isinstance(run, Run))


@remembered
def first_unit(study: Study, run: Run) -> int:
    """That of the first claim or, failing that, the first that is weighed against a context."""
    units = run.lattice.units
    for claim in study.table.claims[:1]:
        if (unit := with_context(run, claim.readings[0].channels)) in units:
            return unit
    return next(filter(run.columns.base, units), units[0] if units else 0)


class Scene:
    def __init__(self, study: Study, view: View) -> None:
        self.study, self.view, self.table = study, view, study.table
        self.machine = view.machine or self.table.machine
        groups = self.table.groups
        self.group = view.group if view.group and view.group in groups else next(iter(groups))

    @property
    def refusal(self) -> InputError | None:
        result = outcome(self.study, self.group, self.machine)
        return result if isinstance(result, InputError) else None

    @property
    def has_run(self) -> bool:
        """Whether the group is within the limits, even if it diverges."""
        return self.refusal is None or isinstance(self.refusal, DivergenceError)

    @cached_property
    def run(self) -> Run:
        return run_of(self.study, self.group, self.machine)

    @cached_property
    def column(self) -> int:
        return min(self.view.column, len(self.run.columns))

    @cached_property
    def frame(self) -> Frame:
        return self.run.at(self.column)

    @cached_property
    def unit(self) -> int:
        """The selected unit."""
        channels = self.run.columns.channels
        if self.view.unit and set(self.view.unit) <= set(channels.own):
            chosen = channels.set_of(self.view.unit)
            if chosen in self.run.counts.encoder.index:
                return chosen
        return first_unit(self.study, self.run)
