"""A design and its settings become columns. Nothing later knows how a group was written."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property

import numpy as np

from condbench.design import limits
from condbench.design.channels import Channels, base_of
from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, General, plainly
from condbench.design.table import Event, Group, Observed, Outcome, Reading, Table, Trial
from condbench.design.text import counted


class Amounts(Flag):
    """The ways in which a channel may be more than just on or off."""

    NONE = 0
    SIZES = auto()  # of F, above 0
    NEGATIVE_SIZES = auto()
    LEVELS = auto()  # of cues

    @classmethod
    def used_by(cls, events: Iterable[Event]) -> "Amounts":
        found = {(e.size > 0 and e.size != 1, e.size < 0, bool(e.levels)) for e in events}
        return cls(sum(flag.value for flag, *uses in zip(cls, *found, strict=False) if any(uses)))


@dataclass(frozen=True, eq=False)
class Columns:
    """A group, column by column. Columns count from 1 and stages from 0."""

    place: Place  # of its group
    channels: Channels
    context: int
    taught_context: int  # as it would be without the probes, which must not change what is learned
    events: tuple[Event, ...]  # each kind, once
    orders: Array  # columns × orders, of indices into `events`
    planned: Array  # the same shape, with a number for each moment of each kind of trial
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

    def stages(self) -> Array:
        """The stage of every column."""
        return self.ends.searchsorted(np.arange(len(self)) + 1)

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

    def blocks(self, observed: Observed) -> Array:
        """The columns behind each observed figure, from 0, as orders × figures × columns."""
        sets = [*map(self.channels.set_of, observed.cue_sets)]
        alike = {c for c in self.cue_sets for s in sets if c & (s | ~self.context) == s}
        is_picked = np.array([event.cues in alike for event in self.events])[self.orders.T]
        if observed.stages is not None:
            is_picked &= np.isin(self.stages(), observed.stages)
        places, count = is_picked.nonzero()[1].reshape(self.order_count, -1), len(observed.figures)
        if not places.size:
            raise InputError("no column here has just these cues", observed.place)
        if places.shape[1] % count:
            cause = f"{counted(places.shape[1], 'column')} cannot be cut into {count} equal blocks"
            raise InputError(cause, observed.place, "Give a figure, or NA, for each block.")
        return places.reshape(self.order_count, count, -1)

    def event_name(self, event: Event) -> str:
        """As a trial list writes it, such as `XA+`, `(A=0.5)B+(2)` or `rest`."""
        size = "" if event.size == 1 else f"({plainly(event.size)})"
        if not event.cues:
            return ("rest", f"F{size} alone", "probe")[event.outcome]
        cues = self.channels.name(event.cues)
        if event.levels:
            named = zip(self.channels.members(event.cues), event.levels, strict=True)
            parts = (name if level == 1 else f"{name}={plainly(level)}" for name, level in named)
            cues = "".join(part if len(part) == 1 else f"({part})" for part in parts)
        return cues + "-+?"[event.outcome] + size

    @cached_property
    def cue_sets(self) -> list[int]:
        """Each set of channels that some column holds, once."""
        return list(dict.fromkeys(event.cues for event in self.events if event.cues))

    @cached_property
    def amounts(self) -> Amounts:
        return Amounts.used_by(self.events)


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
        trials = tuple(tuple(_moved(e, written, channels) for e in trial) for trial in trials)

    count = settings.value(General.orders) if group.is_random else 1
    limits.TRACE.check(count * length(table, group), group.place)
    seed = settings.value(General.seed)
    orders = planned = trial_orders = _shuffled(group, count, seed)
    idle, duration = settings.value(General.idle), settings.value(General.duration)
    if _is_a_column_a_trial(table, group):
        events, ends = tuple(trial[0] for trial in trials), group.ends
        responses, trial_ends = group.responses, None
    else:
        events, orders, planned, stops = _spread(
            orders, [_stretches(t, context, idle, duration) for t in trials]
        )
        ends, responses = np.r_[0, stops][group.ends], None
        trial_ends = stops if duration > 1 or any(len(trial) > 1 for trial in trials) else None
        if group.responses is not None:  # each is given as its trial begins
            responses = np.full(stops[-1], np.nan)
            responses[np.r_[0, stops[:-1]]] = group.responses
    if group.has_chance:
        events, orders = _drawn(events, orders, _fails(trials, trial_orders, seed))
    taught = channels.set_of(context_of(table, without_probes(group)))
    return Columns(
        group.place,
        channels,
        context,
        taught,
        events,
        orders.T,
        planned.T,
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
    events = (event for event in group.events if event.cues)
    return ("X",) if x and all(event.cues & x for event in events) else ()


def without_probes(group: Group) -> Group:
    """The group with only those kinds of trial that teach. Its sequence no longer fits them."""
    taught = (t for t in group.trials if not all(event.is_probe for event in t))
    return group._replace(trials=tuple(taught))


def _is_a_column_a_trial(table: Table, group: Group) -> bool:
    settings = table.settings[group.name]
    is_plain = (settings.value(General.idle), settings.value(General.duration)) == (0, 1)
    return is_plain and all(len(trial) == 1 for trial in group.trials)


def _stretches(trial: Trial, context: int, idle: int, duration: int) -> list[tuple[Event, int]]:
    """A trial's columns, as counts of alike ones. F comes in the last column of its period."""
    stretches = []
    for event in trial:
        is_brief = event.is_probe or (event.is_rest and len(trial) == 1)
        if duration > 1 and not is_brief:
            stretches.append((_without_f(event), duration - 1))
        stretches.append((event, 1))
    if idle and not all(event.is_probe or event.is_rest for event in trial):
        last = next((event for event in reversed(trial) if event.cues), trial[-1])
        stretches.append((_without_f(last, context), idle))
    return stretches


