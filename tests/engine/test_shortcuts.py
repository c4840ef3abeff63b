"""Each shortcut is taken, and gives what the plain scan gives, under any rule."""

import random
from math import log

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import condbench
from condbench import LEARNER, ChannelMachine, Machine
from condbench.engine import narrowing, timeline, traces
from condbench.machines import MACHINES, is_local
from condbench.machines.rescorla_wagner import RescorlaWagner
from condbench.machines.surprise import Surprise
from tests import plain


class TwoHypotheses(Machine):
    """Bayes' rule on F coming 80% or 20% of the time. One probability gets tiny."""

    state = {"w": (LEARNER,), "high": (), "low": ()}

    def blank(self, zeros):
        return zeros | {"high": zeros["high"] + 0.5, "low": zeros["low"] + 0.5}

    def predict(self, state, column):
        return 0.8 * state["high"] + 0.2 * state["low"] + 0 * column.f

    def step(self, state, column):
        v, likely = self.predict(state, column), 0.2 + 0.6 * column.f
        high, low = state["high"] * likely, state["low"] * (1 - likely)
        after = {"w": state["w"], "high": high / (high + low), "low": low / (high + low)}
        return after, {"v": v, "delta": column.f - v}


class OneProbability(Machine):
    """The same with one number, so that what matters is its last bits."""

    def blank(self, zeros):
        return {"w": zeros["w"] + 0.5}

    def predict(self, state, column):
        return 0.2 + 0.6 * state["w"][0] + 0 * column.f

    def step(self, state, column):
        v, likely, p = self.predict(state, column), 0.2 + 0.6 * column.f, state["w"]
        after = p * likely / (p * likely + (1 - p) * (1 - likely))
        return {"w": after}, {"v": v, "delta": column.f - v}


class Decaying(RescorlaWagner):
    """Every w decays, so absent cues change too."""

    is_local, affine = True, [["w"]]  # as a copy of an earlier release's rule declares

    def step(self, state, column):
        after, terms = super().step(state, column)
        return {"w": 0.98 * after["w"]}, terms


class Clipped(RescorlaWagner):
    def step(self, state, column):
        after, terms = super().step(state, column)
        return {"w": np.clip(after["w"], 0, 0.3)}, terms


class Tiny(ChannelMachine):
    """Its strengths are kept in units of 1e-30."""

    def predict(self, state, column):
        return 1e30 * column.total(state["w"])

    def step(self, state, column):
        v = self.predict(state, column)
        gain = 0.2e-30 * (column.f - v) * column.lit
        return {"w": state["w"] + gain}, {"v": v, "delta": column.f - v}


class Centred(Surprise):
    """Each unit is drawn to the mean of all, so it matters how many there are."""

    def step(self, state, column):
        after, terms = super().step(state, column)
        return {"w": 0.9 * after["w"] + 0.1 * after["w"].mean(axis=0)}, terms


AWKWARD = [TwoHypotheses, OneProbability, Decaying, Clipped, Tiny, Centred]
CASES = [
    *((machine, {}) for machine in (*MACHINES.values(), *AWKWARD)),
    (MACHINES["counting"], {"recency": 0.5, "one_lamp": True}),
    (MACHINES["contrast"], {"recency": 0.999}),
    (MACHINES["depth"], {"warm_up": True, "slow": 0.002}),
    (MACHINES["rescorla-wagner"], {"alpha": 0.001}),
    (MACHINES["promise"], {"recency": 0.9}),
]
every_case = pytest.mark.parametrize(
    ("machine", "settings"), CASES, ids=["-".join([m.name, *s]) for m, s in CASES]
)


