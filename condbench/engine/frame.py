"""A run at one column, as a frozen value. Nothing here can start a simulation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Event
from condbench.engine.encoder import Encoder
from condbench.engine.lattice import Lattice
from condbench.engine.measures import ANSWERS, Measure
from condbench.engine.scan import quietly
from condbench.machines.counts import KeepsCounts
from condbench.machines.machine import Machine, State, reaches

_FEW_UNITS = 63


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


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A run after `column` columns, in its first order. Column 0 is the blank state."""

    column: int
    lattice: Lattice
    encoder: Encoder
    machine: Machine
    state: State
    counter: KeepsCounts  # the lattice's counts are the same under every machine
    counts: State
    diverged: Array  # by value of a sweep
    event: Event | None = None
    terms: Mapping[str, Any] = field(default_factory=dict)  # v, δ and the machine's own
    _previous: "Frame | None" = None
    _units: dict[int, Unit] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for part in (*self.state.values(), *self.counts.values()):
            if isinstance(part, np.ndarray):
                part.flags.writeable = False

    def __repr__(self) -> str:
        figures = f"v={self.v}, delta={self.delta}, inferred={self.inferred}"
        return f"Frame(column={self.column}, {figures})"

    @property
    def previous(self) -> "Frame":
        """The machine and the units as they stood before this column. It has no terms."""
        return self._previous or self

    @property
    def v(self) -> Any:
        """The prediction for this column, made before it."""
        return self._plain(self.terms.get("v", np.nan))

    @property
    def delta(self) -> Any:
        return self._plain(self.terms.get("delta", np.nan))

    @property
    def inferred(self) -> Any:
        """Whether the lamp of the column's set was on before it."""
        if not self.event or self.event.is_rest:
            return self._plain(False)
        return self._plain(self.previous.units_of([self.event.cues])[0].lamp)

    @property
    def learns(self) -> bool:
        """Whether this column is counted and learned from."""
        event = self.event
        return event is not None and not event.is_rest and not event.is_probe

    @property
    def units(self) -> Mapping[str, Unit]:
        """The lattice by name. A set that the group never lights can still be looked up."""
        return _UnitsByName(self)

    def units_of(self, sets: Sequence[int]) -> list[Unit]:
        """Any sets, whether or not they are units. The empty one gives K and N(F)."""
        if missing := [members for members in dict.fromkeys(sets) if members not in self._units]:
            if not self._units and len(self.lattice.units) <= _FEW_UNITS:  # all cost no more
                missing = [*dict.fromkeys([0, *self.lattice.units, *missing])]
            fields = (list(f) if f.ndim > 1 else f.tolist() for f in self.figures(missing))
            units = map(Unit._make, zip(*fields, strict=True))
            self._units.update(zip(missing, units, strict=True))
        return [self._units[members] for members in sets]

    @quietly
    def figures(self, sets: Sequence[int]) -> list[Array]:
        """The fields of `Unit`, each along the sets."""
        measures = (Measure(name, sets=tuple(sets)) for name in ANSWERS)
        readers = (each.reader(self.encoder, self.diverged.ndim) for each in measures)
        p_hat, credit = (
            np.where(self.diverged, np.nan, read(self.machine, self.state, {})) for read in readers
        )
        lamp = reaches(credit, self.machine.threshold)
        return [*self.counter.tallies(self.counts, sets), p_hat, credit, lamp]

    @quietly
    def trace(self, name: str, learners: Sequence[int] = ()) -> Array:
        """A value for each of some sets, or NaN for one that is no learner; or else one number."""
        rows = np.array([self.encoder.sets.index.get(each, -1) for each in learners], int)
        values = np.array(self.machine.trace(name, self.state, rows[rows >= 0]), float)
        if not self.machine.is_by_learner(name):
            return values
        found = np.full((len(rows), *values.shape[1:]), np.nan)
        found[rows >= 0] = values
        return found

    def reach(self, members: int) -> dict[int, float]:
        """How far each learner's w counts towards a set's p̂, in a single run."""
        sets = self.encoder.sets
        if self.encoder.learners.is_by_unit:
            return {sets.members[at]: 1.0 for at in self.encoder.lit_by(members).tolist()}
        reach = self.machine.widened.reach(*self.encoder.probes((members,), 0))[:, 0]
        return {sets.members[at]: float(reach[at]) for at in np.flatnonzero(reach).tolist()}

    def column_reach(self) -> dict[int, float]:
        """The same for this column's v, in which a cue counts at its level."""
        if not (event := self.event):
            return {}
        levels = {1 << place: level for place, level in event.cue_levels.items() if event.levels}
        return {each: levels.get(each, reach) for each, reach in self.reach(event.cues).items()}

    def _plain(self, figure: Any) -> Any:
        """A Python number or, in a sweep, an array along its values."""
        shape = self.diverged.shape
        return np.broadcast_to(figure, shape) if shape else np.asarray(figure).item()


class _UnitsByName(Mapping[str, Unit]):
    def __init__(self, frame: Frame) -> None:
        self._frame, self._lattice = frame, frame.lattice
        self._channels = frame.lattice.columns.channels
        self._listed: dict[str, int] = {}  # so that a name that was given out need not be read

    def __repr__(self) -> str:
        names = map(self._channels.name, islice(self._lattice.units, 20))
        return repr({name: self[name] for name in names})

    def __getitem__(self, name: str) -> Unit:
        return self._frame.units_of([self._listed.get(name) or self._channels.find(name)])[0]

    def __contains__(self, name: object) -> bool:
        try:
            return self._channels.find(str(name)) in self._lattice
        except KeyError:
            return False

    def __iter__(self) -> Iterator[str]:
        self._frame.units_of(self._lattice.units)  # in one pass, and not one at a time
        self._listed = {self._channels.name(unit): unit for unit in self._lattice.units}
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._lattice.units)
