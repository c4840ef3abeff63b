"""Figures for slides and papers."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import condbench
from condbench.panels.figure import slide
from condbench.scenes.view import Page, View


def words_in(path):
    return {each.text for each in ElementTree.parse(path).findall(".//{*}text")}


def test_a_panel_a_group_with_labelled_axes_and_named_stages(cli):
    assert cli("plot", "kamin", "-o", "f.svg").status == 0
    wanted = {
        "Blocking group",
        "Reversed",
        "first",
        "second",
        "column",
        "v, shock expected",
        "box+light",
    }
    assert words_in("f.svg") >= wanted


def lines_of(table, view, names=()):
    """By panel, and then by name in the row's legend."""
    figure = slide(condbench.load(table), view, [view.group], names)
    return [
        dict(zip((t.get_text() for t in axes.get_legend().get_texts()), axes.lines, strict=False))
        for axes in figure.axes
    ]


def test_the_selected_cue_stands_out_and_a_cue_has_one_colour():
    v, w = lines_of("kamin", View(group="Blocking group", column=16))
    light = w.pop("box+light")
    assert all(light.get_linewidth() > each.get_linewidth() for each in w.values())
    assert all(light.get_zorder() > each.get_zorder() for each in w.values())
    assert w["box"].get_linewidth() < w["box+noise"].get_linewidth()
    assert v["noise"].get_color() == w["box+noise"].get_color() != light.get_color()
    (chosen,) = lines_of("kamin", View(group="Blocking group", unit=("X", "A")), ["w"])
    assert chosen["box+noise"].get_linewidth() == light.get_linewidth()


def test_lines_stop_at_the_column_on_the_axes_of_the_whole_run():
    _, w = lines_of("kamin", View(group="Blocking group", column=9))
    assert np.nanmax(w["box"].get_xdata()) == 9
    assert w["box"].axes.get_xlim()[1] > 16


def test_the_groups_are_drawn_over_one_another(cli):
    assert cli("plot", "kamin", "--view", "groups", "--unit", "A", "-o", "f.svg").status == 0
    assert words_in("f.svg") >= {"Blocking", "Control", "Reversed", "credit of ◊[XA], noise"}


def test_the_tests_of_all_groups_share_one_axis():
    table = condbench.parse("machine: rescorla-wagner\nalpha: 0.25\nG | A+ | A?\nH | A+(2) | A?")
    (axes,) = slide(table, View(page=Page.TESTS), table.group_names, ()).axes
    assert [bar.get_height() for bar in axes.patches] == [0.25, 0.5]
    assert axes.get_ylim()[1] < 0.6


def test_a_comparison_of_machines_has_a_panel_for_each():
    table = condbench.load("kamin")
    figure = slide(table, View(page=Page.MACHINES), table.group_names, ())
    assert [axes.get_title() for axes in figure.axes] == [
        "counting",
        "contrast",
        "surprise",
        "depth",
    ]


def test_the_spread_of_orders_and_names_that_stay_text(cli, write):
    table = write("orders: 9\n$\\frac{ <b>\uffff | rand/3A+/3B-")
    assert cli("plot", table, "-o", "f.svg", "--plots", "w,credit,delta").status == 0
    assert words_in("f.svg") >= {"$\\frac{ <b>\ufffd", "A ± sd", "threshold"}


@pytest.mark.parametrize(("name", "start"), [("f.png", b"\x89PNG"), ("f.PDF", b"%PDF")])
def test_it_writes_over_a_file_only_if_told_to(cli, write, name, start):
    write("mine", name)
    assert (cli("plot", "pavlov", "-o", name).status, Path(name).read_text()) == (2, "mine")
    assert cli("plot", "pavlov", "-o", name, "--force", "--plots", "none").status == 2
    assert Path(name).read_text() == "mine"
    assert cli("plot", "pavlov", "-o", name, "--force").status == 0
    assert Path(name).read_bytes().startswith(start)


def test_without_the_extra_it_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.style", None)
    status, _, err = cli("plot", "kamin", "-o", "f.svg")
    assert (status, "pip install '.[figures]'" in err, Path("f.svg").exists()) == (2, True, False)
