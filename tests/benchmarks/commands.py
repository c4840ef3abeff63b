"""Whole commands, start-up included."""

import sys
from pathlib import Path
from statistics import median

from tests.benchmarks.timing import (
    WIDE_PALMS_FILE,
    against,
    at_most,
    best,
    command,
    peak_megabytes,
    random_rows,
)
from tests.terminal import CONDBENCH


def measure(folder):
    run = command(Path(sys.executable).with_name("condbench"), "run", "kamin", "--format", "json")
    numpy = command(sys.executable, "-c", "import numpy")
    turns = [(best(run, 1), best(numpy, 1)) for _ in range(30)]  # so that both meet the same load
    ours, theirs = map(median, zip(*turns, strict=True))
    job = "run kamin --format json, against importing NumPy"
    yield at_most(job, ours / theirs, 1.5, "×", against(ours, theirs))
    yield at_most("score", 1e3 * best(command(*CONDBENCH, "score")), 3_000, " ms")
    (path := folder / "wide.txt").write_text("G | ABCDEGHIJKLMNOPQ+\n")
    yield at_most(
        "run, one trial of 16 cues", 1e3 * best(command(*CONDBENCH, "run", path)), 1_500, " ms"
    )
    path.write_text("orders: 1000000\nG | rand/10XA+/10XAB-\n")
    peak = peak_megabytes(*CONDBENCH, "show", path)
    yield at_most("show, 1,000,000 orders of 20 trials: memory", peak, 500, " MB")
    (path := folder / "long.txt").write_text(random_rows(1_000_000, "XAB"))
    (wide := folder / "wide.rw").write_text(WIDE_PALMS_FILE)
    for job, words in {
        "score --grid": ("score", "--grid"),
        "run, a PALMS file of 338 cues and 200 orders": ("run", wide),
        "fit simulated-ratings": ("fit", "simulated-ratings"),
        "show kamin": ("show", "kamin"),
        "sweep kamin, 1,000 rates": ("sweep", "kamin", "rate=0:1:1000"),
        "show, 1,000,000 columns": ("show", path),
        "rows, 1,000,000 columns": ("rows", path),
        "run as CSV, 8,000,000 lines": ("run", path, "--machine", "surprise", "--format", "csv"),
    }.items():
        yield job, f"{1e3 * best(command(*CONDBENCH, *words), 1):,.0f} ms", "", None