def _without_f(event: Event, kept: int = -1) -> Event:
    """The event's cues, or those of them in `kept`, at their levels."""
    levels = tuple(level for place, level in event.cue_levels.items() if kept >> place & 1)
    return Event(event.cues & kept, Outcome.NOTHING, levels=levels if {*levels} - {1} else ())


def _moved(event: Event, old: Channels, new: Channels) -> Event:
    """The event, with its cues and their levels in another order of the channels."""
    cues = new.set_of(names := old.members(event.cues))
    by_name = dict(zip(names, event.levels, strict=False))
    levels = tuple(by_name[name] for name in new.members(cues)) if by_name else ()
    return event._replace(cues=cues, levels=levels)


def _spread(
    orders: Array, trials: list[list[tuple[Event, int]]]
) -> tuple[tuple[Event, ...], Array, Array, Array]:
    """The kinds of column; the orders as columns, and as moments of their kinds of trial; and
    where each trial of the first order ends.
    """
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
    moments = sources.astype(np.min_scalar_type(len(columns))).reshape(len(orders), -1)
    return tuple(kinds), columns[moments], moments, stops[: orders.shape[1]]


def _shuffled(group: Group, count: int, seed: int) -> Array:
    """Orders × trials. An order is the same however many follow it."""
    if not group.shuffles:
        return np.broadcast_to(group.sequence, (count, len(group.sequence)))
    orders = np.tile(group.sequence.astype(np.min_scalar_type(len(group.trials))), (count, 1))
    # NumPy promises that a bit generator's raw stream never changes, unlike its shuffles.
    # So each trial rides in the low bits of a random key, and the keys are sorted.
    low, stream = (1 << len(group.trials).bit_length()) - 1, np.random.PCG64(seed)
    at_once = limits.AT_ONCE // len(group.sequence) + 1
    for some in np.split(orders, range(at_once, count, at_once)):
        keys = stream.random_raw(some.shape).view(np.int64)
        keys &= ~low
        keys |= group.sequence
        for start, stop, blocks in group.shuffles:
            keys[:, start:stop].reshape(len(some), blocks, -1).sort()
        np.bitwise_and(keys, low, out=some, casting="unsafe")
    return orders


def _fails(trials: tuple[Trial, ...], orders: Array, seed: int) -> Array:
    """For each period with a chance, order by order: whether its F fails to come.

    Every period has a draw, by its place in its order. So the draws are the same whatever the
    other trials bring, and at any `idle` or `duration`.
    """
    events, periods, *_ = _spread(orders, [[(event, 1) for event in trial] for trial in trials])
    chances = np.array([event.chance for event in events])[periods]
    draws = (np.random.PCG64(seed).jumped().random_raw(periods.shape) >> 11) / 2**53
    fails: Array = (draws >= chances)[chances < 1]
    return fails


def _drawn(
    events: tuple[Event, ...], orders: Array, fails: Array
) -> tuple[tuple[Event, ...], Array]:
    """The kinds of column and the orders, once each chance has come off or failed."""
    kinds: dict[Event, int] = {}
    comes = [kinds.setdefault(event._replace(chance=1.0), len(kinds)) for event in events]
    failed = [
        kinds.setdefault(_without_f(event), len(kinds)) if event.chance < 1 else 0
        for event in events
    ]
    drawn = np.array(comes, np.min_scalar_type(len(kinds)))[orders]
    by_chance = np.array([event.chance < 1 for event in events])[orders]
    drawn[by_chance] = np.where(fails, np.array(failed)[orders[by_chance]], drawn[by_chance])
    return tuple(kinds), drawn
