"""Fills a machine in with a group's settings, shaped for a batch of runs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from condbench.design.settings import Array, Setting
from condbench.design.table import Settings
from condbench.machines.machine import Machine


def bind(
    machine: type[Machine],
    settings: Settings,
    channels: Sequence[str],
    stage: int,
    picks: Array | int,
    batch_axes: int,
) -> Machine:
    """`picks` says which value of a sweep each run along the last batch axis takes."""

    def value(setting: Setting[Any], scope: str | int | None = None) -> Any:
        given = settings.value(setting, scope)
        return given[picks] if isinstance(given, np.ndarray) else given

    def by_channel(setting: Setting[Any]) -> Array:
        values = np.array(np.broadcast_arrays(*(value(setting, name) for name in channels)))
        return np.expand_dims(values, tuple(range(1, batch_axes + 2 - values.ndim)))

    return machine(
        {
            setting.attribute: by_channel(setting)
            if setting.scope == "channel" and settings.scopes(setting.name)
            else value(setting, stage)
            for setting in machine.settings.values()
        }
    )


def spells(machine: type[Machine], settings: Settings, ends: Array) -> list[int]:
    """The first column of each stretch over which the settings hold still, from 0."""
    staged = [setting for setting in machine.settings.values() if setting.scope == "stage"]
    stages = {int(stage) for setting in staged for stage in settings.scopes(setting.name)}
    edges = {int(ends[at]) for stage in stages for at in (stage - 1, stage) if at >= 0}
    return sorted({0} | edges - {int(ends[-1])})
