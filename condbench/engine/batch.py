"""A batch is runs of one machine that step together: groups × values of a sweep × orders."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, pairwise
from math import prod
from typing import Any, Self

import numpy as np

from condbench.design.channels import unique_cue
from condbench.design.limits import AT_ONCE
from condbench.design.settings import Array, Number, Setting
from condbench.design.table import Event, Outcome, Settings
from condbench.engine.encoder import Encoder
from condbench.engine.lattice import Lattice, in_order
from condbench.machines import is_built_in
from condbench.machines.column import Learners, Sets
from condbench.machines.machine import Machine, State

_SHORT, _LONG = 600, 4_000  # columns; a group longer than that is quicker alone
_FEW_LEARNERS, _FEW_CHANNELS = 64, 5


@dataclass(frozen=True, eq=False)
class Batch:
    """Its arrays end in only those of the three axes that it needs. A single run has none."""

    machine_class: type[Machine]
    lattices: Sequence[Lattice]  # by group
    settings: Sequence[Settings]  # by group
    sweep_size: int  # 0 if there is no sweep
    encoder: Encoder
    event_indices: Array  # columns × groups × 1 × orders

    @classmethod
    def of(cls, machine_class: type[Machine], lattices: Sequence[Lattice]) -> Self:
        """A batch of groups that are `alike`. Refuses one that the machine cannot run."""
        for lattice in lattices:
            lattice.check(machine_class)
        first = lattices[0]
        learners, events = first.learners(machine_class), first.columns.events
        indices = first.columns.orders[:, np.newaxis, np.newaxis]
        if len(lattices) > 1:
            learners = in_order({each for own in lattices for each in own.learners(machine_class)})
            events, indices = _side_by_side(lattices)
        sets = Sets(learners, first.columns.context, first.columns.taught_context)
        encoder = Encoder(machine_class.learners, sets, first.span, events)
        settings = [lattice.settings for lattice in lattices]
        return cls(machine_class, lattices, settings, first.sweep_size, encoder, indices)

    def __len__(self) -> int:
        return len(self.event_indices)

    def in_orders(self, start: int, stop: int) -> Self:
        return replace(self, event_indices=self.event_indices[..., start:stop])

    def parts(self) -> list[Self]:
        """The batch split by its orders, so that the state of each part stays in the cache."""
        orders = self.runs[-1]
        count = min(4 * self.size // AT_ONCE + 1, orders)
        edges = pairwise(orders * at // count for at in range(count + 1))
        return [self.in_orders(*each) for each in edges] if count > 1 else [self]

    # Its axes

    @cached_property
    def runs(self) -> tuple[int, int, int]:
        """How many groups, values and orders it has."""
        return len(self.lattices), max(self.sweep_size, 1), self.event_indices.shape[-1]

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(compress(self.runs, self._has_axis))

    @cached_property
    def sequences(self) -> Array:
        """Columns × the batch's axes, of indices into the encoder's events."""
        return self._squeezed(self.event_indices)

    def by_run(self, figures: Array) -> Array:
        """Figures that end in the batch's axes, reshaped to end in groups × values × orders."""
        rows = np.shape(figures)[: max(np.ndim(figures) - len(self.shape), 0)]
        if np.shape(figures) != (*rows, *self.shape):
            figures = np.broadcast_to(figures, (*rows, *self.shape))
        return np.reshape(figures, (*rows, *self.runs))

    @cached_property
    def _has_axis(self) -> tuple[bool, bool, bool]:
        return self.runs[0] > 1, self.sweep_size > 0, self.runs[2] > 1

    def _squeezed(self, by_run: Array) -> Array:
        return by_run.reshape(*by_run.shape[:-3], *compress(by_run.shape[-3:], self._has_axis))

    # Its machine

    @cached_property
    def edges(self) -> list[int]:
        """After how many columns the settings change, with 0 and the length of the batch."""
        return [*_changes(self.machine_class, self.lattices[0], self.settings[0]), len(self)]

    @cached_property
    def size(self) -> int:
        """How many numbers its state holds."""
        machine = self.machine(0)
        numbers = sum(prod(machine.lengths(axes)) for axes in machine.state.values())
        return max(numbers * prod(self.shape), 1)

    def machine(self, done: int) -> Machine:
        """The machine with the settings of the column after the first `done`."""
        return self._machines[bisect_right(self.edges, done, hi=len(self._machines)) - 1]

    def blank(self) -> State:
        machine = self.machine(0)
        return machine.blank(machine.zeros(self.shape))

    @cached_property
    def _machines(self) -> list[Machine]:
        return [self._new_machine(done) for done in self.edges[:-1]]

    def _new_machine(self, done: int) -> Machine:
        stages = (lattice.columns.stage(done + 1) for lattice in self.lattices)
        staged = list(zip(self.settings, stages, strict=True))
        values, by_learner, made = {}, {}, dict[Hashable, Any]()
        for name, setting in self.machine_class.settings.items():
            if not isinstance(setting, Number):  # alike groups share these
                values[setting.attribute] = self.lattices[0].value(self.machine_class, setting)
                continue
            if setting.scope == "channel" and any(own.scopes(name) for own in self.settings):
                by_learner[setting.attribute] = self._by_learner(setting)
                continue
            by_group = [own.value(setting, at) for own, at in staged]
            # A setting that follows another is the very same array, which `either` looks for.
            if (key := (*map(id, by_group),)) not in made:
                made[key] = self._joined(by_group)
            values[setting.attribute] = made[key]
            if setting.scope == "channel" and not is_built_in(self.machine_class):
                one = np.array(made[key], float, ndmin=len(self.shape))  # it may sum over them
                by_learner[setting.attribute] = np.repeat([one], len(self.encoder.sets), axis=0)
        return self.machine_class(self.encoder.sets, values, by_learner)

    def _by_learner(self, setting: Setting[Any]) -> Array:
        """A setting for each channel or unique cue, as learners × the batch's axes."""
        rows = []
        for learner in self.encoder.sets.members:
            by_group = []
            for lattice, settings in zip(self.lattices, self.settings, strict=True):
                names = lattice.columns.channels.members(learner)
                by_group.append(
                    settings.value(setting, unique_cue(names) if names[1:] else names[0])
                )
            rows.append(np.array(self._joined(by_group), float, ndmin=len(self.shape)))
        return np.array(np.broadcast_arrays(*rows))

    def _joined(self, by_group: list[Any]) -> Any:
        """One value where every run has the same, or else an array along the batch's axes."""
        is_swept = any(isinstance(value, np.ndarray) for value in by_group)
        if not is_swept and all(value == by_group[0] for value in by_group):
            return by_group[0]
        values = np.empty((len(by_group), self.runs[1] if is_swept else 1, 1))
        for row, value in zip(values, by_group, strict=True):
            row[:, 0] = value
        return self._squeezed(values)


