"""What the machines share whose channels each have an α that changes."""

from collections.abc import Mapping

from condbench.design.settings import Number
from condbench.machines.machine import BY_LEARNER, Axes, ChannelMachine, State


def attention_setting(default: float, grid: tuple[float, ...] = ()) -> Number:
    return Number(default, "a channel's α at the start", scope="channel", grid=grid)


class Attending(ChannelMachine):
    state: Mapping[str, Axes] = {"w": BY_LEARNER, "attention": BY_LEARNER}
    traces: Mapping[str, str] = {"attention": "α, attention"}

    attention = attention_setting(0.5)

    def blank(self, zeros: State) -> State:
        return super().blank(zeros) | {"attention": zeros["attention"] + self.attention}
