"""Kinds of setting. One declaration gives the default, the check and the help."""

import re
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, Self, TypeVar, overload

import numpy as np

from condbench.design.channels import NAME
from condbench.design.errors import InputError, Place
from condbench.design.text import counted, fold, harmless, quoted

Array = np.ndarray[Any, np.dtype[Any]]
T = TypeVar("T")

NUMBER = r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
_LONGEST_LABEL = 30
_MOST_REINFORCERS = 16
_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+"


def as_number(text: str) -> float:
    """The value of text that fits NUMBER, or ValueError if its comma could split thousands."""
    if re.fullmatch(_THOUSANDS, text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.', 1)}"
        raise ValueError(f"{text} could be {either}; write one of those")
    return float(text.replace(",", ".").replace("−", "-"))


class TableNames(Protocol):
    """What a setting may look up in the table, or the one group, that it is given for."""

    @property
    def place(self) -> Place: ...  # of the setting's value
    @property
    def reinforcers(self) -> tuple[str, ...]: ...
    @property
    def amounts(self) -> tuple[str, ...]: ...
    @property
    def stage_counts(self) -> set[int]: ...  # how many stages the groups have
    def find_machine(self, name: str) -> str: ...
    def find_channels(self, unit: str) -> tuple[str, ...]: ...


class Setting(Generic[T]):
    """A class attribute that stands for a value: instances of its class hold the value."""

    name: str
    scope: Literal["channel", "stage"] | None = None  # what it may be given for, besides a group
    is_for_whole_table = False  # so that no group can have its own

    def __init__(self, default: Any, about: str) -> None:
        self.default, self.about = default, about

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.attribute, self.name = attribute, attribute.strip("_").replace("_", "-")

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: object, owner: type) -> Self | T:
        return self

    @property
    def shown_default(self) -> str:
        if isinstance(self.default, Setting):
            return self.default.name
        return "" if self.default is None and isinstance(self, Names) else plainly(self.default)

    def read(self, given: object) -> Any:
        """The value that text or a Python object stands for, or ValueError with the cause."""
        raise NotImplementedError

    def resolve(self, given: object, table: TableNames) -> Any:
        """The value as `read` gives it, with any names in it looked up in the table."""
        return self.read(given)

    def accepts(self, given: object) -> bool:
        try:
            self.read(given)
        except ValueError:
            return False
        return True


class Range(NamedTuple):
    """Where a fit looks for a setting."""

    low: float
    high: float
    is_log: bool = False

    def at(self, share: Array) -> Array:
        low, high = self.low, self.high
        values = low * (high / low) ** share if self.is_log else low + (high - low) * share
        return np.clip(values, low, high)


class Number(Setting[Array]):
    """A real number, which a sweep may vary. A default may be another setting, to follow it."""

    def __init__(
        self,
        default: "float | Number",
        about: str,
        *,
        within: tuple[float, float] = (0, 1),
        scope: Literal["channel", "stage"] | None = None,
        grid: tuple[float, ...] = (),
        search: Range | None = None,
    ) -> None:
        super().__init__(default, about)
        self.within, self.scope, self.grid = within, scope, grid
        self.searched = search or Range(*within)

    def read(self, given: object) -> float | Array:
        low, high = self.within
        span = f"between {plainly(low)} and {plainly(high)}"
        if isinstance(given, str):
            if not re.fullmatch(f"{NUMBER}|{_THOUSANDS}", given):
                raise ValueError(f"{self.name} is a number {span}, not {quoted(given)}")
            given = as_number(given)
        try:
            values = np.array("" if given is None else given, dtype=float)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"{self.name} is a number {span}") from None
        if values.ndim > 1 or not values.size:
            raise ValueError(f"{self.name} takes a number, or in a sweep a flat list of them")
        if (outside := values[~((values >= low) & (values <= high))]).size:
            raise ValueError(f"{self.name} lies {span}, and {outside[0]:g} does not")
        return values if values.ndim else float(values)


class Whole(Setting[int]):
    def __init__(self, default: int | None, about: str, *, within: tuple[int, int]) -> None:
        super().__init__(default, about)
        self.within = within

    def read(self, given: object) -> int | None:
        low, high = self.within
        text = str(given).lower()
        if self.default is None and text in ("all", "none"):
            return None
        if re.fullmatch(_THOUSANDS, text):
            text = text.replace(",", "")
        if not (whole := re.fullmatch(r"\+?(\d{1,20})(\.0)?", text)) or not (
            low <= int(whole[1]) <= high
        ):
            span = f"between {low:,} and {high:,}"
            raise ValueError(f"{self.name} is a whole number {span}, not {quoted(text)}")
        return int(whole[1])


class Switch(Setting[bool]):
    def read(self, given: object) -> bool:
        text = str(given).lower()
        if text not in ("on", "yes", "true", "1", "off", "no", "false", "0"):
            raise ValueError(f"{self.name} is on or off, not {quoted(text)}")
        return text in ("on", "yes", "true", "1")


class TableSwitch(Switch):
    is_for_whole_table = True


