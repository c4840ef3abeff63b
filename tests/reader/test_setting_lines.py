"""Settings, notes and claims as people type them."""

import pytest

import condbench
from condbench.formats.writer import as_rows
from condbench.machines import SETTINGS


@pytest.mark.parametrize(
    "line",
    [
        "machine: Rescorla–Wagner",
        "MODEL: the Rescorla & Wagner rule",
        "Model = Rescorla and Wagner (1972)",
    ],
)
def test_a_machine_as_it_is_spoken(line):
    assert condbench.parse(f"{line}\nG | A+").machine == "rescorla-wagner"


@pytest.mark.parametrize("machine", ["rescorla-wagner", "pearce-hall", "mackintosh", "kalman"])
def test_a_starting_strength(machine):
    run = condbench.run(condbench.parse("Start A: 1\nstart (tone) = -0,25\nG | A(tone)-"), machine)
    assert run["G"].v[0] == 0.75


def test_many_groups_with_a_note_each_share_their_stages():
    groups = "".join(f"G{n} | A+ | A-\nnote 1: all\nnote 2 in g{n}: own\n" for n in range(300))
    first, own, second, *_ = condbench.parse(groups).notes
    assert first.stages is second.stages
    assert own.stages == {"G0": (1,)}


def value(text, name, scope=None, group="Shock during tone"):
    table = condbench.parse(f"stages: a, b\nShock during tone | A+ | AB+\nOther | B+\n{text}")
    return table.settings[group].value(SETTINGS[name], scope)


@pytest.mark.parametrize(
    "text",
    [
        "Beta-off : 0,25",
        "beta off: .25",
        "beta_off = 25e-2",
        "- **beta-off**: 0.25 # why",
        "β-off: 0.25",
        "`beta-off: 0.25`",
    ],
)
def test_a_setting_as_people_type_it(text):
    assert value(text, "beta-off") == 0.25


@pytest.mark.parametrize(
    ("line", "name", "scope", "expected"),
    [
        ("Warm-up in Exp: on", "warm-up", None, True),
        ("Warm-up in Exp: Yes", "warm-up", None, True),
        ("Falling: yes", "falling", None, True),
        ("Falling: true", "falling", None, True),
        ("start tone: 0.5", "start", "tone", 0.5),
        ("label A: a light", "label", "A", "a light"),
        ("label A in Exp: CS: a light", "label", "A", "CS: a light"),
    ],
)
def test_a_narrowed_setting(line, name, scope, expected):
    table = condbench.parse(f"{line}\nExp | A(tone)+")
    assert table.settings["Exp"].value(SETTINGS[name], scope) == expected


def test_the_narrower_setting_wins():
    text = "alpha a in Shock: 0.4\nalpha B: 0.3\nalpha in shock during tone: 0.2\nalpha: 0.1"
    assert [value(text, "alpha", scope) for scope in ("A", "B", None)] == [0.4, 0.3, 0.2]
    assert value(text, "alpha", "A", "Other") == 0.1
    text = "lambda in Shock during tone during b: 3\nlambda during 1: 2"
    assert [value(text, "lambda", stage) for stage in (0, 1)] == [2, 3]


def test_a_setting_can_name_a_group_that_holds_a_colon():
    assert value("Exp: a | A+\nExp: b | A+\nalpha in Exp: b: 0.7", "alpha", group="Exp: b") == 0.7


def test_the_caller_beats_the_file_at_every_scope():
    table = condbench.parse("alpha A in G: 0.4\nG | A+")
    assert condbench.run(table, "rescorla-wagner", alpha=0.1)["G"].w["A"][0] == 0.1


def test_a_whole_number_may_have_commas():
    assert value("orders: 1,000", "orders") == 1_000


def test_notes_find_their_stages():
    text = "stages: a, b\nOne | A+ | A-\nTwo | A+ | A-\nnote b: Both.\nNote 1 in two: Mine: yes."
    assert [(note.text, note.stages) for note in condbench.parse(text).notes] == [
        ("Both.", {"One": (1,), "Two": (1,)}),
        ("Mine: yes.", {"Two": (0,)}),
    ]


def test_a_claim_can_name_groups_that_hold_its_own_words():
    text = "A after B | A+ | A-\nn=2 | A+\nexpect: A in A after B after 1 < A in n=2."
    (claim,) = condbench.parse(text).claims
    assert [(r.group, r.stage) for r in claim.readings] == [("A after B", 0), ("n=2", None)]


@pytest.mark.parametrize(
    ("scope", "machine", "stages"),
    [
        ("b under kalman", "kalman", {"One": (1,), "Rats under water": (1,)}),
        ("b in One under Rescorla Wagner", "rescorla-wagner", {"One": (1,)}),
        ("1 under td in One", "td", {"One": (0,)}),
        ("b in Rats under water", None, {"Rats under water": (1,)}),
        ("b in Rats under water under td", "td", {"Rats under water": (1,)}),
    ],
)
def test_a_note_can_be_about_one_machine(scope, machine, stages):
    text = f"stages: a, b\nOne | A+ | A-\nRats under water | A+ | A-\nnote {scope}: Why."
    table = condbench.parse(text)
    for each in (table, condbench.parse(as_rows(table))):
        assert [(note.machine, note.stages) for note in each.notes] == [(machine, stages)]


def test_a_claim_can_read_probes():
    text = "G | XA+/XA? | X(tone)?\nH | A?\nexpect: X+tone? in G after 2 < A? in H\n"
    table = condbench.parse(f"context: none\n{text}")
    expected = (("probe", ("X", "tone"), "G", 1), ("probe", ("A",), "H", None))
    assert table.claims[0].readings == expected
    assert condbench.parse(as_rows(table)).claims[0].readings == expected
