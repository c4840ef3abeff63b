"""Tables as people type and save them give the result of the clean file."""

import re

import pytest

import condbench
from tests.reader.as_read import trials

ROWS = "X 1111 1111\nA 1·1· 1·1·\nB ···· 1·1·\nF 1·1· 1···\n"
TRIALS = "XA+ X- XA+ X- XAB+ X- XAB- X-"


def cells(splitter, off="0", rows=ROWS):
    lines = (splitter.join(row.replace(" ", "")).replace("·", off) for row in rows.splitlines())
    return "".join(line + "\n" for line in lines)


def each_line(before, after, text=ROWS):
    return "".join(before + line + after + "\n" for line in text.splitlines())


SAME = {
    **{f"inactive as {mark}": ROWS.replace("·", mark) for mark in ".0-_•∙⋅–"},
    "an ellipsis": ROWS.replace("····", "…."),
    "lower case": ROWS.lower(),
    "indented, with stray spaces": each_line("\t ", "  "),
    "no-break spaces": ROWS.replace(" ", "\xa0 "),
    "zero-width spaces": ROWS.replace(" ", " \u200b"),
    "tabs between blocks": ROWS.replace(" ", "\t"),
    "colons and bars": re.sub(r"(?m)^(.) (\S+) ", r"\1 : \2 | ", ROWS),
    "mark by mark": cells(" ", "·"),
    "blank lines": ROWS.replace("\n", "\n\n"),
    "CR": ROWS.replace("\n", "\r"),
    "Notepad": "\ufeff" + ROWS.replace("\n", "\r\n"),
    "no final newline": ROWS.strip(),
    "comments": each_line("", "  # a remark") + "#B 1111 1111\n",
    "a fence and a rule": f"```text\n-----\n{ROWS}```\n",
    "F first": ROWS[-12:] + ROWS[:-12],
    "a later row in one block": ROWS.replace("B ···· ", "B ····"),
    "commas": cells(","),
    "commas and spaces": cells(", "),
    "semicolons, empty cells": cells(";", ""),
    "tabs, empty cells": cells("\t", ""),
    "tabs trimmed by an editor": re.sub(r"\t+\n", "\n", cells("\t", "")),
    "a padded sheet": each_line(",", ",,,", cells(",", "")) + ",,,,,,\n",
    "quoted cells": each_line('"', '"', cells('","')),
    "a stage to a cell": ROWS.replace(" ", ","),
    "a cell of | between stages": cells(",", rows=re.sub(r"(\S{4}) ", r"\1|", ROWS)),
    "TRUE and FALSE": cells(",").replace("1", "TRUE").replace("0", "FALSE"),
    "true and false": cells(";").replace("1", "true").replace("0", "faLSE"),
    "floats split by spaces": re.sub("([01])", r"\1.0", cells(" ")),
    "the first mark beside the name": re.sub(r"(?m)^(.),", r"\1: ", cells(",")),
    "tabs after commas": cells(",\t"),
    "exponents": re.sub("([01])", r"\1.000e+00", cells(",")),
    "Excel's separator": "sep=;\n" + cells(";"),
    "a ruler": "  1234 5678\n" + ROWS,
    "a ruler that starts again": "  1234 1234\n" + ROWS,
    "times over the columns": "time,0,10,20,30,40,50,60,70\n" + cells(","),
    "times with fractions": "Time (s),0,0.5,1.0,1.5,2.0,2.5,3.0,3.5\n" + cells(","),
    "times over a padded sheet": each_line("", ",,", "time,0,10,20,30,40,50,60,70\n" + cells(",")),
    "stages over the columns": ",train,,,,test,,,\n" + cells(","),
    "another reinforcer": "reinforcer: us\n" + ROWS.replace("F", "US"),
    "floats": re.sub("([01])", r"\1.0", cells("\t")),
    "numbered columns": "trial,1,2,3,4,5,6,7,8\n" + cells(","),
    "numbered columns, over the cues": "Cue,1,2,3,4,5,6,7,8\n" + cells(","),
    "numbered columns, split by spaces": "trial 1 2 3 4 5 6 7 8\n" + cells(" "),
    "columns named under any corner": "CS,t1,t2,t3,t4,t5,t6,t7,t8\n" + cells(","),
    "a stage over each column": "Phase,one,one,one,one,two,two,two,two\n" + cells(","),
    "the same, beside the cues": "Cue,one,one,one,one,two,two,two,two\n" + cells(","),
    "named columns": "cue,a,b,c,d,e,f,g,h\n" + cells(","),
    "a Markdown table": "|---|---|\n" + each_line("| ", " |", cells(" | ", " ")),
}


