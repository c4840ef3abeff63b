"""Observed figures lie over v, on the scale of their line, and r is in view."""

import re
import sys

import numpy as np
import pytest

import condbench
from condbench.panels.figure import slide
from condbench.panels.scoreboard import rows_of, scoreboard
from condbench.panels.text import as_text
from condbench.results.score import Score
from condbench.scenes.view import View

# v is 0, 1/2, 3/4 and 7/8, and the figures are 10 + 80 v.
EXACT = "machine: rescorla-wagner\nalpha: 0.5\nG | 4A+\nobserved A: 10, 50, NA, 80\n"


def test_figures_on_a_line_with_v_lie_on_its_curve():
    (axes,) = slide(condbench.parse(EXACT), View(column=sys.maxsize), ["G"], ["v"]).axes
    (points,) = (each.get_xydata() for each in axes.lines if each.get_marker() == "s")
    assert points[:-1] == pytest.approx(np.array([[1, 0], [2, 0.5], [4, 0.875]]))
    assert "r = 1.00" in axes.get_ylabel()


def test_the_bench_shows_every_figure_from_the_first_column_in_the_row_of_its_value():
    rows = condbench.render(condbench.parse(EXACT), "v").splitlines()[2:]
    assert sum(row.count("o") for row in rows) == 3
    assert all("o" in row for row in rows if re.match(r" *(0|0\.5)┤", row))


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (120, 40)], ids=str)
@pytest.mark.parametrize(("machine", "r"), [("surprise", "0.70"), ("rescorla-wagner", "−0.64")])
def test_r_is_in_the_header_and_the_rats_are_in_the_plot(size, machine, r):
    text = condbench.render("bellingham-1985-negative", machine=machine, size=size)
    assert f"r = {r}" in text.splitlines()[0]
    assert text.split("v and observed")[1].count("o") > 30


def test_machines_are_compared_by_their_r():
    text = condbench.render("bellingham-1985-negative", view="machines", size=(120, 40))
    assert {"surprise  r = 0.70", "rescorla-wagner  r = −0.64"} <= set(
        re.findall(r"\S+  r = \S+", text)
    )


@pytest.mark.parametrize(
    ("width", "marks"),
    [(80, [".93", "−.4", ".51", ".20", ".72", "−.1"]), (12, ["93", "<0", "51", "20", "72", "<0"])],
)
def test_the_scoreboard_gives_r_and_each_machine_s_mean(width, marks):
    board = {
        "m": {"a": Score(r=0.93), "b": Score(r=0.51)},
        "n": {"a": Score(r=-0.4), "b": Score(r=0.2)},
    }
    rows = as_text(scoreboard(rows_of([{"": {"a": "a", "b": "b"}}]), board, width)).splitlines()
    rows = [row.split() for row in rows if re.match(" a | b |mean r", row)]
    assert [mark for row in rows for mark in row[-2:]] == marks


def test_the_rats_fill_the_rows_that_the_units_leave():
    text = condbench.render("bellingham-1985-negative", size=(80, 24))
    rows = text.split("v and observed")[1].splitlines()[1:]
    assert len(re.findall(r"[■□] ◊", text)) == 7
    assert [("o" in row) for row in rows] == [True] * 6
