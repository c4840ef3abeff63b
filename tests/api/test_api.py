"""The Python interface, as the manual shows it."""

import copy
import io
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import condbench


def test_a_verdict_is_true_only_if_it_holds():
    assert all(condbench.check("kamin"))
    assert not any(condbench.check("kamin", "counting"))


def test_a_keyword_of_another_machine_gives_a_warning():
    with pytest.warns(UserWarning, match="alpha has no effect"):
        condbench.run("kamin", alpha=0.3)


def test_a_run_and_an_error_survive_pickling():
    run = condbench.run("kamin", rate=0.6)["Reversed"]
    assert pickle.loads(pickle.dumps(run)).v.tolist() == run.v.tolist()
    with pytest.raises(condbench.InputError) as caught:
        condbench.parse("rate: 3\nG | A")
    assert pickle.loads(pickle.dumps(caught.value)).problems == caught.value.problems


@pytest.mark.parametrize(
    "call",
    [
        lambda: condbench.load(None),
        lambda: condbench.load("no such table"),
        lambda: condbench.render("kamin", "strip"),
        lambda: condbench.render("kamin", size=(0, 5)),
        lambda: condbench.render("kamin", column=-1),
        lambda: condbench.render("kamin", view="strip"),
        lambda: condbench.run("kamin", int),
        lambda: condbench.tidy([]),
        lambda: condbench.parse(b"G | A+"),
        lambda: condbench.run("kamin")["Reversed"].at(17),
        lambda: condbench.run("kamin")["Reversed"].at(1.5),
    ],
)
def test_bad_input_raises_one_type(call):
    with pytest.raises(condbench.InputError):
        call()


def test_pandas_takes_tidy_and_the_strengths_and_agrees_with_the_csv(cli, write):
    table = write("orders: 3\nNone | rand/2(NA)+/2B-")
    runs = condbench.run(table)
    read = {
        "keep_default_na": False,
        "na_values": {"value": [""], "sd": [""]},
        "dtype": {"stage": str},
    }
    written = pd.read_csv(io.StringIO(cli("run", table, "--format", "csv").out), **read)
    pd.testing.assert_frame_equal(pd.DataFrame(condbench.tidy(runs)), written, check_dtype=False)
    assert pd.DataFrame(runs["None"].w)["NA"].tolist() == runs["None"].w["NA"].tolist()
    assert dict(runs["None"].w).keys() == {"NA", "B"}


def test_tidy_gives_a_sweep_a_column_for_its_setting():
    runs = condbench.sweep(condbench.parse("G | A+"), "rescorla-wagner", alpha={"A": [0.1, 0.4]})
    rows = pd.DataFrame(condbench.tidy(runs)).query("measure == 'w'")
    assert rows["alpha A"].tolist() == rows["value"].tolist() == [0.1, 0.4]


def test_reprs_show_figures():
    run = condbench.run(condbench.parse("G | A+\nexpect: A is on"), "rescorla-wagner")["G"]
    assert repr(run) == "<Run of 'G' under rescorla-wagner, 1 column; last w: A 0.2>"
    assert repr(run.at(1)) == "Frame(column=1, v=0.0, delta=1.0, inferred=False)"
    assert "p_hat=0.2" in repr(run.at(1).units)
    assert "◊[XB] in Control group: 0.22" in repr(condbench.check("kamin")[0])


def test_a_run_shows_only_its_documented_names():
    names = {name for name in dir(condbench.run("kamin")["Reversed"]) if name[0] != "_"}
    assert names == {"name", "v", "w", "trace", "each", "spread", "v_by_trial", "at", "diverged"}


def test_the_strengths_are_a_dict_by_every_road():
    slow, quick, again = (
        condbench.run(condbench.parse("G | 2A+"), "rescorla-wagner", alpha=alpha)["G"].w
        for alpha in (0.25, 0.5, 0.5)
    )
    assert slow != quick == again
    assert slow != {}
    assert json.loads(json.dumps(quick, default=list)) == {"A": [0.5, 0.75]}
    copies = [dict(quick), {**quick}, quick.copy(), quick | {}, {} | quick, copy.deepcopy(quick)]
    assert [each["A"].tolist() for each in copies] == [[0.5, 0.75]] * 6
    assert again.pop("A").tolist() == [0.5, 0.75]


def test_a_program_waits_only_for_the_parts_that_it_calls():
    script = "import condbench, sys; condbench.run('kamin'); print(*sys.modules)"
    root = Path(__file__).resolve().parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
    assert "condbench.engine" in loaded
    assert not re.search(r"textual|rich|plotext|condbench\.(fitting|panels|formats\.log)", loaded)
    assert {"run", "render", "fit"} <= set(dir(condbench))