@pytest.mark.parametrize("kind", SAME)
def test_rows(write, kind):
    table = condbench.load(write(SAME[kind]))
    assert (list(table.groups), trials(table)) == (["Group 1"], TRIALS)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2XA+ | XA- | XB?", "XA+ XA+ XA- XB?"),
        ("2 Xa+|2 Xb −", "XA+ XA+ XB- XB-"),
        ("AX+ | 2rest/+/?", "XA+ rest rest F alone probe"),
        ("(tone)A'+/A’-/A^2(TONE)?", "tone+A'+ A'- tone+A^2?"),
        ("mix/2A+/4B-", "B- A+ B- B- A+ B-"),
        ("MIX / 2A+ / 2B-", "A+ B- A+ B-"),
        ("| A+ | - | 0B+ | A-", "A+ A-"),
        ("xabc+/xa-", "XABC+ XA-"),
        ("xab+/xac-", "XAB+ XAC-"),
        ("TLN+/C S-", "TLN+ CS-"),
        ("US+/XU-", "US+ UX-"),
        ("A-/+/A-", "A- F alone A-"),
        ("A+/2-/1+", "A+ rest rest F alone"),
        ("Tln+/Tl-", "TLN+ TL-"),
        ("Xab+/X-", "XAB+ X-"),
        ("blocks/4A+/2B-", "A+ A+ B- A+ A+ B-"),
        ("blocks/3A+/2B-", "A+ A+ A+ B- B-"),
        ("AF+\nreinforcer: US", "AF+"),
        ("XA+/A?\ncontext: X\nidle: 1", "XA+ X- A?"),
        ("XA+/rest/YA-/XA?\nidle: 2\ncontext: X Y", "XA+ X- X- rest YA- Y- Y- XA?"),
        ("A+\nidle: 1", "A+ rest"),
    ],
)
def test_trial_lists(written, expected):
    assert trials(condbench.parse(f"G | {written}")) == expected


