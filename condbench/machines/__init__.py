"""The learning rules. To add one, write its file and list its class here."""

from typing import Any

from condbench.design.settings import General, HasSettings, Setting
from condbench.machines.configural import Configural
from condbench.machines.contrast import Contrast
from condbench.machines.counting import Counting
from condbench.machines.depth import Depth
from condbench.machines.kalman import Kalman
from condbench.machines.machine import Machine
from condbench.machines.mackintosh import Mackintosh
from condbench.machines.pearce_hall import PearceHall
from condbench.machines.rescorla_wagner import RescorlaWagner
from condbench.machines.surprise import Surprise

MACHINES: dict[str, type[Machine]] = {
    machine.name: machine
    for machine in (
        Counting,
        Contrast,
        Surprise,
        Depth,
        RescorlaWagner,
        PearceHall,
        Mackintosh,
        Configural,
        Kalman,
    )
}

OWNERS: dict[str, type[HasSettings]] = {"every machine": General, **MACHINES}

# Machines that share a name may differ in its default, but not in what it accepts.
SETTINGS: dict[str, Setting[Any]] = {
    name: setting for owner in OWNERS.values() for name, setting in owner.settings.items()
}


def settings_of(machine: type[Machine]) -> dict[str, Setting[Any]]:
    """Every setting that bears on a run of this machine."""
    return machine.settings | General.settings