def alike(machine_class: type[Machine], lattices: Iterable[Lattice]) -> list[list[Lattice]]:
    """The groups, sorted into lists that can each run as one batch."""
    found: dict[Hashable, list[list[Lattice]]] = defaultdict(list)
    for lattice in sorted(lattices, key=lambda each: -len(each.columns)):
        lists = found[_likeness(machine_class, lattice)]
        longest = (lists[-1][0] if lists else lattice).columns
        cells = len(longest) * 2 ** min(len(longest.channels.own), 8) * max(lattice.sweep_size, 1)
        if not lists or (len(lists[-1]) + 1) * cells > 4 * AT_ONCE:
            lists.append([])
        lists[-1].append(lattice)
    return [each for lists in found.values() for each in lists]


def _likeness(machine_class: type[Machine], lattice: Lattice) -> Hashable:
    """What groups must share to run together."""
    columns, learners = lattice.columns, lattice.learners(machine_class)
    if columns.order_count > 1 or len(columns) > _LONG or len(learners) > _FEW_LEARNERS:
        return lattice
    settings = machine_class.settings.values()
    fixed = [
        lattice.value(machine_class, each) for each in settings if not isinstance(each, Number)
    ]
    width: Hashable = tuple(learners)
    if _can_hold_others(machine_class, lattice):
        width = max(len(columns.channels.own), _FEW_CHANNELS)
    changes = _changes(machine_class, lattice, lattice.settings)
    contexts = columns.context, columns.taught_context
    # A group rests until the longest of its batch ends, which costs more in a sweep.
    length = len(columns).bit_length() if lattice.sweep_size else len(columns) > _SHORT
    return width, length, contexts, lattice.span, changes, lattice.sweep_size, *fixed


def _can_hold_others(machine_class: type[Machine], lattice: Lattice) -> bool:
    """Whether it is known to do no harm that a run has other groups' learners, never lit."""
    if machine_class.learners != Learners.CHANNELS:
        return is_built_in(machine_class)
    given = (key for key in lattice.settings.given() if key[0] in machine_class.settings)
    return is_built_in(machine_class) and not any(
        isinstance(scope, str) or name in ("start", "unique-cues") for name, scope in given
    )


def _changes(machine_class: type[Machine], lattice: Lattice, settings: Settings) -> tuple[int, ...]:
    """0, and each number of columns after which a stage brings settings of its own."""
    ends = lattice.columns.ends
    own = (scope for name, scope in settings.given() if name in machine_class.settings)
    stages = {scope for scope in own if isinstance(scope, int)}
    edges = {int(ends[at]) for stage in stages for at in (stage - 1, stage) if at >= 0}
    return tuple(sorted({0} | edges - {int(ends[-1])}))


def _side_by_side(lattices: Sequence[Lattice]) -> tuple[tuple[Event, ...], Array]:
    """The events of some groups, and their indices by column. A group that ends early rests."""
    events = {Event(0, Outcome.NOTHING): 0}
    indices = np.zeros((max(len(each.columns) for each in lattices), len(lattices), 1, 1), int)
    for at, columns in enumerate(each.columns for each in lattices):
        own = np.array([events.setdefault(event, len(events)) for event in columns.events])
        indices[: len(columns), at, 0, 0] = own[columns.order]
    return tuple(events), indices
