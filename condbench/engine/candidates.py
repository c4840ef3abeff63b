"""Participants × candidate settings as one batch, through a machine's own `step`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import SettingKey
from condbench.engine import divergence
from condbench.engine.batch import Segment
from condbench.engine.cohort import Cohort, Member
from condbench.engine.scan import quietly
from condbench.engine.timeline import Timeline, watching
from condbench.machines.machine import Machine


class Candidates:
    def __init__(self, members: Sequence[Member]) -> None:
        """The members are alike enough for one cohort. Its axis of orders holds the candidates."""
        self._first, self._count = members[0], len(members)
        self._batch = Cohort(members, orders=2).batch(slice(1))

    @quietly
    def v(self, values: Mapping[SettingKey, Array]) -> tuple[Array, Array]:
        """v as participants × columns × candidates, and which of the runs diverge."""
        shape = np.shape(next(iter(values.values()), np.zeros((self._count, 1))))
        own = shape[-len(self._batch.shape) :]  # one participant needs no axis
        values = {head: each.reshape(own) for head, each in values.items()}
        segments = [Segment(start, self._with(m, values, own)) for start, m in self._batch.segments]
        timeline = Timeline(replace(self._batch, segments=segments, shape=own), room=1)
        v = np.empty((shape[0], len(self._batch), shape[1]))
        into = v.swapaxes(0, 1)[np.newaxis] if len(own) > 1 else v
        for _ in timeline.follow(watching(lambda machine, state, terms: terms["v"]), 1, into):
            pass
        is_huge = divergence.is_huge(timeline, len(self._batch))
        return v, (divergence.overshoots(timeline.batch) | is_huge).reshape(shape)

    def _with(
        self, machine: Machine, values: Mapping[SettingKey, Array], shape: tuple[int, ...]
    ) -> Machine:
        whole = {head.setting.attribute: each for head, each in values.items() if not head.channel}
        for setting in machine.settings.values():  # as beta-off follows beta
            leader = getattr(setting.default, "attribute", None)
            if leader in whole and not self._first.settings.entry(setting.name):
                whole.setdefault(setting.attribute, whole[leader])
        by_learner: dict[str, Array] = {}
        for (setting, channel, _, _), each in values.items():
            learner = channel and self._first.columns.channels.find(channel)
            name = setting.attribute
            if learner and learner in machine.sets.index:
                blank = np.zeros((len(machine.sets), *shape))
                rows = by_learner.setdefault(name, blank + whole.get(name, getattr(machine, name)))
                rows[machine.sets.index[learner]] = each
        return machine.with_values(whole, by_learner)
