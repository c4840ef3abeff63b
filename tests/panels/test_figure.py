"""Figures for slides and papers."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest


def words_in(path):
    return {each.text for each in ElementTree.parse(path).findall(".//{*}text")}


def test_a_panel_a_group_with_labelled_axes_and_named_stages(cli):
    assert cli("plot", "kamin", "-o", "f.svg").status == 0
    wanted = {"Blocking group", "Reversed", "first", "second", "column", "v, shock expected", "XB"}
    assert words_in("f.svg") >= wanted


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
