"""The driver's fast paths against plain loops, and what must hold of any run."""

import random
from math import inf, isnan, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import condbench
from condbench.machines import MACHINES
from tests import plain

every_machine = pytest.mark.parametrize("machine", MACHINES)

# Rests, F alone, and probes of anything, besides ordinary trials.
KINDS = [(cues, f) for cues in ("", "X", "XA", "XB", "XAB") for f in (0, 1, None)]
tables = st.lists(st.sampled_from(KINDS), min_size=1, max_size=30)


def run_of(columns, machine, channels="XAB", **given):
    table = condbench.parse(plain.as_rows(columns, channels))
    return condbench.run(table, machine, context="X", **given)["G"]


def assert_close(ours, theirs):
    assert_allclose(ours, theirs, rtol=0, atol=1e-9)


def assert_plain(columns, machine, channels="XAB", **given):
    loop, lit = plain.LOOPS[machine]
    names, indexed = plain.indexed(columns, lit)
    v, w = loop(names, indexed, **given)
    run = run_of(columns, machine, channels, **given)
    assert_close(run.v, v)
    for at in range(0, len(names), len(names) // 8 + 1):
        assert_close(run.w[names[at]], [row[at] for row in w])
    middle = len(columns) * 2 // 3 + 1
    assert_close(run.at(middle).v, v[middle - 1])


def test_there_is_a_plain_loop_for_every_machine():
    assert list(plain.LOOPS) == list(MACHINES)


@every_machine
@settings(max_examples=25)
@given(columns=tables, repeats=st.sampled_from([1, 1, 23, 70]))
def test_fast_and_plain_agree(machine, columns, repeats):
    assert_plain(columns * repeats, machine)


@pytest.mark.parametrize(
    ("machine", "given"),
    [
        *((machine, {}) for machine in MACHINES),
        ("counting", {"recency": 0.9}),
        ("contrast", {"recency": 0.97}),
        ("depth", {"warm_up": True, "slow": 0.002}),
        ("rescorla-wagner", {"beta": 0.7, "beta_off": 0.2, "lambda_": 2}),
        ("pearce-hall", {"beta": 0.7, "beta_off": 0.2, "lambda_": 2}),
        ("mackintosh", {"beta": 0.7, "beta_off": 0.2, "lambda_": 2}),
        ("td", {"horizon": 2, "eligibility": 0.9, "discount": 0.7, "alpha": 0.05}),
        ("td", {"horizon": 1}),
        ("promise", {"recency": 0.9, "ballast": 2}),
        ("recall", {"recency": 0.99}),
        ("recall", {"recency": 0.8}),
        ("kalman", {"prior": 3, "noise": 0.2, "lambda_": 2}),
    ],
)
def test_a_long_random_run(machine, given):
    assert_plain(random.Random(0).choices(KINDS, k=2_503), machine, **given)


def test_a_count_that_has_faded_to_almost_nothing_keeps_its_ratio():
    columns = [("XA", 1), ("XA", 0), *[("X", 0)] * 900, ("XA", None)]
    assert run_of(columns, "counting", recency=0.5).v[-1] == approx(1 / 3)


@pytest.mark.parametrize("machine", [m for m in MACHINES if m != "configural"])
def test_a_wide_lattice(machine):
    rng, channels = random.Random(0), "XABCDEGHIJKLMNOPQRSTU"
    picks = ("X" + "".join(sorted(rng.sample(channels[1:], 3))) for _ in range(900))
    columns = [(cues, rng.choice([0, 1, 1, None])) for cues in picks]
    columns[100:103] = [("", 0), ("", 1), ("", None)]
    assert_plain(columns, machine, channels)


def test_channels_beyond_the_first_64():
    table = condbench.parse("G | " + "/".join(f"(c{n})(c{n + 1})+" for n in range(0, 200, 2)))
    assert condbench.run(table, "rescorla-wagner")["G"].w["c199"][-2:].tolist() == [0, 0.2]
    assert condbench.run(table, "surprise")["G"].at(100).units["c198+c199"].p_hat == approx(0.3)


@every_machine
@settings(max_examples=20)
@given(columns=tables, at=st.integers(0, 30), cues=st.sampled_from(["", "X", "XAB"]))
def test_a_probe_changes_nothing(machine, columns, at, cues):
    at = min(at, len(columns))
    probed = run_of([*columns[:at], (cues, None), *columns[at:]], machine, recency=0.9)
    run = run_of(columns, machine, recency=0.9)
    assert_close(np.delete(probed.v, at), run.v)
    units, probed_units = run.at(len(columns)).units, probed.at(len(columns) + 1).units
    assert_close([probed_units[name] for name in units], [*units.values()])


@every_machine
def test_a_frame_is_the_same_however_it_is_reached(machine):
    columns = random.Random(1).choices(KINDS, k=400)
    onward, wandering = run_of(columns, machine), run_of(columns, machine)
    frames = [list(onward.at(column).units.values()) for column in range(401)]
    for column in [*range(400, 340, -1), *random.Random(2).sample(range(401), 40)]:
        assert_array_equal(list(wandering.at(column).units.values()), frames[column])


@given(columns=tables, recency=st.sampled_from([1, 0.8]))
def test_no_set_is_commoner_than_its_parts(columns, recency):
    units = run_of(columns, "surprise", recency=recency).at(len(columns)).units
    for name, unit in units.items():
        assert unit.count_f <= unit.count
        assert all(unit.count <= units[part].count for part in plain.subsets(name))


@given(columns=tables, recency=st.sampled_from([1, 0.8]))
def test_a_probability_is_a_difference_of_rarities(columns, recency):
    for unit in run_of(columns, "depth", recency=recency).at(len(columns)).units.values():
        if unit.count:
            assert (-log(unit.p) if unit.p else inf) == approx(unit.rarity_f - unit.rarity)


def test_a_set_that_never_came_can_still_be_asked_about():
    table = condbench.parse("One | A+ | B+\nTwo | C+")
    units = condbench.run(table, "rescorla-wagner")["One"].at(2).units
    assert "AB" not in units
    assert (units["AB"].count, units["AB"].rarity, units["ABC"].p_hat) == (0, inf, approx(0.4))
    with pytest.raises(KeyError, match="no channel Q"):
        units["Q"]


def test_span_leaves_larger_sets_out():
    run = condbench.run(condbench.parse("G | 2XAB+"), "surprise", span=2)["G"]
    assert list(run.w) == ["X", "A", "B", "XA", "XB", "AB"]
    assert run.w["AB"][0] == approx(0.3 / 6)
    assert run.at(2).units["XAB"].count == 0


def test_contrast_gives_minus_infinity_for_a_cue_that_is_never_reinforced():
    units = condbench.run(condbench.parse("G | X+ | XA-"), "contrast")["G"].at(2).units
    assert (units["XA"].credit, units["XA"].lamp) == (-inf, False)


def test_x_is_no_context_if_a_cue_ever_comes_without_it():
    def credit(text):
        return condbench.run(condbench.parse(text), "rescorla-wagner")["G"].at(1).units["XA"].credit

    assert credit("G | XA+ | X-") == approx(0.2)
    assert credit("G | XA+ | A-") == approx(0.4)


def test_f_is_inferred_by_the_lamp_as_it_stood_before_the_column():
    run = condbench.run("kamin")["Blocking group"]
    assert [run.at(column).inferred for column in (0, 1, 3)] == [False, False, True]
    assert isnan(run.at(0).v)


def test_a_setting_for_one_stage_holds_there_only():
    table = condbench.parse("stages: a, b, c\nlambda during b: 2\nG | 300A+ | 300A+ | 300A+")
    w = condbench.run(table, "rescorla-wagner")["G"].w["A"]
    assert w[[299, 300, 599, 600, 899]] == approx([1, 1.2, 2, 1.8, 1])


def test_credit_can_be_followed_column_by_column():
    run = condbench.run("kamin", "rescorla-wagner")["Blocking group"]
    assert run.trace("credit", "XB") == approx(run.w["B"])
    assert run.trace("p_hat", "XB") == approx(run.w["B"] + run.w["X"])


def test_a_diverging_run_is_refused_with_an_alpha_that_would_do():
    table = condbench.parse("G | 3A+ | 50ABC+")
    with pytest.raises(condbench.InputError, match=r"(?s)column 4.*2\.7.*alpha of 0\.33"):
        condbench.run(table, "rescorla-wagner", alpha=0.9)
    assert condbench.run(table, "rescorla-wagner", alpha=0.33)["G"].v[-1] == approx(1)


def test_a_probe_cannot_diverge():
    run = condbench.run(condbench.parse("G | A+ | ABC?"), "rescorla-wagner", alpha=1)["G"]
    assert run.v.tolist() == [0, 1]


def test_attention_that_feeds_on_its_own_error_is_refused_too():
    with pytest.raises(condbench.InputError, match="diverged by column"):
        condbench.run(condbench.parse("G | 200ABCDEGH+"), "pearce-hall", salience=1, gamma=1)


@pytest.mark.parametrize("machine", ["counting", "contrast", "depth"])
def test_a_count_that_is_long_unlit_is_still_seen(machine):
    table = condbench.parse("recency: 0.9\nG | 5XA+ | 8000X- | XA?")
    run = condbench.run(table, machine)["G"]
    unit, count, total = run.at(8_005).units["XA"], (1 - 0.9**5) / 0.1, 10
    assert (unit.p, unit.rarity) == approx((1, log(total / count) - 8_000 * log(0.9)))
    if machine == "contrast":
        assert (run.v[-1], unit.credit, run.w["XA"][-1]) == approx((1, unit.rarity, unit.rarity))


@pytest.mark.parametrize("machine", ["pearce-hall", "mackintosh", "kalman"])
def test_a_long_run_in_which_a_cue_stops_coming(machine):
    rng = random.Random(3)
    later = [(cues, f) for cues, f in KINDS if "B" not in cues]
    assert_plain(rng.choices(KINDS, k=9_000) + rng.choices(later, k=21_000), machine)


@pytest.mark.parametrize("machine", [name for name in MACHINES if name != "td"])
def test_delta_is_f_less_v_where_there_is_an_outcome(machine):
    run = condbench.run(condbench.parse("G | 2XA+/XA-/XA?"), machine)["G"]
    target = getattr(MACHINES[machine].settings.get("lambda"), "default", 1)
    assert_close(run.trace("delta"), np.array([target, target, 0, np.nan]) - run.v)


def test_every_unit_of_a_wide_lattice_at_once():
    run = condbench.run(condbench.parse("G | 2ABCDEGHIJK+"), "surprise")["G"]
    for name, unit in run.at(2).units.items():
        assert unit.p_hat == approx((2 ** len(name) - 1) * 0.51 / 1_023)


def test_a_starting_strength_holds_in_a_group_that_never_meets_its_cue():
    text = "machine: rescorla-wagner\nstart A: 0.5\nOne | A+\nTwo | B+\nexpect: A in Two = 0.5"
    assert all(condbench.check(condbench.parse(text)))


def test_a_start_for_one_group_is_written_back_for_that_group(cli, write):
    text = (
        "machine: rescorla-wagner\nstart B in Two: 0.5\nOne | A+\nTwo | AB+\nexpect: B in One = 0"
    )
    assert all(condbench.check(condbench.parse(cli("rows", write(text)).out)))


@every_machine
def test_a_probe_without_x_changes_nothing_before_it(machine):
    text = "duration: 2\nG | 3XAB-/3XA+/2X-/XB-"
    alone, probed = (
        condbench.run(condbench.parse(text + end), machine)["G"] for end in ("", "/A?")
    )
    assert_close(probed.v[:-1], alone.v)
