"""The learning rules, in the order in which they are offered."""

from typing import Any

from condbench.design.settings import General, HasSettings, Setting
from condbench.design.table import Table
from condbench.machines.associability import Associability
from condbench.machines.configural import Configural
from condbench.machines.contrast import Contrast
from condbench.machines.counting import Counting
from condbench.machines.counts import Counts, KeepsCounts
from condbench.machines.depth import Depth
from condbench.machines.floor import Floor
from condbench.machines.hybrid import Hybrid
from condbench.machines.kalman import Kalman
from condbench.machines.machine import Machine
from condbench.machines.mackintosh import Mackintosh
from condbench.machines.mackintosh_extended import MackintoshExtended
from condbench.machines.mlab import Mlab
from condbench.machines.pearce_hall import PearceHall
from condbench.machines.promise import Promise
from condbench.machines.recall import Recall
from condbench.machines.rescorla_wagner import RescorlaWagner
from condbench.machines.surprise import Surprise
from condbench.machines.td import Td

_PAPER = (Counting, Contrast, Surprise, Depth)
_RIVALS = (RescorlaWagner, PearceHall, Mackintosh, Configural, Kalman, Associability)
_OF_PALMS = (MackintoshExtended, Hybrid, Mlab)
MACHINES: dict[str, type[Machine]] = {
    machine.name: machine for machine in (*_PAPER, *_RIVALS, *_OF_PALMS, Td, Floor, Promise, Recall)
}

# What `fit` tries unless told otherwise. Of two that fit alike, the earlier wins.
USUAL_FITS = tuple(machine.name for machine in (*_RIVALS, Surprise, Depth, Counting))

OWNERS: dict[str, type[HasSettings]] = {"every machine": General, **MACHINES}

# Machines that share a name may differ in its default, but not in what it accepts.
SETTINGS: dict[str, Setting[Any]] = {
    name: setting for owner in OWNERS.values() for name, setting in owner.settings.items()
}

# The engine's shortcuts assume things of these very classes, and the tests hold them to it. A
# subclass or a copy may differ in any way, so nothing is assumed of it.
_BUILT_IN = {*MACHINES.values(), Counts}
_LOCAL = _BUILT_IN - {Configural, Kalman, Td, Recall}
_STEADY = _BUILT_IN - {PearceHall, MackintoshExtended, Hybrid}  # these jump where δ is 0


def is_built_in(machine: type[Machine]) -> bool:
    return machine in _BUILT_IN


def is_local(machine: Machine) -> bool:
    """Whether a step is known to read and change only the learners that are lit."""
    return type(machine) in _LOCAL and not (isinstance(machine, KeepsCounts) and machine.fades)


def is_steady(machine: Machine) -> bool:
    """Whether a state that is off by rounding is known to give figures that are off by no more."""
    return type(machine) in _STEADY


def settings_of(machine: type[Machine]) -> dict[str, Setting[Any]]:
    """Every setting that bears on a run of this machine."""
    return machine.settings | General.settings


def machine_of(table: Table) -> type[Machine]:
    """A built-in machine by its name, or the caller's own class."""
    chosen = table.value(General.machine)
    return MACHINES[chosen] if isinstance(chosen, str) else chosen
