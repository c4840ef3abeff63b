"""Whole logs with the habits of real ones, alone and several at once. Each is simulated."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import condbench
from tests.reader.as_read import trials

LOGS = Path(__file__).with_name("logs")


def fit(cli, name, *options):
    path = LOGS / f"{name}.csv"
    return cli("fit", path, "--machine", "rescorla-wagner", "--format", "csv", *options)


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("open-quote", "", ":12:17: this quote is not closed"),
        ("cue-column", "", "condition could name the cues"),
        ("participant-column", "", "mouse or n could name the participant"),
        ("missing-code", "", "say --missing=-99"),
        ("missing-choice", "", "say --missing=-1"),
        ("thousands", "", ":7:14: 1,100 could be 1100"),
        ("two-words", "", "as in --response choice=food"),
        ("outcome-in-the-label", "--outcome cue=*shock", "as in --cues 'cue=tone*"),
        ("some-cells-split", "--compounds letters", '"Ae1" cannot be split'),
        ("response-on-its-own-line", "--outcome shock=shock", ":2:6: this line has a response"),
    ],
)
def test_a_log_that_could_be_misread_is_refused(cli, name, options, said):
    status, out, err = fit(cli, name, *options.split())
    assert (status, out) == (2, "")
    assert said in err


@pytest.mark.parametrize(
    ("name", "options", "same"),
    [
        ("cue-column", "--cues condition", "clean"),
        ("participant-column", "--participant mouse", "clean"),
        ("missing-code", "--missing=-99", "gap"),
        ("missing-choice", "--missing -1", "choices-gap"),
        ("signs-as-cues", "", "clean"),
        ("two-words", "--response choice=food", "choices"),
        ("y-and-n", "", "clean"),
        ("row-names", "", "clean"),
        ("letter-case", "--outcome event=*US*", "clean"),
        ("star", "--outcome ucr=*", "clean"),
        ("outcome-in-the-label", "--outcome cue=*shock --cues cue=tone*,light*", "clean"),
    ],
)
def test_a_log_gives_the_fits_of_a_clean_one_from_its_file_or_a_data_frame(
    cli, name, options, same
):
    assert fit(cli, name, *options.split()).out == fit(cli, same).out != ""
    pairs = (
        option.replace("=", " ", option.startswith("missing=")) for option in options.split("--")
    )
    keywords = dict(pair.split() for pair in pairs if pair)
    fits = condbench.fit(pd.read_csv(LOGS / f"{name}.csv"), "rescorla-wagner", **keywords)
    assert fits["sse"] == condbench.fit(LOGS / f"{same}.csv", "rescorla-wagner")["sse"]


JSPSYCH = """\
"rt","stimulus","response","trial_type","trial_index","subject_id","task","cs","shock"
"1204","<p style=""color: red; margin: 0;"">Welcome, and thank you.</p>
<p style=""margin: 0;"">You will see shapes;</p>
<p style=""margin: 0;"">rate each one;</p>
<p style=""margin: 0;"">then wait | relax;</p>
<p style=""margin: 0;"">Press a key; any key.</p>"," ","html-keyboard-response","0","k3f","","",""
"null","+","null","html-keyboard-response","1","k3f","fixation","",""
"880","img/blue.png","60","image-slider-response","2","k3f","rate","blue","true"
"null","+","null","html-keyboard-response","3","k3f","fixation","",""
"null","img/red.png","null","image-slider-response","4","k3f","rate","red","false"
"912","img/blue.png","75","image-slider-response","5","k3f","rate","blue","false"
"5120","","{""age"":""21"",""hand"":""left""}","survey-text","6","k3f","","",""
"""
PSYCHOPY = """\
\ufeffcsImage,usOn,trials.thisRepN,trials.thisN,key_resp.keys,slider.response,participant,date,
,,,,space,,k3f,2024-03-01_10h15.22.101,
blue,1,0,0,,60.0,k3f,2024-03-01_10h15.22.101,
red,0,0,1,,None,k3f,2024-03-01_10h15.22.101,
blue,0,1,2,,75.0,k3f,2024-03-01_10h15.22.101,
,,,,space,,k3f,2024-03-01_10h15.22.101,
"""
R_CSV2 = """\
"";"subject";"trial";"cue";"us";"rating"
"11";"k3f";1;"blue";TRUE;60,0
"12";"k3f";2;"red";FALSE;NA
"15";"k3f";3;"blue";FALSE;7,5e+01
"""
PSYCHOPY_COLUMNS = {"cues": "csImage", "outcome": "usOn", "response": "slider.response"}


@pytest.mark.parametrize(
    ("text", "questions", "options"),
    [
        (JSPSYCH, ["stimulus or cs could be the cues"], {"cues": "cs", "where": "task=rate"}),
        (PSYCHOPY, ["could name the cues", "outcome"], PSYCHOPY_COLUMNS | {"where": "csImage=*"}),
        (R_CSV2, [], {}),
    ],
    ids=["jsPsych", "PsychoPy", "R"],
)
def test_what_other_programs_export(write, text, questions, options):
    table = condbench.load(write(text, "log.csv"), **options)
    assert (list(table.groups), trials(table)) == (["k3f"], "blue+ red- blue-")
    assert_array_equal(table.groups["k3f"].responses, [60, np.nan, 75])
    for question in questions:
        with pytest.raises(condbench.InputError, match=question):
            condbench.load("log.csv")


def slips(text):
    for at, character in enumerate(text):
        yield text[:at] + text[at + 1 :]
        yield text[:at] + text[at + 1 : at + 2] + character + text[at + 2 :]
        yield from (text[:at] + extra + text[at:] for extra in ',;"#\n x1')


@pytest.mark.parametrize("separator", ",;\t")
def test_after_one_slip_there_is_an_error_or_nothing_is_lost(separator):
    log = "id,trial,cue,us,rating,note\n"
    log += "a,1,tone,1,10,\na,2,lamp,0,25,ok\nb,1,tone,1,30,\nb,2,lamp,0,5,\n"
    opened = 0
    for text in set(slips(log.replace(",", separator))):
        try:
            table = condbench.parse(text)
        except condbench.InputError:
            continue
        opened += 1
        assert sum(len(group.sequence) for group in table.groups.values()) == 4, text
        assert len(table.groups) >= 2, text
        assert len(table.channels) >= 2, text
    assert opened > 100


def test_each_of_several_files_is_a_participant(cli):
    frame = pd.read_csv(LOGS / "clean.csv")
    frame.query("participant == 'p1'").drop(columns="participant").to_csv("p1.csv")
    frame.query("participant == 'p2'").iloc[:, ::-1].to_csv("other.csv", sep=";", index=False)
    options = ("--machine", "rescorla-wagner", "--format", "csv")
    assert cli("fit", "p1.csv", "other.csv", *options).out == fit(cli, "clean").out
    assert cli("fit", "p*.csv", "other.csv", *options).out == fit(cli, "clean").out
    assert condbench.fit(["p1.csv", "other.csv"], "rescorla-wagner")["participant"] == ["p1", "p2"]


def test_several_files_that_do_not_belong_together(cli, write):
    whole = write((LOGS / "clean.csv").read_bytes(), "whole.csv")
    no_cues = write("participant,shock,rating\np3,1,5\np3,0,6", "no-cues.csv")
    assert 'no-cues.csv:1:1: there is no column "cue"' in cli("fit", whole, no_cues).err
    assert "each trial log once" in cli("fit", whole, f"./{whole}").err
    again = cli(
        "fit", whole, LOGS / "clean.csv", "--participant", "participant", "--machine", "surprise"
    )
    assert "p1 and p2 run on through several files" in again.err


def test_no_file_of_several_is_dropped_or_has_its_participants_merged(cli):
    frame = pd.read_csv(LOGS / "clean.csv")
    frame.assign(phase=1).to_csv("a.csv", index=False)
    frame.assign(phase=2).to_csv("b.csv", index=False)
    assert "b.csv:1:1: no line meets" in cli("fit", "a.csv", "b.csv", "--where", "phase=1").err
    for name in ("a.csv", "b.csv"):
        frame.rename(columns={"participant": "worker"}).to_csv(name, index=False)
    assert "worker could name the participant" in cli("fit", "a.csv", "b.csv").err
