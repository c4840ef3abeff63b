"""A design and its settings become columns. Nothing later knows how a group was written."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from condbench.design import limits
from condbench.design.channels import Channels, base_of
from condbench.design.settings import Array, General
from condbench.design.table import Event, Group, Outcome, Reading, Table, Trial

_KEYS_AT_ONCE = 2**20  # of a shuffle


@dataclass(frozen=True, eq=False)
class Columns:
    """A group, column by column. Columns count from 1 and stages from 0."""

    channels: Channels
    context: int
    taught_context: int  # as it would be without the probes, which must not change what is learned
    events: tuple[Event, ...]  # each kind, once
    orders: Array  # columns × orders, of indices into `events`
    ends: Array  # the last column of each stage
    stage_names: tuple[str, ...]
    responses: Array | None  # by column
    trial_ends: Array | None  # in the first order, and only where trials have several moments

    def __len__(self) -> int:
        return len(self.orders)

    @property
    def order(self) -> Array:
        """The first order, which the strip and the lattice show."""
        return self.orders[:, 0]

    @property
    def order_count(self) -> int:
        return int(self.orders.shape[1])

    def event(self, column: int) -> Event:
        return self.events[int(self.orders[column - 1, 0])]

    def stage(self, column: int) -> int:
        return int(self.ends.searchsorted(column))

    def trial(self, column: int) -> int:
        """That of a column, from 0, where trials have several."""
        return 0 if self.trial_ends is None else int(self.trial_ends[:-1].searchsorted(column))

    def stage_name(self, stage: int) -> str:
        return self.stage_names[stage] if self.stage_names else str(stage + 1)

    def stage_label(self, stage: int) -> str:
        """The stage's name in a sentence."""
        return self.stage_names[stage] if self.stage_names else f"stage {stage + 1}"

    def base(self, unit: int) -> int:
        return base_of(unit, self.context)

    def column_of(self, reading: Reading) -> int:
        return int(self.ends[-1 if reading.stage is None else reading.stage])

    def units_meant(self, reading: Reading) -> tuple[list[int], Array]:
        """The units that a reading means, and which of them it means in each order.

        A unit that holds no context channel gains the context that was last active.
        """
        unit = self.channels.set_of(reading.channels)
        contexts = [
            0 if unit & self.context else event.cues & self.context for event in self.events
        ]
        distinct = {context: at for at, context in enumerate(dict.fromkeys([0, *contexts]))}
        seen = np.array([distinct[each] for each in contexts], np.min_scalar_type(len(distinct)))
        past = seen[self.orders[: self.column_of(reading)]][::-1]
        past = np.vstack([past, np.zeros(self.order_count, seen.dtype)])
        last = past[(past > 0).argmax(axis=0), np.arange(self.order_count)]
        used = np.bincount(last, minlength=len(distinct)) > 0
        units = [unit | context for context, at in distinct.items() if used[at]]
        return units, (used.cumsum() - 1)[last]

    def event_name(self, event: Event) -> str:
        if event.cues:
            return self.channels.name(event.cues) + "-+?"[event.outcome]
        return ("rest", "F alone", "probe")[event.outcome]

    @cached_property
    def cue_sets(self) -> list[int]:
        """Each set of channels that some column holds, once."""
        return list(dict.fromkeys(event.cues for event in self.events if event.cues))


def lay_out(table: Table, name: str) -> Columns:
    group, settings = table.groups[name], table.settings[name]
    context_names = context_of(table, group)
    own = group.channels
    if group.context_first:
        own = tuple(dict.fromkeys([*(c for c in context_names if c in own), *own]))
    if any(name == "start" for name, _ in settings.given()):  # it holds without any trial
        absent = (name for name in table.channel_names if name not in own)
        own += tuple(name for name in absent if settings.entry("start", name))
    channels = Channels(own, table.channels)
    context, trials = channels.set_of(context_names), group.trials
    if own != group.channels:
        written = Channels(group.channels, table.channels)
        trials = tuple(
            tuple(e._replace(cues=channels.set_of(written.members(e.cues))) for e in trial)
            for trial in trials
        )

    count = settings.value(General.orders) if group.shuffles else 1
    limits.TRACE.check(count * length(table, group), group.place)
    orders = _shuffled(group, count, settings.value(General.seed))
    idle, duration = settings.value(General.idle), settings.value(General.duration)
    if _is_a_column_a_trial(table, group):
        events, ends = tuple(trial[0] for trial in trials), group.ends
        responses, trial_ends = group.responses, None
    else:
        events, orders, stops = _spread(
            orders, [_stretches(t, context, idle, duration) for t in trials]
        )
        ends, responses = np.append(0, stops)[group.ends], None
        trial_ends = stops if duration > 1 or any(len(trial) > 1 for trial in trials) else None
        if group.responses is not None:  # each is given as its trial begins
            responses = np.full(stops[-1], np.nan)
            responses[np.append(0, stops[:-1])] = group.responses
    taught = channels.set_of(context_of(table, without_probes(group)))
    return Columns(
        channels,
        context,
        taught,
        events,
        orders.T,
        ends,
        table.stage_names(name),
        responses,
        trial_ends,
    )