def test_rand_shuffles_its_own_stage_only():
    order = trials(condbench.parse("G | 5C+ | rand/20A+/20B- | 5C-")).split()
    assert (order[:5], order[45:]) == (["C+"] * 5, ["C-"] * 5)
    assert order[5:45] != sorted(order[5:45]) == ["A+"] * 20 + ["B-"] * 20


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Control group — no first stage\n{}Blocking: A first\n{}", ["Control group", "Blocking"]),
        ("Exp: one\n{}Exp: two\n{}", ["Exp: one", "Exp: two"]),
        ("{}{}\n{}", ["Group 1", "Group 2", "Group 3"]),
        ("A tone that tells nothing\n{}", ["A tone that tells nothing"]),
        ("Group 1\n{}Rat 101\n{}Experiment 1.1\n{}", ["Group 1", "Rat 101", "Experiment 1.1"]),
        ("Trials 1-10\n{}Wait ...\n{}", ["Trials 1-10", "Wait ..."]),
        ("Noise group: 80 dB\n{}Salience test: both\n{}", ["Noise group", "Salience test"]),
        (" Blocking group\n{}", ["Blocking group"]),
        ("One,,\ntone,,\nX,1,1\nF,1,\nTwo,,\ntone,1,\nF,1,1", ["One", "Two"]),
        ("**Bold**\nrate: 0.2\n\n{}", ["Bold"]),
        ("# Week 3\n## Rat 11\n{}## Group 10\n```\n{}```", ["Rat 11", "Group 10"]),
        ("Title\n# a comment\n{}", ["Title"]),
        ("# alpha: 0.3\n{}", ["Group 1"]),
        ("Prose. " * 12 + "\n{}", ["Group 1"]),
        ("Blocking group\n{}Group | Phase 1 | Phase 2\nList | A+", ["Blocking group", "List"]),
        ('"One, two",,,,\n{}', ["One, two"]),
        ('"Quoted","","",""\n"A","1","0","1"\n"F","1","0","0"', ["Quoted"]),
        (
            "p = 0.5\n{}Dose: 5\n{}Lambda 2\n{}Context X\n{}",
            ["p = 0.5", "Dose", "Lambda 2", "Context X"],
        ),
        ("A > B\n{}Group A+\n{}A tone | a light\n{}", ["A > B", "Group A+", "A tone | a light"]),
        (
            "Group 1\nA 11\nF 11\nGroup 12\nA 11\nF 11\nG1\nA 11\nF 11",
            ["Group 1", "Group 12", "G1"],
        ),
        ("One\nA 1\nF 1\n\nGroup 1\nA 111\nF 111", ["One", "Group 1"]),
        ("Rat 101\nA 1111\nF 1111\nKamin 2011\nA 1111 11\nF 1111 11", ["Rat 101", "Kamin 2011"]),
        ("Gap 0 s\nA 111\nF 111\nGroup 1 - shock\nA 11\nF 11", ["Gap 0 s", "Group 1"]),
        ('"Rat 101"\nA 111\nF 111\n"A 111"\nA 111\nF 111', ["Rat 101", "A 111"]),
        ("## Above\n  one  two\n{}## Ruled\n# B 1111\n# k: 2\n-----\n{}", ["Above", "Ruled"]),
        ("# G | A\n{}", ["Group 1"]),
        ('"G | 2A+"\n"T | A+"\nT+ | A+\n  L- | 2A-', ["G", "T+", "L-"]),
        ('"Two words","","",""\n"A","1","0","1"\n"F","1","0","0"', ["Two words"]),
        ("Spaced, , , \nA, 1, 0, 1\nF, 1, 0, 0", ["Spaced"]),
        ("one,,\nA,1,1\nF,1,\ntwo,,\nA,1,\nF,1,1", ["one", "two"]),
        ("Rat 1,,,,\nA,1,1,1,1\nF,1,,,1", ["Rat 1"]),
        ("Blocking, short\nA,1,0,1,0\nF,1,0,1,0", ["Blocking, short"]),
        ("\tPaired\n\tA\t1\t0\n\tF\t1\t0", ["Paired"]),
        ("Tone, then light, then food\nA 11\nF 11", ["Tone, then light, then food"]),
        ("Paired, once\nA 1\nF 1\nLights on\nA 1\nF 1", ["Paired, once", "Lights on"]),
        ("Control rat 11\nA 11\nF 11", ["Control rat 11"]),
        ("    Paired\nA 111\nF 1.1", ["Paired"]),
        ("Experiment 1.1.1\nA 111111\nF 111111", ["Experiment 1.1.1"]),
        ("Days 2, 5\nRat 11\n{}", ["Rat 11"]),
        ("Days 2 5 10\n{}Rat\t1\n{}rat 10\n{}", ["Days 2 5 10", "Rat 1", "rat 10"]),
        ("Noise level: 80\n{}noise group: a loud one\n{}", ["Noise level", "noise group"]),
        ("Rates: A > B\n{}", ["Rates"]),
        (":: Control ::\n{}", [":: Control ::"]),
        ("   Long group\nA 1111111111111111 11\nF 1111111111111111 11", ["Long group"]),
        ("Context: same | 5A+\n  Indented | A+ | B-", ["Context", "Indented"]),
        ("Blocking: A+, AB+\n{}Control; C+; AB+\n{}", ["Blocking", "Control; C+; AB+"]),
        ("Blocking: 10A+, 10AB+\n\n{}A+,AB+\n{}", ["Blocking", "A+,AB+"]),
        ("Slow, alpha = 0.1\n{}Fast alpha=0.9 | A+", ["Slow, alpha = 0.1", "Fast alpha=0.9"]),
        ("alpha 0.3, beta 0.5\n{}", ["alpha 0.3, beta 0.5"]),
        ("Dose: 5\n\n{}", ["Dose"]),
        ('"Exp: A+" | A+\nWhy: blocking? | A+\nCon: A+ first | A+', ["Exp", "Why", "Con"]),
        ("Bars | A+\n\nSaved,5A+,5B-\nTyped, 5A+, 5B-", ["Bars", "Saved", "Typed"]),
        ("T+ | 5A+ | 5A-", ["T+"]),
        ("T+ | T+ | T?\nT- | T- | T?", ["T+", "T-"]),
        ("T+ | 5T+ | TL+\nA+/AX- | 5A+/5AX-", ["T+", "A+/AX-"]),
        ("Group | one | two\nT+ | T+ | TL+", ["T+"]),
        ("G | A+\nThe CS+ is a tone", ["G"]),
        ("Phase | Training | Test\nExp | A+ | A?", ["Exp"]),
        ("G | A+\nAfter 10A+ the rats freeze.\n#Old | A+\n# 2 | A+\n##3 | A+", ["G"]),
        ("Exp, 5A+, 5AB+\nT+, 5T+, -", ["Exp", "T+"]),
        (
            "Exp,5A+\nKamin; late,5A+\nTest,A?\nRows,,\nA,1,0\nF,1,0",
            ["Exp", "Kamin; late", "Test", "Rows"],
        ),
        ("Exp,5A+\nSource: Kamin, 1969\nAll were hungry.,\n,\nA,tone", ["Exp"]),
        ("Group,one\nExp,5A+\n\nPart 2,\nGroup,two\nLate,5A+", ["Exp", "Late"]),
        ('"Quoted" | 5A+\n12" box | 5A+', ["Quoted", '12" box']),
        ('"One; two",5A+,5B-\nKamin, 1969\t5A+\t5B-', ["One; two", "Kamin, 1969"]),
    ],
)
def test_groups_and_their_names(text, names):
    assert list(condbench.parse(text.replace("{}", ROWS)).groups) == names


