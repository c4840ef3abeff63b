"""Trials of several columns, td, and the three further repairs."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import condbench
from tests.reader.as_read import trials

FIGURES = json.loads((Path(__file__).parent / "figures/repairs.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("G | 2XB>XA+", "XB- XA+ XB- XA+"),
        ("G | X+ > XA-", "X+ XA-"),
        ("G | A>rest>+", "A- rest F alone"),
        ("G | A+>rest", "A+ rest"),
        ("idle: 1\nG | XA>X+/XA?", "XA- X+ X- XA?"),
        ("duration: 2\nG | A>B+/rest/A?", "A- A- B- B+ rest A?"),
        ("duration: 2\nG | A>rest>B-", "A- A- rest rest B- B-"),
        ("duration: 2\nidle: 1\nX 11\nA 1.\nF 1.", "XA- XA+ X- X- X- X-"),
        ("Group,One\nG,2A>B+", "A- B+ A- B+"),
    ],
)
def test_the_columns_of_a_trial(text, expected):
    assert trials(condbench.parse(text)) == expected


@pytest.mark.parametrize("trial", ["A>B", "A>>B+", "A+>", ">A+", "A>2B+"])
def test_a_broken_trial_is_refused(trial):
    with pytest.raises(condbench.InputError):
        condbench.parse(f"G | 2C+/{trial}")


def test_a_shuffle_keeps_a_trials_columns_together():
    said = trials(condbench.parse("idle: 1\nG | rand/20XA>XB+/20XC-"))
    assert sorted(said.replace("XA- XB+ X-", "1").replace("XC- X-", "2").split()) == [
        *"1" * 20,
        *"2" * 20,
    ]
    assert not said.startswith("XA- XB+ X- " * 20)


@pytest.mark.parametrize("case", FIGURES["cases"], ids=lambda case: case["machine"])
def test_the_figures(case):
    run = condbench.run(condbench.parse(case["table"]), case["machine"])["G"]
    for name in {"v", "delta"} & case.keys():
        assert_allclose(run.trace(name), np.array(case[name], float), rtol=0, atol=1e-9)
    for unit, p_hat in case.get("final_p_hat", {}).items():
        assert run.at(len(run.v)).units[unit].p_hat == approx(p_hat, abs=1e-9)
    for channel, w in case.get("final_w", {}).items():
        assert run.w[channel][-1] == approx(w, abs=1e-9)


def test_the_verdicts_on_the_further_tables(cli):
    expected = FIGURES["machines that hold"]
    board = json.loads(cli("score", *expected, "--format", "json").out)
    judged = ["counting", "contrast", *expected["adding-and-removing"].split()]
    for table, machines in expected.items():
        assert {name for name in judged if board[table][name]} == set(machines.split())


def test_the_dopamine_signal():
    delta = condbench.run("dopamine")["Monkey"].trace("delta").reshape(41, 20)
    assert delta[[0, 39], 3] == approx([1, 0], abs=0.01)
    assert delta[[0, 39], 0] == approx([0, 0.54], abs=0.005)
    assert delta[40, 3] == approx(-1, abs=0.01)


@pytest.mark.parametrize(
    ("table", "credits"),
    [
        ("trace-conditioning", [0.58, 0.28, -0.08]),
        ("backward-pairing", [0.28, 0, -0.14]),
        ("serial-second-order", [0.05, -0.02]),
        ("interval", [0.84, 0.17]),
    ],
)
def test_the_tables_of_td(table, credits):
    verdicts = condbench.check(table)
    readings = {each.label: each.value for verdict in verdicts for each in verdict.readings}
    assert all(verdicts)
    assert list(readings.values()) == approx(credits, abs=0.005)


def test_td_learns_at_rest_where_it_has_no_prediction():
    run = condbench.run(condbench.parse("G | A-/+/A-/rest"), "td")["G"]
    assert np.isnan(run.v[3])
    assert run.trace("delta")[3] == approx(-0.2 - 0.2 * 0.18 * 0.45)  # less what A had predicted


@pytest.mark.parametrize(
    ("table", "parent", "repair"),
    [
        ("inhibitor-alone", "depth", "floor"),
        ("latent-inhibition", "floor", "promise"),
        ("sensory-preconditioning", "promise", "recall"),
        ("backward-blocking", "promise", "recall"),
    ],
)
def test_each_repair_is_forced_by_its_table(table, parent, repair):
    assert condbench.load(table).machine == repair
    assert (all(condbench.check(table, parent)), all(condbench.check(table))) == (False, True)


def test_recall_counts_a_set_that_span_leaves_out_as_never_seen():
    def v(machine, span):
        return condbench.run(condbench.parse("G | 5XAB-/5XA+/XB?", span=span), machine)["G"].v[-1]

    assert v("recall", 2) == v("promise", 2)
    assert v("recall", 3) > v("promise", 3) + 0.1


def test_recall_hears_a_pair_however_long_ago_it_came():
    def v(wait):
        table = condbench.parse(f"recency: 0.5\nG | 5XAB-/{wait}rest/9XA+/XB?")
        return condbench.run(table, "recall")["G"].v[-1]

    assert v(2_000) == approx(v(100))
    assert v(100) > 0.5


def test_the_bench_plots_the_present_trial_over_the_first():
    screen = condbench.render("dopamine", column=804)
    assert re.search("δ, surprise .* trial 41 .* first", screen)
    assert "= −1.00" in screen
