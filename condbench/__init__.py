"""A lab bench for conditioning experiments.

runs = condbench.run(condbench.load("kamin"), "rescorla-wagner", alpha={"A": 0.3})
runs["Blocking group"].w["B"]
"""

from condbench.api import check, run, sweep
from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.design.version import VERSION
from condbench.engine.frame import Frame, Unit
from condbench.engine.run import Run
from condbench.reader.parse import load, parse
from condbench.results.claims import Verdict

__version__ = VERSION
__all__ = [
    "Frame",
    "InputError",
    "Run",
    "Table",
    "Unit",
    "Verdict",
    "check",
    "load",
    "parse",
    "run",
    "sweep",
]