@pytest.mark.parametrize("between", ["", "## Two", "----", "```\n```", "~~~"])
def test_a_break_since_f_shows_where_a_group_starts(between):
    table = condbench.parse(f"A 11\nF 1.\n{between}\nB 1.\nA .1\nF 11")
    assert [group.channels for group in table.groups.values()] == [("A",), ("B", "A")]


def test_a_rule_under_a_first_row_of_f_starts_no_group():
    table = condbench.parse("F 11\n--\nA 1.\nF 1.\n--\nB 11")
    assert [group.channels for group in table.groups.values()] == [("A",), ("B",)]


def test_without_a_break_a_group_starts_at_the_name_that_repeats():
    table = condbench.parse("A 11\nF 1.\nB 1.\nA .1\nF 11")
    assert [group.channels for group in table.groups.values()] == [("A", "B"), ("A",)]


def test_a_sheets_titles_and_empty_rows_are_told_apart():
    group = "X,1,1,1\ntone,,,\nlight,,,\nF,1,,1\nA,1,1,\n"
    table = condbench.parse(f"lambda:,1,,\nOne,,,\n{group}Two,,,\n{group}")
    assert {name: each.channels for name, each in table.groups.items()} == dict.fromkeys(
        ("One", "Two"), ("X", "tone", "light", "A")
    )


@pytest.mark.parametrize(
    ("text", "channels"),
    [
        ("noise: 1010\nlight: 0011\nF: 1011", ("noise", "light")),
        ("Title\ntone 101\nF 101", ("tone",)),
        ("X 111\ntone 101\nlight ...\nF 101", ("X", "tone", "light")),
        ("To\u0308ne 1·1·\nA2 11··\nb' ··11\nघंटी 1111\nF 1·1·", ("Töne", "A2", "B'", "घंटी")),
        ("alpha: 1\nA 1\nF 1", ("A",)),
        ("rate: 0.1\nA: 111\nF: 1.1", ("A",)),
        ("alpha: 1010\nβ: 0110\nF: 1011", ("alpha", "Β")),
        ("noise: 1.1.\nF 1.1.", ("noise",)),
        ("tone 10\n\nlight 01\n\nF 11", ("tone", "light")),
        ("reinforcer: US\nCS 1010\nUS 1010\nF 0110", ("CS", "F")),
        ("reinforcer: US\nCS 1010\nUS 1010", ("CS",)),
        ("Tone,1,,,\nnoise,1,,,\nF,1,,,1", ("Tone", "noise")),
        ("noise: 1\nA: 11\nF: 11", ("A",)),
        ("orders: 100\nrate: 0.1\nlambda: 1.1\nA 111\nF 1.1", ("A",)),
        ("lambda: 1\nA: 111\nF: 1.1", ("A",)),
        ("noise: 10\nA: 11\nF: 11", ("noise", "A")),
        ("noise: 1.1\nA: 11111111\nF: 11111111", ("A",)),
        ("tone 10\nA 11\nidle: 2\nF 11", ("tone", "A")),
        ("A2,,,\ntone,,,\nF,1,,1", ("A2", "tone")),
        ("A,1,1\nidle: 2\ntone,,\nF,1,1", ("A", "tone")),
        ("notes,,,\nOne,,,\nA,1,,1\nF,1,,1", ("A",)),
    ],
)
def test_channels(text, channels):
    (group,) = condbench.parse(text).groups.values()
    assert group.channels == channels


