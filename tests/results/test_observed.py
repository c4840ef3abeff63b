"""Machines against the figures of real animals."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import condbench
from condbench.engine.traces import run_groups
from condbench.results.observed import agreement

EXPECTED = json.loads(Path(__file__).with_name("observed.json").read_text(encoding="utf-8"))["r"]


def agreement_of(text, **settings):
    table = condbench.parse(text, machine="rescorla-wagner", **{"alpha": 0.5} | settings)
    return agreement(table, run_groups(table))


def test_the_scoreboard_has_every_r(cli):
    board = json.loads(cli("score", *EXPECTED, "--format", "json").out)
    for table, by_machine in EXPECTED.items():
        assert {name: board[table][name] for name in by_machine} == approx(by_machine, abs=1e-6)


def test_check_gives_r_and_never_fails_by_it(cli):
    name, machine = "bellingham-1985-negative", "rescorla-wagner"
    status, out, _ = cli("check", name, "--machine", machine, "--format", "json")
    assert (status, json.loads(out)["tables"][0]["r"]) == (0, approx(EXPECTED[name][machine]))


def test_blocks_are_cut_from_the_columns_of_just_those_cues():
    text = (
        "stages: a, b\nG | 4A+/B+/AB? | A-/B-/C-\nobserved A during a: 1, 2\nobserved B/C: 3 NA 5"
    )
    found = agreement_of(text)
    assert found.predictions == approx([0.25, 0.8125, 0, 0.5, 0])
    assert found.r == approx(np.corrcoef([0.25, 0.8125, 0, 0], [1, 2, 3, 5])[0, 1])


def test_a_block_is_the_mean_over_the_orders_wherever_its_trials_fall():
    found = agreement_of("G | rand/2A+/5B-\nobserved A: 10, 20", orders=30)
    assert found.predictions == approx([0, 0.5])


def test_the_figures_go_on_the_scale_of_v():
    falling = agreement_of("falling: on\nG | 3A+\nobserved A: 9, 5, 3")
    assert falling.r == approx(1)
    assert falling.as_v([9, 5, 3]) == approx([0, 0.5, 0.75])


def test_figures_that_go_against_v_are_not_turned_over():
    against = agreement_of("G | 3A+\nobserved A: 9, 5, 3")
    assert against.r == approx(-1)
    assert against.as_v([9, 3]) == approx([1, 0])


def test_r_is_zero_if_the_predictions_hardly_differ():
    assert agreement_of("G | 3A+\nobserved A: 1, 2, 3", alpha=0.01).r == 0


def test_columns_that_cannot_be_cut_evenly_are_refused():
    with pytest.raises(condbench.InputError, match=r":2:.*5 columns cannot be cut into 2"):
        condbench.run(condbench.parse("G | 5A+\nobserved A: 1, 2"))
