"""Prints every benchmark: python -m tests.benchmarks [engine] [screen] [commands] [scaling]."""

import platform
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks import commands, engine, scaling, screen

PARTS = {"screen": screen, "commands": commands, "engine": engine, "scaling": scaling}

print(f"Python {platform.python_version()}, NumPy {np.__version__}, {platform.machine()}")
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}")
        for job, figure, target, met in PARTS[name].measure(Path(folder)):
            verdict = {True: "", False: "  MISSED", None: ""}[met]
            print(f"  {job:58}{figure:>34}  {target}{verdict}", flush=True)