@pytest.mark.parametrize("count", [6, 7, 15, 62, 63, 200])
def test_any_number_of_rows(count):
    rows = "".join(f"c{n} {'·' * n}1{'·' * (count - n - 1)}\n" for n in range(count))
    table = condbench.parse(f"{rows}F {'1' * (count - 1)}?")
    assert trials(table).split() == [f"c{n}{'+?'[n == count - 1]}" for n in range(count)]


def test_letters_do_not_run_on_into_another_channels_name():
    assert list(condbench.run(condbench.parse("G | C S+/(CS)-"))["G"].w) == ["C", "S", "CS", "C+S"]


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("stages: first, second one", ("first", "second one")),
        ("Stages : a b", ("a", "b")),
        ("stages: 0, 1", ("0", "1")),
        ("stages in G: day: 1, day: 2", ("day: 1", "day: 2")),
        ("stages: a, b\n  one  two", ("one", "two")),
        ("  one  two", ("one", "two")),
        ("  day one  day two", ("day one", "day two")),
        ("training (4 trials) test", ("training", "test")),
        ("  A+ | AB+", ("A+", "AB+")),
        ("| Cue | Phase 1 | Phase 2 |", ("Phase 1", "Phase 2")),
    ],
)
def test_stage_names(above, names):
    assert condbench.parse(f"G\n{above}\n{ROWS}").stage_names("G") == names


def test_labels_over_marks_that_are_spaced_one_by_one():
    table = condbench.parse("G\n  one   two\nA 1 0 | 1 1\nF 1 0 | 0 0")
    assert table.stage_names("G") == ("one", "two")


def test_the_names_of_columns_name_no_stage():
    assert condbench.parse("G\ncue,a,b,c\nA,1,0,1\nF,1,0,0").stage_names("G") == ()


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("G | A+ |", [1, 1]),
        ("| A | 1 0 | 1 1 |\n| F | 1 0 | 0 0 |", [2, 4]),
        ("| A | 1 |   |\n| F | 1 |   |", [2]),
        ("F 1? 1?\nA 11 11", [2, 4]),
    ],
)
def test_where_the_stages_end(text, ends):
    (group,) = condbench.parse(text).groups.values()
    assert list(group.ends) == ends


def test_pavlovs_table_as_printed():
    table = condbench.parse(
        "acquisition (10 trials) extinction (4) rest test\n"
        "X 1111111111 1111 ······ 1\nC 1111111111 1111 ······ 1\nF 1111·11·11 ···· ······ ?\n"
    )
    assert table.stage_names("Group 1") == ("acquisition", "extinction", "rest", "test")
    assert trials(table) == trials(condbench.load("pavlov"))


