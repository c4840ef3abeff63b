"""Fits to a table's observed figures, against plain loops under SciPy."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize

import condbench
from tests.app.driving import Bench, piloted
from tests.fitting.test_fit import predictions
from tests.fitting.test_for_a_paper import RW, best_along, log_likelihood

TABLE = """\
machine: rescorla-wagner
stages: training, test
Blocking | 6A+ | 6AB+/2B-
Control  | 2C+ | 8AB+/4B-
observed A in Blocking during training: 12, 55, NA
observed AB in Control: 15, 58, 71, 77
observed B in Blocking: 21, 14
observed B in Control: 44, 30
"""
FIGURES = np.array([12, 55, np.nan, 15, 58, 71, 77, 21, 14, 44, 30])
BLOCKING = [("A", 1)] * 6 + [("AB", 1)] * 6 + [("B", 0)] * 2
CONTROL = [("C", 1)] * 2 + [("AB", 1)] * 8 + [("B", 0)] * 4


def block_means(machine, control={}, **settings):  # noqa: B006
    first = predictions(machine, BLOCKING, **settings)
    second = predictions(machine, CONTROL, **settings | control)
    blocks = [*first[:6].reshape(3, 2), *second[2:10].reshape(4, 2), *first[12:]]
    return np.array([*map(np.mean, [*blocks, *second[10:].reshape(2, 2)])])


@pytest.mark.parametrize(("machine", "setting"), [(RW, "alpha"), ("surprise", "rate")])
def test_one_line_and_one_setting_fit_every_groups_figures(machine, setting):
    fits = condbench.fit(condbench.parse(TABLE), machine)
    worth, value = best_along(
        lambda each: log_likelihood([block_means(machine, **{setting: each})], FIGURES, False),
        1e-3,
        1,
    )
    assert (*fits["log_likelihood"], *fits[setting]) == approx((worth, value), abs=1e-3)
    assert fits["bic"] == approx([4 * np.log(10) - 2 * worth], abs=0.01)
    assert (fits["n"], fits.rivals["machine"]) == ([10], ["baseline"])

    blocks = pd.DataFrame(fits.trials)
    assert blocks.v.tolist() == approx(block_means(machine, **{setting: fits[setting][0]}))
    assert [((blocks.response - blocks.fitted) ** 2).sum()] == approx(fits["sse"])
    assert blocks.loc[3, ["participant", "trial", "cues"]].tolist() == ["Control", 1, "AB"]


def test_two_settings_with_one_groups_held_fixed():
    held = {"beta-off in Control": 0.9}
    fits = condbench.fit(condbench.parse(TABLE), RW, free="alpha,beta-off", **held)

    def cost(x):
        means = block_means(RW, {"beta_off": 0.9}, alpha=x[0], beta_off=x[1])
        return -log_likelihood([means], FIGURES, False)

    theirs = minimize(cost, [0.2, 0.5], bounds=[(1e-3, 1)] * 2)
    assert fits["log_likelihood"] == approx([-theirs.fun], abs=0.01)


def test_the_prediction_is_the_mean_over_the_orders():
    table = condbench.parse(
        "orders: 7\nG | rand/8A+/4AB-\nobserved A: 1, 4, 6, 7\nobserved AB: 3, 2"
    )
    fits = condbench.fit(table, RW)
    v = condbench.run(table, RW, alpha=fits["alpha"][0])["G"].v_by_trial
    is_compound = np.array(condbench.tidy(condbench.run(table, orders=1))["trial"][:12]) == "AB-"
    means = [
        *v[~is_compound].reshape(4, 2).mean(axis=1),
        *v[is_compound].reshape(2, 2).mean(axis=1),
    ]
    assert fits.trials["v"] == approx(means)


@pytest.mark.parametrize(("falling", "is_marked"), [("on", False), ("off", True)])
def test_falling_figures_should_have_a_negative_slope(cli, write, falling, is_marked):
    table = write(f"falling: {falling}\nG | 10A+\nobserved A: 0.5, 0.3, 0.2, 0.12, 0.1")
    assert ("negative slope" in cli("fit", table, "--machine", RW).out) == is_marked


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("fit --machine kalman", "kalman needs more than 4 figures"),
        ("fit --predictors v,habituation", "to v alone"),
        ("recover --machine surprise", "needs a trial log"),
    ],
)
def test_what_figures_cannot_give(cli, write, command, said):
    status, _, err = cli(*command.split(), write("G | 8A+\nobserved A: 1, 4, 6, 7"))
    assert (status, said in err) == (2, True)


def test_a_setting_of_the_files_that_the_fit_overrules_is_named():
    with pytest.warns(UserWarning, match="overrules the file's alpha B"):
        condbench.fit(condbench.parse(f"alpha B: 0.5\n{TABLE}"), RW)


def test_check_gives_r_and_it_never_sets_the_status(cli, write):
    is_given = np.isfinite(FIGURES)
    r = np.corrcoef(block_means(RW)[is_given], FIGURES[is_given])[0, 1]
    status, out, _ = cli("check", write(f"falling: on\n{TABLE}"), "--format", "json")
    assert (status, json.loads(out)["tables"][0]["r"]) == (0, approx(-r))
    assert f"r = {r:.2f} between v and 10 observed figures" in cli("check", write(TABLE)).out
    assert json.loads(cli("score", "table.txt", "--format", "json").out)["table"][RW] == approx(r)


def test_the_figure_of_a_fit_is_the_tables_at_the_fitted_settings(cli, write):
    (alpha,) = condbench.fit(write(TABLE), RW)["alpha"]
    cli("plot", "table.txt", "--fit", "--machine", RW, "-o", "fit.svg")
    cli("plot", "table.txt", "--set", f"alpha={alpha}", "--plots", "v", "-o", "set.svg")
    assert Path("fit.svg").read_bytes() == Path("set.svg").read_bytes()


@piloted
async def test_the_bench_fits_all_the_groups_at_once(write):
    (alpha,) = condbench.fit(write(TABLE), RW)["alpha"]
    async with Bench("table.txt") as bench:
        await bench.type("f")
        await bench.until("rescorla-wagner fits at alpha")
        settings = bench.dashboard.selection.table.settings.values()
        assert [each.entry("alpha").value for each in settings] == approx([alpha] * 2, rel=1e-3)


def test_a_fit_to_one_shuffle_says_so(cli, write):
    table = write("G | rand/8A+/8A-\nobserved A: 1, 3, 4, 6, 5, 7, 6, 7"), "--machine", "surprise"
    assert "one order" in cli("fit", *table).err
    assert "one order" not in cli("fit", *table, "--set", "orders=5").err
