"""The steps that a class works out by hand, and the results of a group's tests."""

from math import nan

import pytest
from pytest import approx

import condbench
from condbench.engine.traces import traces_by_group
from condbench.results.probes import probes
from condbench.results.steps import steps


def traces_of(text, machine="rescorla-wagner", **settings):
    return traces_by_group(condbench.parse(text, machine=machine, **settings))["G"]


def test_the_steps_of_blocking():
    traces = traces_of("G | A+ | AB+/B?/rest/A-", alpha=0.5)
    sheet = list(steps(traces))
    figures = [figure for step in sheet for figure in (step.v, step.came, step.delta)]
    wanted = [0, 1, 1, 0.5, 1, 0.5, 0.25, nan, nan, nan, 0, nan, 0.75, 0, -0.75]
    assert figures == approx(wanted, nan_ok=True)
    changes = [{traces.learner_name(k): v for k, v in step.changes.items()} for step in sheet]
    both = {"A": (0.25, 0.75), "B": (0.25, 0.25)}
    assert changes == [{"A": (0.5, 0.5)}, both, {}, {}, {"A": (-0.375, 0.375)}]


@pytest.mark.parametrize(
    ("machine", "settings", "lit"),
    [
        ("surprise", {}, "A B C AB AC BC ABC"),
        ("counting", {}, "A B C AB AC BC ABC"),
        ("configural", {}, "ABC"),
        ("rescorla-wagner", {"unique_cues": True}, "A B C [ABC]"),
    ],
)
def test_a_step_lists_the_learners_that_it_teaches(machine, settings, lit):
    traces = traces_of("G | A+/AB+/ABC+", machine, **settings)
    (step,) = steps(traces, 3)
    assert [*map(traces.learner_name, step.changes)] == lit.split()


@pytest.mark.parametrize(("machine", "came"), [("td", 6), ("surprise", 3), ("counting", 1)])
def test_what_came_is_what_the_machine_sees(machine, came):
    assert [step.came for step in steps(traces_of("lambda: 2\nG | 2A+(3)", machine))] == [came] * 2


def test_any_stretch_of_a_long_worksheet():
    sheet = list(steps(traces_of("G | 5000A+", alpha=0.001), 2_001, 4_500))
    assert [step.column for step in sheet] == list(range(2_001, 4_501))
    assert [step.changes[1][0] for step in sheet] == approx(
        [0.001 * 0.999**n for n in range(2_000, 4_500)]
    )


def test_probes_by_stage_and_kind():
    found = probes(traces_of("G | A+ | A?/B? | A?/A+/A?", alpha=0.5))
    assert [(p.stage, p.cues, p.count, p.v) for p in found] == [
        (1, 1, 1, 0.5),
        (1, 2, 1, 0),
        (2, 1, 2, 0.625),
    ]
    assert probes(traces_of("G | A+")) == []


def test_a_shuffled_probe_is_found_in_each_order():
    # It comes before the one trial, and reads 0, in half of the orders.
    (probe,) = probes(traces_of("G | rand/A+/A?", alpha=0.5, orders=4_000))
    assert (probe.v, probe.spread) == approx((0.25, 0.25), abs=0.015)


RENEWAL = """\
machine: rescorla-wagner
alpha: 0.25
context: X, Y
stages: training, extinction, test
ABA | XA+ | YA-/XA? | XA?
ABB | XA+ | YA- | YA?
"""


def test_a_claim_reads_the_probes():
    # X and A gain 0.25 each. Then Y and A each lose a quarter of 0.25.
    table = condbench.parse(RENEWAL + "expect: XA? in ABA after test > YA? in ABB")
    (verdict,) = condbench.check(table)
    assert [reading.value for reading in verdict.readings] == [0.4375, 0.125]
    assert verdict.holds
    (swept,) = condbench.check(table, alpha=[0, 0.25])
    assert swept.holds.tolist() == [False, True]


def test_a_failed_claim_offers_the_one_that_reads_the_last_probes():
    (verdict,) = condbench.check(condbench.parse(RENEWAL + "expect: A in ABA > A in ABB"))
    assert not verdict.holds
    assert verdict.by_probes.claim == "XA? in ABA after test > YA? in ABB"
    (again,) = condbench.check(condbench.parse(f"{RENEWAL}expect: {verdict.by_probes.claim}"))
    assert again.holds and verdict.by_probes.holds