@pytest.mark.parametrize(
    "prose",
    [
        "Updated 2011-11-01",
        "Version 1.0.1",
        "We compare P(F|A) with P(F|B).",
        "Note to students: read this first.",
        "Rate of learning: slow, on the whole.",
        "Expected: the rats freeze when the light is on",
        "Stage: acquisition",
        "stages of learning differ",
        "N = 24",
        "Experiment 1",
        "Hypothesis: blocking < control",
        "A = noise",
        "Design: A+ then AB+",
        "What is blocking?",
        "We gave three kinds of trial, A+, B- and AB+, in turn.",
        "The rats in every one of the groups then had 10AB+",
        "Days 1, 5, 10",
        "Kamin, 1969",
        "α: the salience",
        "Model: rat",
        "Noise group: 80 dB",
        "alpha in rats: said to be small",
        "start: the rats were naive",
        "Start time = 10",
        "Reinforcer: A",
        "label: first try",
        "123 rats were run.",
        "Year: 1969",
        "Rats: 24",
        "Exercise: 3.1",
        "Q1. What happens after 10A+?",
        "Why does A+ work?",
        "CS duration 0.5 s",
        "Number of rats: 1,200",
        "Duration: 10 s",
        "Duration: 500ms",
        "Which cue is blocked, A or B?",
        "The design has two stages, A+, AB+",
        "Design: A+, AB+",
        "We set alpha = 0.5 (and beta = 1).",
        "What if λ=2?",
        "10:30",
        "−log p(B/A) = R(AB) − R(A)",
    ],
)
@pytest.mark.parametrize("groups", ["G\nA 1111\nN 1111\nF 1.1.", "G | AN+", "Group,one\nG,AN+"])
def test_prose_is_the_description(prose, groups):
    assert condbench.parse(f"{prose}\n\n{groups}").description == (prose,)


def test_a_reinforcer_that_no_row_is_called_is_prose():
    assert condbench.parse(f"reinforcer: food\n\nG\n{ROWS}").description == ("reinforcer: food",)


def test_lines_of_prose_run_on_until_a_blank_line():
    assert condbench.parse("One\ntwo.\n\nThree.\nG | A+").description == ("One two.", "Three.")


def test_a_row_of_dots_away_from_the_rows_is_a_rule():
    assert condbench.parse(f"One\n. . .\nTwo\n\nG\n{ROWS}").description == ("One", "Two")


@pytest.mark.parametrize(
    "text",
    [
        "Group | Phase 1 | Phase 2\nExp | 5A+ | 5AB+\nControl | 5AB+ |",
        "| | Phase 1 | Phase 2 |\n|--|--|--|\n| Exp | 5A+ | 5AB+ |\n| Control | 5AB+ | |",
        "Rats\tPhase 1\tPhase 2\nExp\t5 A+\t5 AB+\nControl\t5 AB+\t",
        "Kamin;;;;\n;Group;Phase 1;Phase 2;\n;Exp;5A+;5AB+;\n;Control;5ab+;;",
        '"","Phase 1","Phase 2"\n"Exp","5A+","mix/5AB+"\n"Control","5AB+",""',
    ],
)
def test_a_design_table(text):
    table = condbench.parse(text)
    found = {g: (trials(table, g), table.stage_names(g)) for g in table.groups}
    stages = ("Phase 1", "Phase 2")
    exp, control = " ".join(["A+"] * 5 + ["AB+"] * 5), " ".join(["AB+"] * 5)
    assert found == {"Exp": (exp, stages), "Control": (control, stages)}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Group | I | | III\nG | A+ | A- | A+", ("I", "2", "III")),
        ("Group | one | two\nG | A+", ("one",)),
        ("Rats | one | two\nG | A+", ("one",)),
        ("Group | one | two\n\nG | A+ | A-", ("one", "two")),
        ("stages,one,two\nG,A+,A-", ("one", "two")),
        ("Kamin\n,G,A+,A-", ()),
        ("Group | one\nG | A+ | A-", ()),
        ("stages: a, b\nGroup | one | two\nG | A+ | A-", ("a", "b")),
        ("Group, one, two\nG | A+ | A-", ()),
        ("Blocking, as Kamin ran it, in rats\nG\tA+\tA-", ()),
        ("Blocking, as Kamin ran it, in rats, twice\nG,A+,A-", ()),
        ('"Group | one | two"\nG | A+ | A-', ()),
    ],
)
def test_a_header_over_trial_lists(text, names):
    assert condbench.parse(text).stage_names("G") == names


def test_blocks_are_shuffled_one_by_one():
    order = trials(condbench.parse("G | C+ | blocks/rand/40A+/20B-")).split()
    blocks = [order[at : at + 3] for at in range(1, 61, 3)]
    assert {tuple(sorted(block)) for block in blocks} == {("A+", "A+", "B-")}
    assert len(set(map(tuple, blocks))) == 3


def test_the_caller_can_name_the_reinforcer(write):
    path = write("CS 1.1.\nUS 1.1.")
    assert list(condbench.run(path, reinforcer="US")["Group 1"].w) == ["CS"]
