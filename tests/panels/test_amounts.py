"""Sizes, levels, chances and several reinforcers on the screen, against sums done by hand."""

import re

import pytest

import condbench
from condbench.machines import MACHINES
from tests.panels.test_agreement import check

RULE = "machine: rescorla-wagner\nalpha: 0.5\n"
GRADED = RULE + "label A: tone\nlabel F: food\nG | A+(2) | (A=0.5)B+(-1) | (A=3)?/B+(0.5)"
TWO = RULE + "reinforcer: food, shock\nG | 2A+(food)/B+(shock=2) | A?"


def render(text, panel="bench", **how):
    return condbench.render(condbench.parse(text), panel, **how)


def test_a_cell_that_is_neither_0_nor_1_has_a_mark_of_its_own():
    _, a, b, f, _ = render(GRADED, "table").splitlines()
    assert [row.split()[-3:] for row in (a, b, f)] == [
        ["1", "◇", "◆·"],
        ["·", "1", "·1"],
        ["◆", "▼", "?◇"],
    ]
    axis = render(GRADED, "v", column="end").splitlines()[-2]
    assert axis.split("└")[1].split() == ["◆", "▼", "?", "◇"]


def test_the_account_gives_the_numbers_and_counts_a_cue_at_its_level():
    """A has 0.5 × 2 = 1 after the first column."""
    account = render(GRADED, "column", column=2)
    assert "Tone at 0.5 and B, then food of size −1." in account
    assert "expected 0.50, all from (A=0.5)" in account
    assert "−1 − 0.50 = −1.50" in account


@pytest.mark.parametrize("machine", ["rescorla-wagner", "associability"])
def test_the_working_multiplies_out(machine):
    working = render(GRADED, "working", column=2, unit="AB", machine=machine, size=(120, 24))
    gains = re.findall(r"gains (\S+) = (.*) = (\S+)", working.replace("−", "-"))
    assert [symbols.endswith("·level") for symbols, _, _ in gains] == [False, True]
    for _, product, gain in gains:
        assert eval(product.replace("×", "*")) == pytest.approx(float(gain), abs=0.006)


def test_the_steps_and_the_tests_are_at_their_amounts():
    """A loses 0.5 × 1.5 × 0.5 = 0.375 of its 1, and is then probed at 3."""
    steps = render(GRADED, view="steps", column=2)
    assert re.search(r"\(A=0.5\)B\+\(-1\) +0.500 +−1 +−1.500 +−0.375 +0.625 +−0.750 +−0.750", steps)
    assert re.search(r"\(A=3\)\? +tone at 3 +1\.88 ", render(GRADED, view="tests"))


def test_each_level_of_a_cue_has_its_own_line_of_v():
    plot = render(RULE + "G | 9A+ | (A=0.5)?/(A=2)?", "v", column="end")
    assert set(re.findall(r"(\S+) (\d\.\d\d)\b(?!┤)", plot)) == {
        ("A", "1.00"),
        ("(A=0.5)", "0.50"),
        ("(A=2)", "2.00"),
    }


def test_the_table_shows_a_chance_as_it_was_drawn_in_the_first_order():
    table = condbench.parse(RULE + "orders: 5\nG | 12A+50%")
    marks = condbench.render(table, "table").splitlines()[2].split()[1]
    assert set(marks) == {"1", "·"}
    for column, mark in enumerate(marks, 1):
        assert ("then F" in condbench.render(table, "column", column=column)) == (mark == "1")
    assert f"{marks.count('1')}/12" in condbench.render(table, "units", column=12)
    assert "mean of 5" in condbench.render(table, "v")


def test_each_group_shows_its_own_reinforcer():
    text = render(TWO, group="G for shock", column=3)
    assert all(each in text for each in ("shock ··◆ ?", "B, then shock of size 2", "p(shock/·)"))
    assert "food" not in text
    assert re.search(r"food 11· \? +shock ··◆ \?", render(TWO, view="groups"))


def test_a_machine_that_ignores_sizes_says_so():
    assert "sees only that F came" in render("G | 3A+(2)", machine="counting")


def test_a_delay_line_expects_something_at_rest():
    """v ends at 1 just before F, and at the discount a column earlier."""
    text = "machine: td\ndelay-line: on\nidle: 30\nG | 60A>rest>rest>+"
    assert re.search(r"Rest.*\nbefore +expected 0\.90 ", render(text, "column", column=59 * 34 + 2))


@pytest.mark.parametrize("machine", [name for name, each in MACHINES.items() if each.takes])
def test_nothing_contradicts_anything_else(machine):
    design = {
        1: "3XA+(2)/XB+(0.5)/XAB-",
        3: "3XA+(2)/XB+(-1)/XAB+50%",
        7: "3X(A=0.5)+(2)/X(A=2)B+(-1)",
    }
    table = condbench.parse(f"G | {design[MACHINES[machine].takes.value]}")
    check(table, machine, lambda length: range(1, length + 1))
