"""Runs each command, and steps the bench, on the condbench that is installed."""

import asyncio
import contextlib
import io
import shlex
import sys
import tempfile

import numpy as np

import condbench
from condbench.cli import main

COMMANDS = """
list
check blocking
score
score kamin --grid
run kamin
run dopamine --format csv
run blocking --set orders=3 --format json
run kamin --format steps
rows generalisation-gradient
sweep kamin rate=0.05:1:20
show kamin --format svg
show dopamine --column 804 --size 120x40
show brief-cue --column end --view steps
show bellingham-1985-negative --column end
show brandon-2000 --column end --view tests
show kamin --column end --view machines
plot kamin -o kamin.png
plot dopamine -o dopamine.svg
fit simulated-ratings
fit simulated-ratings --machine rescorla-wagner --intervals --format trials
fit wagner-1967 --machine surprise
plot simulated-ratings --fit --machine rescorla-wagner -o fit.pdf
recover simulated-ratings --machine rescorla-wagner --machine kalman
"""


async def step_the_bench() -> None:
    async with condbench.bench("kamin").run_test() as pilot:
        await pilot.press("right", "tab", "m", "c", "question_mark", "right", "question_mark")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for command in COMMANDS.strip().splitlines():
        with contextlib.redirect_stdout(io.StringIO()):
            if main(shlex.split(command)):
                sys.exit(f"condbench {command} failed")
    for machine in ("depth", "td"):  # a long run, and a wide one
        condbench.run(condbench.parse("idle: 1\nG | rand/2000XA>X+/2000XB-"), machine)
    trials = "/".join(f"(c{n})(c{n + 1})+" for n in range(99))
    condbench.run(condbench.parse(f"orders: 20\nG | rand/{trials}"))
    asyncio.run(step_the_bench())
print(f"The commands ran on Python {sys.version.split()[0]} and NumPy {np.__version__}.")
