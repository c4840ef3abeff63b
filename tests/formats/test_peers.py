"""A peer's file gives that peer's figures, as it stands and once it is translated."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from pytest import approx

import condbench
from tests.app.driving import Bench, piloted
from tests.reader.as_read import trials

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PRINTED = json.loads(Path(__file__).with_name("printed.json").read_text(encoding="utf-8"))["cases"]


def palms(text):
    return condbench.parse(text, "t.rw")


def calmr(*cells, **settings):
    header = ",".join(["Group", *(f"P{at}" for at in range(len(cells)))])
    return condbench.parse(f"{header}\n{','.join(['G', *cells])}\n", "t.csv", **settings)


def value(table, name, scope=None, group="G"):
    return table.settings[group].entry(name, scope).value


@pytest.mark.parametrize("case", PRINTED, ids=lambda case: case["name"])
def test_the_figures_that_the_peer_printed(cli, write, case):
    theirs = write(case["file"], "theirs" + case["suffix"])
    assert cli("new", "mine.txt", "--from", theirs).status == 0
    for runs in map(condbench.run, (theirs, "mine.txt")):
        for group, printed in case["final_w"].items():
            assert {cue: runs[group].w[cue][-1] for cue in printed} == approx(printed, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.rw", '@num_trials=5\n10A+ - "odd": 1/cc|rand/3FA\'+/2TONE-/US+|beta=.2/2MIX-\nT+||A+'),
        ("t.rw", "G|2A'^2+/0B'+\nEmpty/cc|lambda=2|0A+"),
        ("t.csv", "g,a,b\nG,4*>S,1A(US)\nH,,2(US)"),
        ("t.rw", "@model=Le Pelley's Hybrid\nG|beta=0.9/3A+/3AB-|2B-/D^12+"),
        ("t.csv", "g,a|b,c\nG,!2A/2A/4B>(US),4a>+(big tone)/2(US)\nH,3#A>B,NA".replace("|", " ")),
    ],
)
def test_a_translation_is_the_same_experiment(cli, write, name, text):
    assert cli("new", "mine.txt", "--from", write(text, name)).status == 0
    runs = (condbench.run(each).values() for each in (name, "mine.txt"))
    for theirs, mine in zip(*runs, strict=True):
        assert_array_equal(mine.each("v"), theirs.each("v"))


def test_palms_cues_signs_and_phases():
    table = palms("# a comment\nG | 2ba+//A' / 0C+ | | FX-")
    assert trials(table) == "BA+ BA+ A'- FX-"
    assert (table.groups["G"].ends.tolist(), table.reinforcer) == ([3, 3, 4], "US")


@pytest.mark.parametrize(
    ("cue", "alpha"),
    [("A", 0.5), ("B", 0.2), ("A'", 0.1), ("D^12", 0.0016), ("[A+B]", 0.1), ("[A+B']", 0.02)],
)
def test_a_palms_cue_has_a_factor_for_each_character(cue, alpha):
    table = palms("@alpha=0.2;alpha_A=0.5;alpha_Q=0.9\nG/conf|AB+/AB'+/A'+/D^12+")
    assert value(table, "alpha", cue) == approx(alpha)


def test_palms_settings_by_phase_and_by_group():
    table = palms("@beta=0.5\nG|lambda=2/lamda=0.5/beta=1/A+|A+\nH/cc|AB+")
    runs = condbench.run(table)
    assert runs["G"].w["A"] == approx([0.1, 0.1 + 0.2 * 0.5 * 0.9])
    assert (list(runs["G"].w), list(runs["H"].w)) == (["A"], ["A", "B", "[AB]"])


def test_a_phases_beta_does_not_reach_an_inhibitor_alone():
    def gain(phase):
        table = palms(f"@model=Mackintosh Extended\nG|9A+/9AB-|{phase}")
        return condbench.run(table)["G"].w["B"][-2:] @ [-1, 1]

    assert gain("beta=0.9/B-") == gain("B-") > 0


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("G|lambda=0/A+", "PALMS ignores it"),
        ("@configural_cues=False\nG|AB+", "PALMS turns them on"),
        ("G|A'+", "each prime, caret or digit"),
        ("@model=MLAB Model\nG|rand/A+/B-|A-", "the true mean"),
        ("@model=LePelley's Hybrid\nG|A+", "signed-error"),
    ],
)
def test_each_oddity_that_a_file_meets_is_named(cli, write, text, remark):
    status, _, err = cli("run", write(text, "t.rw"))
    assert (status, err.count("\n")) == (0, 1)
    assert remark in err


def test_zero_and_false_mean_what_they_say():
    run = condbench.run(palms("@configural_cues=False\nG|lambda=0/AB+"))["G"]
    assert {name: w[-1] for name, w in run.w.items()} == {"A": 0, "B": 0}


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("G|2A++", "1:5", "++"),
        ("G|A+\n@alpha=0.1", "2:1", "below a group"),
        ("@alpha=0.1;gama=1\nG|A+", "1:12", "Did you mean gamma"),
        ("@alpha=0.1;betan=7\nG|A+", "1:18", "betan lies between 0 and 1"),
        ("@model=Kalman\nG|A+", "1:8", "no model"),
        ("@num_trials=many\nG|rand/A+", "1:13", "whole number"),
        ("G|A+/2(AB)+", "1:6", "cannot read"),
        ("G|A+|AA-", "1:6", "twice"),
        ("G|A+\ng|B+", "2:1", "also called"),
        ("G/H|A+", "1:1", "no other /"),
        ("@alpha=0.1\nG|A+\n---", "3:1", "as a group"),
        ("G|2000000A+", "1:3", "1,000,000 columns"),
    ],
)
def test_a_mistake_in_a_palms_file_is_shown_at_its_own_line(text, place, cause):
    with pytest.raises(condbench.InputError) as error:
        palms(text)
    assert str(error.value).startswith(f"t.rw:{place}: ")
    assert cause in str(error.value)


def test_a_palms_trial_with_no_sign_is_pointed_out():
    assert "1B has no sign, and is read as -" in palms("G|9AB+|1B").warnings[0]


def test_which_files_are_those_of_palms():
    assert condbench.parse("@model=MLAB Model\nG|A+", "t.txt").machine == "mlab"
    assert palms("G|A+").machine == "rescorla-wagner"
    assert palms("machine: kalman\nG | A+").machine == "kalman"
    assert condbench.parse("@ann says n=24\nG | A+").machine == "depth"


@pytest.mark.parametrize("machine", ["Mackintosh Extended", "Le Pelley's Hybrid"])
def test_a_run_that_diverges_is_refused(machine):
    given = "@alpha=0.9;alpha_B=0.5;beta=0.9;betan=0.8;lamda=0.8"
    table = palms(f"@model={machine}\n{given}\nG|2A+/2B+/2AB-|60ABCDEG+|5B+/5A-")
    with pytest.raises(condbench.InputError, match="has diverged by column"):
        condbench.run(table)
    assert condbench.sweep(table, beta=[0.1, 0.9])["G"].diverged.tolist() == [False, True]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1A(US)/1A>(US)/1A/1#A/1(US)", "A+ A+ A- A? F alone"),
        ("1A>B>(US)", "A- B+"),
        ("1(US)>A/1(A)#(US)", "A- A?"),
        ("4A(US)/2B", "A+ A+ B- A+ A+ B-"),
        ("3A(US)/2B", "A+ A+ A+ B- B-"),
        ("1AF>(US)", "AF+"),
    ],
)
def test_calmr_trials(cell, expected):
    assert trials(calmr(cell)) == expected


def test_calmr_shuffles_within_blocks_and_keeps_a_trials_periods_together():
    said = trials(calmr("!20A>B>(US)/20C")).replace("A- B+", "1").replace("C-", "0").split()
    assert {(*said[at : at + 2],) for at in range(0, 40, 2)} == {("0", "1"), ("1", "0")}


def test_calmr_stimuli_are_any_character_in_either_case():
    run = condbench.run(calmr("1Aa+1>(US)"))["G"]
    assert list(run.w) == ["A", "a_", "plus_sign", "digit_one"]


def test_calmr_tables_as_r_saves_them():
    saved = '"","Group","P1","R1","P2","R2"\n"1","G","2A(US)/2B",FALSE,"4A/4B",TRUE\n'
    table = condbench.parse(saved)
    assert trials(table) == trials(calmr("2A(US)/2B", "!4A/4B"))
    assert table.stage_names("G") == ("P1", "P2")


def test_a_control_that_meets_only_the_reinforcer_is_kept_and_an_empty_group_is_not():
    table = condbench.parse("Group,P1\nG,2A>(US)\nH,2(US)\nEmpty,")
    runs = condbench.run(table)
    assert {name: run.w["A"][-1] for name, run in runs.items()} == approx({"G": 0.2944, "H": 0})
    assert "Empty" in table.warnings[0]


def test_calmr_without_a_us_asks_for_the_reinforcer():
    with pytest.raises(condbench.InputError, match=r"(?s)L, Pellet, R and Milk.*--set reinforcer="):
        calmr("1L>(Pellet)/1R>(Milk)")
    assert trials(calmr("1L>(Pellet)/1R>(Milk)", reinforcer="Pellet")) == "L+ R- Milk-"


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("2A(US)/B(US)", "t.csv:2:10: cannot read"),
        ("2(X_a)(US)", "HeiDI"),
        ("2A(US)/2B+", "ends in"),
    ],
)
def test_a_mistake_in_a_calmr_table(cell, said):
    with pytest.raises(condbench.InputError) as error:
        calmr(cell)
    assert said in str(error.value)


@piloted
async def test_the_bench_follows_saves_of_a_peers_file(write):
    async with Bench(write("G|3A+", "t.rw")) as bench:
        write("@model=MLAB Model\nG|5A+", "t.rw")
        assert "of 5" in await bench.until("mlab")
