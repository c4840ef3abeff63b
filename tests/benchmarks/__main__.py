"""Prints every benchmark: python -m tests.benchmarks [PART]…, such as screen or engine."""

import platform
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np

from tests.benchmarks import commands, engine, fitting, scaling, screen

PARTS = {
    part.__name__.split(".")[-1]: part for part in (screen, commands, engine, fitting, scaling)
}

warnings.filterwarnings("ignore", "td needs a duration")
print(f"Python {platform.python_version()}, NumPy {np.__version__}, {platform.machine()}")
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}")
        for job, figure, target, met in PARTS[name].measure(Path(folder)):
            verdict = {True: "", False: "  MISSED", None: ""}[met]
            print(f"  {job:58}{figure:>34}  {target}{verdict}", flush=True)
