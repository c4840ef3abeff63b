"""The figures that the paper and the notebook work out, and the true ones where they slip."""

from collections import defaultdict
from math import log
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import condbench


def final(table, machine, **settings):
    runs = condbench.run(table, machine, **settings)
    return {name: run.at(len(run.v)).units for name, run in runs.items()}


def test_the_tone_is_followed_by_shock_4_times_in_10_in_both_groups():
    one, two = final("rescorla", "counting").values()
    assert (one["XC"].count_f, one["XC"].count) == (two["XC"].count_f, two["XC"].count) == (4, 10)
    assert (one["X"].p, two["X"].p) == (1 / 5, 4 / 10)


def test_against_its_context_the_tone_earns_log_2_or_nothing():
    one, two = final("rescorla", "contrast").values()
    assert one["XC"].credit == approx(log(2))
    assert two["XC"].credit == 0


def test_contrast_credits_the_light_with_log_2_and_log_4():
    blocking, control, _ = final("kamin", "contrast").values()
    assert (blocking["XB"].p, blocking["X"].p, control["X"].p) == (4 / 4, 8 / 16, 4 / 16)
    assert (blocking["XB"].credit, control["XB"].credit) == approx((log(2), log(4)))
    assert blocking["XAB"].p == blocking["XA"].p == control["XAB"].p == control["XA"].p == 1


def test_the_reversed_order_has_the_same_counts():
    blocking, _, backwards = final("kamin", "counting").values()
    assert dict(blocking) == dict(backwards)
    assert [backwards[unit].count for unit in ("XA", "XB", "XAB")] == [8, 4, 4]


def stores(**settings):
    run = condbench.run("pavlov", "depth", **settings)["Pavlov"]
    fast, slow = (sum(run.trace(store, unit) for unit in run.w) for store in ("w_fast", "w_slow"))
    return fast, slow, run.v[-1]


def test_with_warm_up_the_slow_store_falls_as_printed():
    fast, slow, test = stores()
    assert slow[9:14].round(2).tolist() == [0.80, 0.72, 0.65, 0.58, 0.52]
    assert (fast[13], test) == approx((0.054, 0.518), abs=5e-4)


def test_from_zero_the_stores_do_not_both_reach_0_8():
    fast, slow, test = stores(warm_up=False)
    assert (fast[9], slow[9], test) == approx((0.858, 0.511, 0.331), abs=5e-4)


def test_one_number_for_the_tone_cannot_recover():
    w = condbench.run("pavlov", "rescorla-wagner")["Pavlov"].w["C"]
    assert w[20] == w[13] == approx(0.053, abs=5e-4)


def test_with_one_lamp_nothing_extinguishes():
    table = condbench.parse("G | 4A+ | 12A-")
    assert final(table, "counting")["G"]["A"].p == 4 / 16
    assert final(table, "counting", one_lamp=True)["G"]["A"].p == 1


def test_the_notebooks_acquisition_and_extinction():
    v = condbench.run("notebook-acquisition")["Trained"].v
    assert v[:26] == approx(1 - 0.9 ** np.arange(26))
    assert v[25:] == approx((1 - 0.9**25) * 0.9 ** np.arange(25))


def test_the_notebooks_three_rates_each_from_zero():
    peaks = [run.v.max() for run in condbench.run("notebook-rates").values()]
    assert peaks == approx([0.7226, 0.9282, 0.9962], abs=5e-5)


def test_the_notebooks_blocking_is_never_complete():
    left = {name: run.w["B"][-1] for name, run in condbench.run("notebook-blocking").items()}
    assert left == approx({"Medium": 0.0358, "Fast": 0.00189, "Slow": 0.1287}, rel=2e-3)


def test_the_notebooks_overshadowing_splits_by_rate():
    w = condbench.run("notebook-overshadowing")["Compound"].w
    assert (w["A"][-1], w["B"][-1]) == approx((1 / 3, 2 / 3))


def test_the_notebooks_partial_reinforcement_averages_0_4():
    v = condbench.run("notebook-partial")["Partial"].v
    assert len(v) == 2_000
    assert v.mean() == approx(0.4, abs=0.005)
    assert v[1_000:].std() > 0.05


def reference():
    cases = defaultdict(dict)
    for line in (Path(__file__).parent / "figures/paper.txt").read_text().splitlines():
        if not line.startswith("#"):
            machine, group, what, figures = line.split(" | ")
            cases[machine, group][what] = [*map(float, figures.split())]
    return cases


@pytest.mark.parametrize(("machine", "group"), reference())
def test_every_figure_of_the_printed_tables(machine, group):
    name, _, warm_up = machine.partition(" ")
    table = {"Group": "rescorla", "Pavlov": "pavlov"}.get(group.split()[0], "kamin")
    run = condbench.run(table, name, **{"warm_up": bool(warm_up)} if name == "depth" else {})[group]
    found = {"v": run.v} | {f"w {unit}": w[-1:] for unit, w in run.w.items()}
    found |= {f"unit {name}": unit for name, unit in run.at(len(run.v)).units.items()}
    expected = reference()[machine, group]
    assert found.keys() == expected.keys()
    for what, figures in found.items():
        finite = np.where(np.isfinite(figures), figures, np.nan)
        assert finite == approx(expected[what], abs=1e-9, nan_ok=True), what