class Names(Setting[tuple[str, ...]]):
    """Names split by commas or, where there are none, by spaces."""

    def read(self, given: object) -> tuple[str, ...]:
        if isinstance(given, list | tuple):
            return tuple(harmless(str(each)) for each in given)
        text = harmless(str(given))
        parts = re.split("[,;|]", text) if re.search("[,;|]", text) else text.split()
        if not (names := tuple(filter(None, map(str.strip, parts)))):
            raise ValueError(f"{self.name} needs a name after its colon")
        return names


class MachineName(Names):
    is_for_whole_table = True

    def resolve(self, given: object, table: TableNames) -> object:
        """A machine's name as it is listed, or the caller's own class."""
        self.read(given)
        return given if isinstance(given, type) else table.find_machine(str(given))


class ChannelNames(Names):
    def resolve(self, given: object, table: TableNames) -> tuple[str, ...]:
        names = self.read(given)
        if [fold(name) for name in names] == ["none"]:
            return ()
        return tuple(channel for name in names for channel in table.find_channels(name))


class StageNames(Names):
    def resolve(self, given: object, table: TableNames) -> tuple[str, ...]:
        """A name for each stage of some group. Words with no comma may all name a lone stage."""
        names = self.read(given)
        if len(names) in table.stage_counts:
            return names
        if 1 in table.stage_counts and not re.search("[,;|]", str(given)):
            return (" ".join(names),)
        counts = " or ".join(f"{count:,}" for count in sorted(table.stage_counts))
        cause = f"this names {counted(len(names), 'stage')}, but the table has {counts}"
        raise InputError(cause, table.place, "Give each stage one name, with commas between them.")


class Reinforcer(Setting[str]):
    """One name, or several split by commas."""

    is_for_whole_table = True

    def names(self, given: object) -> tuple[str, ...]:
        text = ", ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        names = tuple(name.strip() for name in text.split(","))
        if not all(re.fullmatch(NAME, name) for name in names):
            raise ValueError(f"{self.name} is a name, such as US, or several with commas between")
        if len(set(map(fold, names))) < len(names) or len(names) > _MOST_REINFORCERS:
            raise ValueError(f"there are up to {_MOST_REINFORCERS} reinforcers, each named once")
        return names

    def read(self, given: object) -> str:
        return ", ".join(self.names(given))

    def resolve(self, given: object, table: TableNames) -> str:
        if {*map(fold, self.names(given))} != {*map(fold, table.reinforcers)}:
            cause = f"this table's reinforcer is already {', '.join(table.reinforcers)}"
            mend = "Give it when the table is loaded, or once in its file."
            raise InputError(cause, table.place, mend)
        return self.read(given)


class AmountRows(Names):
    is_for_whole_table = True

    def resolve(self, given: object, table: TableNames) -> tuple[str, ...]:
        for name in (names := self.read(given)):
            if fold(name) not in map(fold, table.amounts):
                raise InputError(f"no row {name} was read as numbers", table.place.of(name))
        return names


class Label(Setting[str]):
    scope = "channel"

    def read(self, given: object) -> str:
        if not 0 < len(text := " ".join(harmless(str(given)).split())) <= _LONGEST_LABEL:
            raise ValueError(f"{self.name} is a few words, of up to {_LONGEST_LABEL} characters")
        return text


class HasSettings:
    settings: ClassVar[dict[str, Setting[Any]]] = {}  # its own first, then those inherited

    def __init_subclass__(cls) -> None:
        cls.settings = {}
        for each in (value for owner in cls.__mro__ for value in vars(owner).values()):
            if isinstance(each, Setting):
                cls.settings.setdefault(each.name, each)


def plainly(value: object) -> str:
    """A setting's value as a table would give it."""
    match value:
        case bool():
            return "on" if value else "off"
        case float():
            return np.format_float_positional(value, trim="-")
        case tuple():
            return ", ".join(value) or "none"
        case None:
            return "all"
        case type():  # a machine
            return str(getattr(value, "name", value))
    return str(value)


class General(HasSettings):
    """The settings that hold under every machine."""

    machine = MachineName("depth", "the machine that the table opens on")
    context = ChannelNames(None, "its channels, or none; else X, if X is always on")
    reinforcer = Reinforcer("F", "the row that plays F's part, or several")
    amounts = AmountRows(None, "the rows that hold numbers")
    stages = StageNames(None, "names for the stages of every group with that many")
    label = Label("", "what a channel stands for, as in label A: noise")
    idle = Whole(0, "columns of context alone after each trial", within=(0, 1_000_000))
    duration = Whole(1, "columns in each period of a trial", within=(1, 1_000_000))
    seed = Whole(0, "fixes the shuffles of rand/", within=(0, 2**64 - 1))
    orders = Whole(1, "independent shuffles to average", within=(1, 1_000_000))
    span = Whole(None, "the most channels in a unit, F apart", within=(1, 1_024))
    recency = Number(
        1.0,
        "what each column multiplies the counts by",
        grid=(0.9, 0.95, 0.99, 1),
        search=Range(0.05, 1),
    )
    margin = Number(0.05, "the least difference that a claim counts", within=(0, 1_000))
    falling = TableSwitch(False, "a lower observed figure is a stronger response")
    running_mean = Switch(False, "plot the running mean of v")
