"""Sizes, levels, chances and several reinforcers are read as written, and written back."""

import pytest

import condbench
from condbench.design.channels import bits
from condbench.design.table import Outcome
from condbench.formats.writer import as_rows, as_trial_lists
from tests.reader.test_any_text import assert_reads_back
from tests.reader.test_mistakes import refusal

SEVERAL = "reinforcer: food, shock\n"


def periods(table, name=None):
    """Each period as the cues' levels, and F's size or ?, with any chance."""
    group, found = table.groups[name or table.group_names[0]], []
    for event in (event for kind in group.sequence for event in group.trials[kind]):
        cues = [group.channels[bit] for bit in bits(event.cues)]
        levels = dict(zip(cues, event.levels or [1] * len(cues), strict=True))
        size = {Outcome.NOTHING: 0, Outcome.F: event.size, Outcome.PROBE: "?"}[event.outcome]
        found.append((levels, size) if event.chance == 1 else (levels, size, event.chance))
    return found


A = {"A": 1}
TRIALS = {
    "A+(2)/A+(0.5)/A+(-1)/A+(−1,5)": [(A, 2), (A, 0.5), (A, -1), (A, -1.5)],
    "A+(0)/A+(1)/A+(F=3)/2+( 2 )": [(A, 0), (A, 1), (A, 3), ({}, 2), ({}, 2)],
    "A+80%/A+(2)12.5%/A + 100 %": [(A, 1, 0.8), (A, 2, 0.125), (A, 1)],
    "B-/(A=0.5)B+": [({"B": 1}, 0), ({"A": 0.5, "B": 1}, 1)],
    "(tone = 2)+/(TONE=3)(a=1)?": [({"tone": 2}, 1), ({"tone": 3, "A": 1}, "?")],
    "(A=2)>A+(3)>B-": [({"A": 2}, 0), (A, 3), ({"B": 1}, 0)],
}


@pytest.mark.parametrize("written", TRIALS)
def test_a_trial_list(written):
    table = condbench.parse(f"G | {written}")
    for text in (f"G\t{written}", f"Group;Phase 1\nG;{written}", as_trial_lists(table)):
        assert periods(condbench.parse(text)) == periods(table) == TRIALS[written]
    assert_reads_back(table)


@pytest.mark.parametrize(
    "rows",
    [
        "X 11 11\ntone 0.5 0 | 2 1\nF 1 -1 | 0 ?",
        "X 11 11\ntone: .5 · | 2 1\nF: 1 −1 | 0 ?",
        "X 11 11\ntone 0,5 0 2 1\nf 1,0 -1 0,0 ?",
        "X | 1 1 | 1 1 |\ntone | 5e-1 0 | 2 1 |\nF | +1 -1 | 0 ? |",
        "X,1,1,|,1,1,\ntone,0.5,,|,2,TRUE,\nF,1,-1,|,,?,",
        'X,1,1,|,1,1\ntone,"0,5",0,|,2,1\nF,1,-1,|,0,?',
        "X;1;1;|;1;1\ntone;0,5;0;|;2;1\nF;1;-1;|;0;?",
        "X\t11\t11\ntone\t0.5\t0\t2\t1\nF\t1\t-1\t0\t?",
    ],
)
def test_rows_of_numbers(rows):
    expected = [
        ({"X": 1, "tone": 0.5}, 1),
        ({"X": 1}, -1),
        ({"X": 1, "tone": 2}, 0),
        ({"X": 1, "tone": 1}, "?"),
    ]
    by_caller = condbench.parse(rows, amounts="F, tone")
    for table in (condbench.parse(f"{rows}\namounts: F, tone"), by_caller):
        assert (periods(table), table.groups["Group 1"].ends.tolist()) == (expected, [2, 4])
        assert_reads_back(table)


def test_a_row_that_may_hold_numbers_may_still_be_marks():
    table = condbench.parse("amounts: F\nOne\nA 111\nF 1·1\nTwo\nA 11\nF 10 11")
    assert periods(table, "One") == [(A, 1), (A, 0), (A, 1)]
    assert periods(table, "Two") == [(A, 10), (A, 11)]


