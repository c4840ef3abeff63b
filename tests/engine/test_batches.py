"""Orders and sweeps are many runs at once, and must equal those runs made singly."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import condbench
from condbench.design.columns import lay_out
from condbench.machines import MACHINES
from tests.plain import RATE

every_machine = pytest.mark.parametrize("machine", MACHINES)

DESIGN = "G | 2XA+/2XB-/X+ | rand/6XA+/5XAB-/2rest/XB? | XAB?\nexpect: B > A"
TABLE = condbench.parse(DESIGN)


def assert_close(ours, theirs):
    assert_allclose(ours, theirs, rtol=0, atol=1e-12)


def columns_of(table, **settings):
    return lay_out(condbench.parse(table, **settings), "G")


def singly(orders):
    """A table for each of a run's orders, with its trials written out."""
    columns = columns_of(DESIGN, orders=orders)
    names = [columns.event_name(event) for event in columns.events]
    written = ("/".join(names[kind] for kind in order) for order in columns.orders.T)
    return [condbench.parse(f"G | {order}\nexpect: B > A") for order in written]


@every_machine
def test_orders_give_the_mean_of_their_single_runs(machine):
    run = condbench.run(TABLE, machine, orders=12)["G"]
    singles = [condbench.run(table, machine)["G"] for table in singly(12)]
    assert_close(run.each("v"), [single.v for single in singles])
    assert_close(run.v[5:], np.nanmean([single.v[5:] for single in singles], axis=0))
    unit = list(run.w)[0 if machine in ("counting", "contrast") else -1]
    traces = [single.w[unit] for single in singles]
    assert_close(run.w[unit], np.mean(traces, axis=0))
    assert_close(run.spread("w", unit), np.std(traces, axis=0, ddof=1))
    assert_close(run.at(12).units["XB"], singles[0].at(12).units["XB"])


def test_a_claim_reads_the_mean_of_the_orders():
    tables = singly(12)
    readings = [condbench.check(table)[0].readings[0].value for table in tables]
    reading = condbench.check(TABLE, orders=12)[0].readings[0]
    assert (reading.value, reading.spread) == approx((np.mean(readings), np.std(readings, ddof=1)))


def test_v_by_trial_averages_the_nth_trials_of_a_kind():
    # With no cue in common, the n-th A+ is predicted at 1 − 0.8ⁿ⁻¹ in every order.
    run = condbench.run(condbench.parse("G | rand/5A+/5B-"), "rescorla-wagner", orders=9)["G"]
    is_a = np.array(
        [columns_of("G | rand/5A+/5B-").event(column).outcome == 1 for column in range(1, 11)]
    )
    assert run.v_by_trial[is_a] == approx(1 - 0.8 ** np.arange(5))
    assert not run.v_by_trial[~is_a].any()


def test_v_by_trial_keeps_each_moment_with_its_own_kind_of_trial():
    # The first column of an A+ trial holds no F, and is no A- trial for all that.
    text = "duration: 2\nstart A: 0.8\nalpha: 0.5\nG | rand/A+/A-"
    run = condbench.run(condbench.parse(text), "rescorla-wagner", orders=2_000)["G"]
    plus, minus = [(0.8 + 0.2) / 2, (0.4 + 0.1) / 2], [(0.8 + 0.7) / 2, (0.4 + 0.35) / 2]
    wanted = plus + minus if columns_of(text).event(2).outcome else minus + plus
    assert run.v_by_trial == approx(wanted, abs=0.02)


def test_orders_repeat_from_their_seed_and_differ_from_one_another():
    def orders(**settings):
        return columns_of(DESIGN, **settings).orders.T

    assert_array_equal(orders(orders=20, seed=3), orders(orders=20, seed=3))
    assert_array_equal(orders(orders=20, seed=3)[0], orders(seed=3)[0])
    both = np.vstack([orders(orders=20, seed=3), orders(orders=20, seed=4)])
    assert len(np.unique(both, axis=0)) == 40


def test_every_order_is_equally_likely():
    orders = columns_of("G | rand/A+/B+/C+", orders=6_000).orders
    assert np.unique(orders, axis=1, return_counts=True)[1] == approx([1_000] * 6, abs=120)


def test_a_shuffle_follows_the_generators_raw_stream():
    # A table must mean the same in every release, so the recipe is held here.
    keys = np.random.PCG64(7).random_raw(5).view(np.int64)
    assert_array_equal(columns_of("seed: 7\nG | rand/A+/B+/C+/D+/E+").order, keys.argsort())


