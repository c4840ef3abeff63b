"""How the benchmarks time things. A row is (job, figure, target, whether it is met)."""

import gc
import random
import subprocess
import sys
import time

from tests import plain
from tests.terminal import environment

# A forked child inherits its parent's peak, so a small parent stands between.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)

WIDE_PALMS_FILE = "@model=Le Pelley's Hybrid;num_trials=200\nG|20A-|rand/20A+/20B+/" + "/".join(
    f"D^{n}{'+' if n % 16 == 0 else '-'}" for n in range(336)
)


def best(work, repeats=3):
    """Seconds. The collector is off, which mostly helps the plain loops."""
    times = []
    for _ in range(repeats):
        gc.collect()
        gc.disable()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        gc.enable()
    return min(times)


def command(*words):
    silent = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    return lambda: subprocess.run(words, check=True, env=environment(), **silent)


def peak_megabytes(*words):
    peak = subprocess.check_output([sys.executable, "-c", _PEAK, *words], env=environment())
    return int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def random_rows(count, channels):
    return plain.as_rows(plain.random_columns(random.Random(1), count, channels), channels)


def at_most(job, value, limit, unit="", detail=""):
    return (
        job,
        f"{detail}{value:,.{2 if value < 2 else 1 if value < 100 else 0}f}{unit}",
        f"≤ {limit:,}{unit}",
        value <= limit,
    )


def at_least(job, value, limit, unit="", detail=""):
    return job, f"{detail}{value:,.1f}{unit}", f"≥ {limit:,}{unit}", value >= limit


def against(ours, theirs):
    return f"{1e3 * ours:,.1f} / {1e3 * theirs:,.1f} ms, "