def length(table: Table, group: Group) -> int:
    """How many columns a group will have, without laying them out."""
    if _is_a_column_a_trial(table, group):
        return len(group.sequence)
    timing = [table.settings[group.name].value(each) for each in (General.idle, General.duration)]
    widths = [sum(count for _, count in _stretches(trial, 0, *timing)) for trial in group.trials]
    return int(np.bincount(group.sequence, minlength=len(widths)) @ widths)


def context_of(table: Table, group: Group) -> tuple[str, ...]:
    """The channels named as context or, by default, X if no cue ever comes without it."""
    named: tuple[str, ...] | None = table.settings[group.name].value(General.context)
    if named is not None:
        return named
    x = 1 << group.channels.index("X") if "X" in group.channels else 0
    events = (event for trial in group.trials for event in trial if event.cues)
    return ("X",) if x and all(event.cues & x for event in events) else ()


def without_probes(group: Group) -> Group:
    """Only as far as its kinds of trial go."""
    taught = (t for t in group.trials if any(event.outcome != Outcome.PROBE for event in t))
    return group._replace(trials=tuple(taught))


def _is_a_column_a_trial(table: Table, group: Group) -> bool:
    settings = table.settings[group.name]
    is_plain = (settings.value(General.idle), settings.value(General.duration)) == (0, 1)
    return is_plain and all(len(trial) == 1 for trial in group.trials)


def _stretches(trial: Trial, context: int, idle: int, duration: int) -> list[tuple[Event, int]]:
    """A trial's columns, as counts of alike ones. F comes in the last column of its period."""
    stretches = []
    for event in trial:
        is_brief = event.outcome == Outcome.PROBE or (event.is_rest and len(trial) == 1)
        if duration > 1 and not is_brief:
            stretches.append((Event(event.cues, Outcome.NOTHING), duration - 1))
        stretches.append((event, 1))
    if idle and any(event.outcome != Outcome.PROBE and not event.is_rest for event in trial):
        last = next((event.cues for event in reversed(trial) if event.cues), 0)
        stretches.append((Event(last & context, Outcome.NOTHING), idle))
    return stretches


def _spread(
    orders: Array, trials: list[list[tuple[Event, int]]]
) -> tuple[tuple[Event, ...], Array, Array]:
    """The kinds of column, the orders as columns, and where each trial of the first one ends."""
    kinds = dict.fromkeys(trial[0][0] for trial in trials)
    kinds.update(dict.fromkeys(event for trial in trials for event, _ in trial))
    index = {event: at for at, event in enumerate(kinds)}
    events, counts = zip(
        *((index[e], count) for trial in trials for e, count in trial), strict=True
    )
    columns = np.array(events, np.min_scalar_type(len(kinds))).repeat(counts)  # of every kind
    widths = np.array([sum(count for _, count in trial) for trial in trials], np.int32)
    taken = widths[orders.ravel()]
    stops = taken.cumsum(dtype=np.int32)
    sources = (widths.cumsum(dtype=np.int32)[orders.ravel()] - stops).repeat(taken)
    sources += np.arange(len(sources), dtype=np.int32)
    return tuple(kinds), columns[sources].reshape(len(orders), -1), stops[: orders.shape[1]]


def _shuffled(group: Group, count: int, seed: int) -> Array:
    """Orders × trials. An order is the same however many follow it."""
    if not group.shuffles:
        return group.sequence[None]
    orders = np.tile(group.sequence.astype(np.min_scalar_type(len(group.trials))), (count, 1))
    # NumPy promises that a bit generator's raw stream never changes, unlike its shuffles.
    # So each trial rides in the low bits of a random key, and the keys are sorted.
    low, stream = (1 << len(group.trials).bit_length()) - 1, np.random.PCG64(seed)
    at_once = _KEYS_AT_ONCE // len(group.sequence) + 1
    for some in np.split(orders, range(at_once, count, at_once)):
        keys = stream.random_raw(some.shape).view(np.int64)
        keys &= ~low
        keys |= group.sequence
        for start, stop, blocks in group.shuffles:
            keys[:, start:stop].reshape(len(some), blocks, -1).sort()
        np.bitwise_and(keys, low, out=some, casting="unsafe")
    return orders