def test_rows_of_numbers_are_written_in_line():
    written = as_rows(condbench.parse("G | X(A=0.25)+(-2)/X- | XA+(10)/XA?"))
    assert written.splitlines() == [
        "amounts: A, F",
        "",
        "G",
        "X 1    1 | 1  1",
        "A 0.25 0 | 1  1",
        "F -2   0 | 10 ?",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "G | A+(food)/A+(Shock=2)(food)/A+(shock)/A-/A?",
        "amounts: shock\nG\nA 11111\nfood 11··?\nshock 0 2 1 0 ?",
    ],
)
def test_several_reinforcers_make_a_group_each(text):
    table = condbench.parse(SEVERAL + text)
    sizes = {name: [size for _, size in periods(table, name)] for name in table.groups}
    assert sizes == {"G for food": [1, 1, 0, 0, "?"], "G for shock": [0, 2, 1, 0, "?"]}
    assert table.channel_names == ("A",)
    assert_reads_back(table)
    assert periods(condbench.parse(as_trial_lists(table)), "G for shock")[1] == (A, 2)


def test_a_reinforcer_alone_takes_as_long_in_the_others_group():
    table = condbench.parse(f"{SEVERAL}idle: 2\nG | rand/3A+(food)/3+(shock)")
    assert [len(run.v) for run in condbench.run(table).values()] == [18, 18]
    assert_reads_back(table)


def test_in_a_group_means_for_each_of_its_reinforcers():
    table = condbench.parse(
        f"{SEVERAL}Group | one | two\nG | A+(food) | A-\nG2 | A+(shock) | A-\n"
        "alpha in G for shock: 0.3\nalpha in G: 0.2\nlambda during two in g: 2\n"
        "label shock: a jolt\nnote two in G: Both.\nexpect: A in G for food > A in G2 for food"
    )
    alphas = {name: own.entry("alpha") for name, own in table.settings.items()}
    assert {name: entry.value for name, entry in alphas.items() if entry} == {
        "G for food": 0.2,
        "G for shock": 0.3,
    }
    assert table.settings["G for shock"].entry("lambda", 1).value == 2
    assert table.notes[0].stages == {"G for food": (1,), "G for shock": (1,)}
    assert_reads_back(table)


@pytest.mark.parametrize("prose", ["reinforcer: food, water", "amounts: small, large"])
@pytest.mark.parametrize("group", ["G | 2A+/(food)-", "G\nA 11\nF 1."])
def test_a_line_that_names_no_row_and_no_reinforcer_is_prose(prose, group):
    assert condbench.parse(f"{prose}\n\n{group}").description == (prose,)


def test_labels_with_their_widths_are_no_sizes():
    table = condbench.parse("G\nA+(2) | AB+(1)\nA 11 | 1\nB .. | 1\nF 11 | 1")
    assert table.stage_names("G") == ("A+", "AB+")


