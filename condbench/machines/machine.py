"""The contract: what a machine declares, and the pure functions that the engine calls."""

import re
from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from condbench.design.columns import Amounts, Columns
from condbench.design.settings import Array, HasSettings, Number, Range, Setting, Switch, Whole
from condbench.design.table import Settings, Table
from condbench.machines.column import Column, Learners, Sets

LEARNER = "learner"
Axes = tuple[str | int | Whole, ...]  # each is LEARNER, a length, or a setting that gives one
BY_LEARNER: Axes = (LEARNER,)

State = dict[str, Array]
Terms = dict[str, Array]

FIELD = re.compile(r"\{(\w+)('?)(:g)?\}")  # of a template
ROUNDING = 1e-12  # allowed in comparisons with `threshold` and `margin`
RATES = (0.05, 0.1, 0.2, 0.4, 0.8)  # the values of a rate that `score --grid` tries
RATE_RANGE = Range(0.001, 1, is_log=True)  # in which a fit looks for one


def reaches(figure: Array, bound: Array) -> Array:
    """The rule of a lamp and of a claim's margin."""
    return figure >= bound - ROUNDING


def lamp_threshold(default: float) -> Number:
    return Number(default, "the credit that turns a lamp on", within=(-1_000, 1_000))


class Machine(HasSettings):
    """A learning rule with its settings filled in. The defaults suit a sum of strengths."""

    name: ClassVar[str]  # by default from the class's name
    about: ClassVar[str]  # by default the first line of its docstring
    learners: ClassVar[Learners] = Learners.CHANNELS
    state: Mapping[str, Axes] = {"w": BY_LEARNER}
    terms: Mapping[str, Axes] = {}  # what `step` gives besides `v` and `delta`
    traces: Mapping[str, str] = {}  # what can be followed besides w, each with its label
    keeps_w: ClassVar[bool] = True  # if not, its w trace is the credit
    free: ClassVar[tuple[str, ...] | None] = None  # what a fit frees; by default its own numbers
    sees_time: ClassVar[bool] = False  # it learns from moment to moment, and so at rest too
    takes: ClassVar[Amounts] = Amounts.NONE  # in `column.f` and `column.lit`; never inherited

    # The arithmetic, as templates. A name is a term, a setting or a part of the state before
    # the column. With a prime it is the state after, and with :g it is given as it is.
    working: ClassVar[tuple[str, ...]] = ()  # for one {learner}
    # Where a cue's level is not 1, {by_level} is "·level" and {times_level} is " × 0.5".
    expectation: ClassVar[str] = ""  # where v comes from, if it is no plain sum of w
    error: ClassVar[str] = "{target:g} − {v} = {delta}"  # {target} is v + δ
    fate: ClassVar[str] = ""  # of the error; {lit} counts the learners that it goes to
    working_at_rest: ClassVar[str] = ""
    credit_working: ClassVar[str] = "p̂{unit} − p̂{base} = {p_hat} − {base_p_hat}"
    weighs_subunits: ClassVar[bool] = False  # so that its working shows them all

    threshold = lamp_threshold(0.1)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._adopt_settings()
        if "name" not in vars(cls):
            cls.name = re.sub("(?<=[a-z0-9])(?=[A-Z])|_", "-", cls.__name__).lower()
        if "takes" not in vars(cls):
            cls.takes = Amounts.NONE
        if "about" not in vars(cls):
            cls.about = (cls.__doc__ or "a rule of your own").strip().splitlines()[0].rstrip(".")

    @classmethod
    def _adopt_settings(cls) -> None:
        """A subclass's `alpha = 0.5` is a new default, and beta-off follows its own beta."""
        for name, inherited in cls.settings.items():
            default = vars(cls).get(inherited.attribute, inherited)
            if isinstance(default, int | float):
                default = inherited.read(default)
            elif isinstance(inherited.default, Setting):
                default = cls.settings.get(inherited.default.name, inherited.default)
            else:
                continue
            if default is not inherited.default:
                cls.settings[name] = own = copy(inherited)
                own.default = default
                setattr(cls, own.attribute, own)

    def __init__(self, sets: Sets, values: Mapping[str, Any], by_learner: State) -> None:
        """Values are given by attribute. Each array ends in the batch's axes."""
        vars(self).update({**values, **by_learner})
        self.sets, self._values, self._by_learner = sets, values, by_learner

    def blank(self, zeros: State) -> State:
        """The state before any column, given each part filled with zeros."""
        return zeros

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        """The state after a column, and its terms. It must not change the state it is given."""
        raise NotImplementedError("a machine needs a step")

    def reach(self, column: Column) -> Array:
        """How far each learner's w counts towards p̂(S)."""
        return column.lit

    def predict(self, state: State, column: Column) -> Array:
        """p̂(S)."""
        return column.total(state["w"])

    def credit(self, state: State, column: Column, base: Column) -> Array:
        return self.predict(state, column) - self.predict(state, base)

    def trace(self, name: str, state: State, own: Array | slice) -> Array:
        """w or one of `traces`: for the learners `own`, unless it is one number."""
        return state[name][own] if self.state[name] else state[name]

    # A method, where a column may correct more than twice its error: the share that it corrects.
    total_rate: Callable[..., Array] | None = None
    largest: ClassVar[float] = 1e15  # a state past this has diverged

    def aside(self, terms: Mapping[str, Any]) -> str:
        """A few words on anything unusual at a column of a single run."""
        return ""

    def beyond_the_sum(self, state: State, learner: int | None) -> str:
        """How a set's p̂ comes from its Σ w, where they differ. The set may be no learner."""
        return "by the rule's own predict"

    def advice(self, most_active: int) -> str:
        """How to keep a run from diverging."""
        return "Lower the machine's rates."

    @property
    def predicts_at_rest(self) -> bool:
        return False

    @classmethod
    def default_for(cls, setting: Setting[Any], columns: Columns, settings: Settings) -> Any:
        """The value for one group of a switch or a whole number that it is not given."""
        return settings.value(setting)

    @classmethod
    def warnings(cls, table: Table) -> list[str]:
        """What a user should know of a run of this machine on a table."""
        return []

    # What follows from the declarations.

    @property
    def templates(self) -> list[str]:
        return [*self.working, self.working_at_rest, self.expectation, self.error, self.fate]

    def picking(self, pick: Callable[..., Array]) -> Self:
        """The same machine, with its settings by learner picked out anew."""
        picked = {name: pick(values) for name, values in self._by_learner.items()}
        return type(self)(self.sets, self._values, picked) if picked else self

    @cached_property
    def widened(self) -> Self:
        """With room for one more axis, before those of the batch."""
        return self.picking(lambda values: values[:, np.newaxis])

    def zeros(self, batch: tuple[int, ...]) -> State:
        return {name: np.zeros((*self.lengths(axes), *batch)) for name, axes in self.state.items()}

    def lengths(self, axes: Axes) -> tuple[int, ...]:
        given = (getattr(self, a.attribute) if isinstance(a, Whole) else a for a in axes)
        return tuple(len(self.sets) if length == LEARNER else int(length) for length in given)

    @classmethod
    def is_by_learner(cls, trace: str) -> bool:
        """A trace that is no part of the state is worked out for each learner."""
        declared = (vars(each).get("state") for each in cls.__mro__)  # or a property, by settings
        return next(each for each in declared if isinstance(each, Mapping)).get(trace) != ()


