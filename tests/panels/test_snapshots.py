"""Each panel as text. After a deliberate change: pytest --snapshot-update, and read the diff."""

import pytest

import condbench
from condbench.machines import MACHINES
from condbench.scenes.view import PANELS

TOUR = {"rescorla": 20, "kamin": 9, "pavlov": 21}


@pytest.mark.parametrize("panel", PANELS[:-1])
@pytest.mark.parametrize("table", TOUR)
def test_panel(text_snapshot, table, panel):
    assert condbench.render(table, panel, column=TOUR[table], size=(72, 24)) == text_snapshot


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (200, 50)], ids="{0[0]}x{0[1]}".format)
@pytest.mark.parametrize("table", TOUR)
def test_bench(text_snapshot, table, size):
    assert condbench.render(table, column=TOUR[table], size=size) == text_snapshot


@pytest.mark.parametrize("size", [(20, 5), (50, 16)], ids=["20x5", "50x16"])
def test_small(text_snapshot, size):
    assert condbench.render("kamin", column=9, size=size) == text_snapshot


@pytest.mark.parametrize("view", ["working", "claims", "steps", "about", "groups", "machines"])
def test_view(cli, text_snapshot, view):
    assert cli("show", "kamin", "--column", "end", "--view", view).out == text_snapshot


def test_the_account_and_the_working_of_every_machine(text_snapshot):
    def lines(machine, panel, count):
        text = condbench.render("kamin", panel, machine=machine, column=11, size=(100, 24))
        return text.splitlines(keepends=True)[1:count]

    blocks = ([f"{m}\n", *lines(m, "column", 4), *lines(m, "working", -2)] for m in MACHINES)
    assert "\n".join(map("".join, blocks)) == text_snapshot


def test_the_running_mean(text_snapshot):
    assert condbench.render("notebook-partial", "v", column="end") == text_snapshot


@pytest.mark.parametrize("cues", ["XABC", "XABCDEG"])
def test_a_lattice_too_large_for_edges(text_snapshot, cues):
    table = condbench.parse(f"G | 4{cues}+/XA-")
    assert condbench.render(table, "lattice", column=5, unit="AB", size=(44, 9)) == text_snapshot


def test_the_tests(text_snapshot):
    assert condbench.render("repeated-recovery", view="tests", column="end") == text_snapshot


def test_a_trial_of_several_moments(text_snapshot):
    assert condbench.render("dopamine", column=781) == text_snapshot
