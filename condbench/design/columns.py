"""A design and its settings become columns. Nothing later knows how a group was written."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from condbench.design import limits
from condbench.design.channels import Channels
from condbench.design.settings import Array, General
from condbench.design.table import Group, Outcome, Reading, Table, Trial


@dataclass(frozen=True, eq=False)
class Columns:
    """A group, column by column. Columns count from 1 and stages from 0."""

    channels: Channels
    context: int
    trials: tuple[Trial, ...]  # each kind, once
    orders: Array  # columns × orders, of indices into `trials`
    ends: Array  # the last column of each stage
    stage_names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.orders)

    @property
    def order(self) -> Array:
        """The first order, which the strip and the lattice show."""
        return self.orders[:, 0]

    def trial(self, column: int) -> Trial:
        return self.trials[int(self.orders[column - 1, 0])]

    def stage(self, column: int) -> int:
        return int(self.ends.searchsorted(column))

    def stage_name(self, stage: int) -> str:
        return self.stage_names[stage] if self.stage_names else str(stage + 1)

    def stage_label(self, stage: int) -> str:
        """The stage's name in a sentence."""
        return self.stage_names[stage] if self.stage_names else f"stage {stage + 1}"

    def base(self, unit: int) -> int:
        """What a unit is weighed against: its context, if it holds a cue."""
        return unit & self.context if unit & ~self.context else 0

    def column_of(self, reading: Reading) -> int:
        return int(self.ends[-1 if reading.stage is None else reading.stage])

    def units_meant(self, reading: Reading) -> tuple[list[int], Array]:
        """The units that a reading means, and which of them it means in each order.

        A unit that holds no context channel gains the context that was last active.
        """
        unit, count = self.channels.set_of(reading.channels), self.orders.shape[1]
        contexts = [0 if unit & self.context else t.cues & self.context for t in self.trials]
        distinct = {context: at for at, context in enumerate(dict.fromkeys([0, *contexts]))}
        seen = np.array([distinct[each] for each in contexts], np.min_scalar_type(len(distinct)))
        past = np.vstack(
            [seen[self.orders[: self.column_of(reading)]][::-1], seen[:1].repeat(count) * 0]
        )
        used, meant = np.unique(past[(past > 0).argmax(axis=0), range(count)], return_inverse=True)
        return [unit | context for context, at in distinct.items() if at in used], meant

    def trial_name(self, trial: Trial) -> str:
        if trial.cues:
            return self.channels.name(trial.cues) + "-+?"[trial.outcome]
        return ("rest", "F alone", "probe")[trial.outcome]

    @cached_property
    def cue_sets(self) -> list[int]:
        """Each set of channels that some column holds, once."""
        return list(dict.fromkeys(trial.cues for trial in self.trials if trial.cues))


def lay_out(table: Table, name: str) -> Columns:
    group, settings = table.groups[name], table.settings[name]
    context_names = context_of(table, group)
    own = group.channels
    if group.context_first:
        own = tuple(dict.fromkeys([*(c for c in context_names if c in own), *own]))
    channels = Channels(own, table.channels)
    context = channels.set_of(context_names)
    trials = group.trials
    if own != group.channels:
        written = Channels(group.channels, table.channels)
        trials = tuple(Trial(channels.set_of(written.members(c)), o) for c, o in trials)

    count = settings.value(General.orders) if group.shuffles else 1
    limits.TRACE.check(count * length(table, group), group.place)
    orders, ends = _shuffle(group, count, settings.value(General.seed)), group.ends
    if idle := settings.value(General.idle):
        kinds = {trial: kind for kind, trial in enumerate(trials)}
        spaced = _takes_idle(group)
        fillers = [
            kinds.setdefault(Trial(trial.cues & context, Outcome.NOTHING), len(kinds)) if on else 0
            for trial, on in zip(trials, spaced, strict=True)
        ]
        trials, given = tuple(kinds), orders.ravel()
        widths = 1 + idle * spaced[given]
        stops = widths.cumsum()
        filled = np.array(fillers)[given].repeat(widths)
        filled[stops - widths] = given
        orders, ends = filled.reshape(count, -1), np.append(0, stops)[ends]
    return Columns(channels, context, trials, orders.T, ends, table.stage_names(name))


def length(table: Table, group: Group) -> int:
    """How many columns a group will have, without laying them out."""
    idle: int = table.settings[group.name].value(General.idle)
    return len(group.sequence) + (idle and idle * int(_takes_idle(group)[group.sequence].sum()))


def context_of(table: Table, group: Group) -> tuple[str, ...]:
    """The channels named as context or, by default, X if no cue ever comes without it."""
    named: tuple[str, ...] | None = table.settings[group.name].value(General.context)
    if named is not None:
        return named
    x = 1 << group.channels.index("X") if "X" in group.channels else 0
    return ("X",) if x and all(trial.cues & x for trial in group.trials if trial.cues) else ()


def _takes_idle(group: Group) -> Array:
    return np.array([not t.is_rest and t.outcome != Outcome.PROBE for t in group.trials])


def _shuffle(group: Group, count: int, seed: int) -> Array:
    """Orders × trials. An order is the same however many follow it."""
    if not group.shuffles:
        return group.sequence[None]
    orders = np.tile(group.sequence, (count, 1))
    # NumPy promises that a bit generator's raw stream never changes, unlike its shuffles.
    # So each trial rides in the low bits of a random key, and the keys are sorted.
    low = (1 << len(group.trials).bit_length()) - 1
    keys = np.random.PCG64(seed).random_raw(orders.shape).view(np.int64)
    keys &= ~low
    keys |= orders
    for start, stop, blocks in group.shuffles:
        shuffled = np.sort(keys[:, start:stop].reshape(count, blocks, -1))
        orders[:, start:stop] = shuffled.reshape(count, -1) & low
    return orders
