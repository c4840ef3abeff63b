"""Sizes, levels and chances, and td's horizon and delay line."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import condbench
from condbench.design.columns import Amounts, lay_out
from condbench.machines import MACHINES
from condbench.machines.rescorla_wagner import RescorlaWagner
from tests import plain

LEVELS = ["rescorla-wagner", "kalman", "associability"]
NEGATIVE = [*LEVELS, "surprise", "depth", "mackintosh", "configural", "td"]
SIZES = [name for name in MACHINES if name != "recall"]


def run_of(trials, machine, **settings):
    return condbench.run(condbench.parse(f"G | {trials}"), machine, **settings)["G"]


def assert_close(ours, theirs):
    assert_allclose(ours, theirs, rtol=0, atol=1e-9)


def written(cues, f):
    return cues + ("?" if f is None else f"+({f})" if f else "-")


def sized_trials(machine, count):
    sizes = [0, 0, 1, 0.5, 1.25, None, *([-1] if machine in NEGATIVE else [])]
    rng = random.Random(machine)
    return [(rng.choice(["X", "XA", "XB", "XAB"]), rng.choice(sizes)) for _ in range(count)]


def plain_v(machine, trials, **settings):
    loop, lit = plain.LOOPS[machine]
    if machine in ("counting", "contrast"):
        trials = [(cues, f and 1) for cues, f in trials]
    return loop(*plain.indexed(trials, lit), **settings)[0]


@pytest.mark.parametrize("machine", SIZES)
def test_sizes_in_a_long_run_and_in_a_sweep(machine):
    trials = sized_trials(machine, 1_200)
    assert_close(run_of("/".join(written(*t) for t in trials), machine).v, plain_v(machine, trials))
    table = condbench.parse("G | " + "/".join(written(*t) for t in trials[:60]))
    name, rates = plain.RATE[machine], [0.1, 0.3]
    swept = condbench.sweep(table, machine, **{name: rates})["G"].v
    assert_close(swept, [plain_v(machine, trials[:60], **{name: rate}) for rate in rates])


@pytest.mark.parametrize("machine", SIZES)
def test_sizes_and_chances_in_each_order(machine):
    table = condbench.parse("orders: 4\nG | rand/9XA+(1.5)60%/6XAB+(0.5)/4XB-/2XAB?")
    columns, run = lay_out(table, "G"), condbench.run(table, machine)["G"]
    for order, v in zip(columns.orders.T, run.each("v"), strict=True):
        events = (columns.events[at] for at in order)
        trials = [(columns.channels.name(e.cues), (0, e.size, None)[e.outcome]) for e in events]
        assert_close(v, plain_v(machine, trials))


def graded_v(machine, trials, rate):
    """A trial is (the cues' levels, f). `rate` is the machine's setting in plain.RATE."""
    cues = sorted({cue for levels, _ in trials for cue in levels})
    w, alpha, c, vs = np.zeros(len(cues)), np.full(len(cues), 0.8), np.eye(len(cues)), []
    for levels, f in trials:
        x = np.array([levels.get(cue, 0) for cue in cues])
        vs.append(v := x @ w)
        if f is None:
            continue
        if machine == "kalman":
            c = c + rate * np.eye(len(cues))
            gain = c @ x / (x @ c @ x + 1)
            c = c - np.outer(gain, x @ c)
        elif machine == "associability":
            gain = rate * alpha * x
            alpha = np.where(x > 0, 0.2 * abs(f - v) + 0.8 * alpha, alpha)
        else:
            gain = rate * x
        w = w + gain * (f - v)
    return vs


@pytest.mark.parametrize("machine", LEVELS)
@pytest.mark.parametrize(("count", "channels", "orders"), [(1_200, 4, 1), (60, 4, 5), (90, 40, 50)])
def test_levels(machine, count, channels, orders):
    rng, names = random.Random(count), [f"c{n}" for n in range(channels)]
    trials = [
        (
            {c: rng.choice([0.25, 1, 1.2]) for c in rng.sample(names, 2)},
            rng.choice([0, 1, -1, None]),
        )
        for _ in range(count)
    ]
    text = "/".join(written("".join(f"({c}={x})" for c, x in t.items()), f) for t, f in trials)
    table, name = condbench.parse(f"G | {text} | rand/(c0)?/(c1)?"), plain.RATE[machine]
    run = condbench.run(table, machine, orders=orders, **{name: 0.1})["G"]
    assert_close(run.each("v")[-1, :count], graded_v(machine, trials, 0.1))
    swept = condbench.sweep(table, machine, **{name: [0.1, 0.2]})["G"]
    assert_close(swept.v[1, :count], graded_v(machine, trials, 0.2))


def test_a_level_goes_with_its_cue_when_the_context_is_put_first_and_trials_are_spread():
    run = run_of("(A=2)(X=0.5)+", "rescorla-wagner", alpha=0.1, duration=2, idle=1)
    assert run.w["A"] == approx([0, 0.2, 0.2])
    assert run.v[-1] == approx(0.5 * 0.05)


def test_a_unit_and_a_unique_cue_are_at_level_one():
    run = run_of("(A=2)B+/(A=2)B?", "rescorla-wagner", alpha=0.1, unique_cues=True)
    assert run.at(1).units["AB"].p_hat == approx(0.2 + 0.1 + 0.1)
    assert run.v[1] == approx(2 * 0.2 + 0.1 + 0.1)
    assert run.at(1).units["A"].count == 1


def test_the_guard_against_divergence_squares_a_level():
    assert run_of("2(A=3)+", "rescorla-wagner").v[1] == approx(0.2 * 9)
    with pytest.raises(condbench.InputError, match=r"sum to 3\.2"):
        run_of("2(A=4)+", "rescorla-wagner")


@pytest.mark.parametrize("machine", [m for m in MACHINES if "lambda" in MACHINES[m].settings])
def test_a_size_is_lambda_for_that_trial(machine):
    usual = MACHINES[machine].settings["lambda"].default
    sized = run_of("6XA+/2X- | mix/5XAB+(1.5)/5XA-", machine)
    scaled = run_of("6XA+/2X- | mix/5XAB+/5XA-", machine, lambda_={2: 1.5 * usual})
    assert_close(sized.v, scaled.v)


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize(
    ("trial", "able"), [("A+(2)", SIZES), ("A+(-1)", NEGATIVE), ("(A=2)+", LEVELS)]
)
def test_a_machine_that_does_not_take_an_amount_names_those_that_do(machine, trial, able):
    if machine in able:
        assert len(run_of(trial, machine).v) == 1
        return
    with pytest.raises(condbench.InputError, match=f"{machine} takes no") as refusal:
        run_of(trial, machine)
    named = refusal.value.problems[0].mend.replace(",", "").replace(".", "").split()
    assert set(named) & set(MACHINES) == set(able)


def test_a_subclass_takes_no_amount_until_it_says_so():
    class Silent(RescorlaWagner):
        pass

    class Willing(RescorlaWagner):
        takes = Amounts.SIZES

    with pytest.raises(condbench.InputError, match="silent takes no sizes"):
        run_of("2A+(2)", Silent)
    assert run_of("2A+(2)", Willing).v[1] == approx(0.4)


def test_counting_says_that_it_sees_no_sizes():
    with pytest.warns(UserWarning, match="sees only that F came"):
        assert run_of("A+(3)/A-/A?", "counting").v[-1] == 0.5


def test_the_lattice_counts_presence():
    unit = run_of("A+(-2)/A+(0.5)/A+(0)/A-", "surprise").at(4).units["A"]
    assert (unit.count, unit.count_f) == (4, 2)


def test_the_mean_v_tends_to_the_chance():
    run = run_of("40A+(2)30%", "rescorla-wagner", orders=4_000)
    assert run.v == approx(0.6 * (1 - 0.8 ** np.arange(40)), abs=0.02)
    assert_close(run.v_by_trial, run.v)


def draws(trials, **settings):
    """For each order, whether F came on each trial with a cue."""
    columns = lay_out(condbench.parse(f"G | {trials}", **settings), "G")
    came = np.array([event.outcome for event in columns.events])[columns.orders.T]
    return came[:, settings.get("duration", 1) - 1 :: came.shape[1] // 50]


def test_draws_follow_the_seed_and_nothing_else():
    first = draws("50A+50%", orders=3)
    assert_array_equal(first[:1], draws("50A+50%"))
    assert_array_equal(first, draws("50A+50%", orders=3, idle=2, duration=3))
    assert_array_equal(first[:, 20:], draws("20B+/30A+50%", orders=3)[:, 20:])
    assert len(np.unique(np.vstack([first, draws("50A+50%", seed=1)]), axis=0)) == 4
    # A table must mean the same in every release, so the recipe is held here.
    raw = np.random.PCG64(0).jumped().random_raw(50)
    assert_array_equal(first[0], raw < 2**63)


def test_f_alone_keeps_its_columns_when_it_fails_to_come():
    assert run_of("A+/20+50%", "rescorla-wagner", orders=5, idle=2).each("v").shape == (5, 63)


@pytest.mark.parametrize("machine", ["rescorla-wagner", "depth", "pearce-hall"])
def test_several_reinforcers_are_learned_apart(machine):
    both = "reinforcer: food, shock\nG | rand/9A+(food)60%/7AB+(food)(shock=2)50%/5B+(shock)/3A-"
    runs = condbench.run(condbench.parse(both), machine, orders=3)
    food = run_of("rand/9A+60%/7AB+50%/5B-/3A-", machine, orders=3)
    shock = run_of("rand/9A-/7AB+(2)50%/5B+/3A-", machine, orders=3)
    assert_close(runs["G for food"].each("v"), food.each("v"))
    assert_close(runs["G for shock"].each("v"), shock.each("v"))


def test_another_reinforcer_alone_is_no_chance():
    table = condbench.parse("reinforcer: food, shock\nG | 2A+(food) | 2+(shock)")
    assert [len(run.each("v")) for run in condbench.run(table, orders=9).values()] == [1, 1]


def delta_by_trial(trial, count, **settings):
    return run_of(f"{count}{trial}", "td", **settings).trace("delta").reshape(count, -1)


def test_td_reaches_the_end_of_a_long_cue():
    """At these settings each trial moves the whole error back by one column."""
    settings = {"duration": 30, "idle": 5, "discount": 1, "eligibility": 0, "alpha": 1}
    last = delta_by_trial("A+", 40, **settings)[-1]
    assert last == approx([1] + [0] * 34)
    assert delta_by_trial("A+", 40, horizon=20, **settings)[-1, 29] > 0.5


def test_a_horizon_past_its_limit_is_refused():
    with pytest.raises(condbench.InputError, match="limit of 1,000 columns"):
        run_of("A+", "td", duration=1_001)
    assert len(run_of("A+", "td", duration=1_001, horizon=5).v) == 1_001


def test_a_delay_line_bridges_the_gap_after_a_brief_cue():
    trial = "A>" + "rest>" * 24 + "+"
    settings = {"delay_line": True, "discount": 1, "eligibility": 0, "alpha": 1, "idle": 4}
    assert delta_by_trial(trial, 40, **settings)[-1] == approx([1] + [0] * 29)
    assert run_of(f"40{trial}", "td", **settings).v[-30:] == approx([1] * 25 + [0] * 5)


def test_a_delay_line_against_a_plain_loop():
    kinds = [(cues, f) for cues in ("", "X", "X", "XA", "XB") for f in (0, 0, 1, None)]
    columns = random.Random(0).choices(kinds, k=1_500)
    table, settings = condbench.parse(plain.as_rows(columns, "XAB")), {"horizon": 4}
    run = condbench.run(table, "td", context="X", delay_line=True, **settings)["G"]
    assert_close(run.v, plain.delay_line(*plain.indexed(columns, list), **settings))


@pytest.mark.parametrize(
    ("text", "needs_it"),
    [
        ("G | rand/10A+/10A-", True),
        ("A 1·1·\nF 1·1·", True),
        ("A 11·\nF ·1·", False),
        ("G | 10A>+", False),
        ("duration: 2\nG | 10A+", False),
    ],
)
def test_td_says_when_it_needs_a_duration(cli, write, text, needs_it):
    status, _, err = cli("run", write(text), "--machine", "td")
    assert (status, "needs a duration" in err) == (0, needs_it)
