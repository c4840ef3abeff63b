"""`condbench.fit` against a plain loop under SciPy's L-BFGS-B, from 10 starts."""

import random
import sys
import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import minimize

import condbench
from condbench.machines import MACHINES
from tests import plain
from tests.benchmarks.timing import against, at_least, at_most, best, peak_megabytes

MACHINES_TIMED = ("rescorla-wagner", "kalman", "pearce-hall")


def people(count):
    """190 noisy ratings of one cue, whose chance of F reverses every 30 trials."""
    rng = random.Random(0)
    for _ in range(count):
        shocks = [int(rng.random() < (0.25, 0.75)[at // 30 % 2]) for at in range(190)]
        indexed = plain.indexed([("A", shock) for shock in shocks], list)
        v, _ = plain.rescorla_wagner(*indexed, alpha=rng.uniform(0.03, 0.5))
        yield indexed, np.array([0.2 + 0.6 * each + rng.gauss(0, 0.12) for each in v])


def saved(path, count):
    lines = (
        f"{person},{shock},{rating:.3f}\n"
        for person, ((_, columns), ratings) in enumerate(people(count))
        for (_, shock), rating in zip(columns, ratings, strict=True)
    )
    path.write_text("subject,shock,rating\n" + "".join(lines))
    return path


def by_scipy(machine, indexed, y):
    loop, rng = plain.LOOPS[machine][0], np.random.default_rng(0)
    ranges = {name: MACHINES[machine].settings[name].searched for name in MACHINES[machine].free}
    y = y - y.mean()

    def sse(point):
        pairs = zip(ranges.items(), point.tolist(), strict=True)
        v = np.array(loop(*indexed, **{n: float(r.at(share)) for (n, r), share in pairs})[0])
        v -= v.mean()
        return y @ y - (v @ y) ** 2 / max(v @ v, 1e-300)

    bounds, starts = [(0, 1)] * len(ranges), rng.random((10, len(ranges)))
    return min(minimize(sse, start, method="L-BFGS-B", bounds=bounds).fun for start in starts)


def choices(folder):
    """The same trials, with each rating taken as the chance of a 1."""
    ratings = pd.read_csv(folder / "few.csv")
    drawn = np.random.default_rng(0).random(len(ratings)) < ratings.rating
    tables = [condbench.from_trials(log) for log in (ratings.assign(rating=drawn), ratings)]
    for machine in MACHINES_TIMED:
        ours, theirs = (best(partial(condbench.fit, table, machine)) for table in tables)
        job = f"{machine}: choices against ratings"
        yield at_most(job, ours / theirs, 2, "×", against(ours, theirs))


def measure(folder):
    few, many = saved(folder / "few.csv", 40), saved(folder / "many.csv", 400)
    table, larger, given = condbench.load(few), condbench.load(many), list(people(40))
    for machine in MACHINES_TIMED:
        ours = best(lambda machine=machine: condbench.fit(table, machine))
        theirs = best(lambda machine=machine: [by_scipy(machine, *each) for each in given], 1)
        job = f"{machine}, 40 people of 190 trials: speed-up"
        yield at_least(job, theirs / ours, 10, "×", against(ours, theirs))
        more = best(lambda machine=machine: condbench.fit(larger, machine), 1)
        yield at_most("  ten times the people: time", more / ours, 12, "×", against(more, ours))
    yield from choices(folder)
    warnings.filterwarnings("ignore", "these trials cannot tell")
    for job, work in {
        "kalman with intervals": lambda: condbench.fit(table, "kalman", intervals=True),
        "recover, three machines": lambda: condbench.recover(table, MACHINES_TIMED),
    }.items():
        yield f"{job}, 40 people", f"{best(work, 1):,.1f} s", "", None
    script = "import condbench, sys; condbench.fit(sys.argv[1], 'pearce-hall')"
    peak = peak_megabytes(sys.executable, "-c", script, many)
    yield at_most("pearce-hall, 400 people: memory", peak, 500, " MB")
