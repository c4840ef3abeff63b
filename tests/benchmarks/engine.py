"""The Python API against plain loops. Both keep v and every w; only ours also has to shuffle."""

import random
import sys
from functools import partial

import numpy as np

import condbench
from tests import plain
from tests.benchmarks.timing import against, at_least, at_most, best, peak_megabytes, random_rows

KINDS = {"XA": 1, "XAB": 0, "XBC": 1, "X": 0}  # 50 trials of each


def keep(run):
    return run.v, [*run.w.values()]


def measure(folder):
    for machine in plain.LOOPS:
        yield from batches(machine)
    for machine in plain.LOOPS:
        yield long_run(machine)
    yield from (unforgetting(), tutorial(), slow_learning(), own_sizes())
    yield groups()
    (path := folder / "million.txt").write_text(random_rows(1_000_000, "XABC"))
    script = "import condbench, sys; r = condbench.run(*sys.argv[1:])['G']; r.v, [*r.w.values()]"
    for machine in ("rescorla-wagner", "depth"):
        peak = peak_megabytes(sys.executable, "-c", script, path, machine)
        yield at_most(f"memory, {machine}, 1,000,000 columns of 4 channels", peak, 500, " MB")


def batches(machine):
    loop, lit = plain.LOOPS[machine]
    names, columns = plain.indexed([*KINDS.items()] * 50, lit)
    orders = [random.Random(seed).sample(columns, len(columns)) for seed in range(1_000)]
    rates, name = np.linspace(0.05, 0.5, 1_000), plain.RATE[machine]
    trials = "/".join(f"50{cues}{'-+'[f]}" for cues, f in KINDS.items())
    table = condbench.parse(f"G | rand/{trials}")
    jobs = {
        "orders": (
            lambda: keep(condbench.run(table, machine, orders=1_000)["G"]),
            lambda: [loop(names, order) for order in orders],
        ),
        "rates": (
            lambda: keep(condbench.sweep(table, machine, **{name: rates})["G"]),
            lambda: [loop(names, orders[0], **{name: rate}) for rate in rates.tolist()],
        ),
    }
    for what, (ours, theirs) in jobs.items():
        ours, theirs = best(ours, 9), best(theirs)
        job = f"{machine}, 1,000 {what} of 200 trials: speed-up"
        yield at_least(job, theirs / ours, 10, "×", against(ours, theirs))


def long_run(machine):
    channels = "XAB" if plain.LOOPS[machine][1] is plain.subsets else "XABC"
    given = plain.random_columns(random.Random(1), 1_000_000, channels)
    ours, theirs = timed_against_its_loop(machine, given, channels)
    job = f"{machine}, 1,000,000 columns of {len(channels)}: speed-up"
    return at_least(job, theirs / ours, 2, "×", against(ours, theirs))


def unforgetting():
    """C stops coming, so its variance grows for good."""
    given = [("XC", 1), *plain.random_columns(random.Random(1), 300_000, "XAB")]
    ours, theirs = timed_against_its_loop("kalman", given, "XABC")
    job = "kalman, 300,000 columns after a cue stops: speed-up"
    return at_least(job, theirs / ours, 2, "×", against(ours, theirs))


def slow_learning():
    given = plain.random_columns(random.Random(1), 1_000_000, "XABC")
    ours, theirs = timed_against_its_loop("rescorla-wagner", given, "XABC", alpha=0.001)
    job = "rescorla-wagner at alpha 0.001, 1,000,000 columns: speed-up"
    return at_least(job, theirs / ours, 2, "×", against(ours, theirs))


def tutorial():
    table = condbench.parse("duration: 10\nidle: 30\nG | 10000XA+")
    indexed = plain.indexed(([("XA", 0)] * 9 + [("XA", 1)] + [("X", 0)] * 30) * 10_000, list)
    ours = best(lambda: keep(condbench.run(table, "td")["G"]))
    theirs = best(lambda: plain.td(*indexed), 2)
    job = "td, 10,000 trials of 40 columns: time taken"
    return at_most(job, ours / theirs, 3, "×", against(ours, theirs))


def own_sizes():
    def seconds(count):
        rng = random.Random(1)
        sizes = " ".join(f"{rng.uniform(0.1, 2):.7f}" for _ in range(count))
        text = f"amounts: F\nA {'1' * count}\nF {sizes}"
        return best(lambda: keep(*condbench.run(condbench.parse(text), "depth").values()), 1)

    whole, tenth = seconds(1_000_000), seconds(100_000)
    job = "depth, 1,000,000 sizes read and run, against a tenth"
    return at_most(job, whole / tenth, 15, "×", against(whole, tenth))


def timed_against_its_loop(machine, given, channels, **settings):
    table, (loop, lit) = condbench.parse(plain.as_rows(given, channels)), plain.LOOPS[machine]
    ours = best(lambda: keep(condbench.run(table, machine, **settings)["G"]))
    return ours, best(partial(loop, *plain.indexed(given, lit), **settings), 2)


def groups():
    lines = (f"Rat {n} | rand/100XA+/100XB-\nseed in Rat {n}: {n}" for n in range(200))
    table, (loop, lit) = condbench.parse("\n".join(lines)), plain.LOOPS["rescorla-wagner"]
    ours = best(lambda: [*map(keep, condbench.run(table, "rescorla-wagner").values())])
    indexed = plain.indexed([("XA", 1), ("XB", 0)] * 100, lit)
    theirs = best(lambda: [loop(*indexed) for _ in range(200)])
    return "rescorla-wagner, 200 groups of 200 trials", against(ours, theirs)[:-2], "", None
