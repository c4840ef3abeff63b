"""The public names, but for those of fitting and of the screen."""

from condbench.api.functions import check, from_trials, load, parse, run, sweep
from condbench.api.run import Run, tidy
from condbench.design.columns import Amounts
from condbench.design.errors import InputError
from condbench.design.settings import Number, Range, Switch, Whole
from condbench.design.table import Table
from condbench.engine.frame import Frame
from condbench.machines.column import Column, Learners
from condbench.machines.machine import LEARNER, ChannelMachine, Machine, State, Terms
from condbench.results.claims import Verdict

__all__ = [
    "LEARNER",
    "Amounts",
    "ChannelMachine",
    "Column",
    "Frame",
    "InputError",
    "Learners",
    "Machine",
    "Number",
    "Range",
    "Run",
    "State",
    "Switch",
    "Table",
    "Terms",
    "Verdict",
    "Whole",
    "check",
    "from_trials",
    "load",
    "parse",
    "run",
    "sweep",
    "tidy",
]
