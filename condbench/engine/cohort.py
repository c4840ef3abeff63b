"""Groups that are alike enough run as one batch: each group's values, by each of its orders."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from condbench.design import limits
from condbench.design.channels import unique_cue
from condbench.design.settings import Array, Number, Setting
from condbench.design.table import Event, Outcome, Table
from condbench.engine.batch import Batch, Segment
from condbench.engine.encoder import Encoder
from condbench.engine.lattice import in_order, lattice_of
from condbench.machines.column import Learners, Sets
from condbench.machines.machine import Machine

_COHORT_CELLS = 2**22  # columns × learners × runs, in a cohort of several groups
_SHORT = 1_000  # columns; a longer group is quicker alone, in blocks
_FEW_LEARNERS, _FEW_CHANNELS = 64, 5


class Member:
    """A group under a machine, with its settings looked up."""

    def __init__(self, table: Table, group: str, kind: type[Machine]) -> None:
        self.table, self.name, self.kind = table, group, kind
        self.settings, self.lattice = table.settings[group], lattice_of(table, group)
        self.columns, unique_cues = self.lattice.columns, kind.settings.get("unique-cues")
        are_on = bool(unique_cues and self.settings.value(unique_cues))
        self.learners = self.lattice.learners(kind.learners, are_on)
        self.values = len(table.swept[0].value) if table.swept else 0  # of a sweep
        limits.TRACE.check(self.columns.orders.size * max(self.values, 1), self.lattice.place)

    @cached_property
    def segment_starts(self) -> tuple[int, ...]:
        ends = self.columns.ends
        stages = {
            s for n, s in self.settings.given() if isinstance(s, int) and n in self.kind.settings
        }
        edges = {int(ends[at]) for stage in stages for at in (stage - 1, stage) if at >= 0}
        return tuple(sorted({0} | edges - {int(ends[-1])}))

    def value_for(self, setting: Setting[Any], learner: int) -> Any:
        """For a channel or a unique cue."""
        names = self.columns.channels.members(learner)
        return self.settings.value(setting, unique_cue(names) if names[1:] else names[0])

    def likeness(self) -> Hashable:
        """What groups must share to run together."""
        columns, settings = self.columns, self.kind.settings.values()
        if columns.order_count > 1 or len(columns) > _SHORT or len(self.learners) > _FEW_LEARNERS:
            return self
        fixed = [self.settings.value(each) for each in settings if not isinstance(each, Number)]
        width: Hashable = max(len(columns.channels.own), _FEW_CHANNELS)
        if self.kind.learners == Learners.CHANNELS:  # a channel bears on a rule even if never lit
            width = tuple(self.learners)
        contexts = columns.context, columns.taught_context
        return width, contexts, self.lattice.span, self.segment_starts, self.values, *fixed


def cohorts(members: Iterable[Member]) -> list[list[Member]]:
    alike: dict[Hashable, list[list[Member]]] = defaultdict(list)
    for member in sorted(members, key=lambda member: -len(member.columns)):
        found = alike[member.likeness()]
        longest = found[-1][0] if found else member
        cells = len(longest.columns) * 2 ** min(len(longest.columns.channels.own), 8)
        if not found or (len(found[-1]) + 1) * cells * max(member.values, 1) > _COHORT_CELLS:
            found.append([])
        found[-1].append(member)
    return [cohort for found in alike.values() for cohort in found]


class Cohort:
    """Its runs are variants × orders. A variant is a group at one value of any sweep."""

    def __init__(self, members: Sequence[Member], orders: int) -> None:
        self.members, self.orders, first = members, orders, members[0]
        self.kind, self._each = first.kind, max(first.values, 1)
        self.variants = len(members) * self._each
        self.has_variants = len(members) > 1 or first.values > 0
        learners, events = first.learners, first.columns.events
        self._sequences = first.columns.orders[:, np.newaxis, :orders]
        if len(members) > 1:
            learners = in_order({each for member in members for each in member.learners})
            events, self._sequences = self._side_by_side()
        sets = Sets(learners, first.columns.context, first.columns.taught_context)
        self.encoder = Encoder(self.kind.learners, sets, first.lattice.span, events)

    def __len__(self) -> int:
        return len(self._sequences)

    def variants_of(self, at: int) -> slice:
        return slice(at * self._each, (at + 1) * self._each)

    def batch(self, orders: slice) -> Batch:
        """Of every variant in some of the orders. It has only the axes that it needs."""
        sequences = self._sequences[:, :, orders]
        shape = (self.variants, sequences.shape[2])
        kept = [axis for axis in (0, 1) if (self.has_variants, self.orders > 1)[axis]]
        sequences = sequences.reshape(len(self), *(sequences.shape[1 + axis] for axis in kept))
        return Batch(self.encoder, sequences, self._segments, tuple(shape[a] for a in kept))

    def _side_by_side(self) -> tuple[tuple[Event, ...], Array]:
        """A group that ends early rests."""
        kinds = {Event(0, Outcome.NOTHING): 0}
        longest = max(len(member.columns) for member in self.members)
        sequences = np.zeros((longest, len(self.members)), int)
        for at, member in enumerate(self.members):
            own = np.array([kinds.setdefault(event, len(kinds)) for event in member.columns.events])
            sequences[: len(member.columns), at] = own[member.columns.order]
        return tuple(kinds), sequences.repeat(self._each, axis=1)[:, :, np.newaxis]

    @cached_property
    def _segments(self) -> list[Segment]:
        return [Segment(start, self._machine(start)) for start in self.members[0].segment_starts]

    def _machine(self, done: int) -> Machine:
        """With the settings of the column after the first `done`."""
        staged = [(member.settings, member.columns.stage(done + 1)) for member in self.members]
        values, by_learner, made = {"column_count": len(self)}, {}, dict[Hashable, Any]()
        for name, setting in self.kind.settings.items():
            if setting.scope == "channel" and any(own.scopes(name) for own, _ in staged):
                by_learner[setting.attribute] = self._by_learner(setting)
            else:
                each = [own.value(setting, stage) for own, stage in staged]
                # One that follows another stays the very same array, which `either` looks for.
                values[setting.attribute] = made.setdefault((*map(id, each),), self._by_run(each))
        return self.kind(self.encoder.sets, values, by_learner)

    def _by_run(self, each: list[Any]) -> Any:
        """One value where every run has the same, or else an array along the variants."""
        is_swept = any(isinstance(value, np.ndarray) for value in each)
        if not is_swept and all(value == each[0] for value in each):
            return each[0]
        values = np.concatenate([np.broadcast_to(value, self._each) for value in each])
        return values[:, np.newaxis] if self.orders > 1 else values

    def _by_learner(self, setting: Setting[Any]) -> Array:
        """Only a machine by channel has such settings."""
        axes, rows = self.has_variants + (self.orders > 1), []
        for learner in self.encoder.sets.members:
            each = [member.value_for(setting, learner) for member in self.members]
            rows.append(np.array(self._by_run(each), float, ndmin=axes))
        return np.array(np.broadcast_arrays(*rows))