def figures(text, machine, settings):
    """v, and the last w and the units' figures, of each group."""
    found = []
    for run in condbench.run(condbench.parse(text), machine, **settings).values():
        units = run.at(len(run.v) * 2 // 3).units
        found += [run.v, run.w[list(run.w)[-1]], [units[name] for name in list(units)[:7]]]
    return found


def assert_same(these, those):
    for ours, plainly in zip(these, those, strict=True):
        assert_allclose(ours, plainly, rtol=1e-9, atol=1e-11)


def random_stages(rng, count, trials):
    """In each stage some sets of cues come, each with F always, never or by chance."""
    stages = []
    for _ in range(count):
        sets = rng.sample(["X", "XA", "XB", "XAB"], rng.randint(2, 4))
        signs = [rng.choice(["+", "-", "+-", "+-", "++-?"]) for _ in sets]
        kinds = [cues + sign for cues, own in zip(sets, signs, strict=True) for sign in own]
        stages.append("rand/" + "/".join(f"{trials // len(kinds)}{kind}" for kind in kinds))
    return " | ".join(stages)


@pytest.fixture
def shot(monkeypatch):
    """How many columns each use of shooting has covered, by machine."""
    covered, shoot = {}, timeline.shoot

    def counting(batch, state, start, stop, spacing):
        states = shoot(batch, state, start, stop, spacing)
        covered[batch.machine_class] = covered.get(batch.machine_class, 0) + len(states) * spacing
        return states

    monkeypatch.setattr(timeline, "shoot", counting)
    return covered


def plainly(monkeypatch, text, machine, settings):
    monkeypatch.setattr(timeline, "_LONG", 10**9)
    monkeypatch.setattr(narrowing, "is_local", lambda machine: False)
    monkeypatch.setattr(traces, "alike", lambda machine, lattices: [[each] for each in lattices])
    return figures(text, machine, settings)


@every_case
def test_shooting_gives_what_the_plain_scan_does(machine, settings, shot, monkeypatch):
    rng = random.Random(machine.name + str(settings))
    text = "G | " + random_stages(rng, 3, 900)
    ours = figures(text, machine, settings)
    assert shot[machine] > 0
    assert_same(ours, plainly(monkeypatch, text, machine, settings))


@pytest.mark.parametrize(
    ("machine", "settings"),
    [case for case in CASES if case[0].name not in ("td", "two-hypotheses", "one-probability")],
    ids=lambda each: getattr(each, "name", None) or "-".join(each),
)
def test_shooting_covers_most_of_a_long_run(machine, settings, shot):
    length = 120_000 if machine.name in ("hybrid", "mackintosh", "recall") else 40_000
    text = plain.as_rows(plain.random_columns(random.Random(0), length, "XA"), "XA")
    condbench.check(condbench.parse(text + "expect: A is on"), machine, **settings)
    assert shot[machine] > 0.8 * length


def test_shooting_covers_a_long_tutorial_under_td(shot):
    table = condbench.parse("duration: 4\nidle: 6\nG | 6000XA+")
    v = condbench.run(table, "td")["G"].v
    assert shot[MACHINES["td"]] > 0.9 * len(v)
    trial = [("XA", 0)] * 3 + [("XA", 1)] + [("X", 0)] * 6
    assert_same([v], plain.td(*plain.indexed(trial * 6_000, list))[:1])


@pytest.mark.parametrize("machine", [TwoHypotheses, OneProbability])
@pytest.mark.parametrize("trials", [200, 400])
def test_bayes_rule_is_not_talked_out_of_its_certainty(machine, trials, shot):
    text = f"G | {trials}A+ | mix/400A+/400A- | {trials // 2}A-"
    assert condbench.run(condbench.parse(text), machine)["G"].v[-1] == approx(0.8)
    assert shot[machine] > 0


@pytest.mark.parametrize("idle", [300, 3_000])
def test_a_faded_count_keeps_its_size(idle):
    table = condbench.parse(f"G | XAB+/XAB-/XA+/XA- | {idle}X-")
    run = condbench.run(table, "counting", recency=0.5, one_lamp=True, threshold=2)["G"]
    assert run.at(4 + idle).units["XA"].rarity == approx(log(2 / 1.875) + idle * log(2))


def wide_table(rng, orders):
    trials = (f"(c{n})(c{rng.randrange(n + 1, 201)}){rng.choice('++--?')}" for n in range(200))
    return f"orders: {orders}\nG | rand/{'/'.join(trials)}/2rest/+"


@every_case
def test_narrowing_gives_what_the_plain_scan_does(machine, settings, monkeypatch):
    if machine.name == "kalman":  # its state is learners squared
        text = f"orders: 60\nG | rand/{'/'.join(f'(c{n})+' for n in range(30))}"
    else:
        text = wide_table(random.Random(machine.name), 8)
    narrowed, scan = set(), narrowing.Narrowing.scan
    monkeypatch.setattr(
        narrowing.Narrowing, "scan", lambda self, m, *rest: narrowed.add(m) or scan(self, m, *rest)
    )
    ours = figures(text, machine, settings)
    is_narrowed = machine in map(type, narrowed)
    reads_every_learner = machine.name in ("configural", "kalman", "td", "recall")
    assert is_narrowed != (reads_every_learner or machine in AWKWARD or "recency" in settings)
    assert all(map(is_local, narrowed))
    if is_narrowed:
        assert_same(ours, plainly(monkeypatch, text, machine, settings))


def test_a_subclass_reads_the_same_at_any_number_of_orders():
    """A is trained once, first, and then decays through 30 other trials."""
    table = condbench.parse("G | A+ | rand/" + "/".join(f"(c{n})-" for n in range(30)))
    for orders in (10, 200):
        w = condbench.run(table, Decaying, orders=orders)["G"].w["A"]
        assert w[-1] == approx(0.2 * 0.98**31)


@every_case
def test_groups_together_give_what_each_gives_alone(machine, settings, monkeypatch):
    rng, sizes, batch_of = random.Random(machine.name), [], traces.Batch.of
    lines = [f"G{n} | XAB+ | {random_stages(rng, 2, 8 + n)}" for n in range(4)]
    text = "\n".join([*lines, "Small | 3XA+/X-/XA?", "threshold in G2: 0.3"])
    monkeypatch.setattr(
        traces.Batch, "of", lambda m, own: sizes.append(len(own)) or batch_of(m, own)
    )
    ours = figures(text, machine, settings)
    assert max(sizes) == (4 if machine in AWKWARD else 5)
    assert_same(ours, plainly(monkeypatch, text, machine, settings))
