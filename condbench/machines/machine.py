"""What every machine is: a pure `step` and a `predict`, over any batch of runs.

An array with a value for each learner has the learners on its first axis. Any axes after
that are the batch, so a rule reads the same for one run as for thousands.
"""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from condbench.design.settings import Array, HasSettings, Number

State = dict[str, Array]
Terms = dict[str, Array]

ROUNDING = 1e-12  # allowed in comparisons with `threshold` and `margin`
RATES = (0.05, 0.1, 0.2, 0.4, 0.8)  # the values of a rate that `score --grid` tries


class Learners(Enum):
    """The sets of channels for which a machine keeps a number."""

    CHANNELS = auto()
    UNITS = auto()
    UNITS_AND_EMPTY_SET = auto()
    PATTERNS = auto()  # each whole set that a column holds


class Column(NamedTuple):
    """A column as the learners see it. S is its set of active channels."""

    lit: Array  # by learner: 1 if it lies within S, and the column is no rest
    exact: Array  # by learner: 1 if it is S
    overlap: Array  # by learner: how many of its channels are in S
    sizes: Array  # by learner: how many channels it has
    size: Array  # of S
    k: Array  # how many learners are lit, or 1 if none is
    f: Array
    counted: Array  # 0 at rest, otherwise 1
    probe: Array


class Extra(NamedTuple):
    """A trace that a machine has besides w."""

    label: str
    by_learner: bool = True
    summed: bool = False  # plotted as the sum over a unit's parts, like p̂


def lamp_threshold(default: float) -> Number:
    return Number(default, "the credit that turns a lamp on", within=(-1_000, 1_000))


class Machine(HasSettings):
    """A learning rule with its settings filled in. The defaults suit a sum of strengths."""

    name: ClassVar[str]
    about: ClassVar[str]
    learners: ClassVar[Learners] = Learners.CHANNELS
    extras: ClassVar[Mapping[str, Extra]] = {}
    keeps_w: ClassVar[bool] = True  # if not, its w trace is the credit

    # The arithmetic, as templates. A name is a term of `step`, a setting, or part of the
    # state before the column; with a prime, it is the state after; with :g, it is given as it is.
    working: ClassVar[tuple[str, ...]]
    working_at_rest: ClassVar[str] = ""
    credit_working: ClassVar[str] = "p̂{unit} − p̂{base} = {p_hat} − {base_p_hat}"

    # A method, where a column may correct more than twice its error: the share that it corrects.
    pull: Callable[..., Array] | None = None

    threshold = lamp_threshold(0.1)

    def __init__(self, values: Mapping[str, Any]) -> None:
        for attribute, value in values.items():
            setattr(self, attribute, value)

    def blank(self, zeros: Array) -> State:
        """The blank state. Its first part is by learner, like `zeros`."""
        return {"w": zeros}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        """The state after a column, and the terms of the working: `v`, `delta` and others."""
        raise NotImplementedError

    def reach(self, column: Column) -> Array:
        """How far each learner's w counts towards p̂(S)."""
        return column.lit

    def predict(self, state: State, column: Column) -> Array:
        """p̂(S)."""
        return total(self.reach(column), state["w"])

    def credit(self, p_hat: Array, base_p_hat: Array) -> Array:
        return p_hat - base_p_hat

    def lamp(self, credit: Array) -> Array:
        return credit >= self.threshold - ROUNDING

    def trace(self, name: str, state: State, own: Array | slice, bases: Array) -> Array:
        """w or an extra, for the learners `own`, whose bases are the learners `bases`."""
        return state[name][own]

    def advice(self, most_active: int) -> str:
        """How to keep a run from diverging."""
        return "Lower the machine's rates."

    # What the driver may assume, to go faster. None of it changes a result.

    coupled: ClassVar[bool] = True  # whether one learner's state bears on another's

    def linear_from(self, state: State) -> Self | None:
        """A machine to go on with, if from here each part of the state is affine in itself."""
        return None

    @property
    def is_local(self) -> bool:
        """Whether a step reads and changes only the lit learners."""
        return False


def total(weights: Array, values: Array) -> Array:
    """Σ weights · values, over the learners."""
    if weights.ndim == 1:
        return weights.dot(values)  # type: ignore[no-any-return]
    return np.einsum("i...,i...->...", weights, values)  # type: ignore[no-any-return]


def either(flag: Array, yes: Array, no: Array) -> Array:
    """`np.where`, without its cost for a single run or for equal choices."""
    if yes is no:
        return yes
    return np.where(flag, yes, no) if isinstance(flag, np.ndarray) else yes if flag else no


def reinforcer_settings(beta: float) -> tuple[Number, Number, Number]:
    """`beta`, `beta-off` and `lambda`, which several machines share."""
    on = Number(beta, "the rate when F comes", scope="stage", grid=(0.1, 0.3, 1))
    off = Number(on, "the rate when F fails to come", scope="stage")
    return on, off, asymptote()


def starting_strength() -> Number:
    return Number(0.0, "a channel's w at the start", within=(-1_000, 1_000), scope="channel")


def asymptote() -> Number:
    return Number(1.0, "the strength that F supports", within=(0, 1_000), scope="stage")
