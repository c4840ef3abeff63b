"""A log with one trial a line is a table, however it was saved."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import condbench
from tests.reader.test_reading import trials

LOG = """\
subject,cue,outcome,rating
b,CS+,1,0.5
b,CS-,0,NA
a,CS+,0,0.25
b,CS+,1,0.75
"""
SAVED = {
    "clean": LOG,
    "tabs": LOG.replace(",", "\t"),
    "semicolons and a decimal comma": LOG.replace(",", ";").replace(".", ","),
    "quoted, with a decimal comma": "".join(
        ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(",")) + "\n"
        for line in LOG.splitlines()
    ),
    "a title": f"Experiment 2,,,\n,,,\n{LOG}",
    "empty rows": LOG.replace("\n", "\n,,,\n\n"),
    "Windows": "\ufeff" + LOG.replace("\n", "\r\n"),
    "words": LOG.replace(",1,", ",yes,").replace(",0,", ",FALSE,").replace("NA", ""),
    "a header that repeats": LOG.replace("a,CS", "subject,cue,outcome,rating\na,CS"),
    "other usual names": LOG.replace("subject,cue,outcome,rating", "ID,Stimulus,US,Response"),
    "names typed in other ways": LOG.replace("b,CS+,1,0.75", "B\u200b,ｃｓ+,1.00E+00,0.75"),
    "a code fence": f"```csv\n{LOG}```\n",
    "spaces": LOG.replace(",", " , "),
}


def assert_is_the_log(table):
    assert {name: trials(table, name) for name in table.groups} == {
        "b": "CS++ CS-- CS++",
        "a": "CS+-",
    }
    assert list(table.groups) == ["b", "a"]
    assert_array_equal(table.groups["b"].responses, [0.5, np.nan, 0.75])


@pytest.mark.parametrize("how", SAVED)
def test_a_log_as_people_save_it(write, how):
    assert_is_the_log(condbench.load(write(SAVED[how], "log.csv")))


def test_a_data_frame_or_a_mapping_of_columns(write):
    frame = pd.read_csv(write(LOG, "log.csv"))
    assert_is_the_log(condbench.from_trials(frame))
    assert_is_the_log(condbench.from_trials(frame.to_dict("list")))


@pytest.mark.parametrize(
    ("text", "roles", "expected"),
    [
        ("trial,shock\n1,1\n2,0", {}, "A+ A-"),
        ("A,B,us\n1,0,1\n1,1,0\n0,0,1", {"cues": "A,B"}, "A+ AB- F alone"),
        ("cue1,cue2,food\nA,,1\nA,B,0", {}, "A+ AB-"),
        ("cue,food\nA,1\nAB,0", {"compounds": "letters"}, "A+ AB-"),
        ("cue,food\nA,1\nAB,0\nB,0", {"compounds": "names"}, "A+ AB- B-"),
        ("cue,us\ntone,1\ntone + noise,0", {"compounds": "words"}, "tone+ tone+noise-"),
        ("cue1,cue2,us\nA,-,1\nA,B,0\nA,0,1", {}, "A+ AB- A+"),
        ("cue,us\nface 1,1\nface 2,0", {}, "face 1+ face 2-"),
        ("trial,us\n1,1\n2,0\n1,0", {}, "A+ A- A-"),
        ("cue,event\nA,shock_high\nA,none", {"outcome": "event=shock*"}, "A+ A-"),
    ],
)
def test_the_ways_to_give_cues_and_outcomes(text, roles, expected):
    assert trials(condbench.parse(text, **roles)) == expected


def test_a_compound_is_two_cues_only_when_it_is_said_to_be():
    def v(compounds):
        table = condbench.parse("cue,food\nA,1\nAB,0", compounds=compounds)
        return condbench.run(table, "rescorla-wagner")["Group 1"].v.tolist()

    assert (v("letters"), v("names")) == ([0, 0.2], [0, 0])


def test_several_columns_can_name_a_participant():
    table = condbench.parse("lab,id,us\nx,1,1\ny,1,0\nx,1,0", participant="lab,id")
    assert {name: trials(table, name) for name in table.groups} == {"x 1": "A+ A-", "y 1": "A-"}


@pytest.mark.parametrize(
    ("text", "roles", "said"),
    [
        ("cue,food\nA,1\nAB,0", {}, "--compounds letters"),
        ("cue,us\nlight,1\ntone+noise,0", {}, "--compounds words"),
        ("cue,us\ntone,1\ntone noise,0", {}, "--compounds words"),
        ("trial,us\n1,1\n10,0\n2,0", {}, "<text>:4:1: this trial's number is out of order"),
        (LOG.replace("NA", "-99"), {}, "<text>:3:9: -99 could mean a missing response"),
        ("us,choice\n1,no\n1,yes\n0,no\n1,late\n0,yes", {}, '<text>:5:3: "late" is no response'),
        ("id,shock,reward\n1,1,0\n1,0,0", {}, "The columns are id, shock and reward"),
        ("id,cue,got\n1,A,1\n1,A,0", {}, "no column is plainly the outcome"),
        ("id,tone,shock\n1,1,1\n1,0,0", {}, "tone could name the cues"),
        (LOG, {"response": "scr"}, 'there is no column "scr"'),
        (LOG.replace(",0,NA", ",2,NA"), {}, '<text>:3:7: "2" is no outcome'),
        (LOG.replace("0.75", "high"), {}, '<text>:5:9: "high" is no response'),
        (LOG.replace("0.75", "0,75"), {}, "needs quotes round it"),
        (LOG.replace("a,CS", ",CS"), {}, "no participant"),
        (LOG, {"outcome": "cue=shock"}, "nothing in cue matches"),
    ],
)
def test_a_doubt_is_named(text, roles, said):
    with pytest.raises(condbench.InputError) as error:
        condbench.parse(text, **roles)
    assert said in str(error.value)


def test_the_description_says_what_was_found():
    (about,) = condbench.parse("sep=;\ncue;us;choice\ntone;1;safe\nlight;0;expect").description
    assert about.startswith("A trial log")
    assert "cue (tone and light)" in about
    assert "choice (safe is 1)" in about


def test_every_participants_responses_are_drawn_on_one_scale():
    table = condbench.parse("id,us,rating\na,1,2\na,1,4\nb,1,0\nb,1,8")
    plot = condbench.render(table, "v", column="end")
    assert "responses 0 to 8" in plot
    assert "response 0.50" in plot


def test_responses_are_drawn_on_the_v_plot():
    assert "response 0.75" in condbench.render(condbench.parse(LOG), "v", column="end")


def test_the_bundled_log_says_that_it_is_simulated(cli):
    assert "Simulated" in cli("fit", "simulated-ratings", "--machine", "surprise").out
