"""Each job at one size and at ten times that size. The cost should be about ten times."""

import random
from functools import partial

import condbench
from condbench.engine.traces import run_groups
from condbench.machines import MACHINES
from condbench.panels.boxes import Size
from condbench.panels.named import panel_named
from condbench.results.csv_export import runs_as_csv
from condbench.results.score import scores
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import Page, View
from tests.benchmarks.timing import against, at_most, best, random_rows


def twelve_at_once(size):
    return f"G | rand/{size}XABCDEGHIJKL+/{size}XA-\nexpect: B is on"


def few_of_400(size):
    rng = random.Random(1)
    pairs = (rng.sample(range(400), 2) for _ in range(size))
    return "G | " + "/".join(f"X(c{a})(c{b}){rng.choice('+-')}" for a, b in pairs)


def groups(size):
    return "\n".join(f"Rat {n} | rand/100XA+/100XAB-" for n in range(size))


def read(text):
    return partial(condbench.parse, text)


def run(text, machine="depth"):
    table = condbench.parse(text)
    return lambda: [
        each.at(len(each.v)).units["X"] for each in condbench.run(table, machine).values()
    ]


def draw(text, page=Page.PLOTS):
    table = condbench.parse(text)
    return lambda: panel_named(
        "bench", SceneBuilder(table), View(column=10**6, page=page), Size(120, 40)
    )


def export(text):
    table = condbench.parse(text)
    return lambda: sum(map(len, runs_as_csv(run_groups(table))))


def grid(text):
    return partial(
        scores, [condbench.parse(text + "expect: A is on")], MACHINES["depth"], grid=True
    )


def rows(size):
    return random_rows(size, "XAB")


JOBS = {
    "read rows, columns": (read, rows, 100_000),
    "read a trial list, kinds of trial": (read, few_of_400, 2_000),
    "run 12 channels active at once, pairs of trials": (run, twelve_at_once, 500),
    "run 400 channels with 3 active, columns": (run, few_of_400, 2_000),
    "run, groups": (run, groups, 5),
    "draw afresh (reload, new machine), columns": (draw, rows, 100_000),
    "draw 12 channels active at once, pairs of trials": (draw, twelve_at_once, 500),
    "draw 400 channels with 3 active, columns": (draw, few_of_400, 1_000),
    "compare, groups": (partial(draw, page=Page.GROUPS), groups, 5),
    "compare the machines, columns": (partial(draw, page=Page.MACHINES), rows, 5_000),
    "CSV, columns": (export, rows, 5_000),
    "score a grid, columns": (grid, rows, 2_000),
}


def measure(_):
    draw(rows(10))()  # so that no job pays for importing plotext
    for job, (make, text, size) in JOBS.items():
        small, large = (best(make(text(n)), 2) for n in (size, 10 * size))
        yield at_most(f"{job}: {10 * size:,}", large / small, 13, "×", against(large, small))
