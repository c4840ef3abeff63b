"""Temporal differences: each moment's prediction learns from the next moment's.

    v = w·x        δ = λf + discount · v − w·x′        Δw = α · δ · z
    z ← 1 where x′ is lit, and elsewhere discount · eligibility · z

x marks a feature for each active cue, by the columns since its onset, and x′ those of the last
column. Sutton and Barto (1990), with the serial compound of Ludvig, Sutton and Kehoe (2012), or
the delay line of Dayan and Abbott (2001).
"""

from typing import Any

import numpy as np

from condbench.design import limits
from condbench.design.channels import bits
from condbench.design.columns import Amounts, Columns
from condbench.design.settings import Array, General, Number, Setting, Switch, Whole
from condbench.design.table import Group, Outcome, Settings, Table
from condbench.machines.column import Column, weighted_sum
from condbench.machines.machine import (
    BY_LEARNER,
    LEARNER,
    RATE_RANGE,
    RATES,
    ChannelMachine,
    State,
    Terms,
    lambda_setting,
)


class Td(ChannelMachine):
    about = "sees time within a trial: each moment predicts the F still to come"

    alpha = Number(0.2, "how fast a channel learns", scope="channel", grid=RATES, search=RATE_RANGE)
    discount = Number(0.9, "what F is worth one column earlier", grid=(0.5, 0.9))
    eligibility = Number(0.5, "how far an error reaches back")
    horizon = Whole(
        20,
        "the columns of a cue that are told apart; by default, enough to reach F",
        within=(1, limits.HORIZON.most),
    )
    delay_line = Switch(False, "a cue's features run on after it ends")
    lambda_ = lambda_setting()

    free = ("alpha", "discount")
    takes = Amounts.SIZES | Amounts.NEGATIVE_SIZES
    state = {**dict.fromkeys(("w", "z", "last"), (LEARNER, horizon)), "was_on": BY_LEARNER}
    terms = {"reward": (), "ahead": (), "was": (), "z": BY_LEARNER, "gain": BY_LEARNER}
    working = ("{learner}'s onset gains α·δ·z = {alpha:g} × {delta} × {z} = {gain}",)
    expectation = "all the F still to come"
    error = "F {reward:g} + {discount:g} × now {ahead} − last {was} = {delta}"
    sees_time, largest = True, 1e9

    def blank(self, zeros: State) -> State:
        w = np.array(zeros["w"])
        w[:, 0] += self.start
        return zeros | {"w": w}

    def step(self, state: State, column: Column) -> tuple[State, Terms]:
        w, last = state["w"], state["last"]
        stays_on = state["was_on"] * column.lit
        x = self._features(last, column.lit - stays_on, stays_on, column)
        v, was = _dot(w, x), _dot(w, last)
        reward = self.lambda_ * column.f
        delta = reward + self.discount * v - was
        z = np.maximum(last, self.discount * self.eligibility * state["z"])
        gain = (self.alpha * delta * z.swapaxes(0, 1)).swapaxes(0, 1)  # α may be by channel
        was_on = column.lit * (1 - column.context)  # a context starts anew each time
        terms = {"v": v, "delta": delta, "reward": reward, "ahead": v, "was": was}
        terms |= {"z": z[:, 0], "gain": gain[:, 0]}
        return {"w": w + gain, "z": z, "last": x, "was_on": was_on}, terms

    def _features(self, last: Array, onset: Array, stays_on: Array, column: Column) -> Array:
        """Each channel's first feature at its onset, and else the one after that which was lit."""
        goes_on = (1 - onset) * (1 - column.context) if self.delay_line else stays_on
        going, x = last * goes_on[:, None], np.empty(last.shape)
        x[:, 0], x[:, 1:] = onset, going[:, :-1]
        if not self.delay_line:  # the last feature lasts as long as its cue
            x[:, -1] += going[:, -1]
        return x

    @property
    def predicts_at_rest(self) -> bool:
        return self.delay_line

    def predict(self, state: State, column: Column) -> Array:
        return column.total(state["w"][:, 0])

    def trace(self, name: str, state: State, own: Array | slice) -> Array:
        return state["w"][own, 0]

    @classmethod
    def default_for(cls, setting: Setting[Any], columns: Columns, settings: Settings) -> Any:
        default = super().default_for(setting, columns, settings)
        if setting.name != cls.horizon.name or len(columns) <= default:
            return default
        needed = _longest_wait(columns, settings.value(cls.delay_line))
        limits.HORIZON.check(needed, columns.place)
        return max(default, needed)

    @classmethod
    def warnings(cls, table: Table) -> list[str]:
        if any(_f_follows_a_cue(table, group) for group in table.groups.values()):
            return []
        return [f"{cls.name} needs a duration, as no F here comes later in a trial than its cue"]


def _dot(w: Array, x: Array) -> Array:
    """w·x, over all the features of all the channels."""
    return weighted_sum(w.reshape(-1, *w.shape[2:]), x.reshape(-1, *x.shape[2:]))


def _longest_wait(columns: Columns, delay_line: bool) -> int:
    """The most columns from a cue's onset to an F that its features must reach, counting both."""
    outcomes = np.array([*(event.outcome for event in columns.events), Outcome.NOTHING], np.int8)
    # The orders go end to end, without their probes. A column of rest closes each.
    closed = np.c_[columns.orders.T, np.full(columns.order_count, -1, np.int32)].ravel()
    events = closed[outcomes[closed] != Outcome.PROBE]
    f_places = np.r_[np.flatnonzero(outcomes[events] == Outcome.F), len(events)]
    sets = {cues: at for at, cues in enumerate([0, *columns.cue_sets])}
    set_by_column = np.array([*(sets[event.cues] for event in columns.events), 0])[events]
    waits, starts = [0], [np.flatnonzero(events == -1)]
    for place in bits((1 << len(columns.channels.own)) - 1 & ~columns.taught_context):
        is_on = np.array([cues >> place & 1 for cues in sets], bool)[set_by_column]
        onsets, ends = np.flatnonzero(np.diff(is_on, prepend=False)).reshape(-1, 2).T
        first_f = f_places[f_places.searchsorted(onsets)]
        waits.append((first_f - onsets + 1).max(initial=0, where=first_f < ends))
        starts.append(onsets)
    if delay_line and len(f_places) > 1:
        onsets = np.unique(np.concatenate([[-1], *starts]))
        latest = onsets[onsets.searchsorted(f_places[:-1], "right") - 1]
        waits.append((f_places[:-1] - latest + 1).max(initial=0, where=events[latest] != -1))
    return int(max(waits))


def _f_follows_a_cue(table: Table, group: Group) -> bool:
    """Within some trial. Rows with no idle columns have no trials but what they spell out."""
    settings, trials = table.settings[group.name], group.trials
    if not group.context_first and group.responses is None and not settings.value(General.idle):
        pairs = np.unique(group.sequence[:-1] * np.int64(len(trials)) + group.sequence[1:])
        trials = tuple(trials[p // len(trials)] + trials[p % len(trials)] for p in pairs.tolist())
    has_duration = settings.value(General.duration) > 1
    return any(
        event.outcome == Outcome.F and any(each.cues for each in trial[: at + has_duration])
        for trial in trials
        for at, event in enumerate(trial)
    )