def test_a_calmr_design_with_two_reinforcers(cli, write):
    theirs = write("Group,P1,P2\nG,!2A>(O1)/2B(O2)/2(O1),1AB(O1)(O2)/1#A", "t.csv")
    assert cli("new", "mine.txt", "--from", theirs, "--set", "reinforcer=O1,O2").status == 0
    for table in (condbench.load(theirs, reinforcer="O1,O2"), condbench.load("mine.txt")):
        runs = condbench.run(table)
        twice = 1 - (1 - 0.4 * 0.4) ** 2  # at calmr's rates
        assert runs["G for O1"].w["A"][5] == runs["G for O2"].w["B"][5] == pytest.approx(twice)
        assert runs["G for O1"].w["B"][5] == runs["G for O2"].w["A"][5] == 0


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("G | A+(two)", "1:8", "no reinforcer two; the only one is F"),
        ("G | A+(2x)", "1:8", "Write A+(2)"),
        ("G | A+()", "1:8", "a size is a number"),
        ("G | A+(1e999)", "1:8", "between -1,000,000 and 1,000,000"),
        ("G | A+(1,250)", "1:8", "could be 1250 or 1.250"),
        ("G | A+(2)(3)", "1:11", "given twice"),
        ("G | A+ (10)", "1:8", "Write 10A+ for a count, or A+(10) for a size."),
        ("G | A+ (10) | B?", "1:8", "Write 10A+ for a count"),
        ("G | A+(2", "1:7", "Write A+(2) for a size"),
        ("G | 5A(2)+", "1:7", "Write (A=2) for a cue's level, or A+(2) for a size"),
        ("G | A-(2) | B+", "1:7", "Only a + takes"),
        ("G | A?50% | B+", "1:7", "Only a + takes"),
        ("G | A+120%", "1:7", "between 0% and 100%"),
        ("G | A+-5%", "1:7", "between 0% and 100%"),
        ("G | A+0.8", "1:7", "A+80% for a chance"),
        ("G | A+(80%)", "1:8", "Write A+80%."),
        ("G | A+80%(2)", "1:10", "in that order"),
        ("G | 20A+/-", "1:8", "Write 20A+50% for a chance on each trial, or rand/10A+/10A-"),
        ("G | (A=0)B+", "1:8", "leave out a cue that is off"),
        ("G | (A=-1)+", "1:8", "above 0"),
        ("G | A=0.5+", "1:6", "(A=0.5)"),
        ("G | (A=2)A+", "1:10", "stands twice"),
        ("G | A+\nControl 5A+(2) 5B+80%", "2:9", "belong before this trial"),
        ("Exp: 5A+(2) | B+", "1:6", "belong before this trial"),
        ("Cue | A+(2) | B+(1)\nA 11 1\nF 11 1", "1:1", "could be a header or a group"),
        (SEVERAL + "G | A+(food)/B+", "2:15", "Write A+(food), A+(shock=2)"),
        (SEVERAL + "G | A+(food)/B+50%", "2:15", "say which reinforcer"),
        (SEVERAL + "G | A+(food)/B+(2)", "2:17", "say which reinforcer"),
        (SEVERAL + "G | A+(food)/B+(shok)", "2:17", "Did you mean shock?"),
        (SEVERAL + "G | A+(food=big)", "2:13", "Write A+(food=2)."),
        (SEVERAL + "G | A+(food)/B(shock)+", "2:15", "Write A+(shock)"),
        (SEVERAL + "G | A+(food)\nexpect: A in G > 0", "3:14", "G for food or G for shock"),
        (SEVERAL + "A 11\nfood 1.", "3:1", "has no shock row"),
        (SEVERAL + "A 11\nfood 1?\nshock 1.", "4:8", "a ? in each reinforcer's row"),
        ("G | A+(food)", "1:8", "such as reinforcer: food, shock"),
        ("reinforcer: F, f\nA 1\nF 1", "1:13", "each named once"),
        ("A 1111\nF 1 -1 1 -1", "2:10", "add the line amounts: F"),
        ("A 111\nF 1 0.5 2", "2:7", "add the line amounts: F"),
        ("A 111\nlight 1 2 3\nF 1.1", "2:1", "add the line amounts: light"),
        ("amounts: F\nA 111\nF 1 2", "3:5", "F is 1 mark short"),
        ("amounts: F\nA 111\nF 1 2x 2", "3:5", 'not "2x"'),
        ("amounts: A\nA,1,,-2\nF,1,0,1", "2:6", "above 0"),
        ("amounts: F, tone\nA 11\nF 1 2", "1:13", "no row tone"),
    ],
    ids=lambda value: value[-24:],
)
def test_the_place_and_the_mend(text, place, words):
    error = refusal(text)
    assert str(error).startswith(f"t.txt:{place}: ")
    assert words in str(error)
    assert len(error.problems) == 1