@every_machine
@pytest.mark.parametrize("orders", [1, 3])
def test_a_row_of_a_sweep_is_the_single_run_at_that_value(machine, orders):
    name, values = RATE[machine], [0.1, 0.35, 0.6]
    swept = condbench.sweep(TABLE, machine, orders=orders, **{name: values})["G"]
    (verdict,) = condbench.check(TABLE, machine, orders=orders, **{name: values})
    for row, value in enumerate(values):
        single = condbench.run(TABLE, machine, orders=orders, **{name: value})["G"]
        assert_close(swept.v[row], single.v)
        for unit, w in single.w.items():
            assert_close(swept.w[unit][row], w)
        assert_close(np.array(swept.at(9).units["XB"])[:, row], single.at(9).units["XB"])
        (alone,) = condbench.check(TABLE, machine, orders=orders, **{name: value})
        assert verdict.holds[row] == alone.holds
        assert_close(verdict.readings[0].value[row], alone.readings[0].value)


def test_orders_of_a_wide_lattice():
    trials = "/".join(f"X(c{n})(c{n + 1}){'+-'[n % 2]}" for n in range(600))
    table = condbench.parse(f"G | rand/{trials}")
    many, first = (condbench.run(table, "depth", orders=n)["G"] for n in (3, 1))
    assert_close(many.each("v")[0], first.v)
    assert_close(many.each("w", "X+c7")[0], first.w["X+c7"])


def test_one_channels_rate_can_be_swept():
    run = condbench.sweep("notebook-overshadowing", alpha={"A": [0.2, 0.6]})["Compound"]
    assert run.w["A"][:, -1] == approx([0.2 / 0.4, 0.6 / 0.8])


def test_a_diverging_value_is_marked_and_spoils_no_other():
    table = condbench.parse("G | 900ABC+")
    run = condbench.sweep(table, "rescorla-wagner", alpha=[0.1, 1, 0.5])["G"]
    assert run.diverged.tolist() == [False, True, False]
    assert run.w["A"][:, -1] == approx([1 / 3, np.nan, 1 / 3], nan_ok=True)
    assert np.isnan(run.v[1]).all()
    assert run.at(1).units["A"].credit == approx([0.1, np.nan, 0.5], nan_ok=True)


@pytest.mark.parametrize(
    ("call", "settings", "cause"),
    [
        (condbench.run, {"rate": [0.1, 0.2]}, "sweep takes many"),
        (condbench.sweep, {"rate": 0.1}, "needs a list"),
        (condbench.sweep, {"alpha": [0.1, 0.2]}, "surprise has no alpha"),
        (condbench.sweep, {"rate": [0.1, 2]}, "between 0 and 1"),
        (condbench.sweep, {"rate": [0.1, 0.2], "margin": [0.1]}, "one length"),
        (condbench.sweep, {"rate": []}, "flat list"),
        (condbench.sweep, {"seed": [1, 2]}, "whole number"),
        (condbench.run, {"rat": 0.1}, "Did you mean rate"),
        (condbench.run, {"rate": None}, "rate"),
        (condbench.run, {"machine": "rw"}, "no machine"),
    ],
)
def test_bad_requests(call, settings, cause):
    with pytest.raises(condbench.InputError, match=cause):
        call("kamin", **settings)


@pytest.mark.parametrize("machine", ["rescorla-wagner", "mackintosh", "surprise"])
def test_orders_that_see_only_their_lit_learners(machine):
    trials = "/".join(f"2(c{n})(c{(n * 7 + 1) % 90}){'+-'[n % 2]}" for n in range(90))
    table = condbench.parse(f"machine: {machine}\nalpha c3: 0.5\nG | rand/{trials}/3(c0)?/2rest")
    many, first = (condbench.run(table, orders=n)["G"] for n in (40, 1))
    assert_close(many.each("v")[0], first.v)
    assert_close(many.each("w", "c3")[0], first.w["c3"])


def test_orders_that_go_in_several_batches():
    table = condbench.parse("G | rand/A+/A-")
    run = condbench.run(table, "rescorla-wagner", orders=300_000)["G"]
    assert run.w["A"][-1] == approx(run.each("w", "A")[:, -1].mean()) == approx(0.18, abs=1e-3)
