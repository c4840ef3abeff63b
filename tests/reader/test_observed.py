"""Lines of observed figures are read as people type them, and written back."""

from math import nan

import pytest
from numpy.testing import assert_array_equal

import condbench
from condbench.design.settings import General
from tests.reader.test_any_text import assert_reads_back
from tests.reader.test_mistakes import refusal

DESIGN = "stages: one, two\nExp: a | 6XA+ | 3XAB-/3X(tone)-\nExp: b | 6XA- | 6XA+\n"


@pytest.mark.parametrize(
    ("written", "figures"),
    [
        ("0.21, 0.36", [0.21, 0.36]),
        ("0,21 0,36", [0.21, 0.36]),
        ("0,21, NA, 0,36", [0.21, nan, 0.36]),
        ("na\t−1\t0", [nan, -1, 0]),
        ("11,5;12; 13", [11.5, 12, 13]),
        ("48%, 65%,  # from figure 2", [48, 65]),
        ("1 0 1", [1, 0, 1]),
    ],
)
def test_the_figures(written, figures):
    table = condbench.parse(f"G | 6A+\nobserved A: {written}")
    assert_array_equal(table.observed[0].figures, figures)
    assert_reads_back(table)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("observed A in Exp: b", ((("A",),), "Exp: b", None)),
        ("Observed AB / tone in exp a during two", ((("A", "B"), ("tone",)), "Exp: a", (1,))),
        ("- observed a during 1 in Exp: b", ((("A",),), "Exp: b", (0,))),
    ],
)
def test_what_the_figures_are_of(start, expected):
    table = condbench.parse(f"{DESIGN}{start}: 1, 2")
    assert table.observed[0][1:4] == expected
    assert_reads_back(table)


def test_their_label_and_their_direction():
    table = condbench.parse("label observed: % of trials\nfalling: on\nG | A+\nobserved A: 3")
    assert table.settings["G"].value(General.label, "observed") == "% of trials"
    assert table.settings["G"].value(General.falling) is True
    assert_reads_back(table)


@pytest.mark.parametrize(
    "prose",
    [
        "Observed rats: 24",
        "observed A: freezing",
        "observed a drop: from 3 to 2",
        "Observed by Kamin in 1969",
        "Falling: the ratio",
    ],
)
def test_prose_stays_prose(prose):
    assert condbench.parse(f"{prose}\n\nG | A+").description == (prose,)


@pytest.mark.parametrize(
    ("line", "place", "words"),
    [
        ("observed A: 1, 2", "4:10", "say which group"),
        ("observed Q in Exp a: 1", "4:10", "no channel Q"),
        ("observed A/ in Exp a: 1", "4:9", "no channel"),
        ("observed A in Late: 1", "4:15", "no group Late"),
        ("observed A in Exp a during test: 1", "4:28", "no stage test"),
        ("observed A in Exp a: 38,51,78", "4:22", "a comma and a space"),
        ("observed A in Exp a: 38, 51,78", "4:26", "is not one figure"),
        ("observed A in Exp a: 38 ,51", "4:25", "is not one figure"),
        ("observed A in Exp a: 38, , 51", "4:24", "NA for a missing one"),
        ("observed A in Exp a: 38, lots", "4:26", "is not one figure"),
        ("observed A in Exp a: 1,250 3", "4:22", "could be 1250 or 1.250"),
        ("observed A in Exp a: 1e999", "4:22", "too large"),
        ("observed A in Exp a: NA", "4:24", "every figure here is missing"),
        ("observed A in Exp a: 38, 51,\n  78, 81", "5:3", "go on one line"),
        ("obsreved A in Exp a: 38", "4:1", "nearly a line of observed figures"),
        ("Observed A in Exp a 38, 51, 78", "4:1", "nearly a line of observed figures"),
        ("observed A in Exp a: 1, 2 (source: Fig 2)", "4:1", "# before a remark"),
        ("observed A in Exp: a: 1, 2 https://example.org", "4:1", "# before a remark"),
        ("observed A in Exp a,1,2,1", "4:1", "Start it with observed A in Exp a:"),
        ("observed A in Exp a: missing, 2", "4:1", "NA for a missing one"),
        ("Observed A in Exp a: -, 2", "4:1", "NA for a missing one"),
        ("Observed A in Exp a: [1, 2]", "4:1", "only figures"),
        ("observed A in Exp a: 1, 2\nA in Exp b: 3, 4", "5:1", "Start it with observed A in"),
        ("observed,A in Exp a,1,2", "4:1", "Start it with observed A in Exp a:"),
        ("Observed A in Exp a 1 2 (Fig 2)", "4:1", "Start it with observed A in Exp a:"),
        ("Observed A in Exp a:\n1, 2", "4:1", "only figures"),
        ("observed A in Exp a:\t1\t\t2", "4:24", "this cell is empty"),
        ("observed A in Exp a:\t\t1\t2", "4:22", "this cell is empty"),
        ("observed A in Exp a: 1;2;", "4:26", "this cell is empty"),
        ("observed A in Exp a: 10,20", "4:22", "is not one figure"),
        ("falling in Exp a: on", "4:12", "for the whole table"),
    ],
)
def test_the_place_and_the_cause(line, place, words):
    error = refusal(DESIGN + line)
    assert str(error).startswith(f"t.txt:{place}: ")
    assert words in str(error)
    assert len(error.problems) == 1
