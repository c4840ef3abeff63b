"""Claims, and the scoreboard that they add up to."""

import json
from functools import cache

import pytest
from pytest import approx

import condbench
from condbench.design.columns import lay_out
from condbench.engine.traces import Traces
from condbench.formats import paths
from condbench.machines import MACHINES
from tests import plain

bundled = cache(condbench.load)

# Under rescorla-wagner: w[X] = w[A] = 0.2 after stage 1, and w[X] = 0.16 after stage 2.
DESIGN = "machine: rescorla-wagner\nstages: on, off\nOne | XA+ | X-\nTwo | XA+ | XB?\n"


def verdict(claim, design=DESIGN, **settings):
    return condbench.check(condbench.parse(f"{design}expect: {claim}"), **settings)[0]


@pytest.mark.parametrize(
    ("reading", "label", "value"),
    [
        ("A in One", "credit of ◊[XA] in One", 0.2),
        ("response A in one", "p̂ of ◊[XA] in One", 0.36),
        ("response a in O after on", "p̂ of ◊[XA] in One after on", 0.4),
        ("◊[X] in One after 2", "credit of ◊[X] in One after off", 0.16),
        ("X+B in One", "credit of ◊[XB] in One", 0),
    ],
)
def test_readings(reading, label, value):
    assert verdict(f"{reading} is on").readings[0][:2] == (label, approx(value))


@pytest.mark.parametrize(
    ("claim", "settings", "holds"),
    [
        ("A in One is on", {"threshold": 0.2}, True),
        ("A in One is off", {"threshold": 0.21}, True),
        ("X in One < X in Two", {}, False),
        ("X in One < X in Two", {"margin": 0.04}, True),
        ("X in Two > X in One", {"margin": 0.04}, True),
        ("X in One = X in Two", {}, True),
        ("X in One = X in Two", {"margin": 0.04}, False),
        ("B in Two = B in One", {"machine": "counting"}, False),
        ("A in One > 0.15", {}, True),
        ("A in One > 0.16", {}, False),
        ("0,3 > A in One", {}, True),
        ("A in One = 0.2", {}, True),
        ("A in One < response A in One", {}, True),
        ("X in One after on > X in One", {"margin": 0.04}, True),
        ("B in Two is off", {"machine": "counting"}, True),
    ],
)
def test_verdicts(claim, settings, holds):
    assert verdict(claim, **settings).holds == holds


def test_minus_infinity_is_less_than_a_number_but_not_equal_to_itself():
    design = "machine: contrast\nG | X+ | XA- | XB- | XC+\n"
    assert verdict("A < C", design).holds
    assert not any(verdict(f"A {sign} B", design).holds for sign in "<=>")


def test_a_claim_reads_alike_from_either_side():
    text = "margin in H: 0.5\nG | 2A+\nH | A+\nexpect: A in G > A in H\nexpect: A in H < A in G"
    assert [*map(bool, condbench.check(condbench.parse(text), "surprise"))] == [False, False]


def test_the_context_last_active_is_added():
    design = "context: X Y\nG | XA+ | YA- | 2rest\n"
    assert "◊[YA]" in verdict("A is on", design).readings[0].label
    assert "◊[XA]" in verdict("A after 1 is on", design).readings[0].label


def test_the_scoreboard_is_the_papers_argument(cli):
    board = json.loads(cli("score", "rescorla", "kamin", "pavlov", "--format", "json").out)
    machines = ("counting", "contrast", "surprise", "depth", "rescorla-wagner")
    marks = ["".join("✗✓"[row[machine]] for row in board.values()) for machine in machines]
    assert marks == ["✗✗✗", "✓✗✗", "✓✓✗", "✓✓✓", "✓✓✗"]


def plain_reading(machine, columns, reading):
    """By a plain loop, which is asked about the unit and its base in two last probes."""

    def letters(members):
        return "".join(columns.channels.members(members))

    (unit,), _ = columns.units_meant(reading)
    events = map(columns.event, range(1, columns.column_of(reading) + 1))
    given = [(letters(e.cues), (0, 1, None)[e.outcome]) for e in events]
    probes = [(letters(unit), None), (letters(columns.base(unit)), None)]
    loop, lit = plain.LOOPS[machine]
    context = {"context": letters(columns.context)} if machine == "recall" else {}
    own, base = loop(*plain.indexed(given + probes, lit), **context)[0][-2:]
    return own if reading.measure == "response" or machine == "counting" else own - base


@pytest.mark.parametrize("machine", [m for m in MACHINES if m not in ("contrast", "td")])
def test_the_classic_experiments_read_as_they_do_under_plain_loops(machine):
    names = [name for theme in paths.sections()[2].values() for name in theme]
    assert len(names) == 29
    for table in map(bundled, names):
        for claim, verdict in zip(table.claims, condbench.check(table, machine), strict=True):
            wanted = [plain_reading(machine, lay_out(table, r.group), r) for r in claim.readings]
            assert [r.value for r in verdict.readings] == approx(wanted, nan_ok=True), table.name


def test_unblocking_needs_a_machine_that_sees_sizes():
    assert condbench.check("unblocking", "rescorla-wagner")[0].holds
    assert not condbench.check("unblocking", "contrast")[0].holds


@pytest.mark.parametrize("name", paths.bundled_names()[:8])
def test_the_sources_tables_hold_under_their_own_machines(name):
    assert {bool(each.holds) for each in condbench.check(name)} == {True}


def test_every_bundled_table_has_a_theme_a_description_and_a_claim():
    assert sorted(paths.bundled_names()) == sorted(p.stem for p in paths.BUNDLED.glob("*.txt"))
    tables = map(condbench.load, paths.bundled_names())
    assert [t.name for t in tables if not (t.description and (t.claims or t.observed))] == [
        "dopamine"
    ]


def test_a_grid_tells_a_miss_at_the_defaults_from_cannot(cli):
    grid = json.loads(cli("score", "blocking", "pavlov", "--grid", "--format", "json").out)
    assert not condbench.check("blocking", "mackintosh")[0].holds
    assert 0 < grid["blocking"]["mackintosh"] < 1
    assert grid["pavlov"]["rescorla-wagner"] == 0


def test_a_score_is_null_without_claims_or_for_a_run_that_diverges(cli, write):
    wild = write("alpha: 1\nG | 9ABC+\nexpect: A is on", "wild.txt")
    board = json.loads(cli("score", wild, write("G | A+"), "--format", "json").out)
    assert (board["wild"]["rescorla-wagner"], board["wild"]["counting"]) == (None, True)
    assert set(board["table"].values()) == {None}


def test_a_diverging_point_of_a_grid_is_marked(cli, write):
    # Of 5 alphas × 3 betas, only 0.8 × 1 sums to over 2 for three cues. The rest reach 1/3.
    table = write("G | 200ABC+\nexpect: A is on")
    assert "93!" in cli("score", table, "--grid", "--machine", "rescorla-wagner").out


def test_claims_on_probes_share_one_pass_through_the_orders(monkeypatch):
    passes, each = [], Traces.each
    monkeypatch.setattr(Traces, "each", lambda *args: passes.append(args[1]) or each(*args))
    table = condbench.parse("G | rand/5A+/5B- | A?/B?\nexpect: A? > B?\nexpect: A? < B?")
    verdicts = condbench.check(table, "rescorla-wagner", orders=5)
    assert ([verdict.holds for verdict in verdicts], passes) == ([True, False], ["v"])