class ChannelMachine(Machine):
    """A machine that keeps a w for each channel, which a table can start anywhere."""

    start = Number(
        0.0,
        "a channel's w at the start",
        within=(-1_000, 1_000),
        scope="channel",
        search=Range(-1, 1),
    )
    unique_cues = Switch(False, "each compound has a cue of its own, as in [AB]")

    def blank(self, zeros: State) -> State:
        return zeros | {"w": zeros["w"] + self.start}


def reinforcer_settings(
    beta: float, off: float | None = None, asymptote: float = 1.0, by_error: bool = False
) -> tuple[Number, Number, Number]:
    """`beta`, `beta-off` and `lambda`. The rate is chosen by whether F comes, or `by_error`."""
    cases = ("δ is above 0", "δ is below 0") if by_error else ("F comes", "F fails to come")
    about, about_off = (f"the rate when {case}" for case in cases)
    on = Number(beta, about, scope="stage", grid=(0.1, 0.3, 1), search=RATE_RANGE)
    absent = Number(off or on, about_off, scope="stage", search=RATE_RANGE)
    return on, absent, lambda_setting(asymptote)


def lambda_setting(default: float = 1.0) -> Number:
    about = "the strength that F supports"
    return Number(default, about, within=(0, 1_000), scope="stage", search=Range(0, 2))
