"""A log with one trial a line is a table, however it was saved."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import condbench
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import Capacity, View
from tests.reader.as_read import trials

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
    "R's row names": "".join(
        f"{at or ''}{',' * bool(at)}{line}\n" for at, line in enumerate(LOG.splitlines())
    ).replace(",", "\t"),
    "pandas' index": "".join(
        f"{at - 1 if at else ''},{line}\n" for at, line in enumerate(LOG.splitlines())
    ),
    "units in the header": LOG.replace("rating", "Rating (0-1)"),
    "a comment of two lines": LOG.replace("rating", "rating,note").replace("NA", 'NA,"a, b\nc"'),
    "signs for outcomes": LOG.replace(",1,", ",+,").replace(",0,", ",−,"),
    "a name in bold": LOG.replace("a,CS+", "a,**CS+**"),
    "spaces": LOG.replace(",", " , "),
    "a terminal's colours": LOG.replace("a,CS+", "a,\x1b[32mCS+\x1b[0m"),
    "padding": LOG.replace("b,CS+", "b\0,CS+\0"),
    "a comment that a sheet has split": '"# Rats"," all"," of"," them"\n' + LOG,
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
        ("cue1,cue2,us\n1,,1\n2,,1\n2,1,0", {}, "1+ 2+ 12-"),
        ("cue1,cue2,us\n1,0,1\n2,3,0", {"compounds": "names"}, "10+ 23-"),
        ("cue,lamp,us\n1,0,1\n2,1,0", {"cues": "cue,lamp"}, "1+ 2+lamp-"),
        ("cue,us\n0,1\n22.5,0\n-22.5,0", {}, "0+ 22.5- -22.5-"),
        ("id,cue,block,trial,us\n1,A,1,2,1\n1,A,2,1,0\n1,A,2,2,0", {}, "A+ A- A-"),
        ("cue1,cue2,us\n0,2,1\n1,3,0", {"compounds": "names"}, "02+ 13-"),
        ("cue,us\ntone NA,1\ntone bell,0", {"compounds": "words"}, "tone+ tone+bell-"),
        ("cue;us\n['red light', None];1\n[];1", {"compounds": "words"}, "red light+ F alone"),
        ("cue,ucr\nA,[]\nA,1.7", {"outcome": "ucr=*"}, "A- A+"),
        ("cue,us\ntone,1\nFALSE,1\nTone,0", {}, "tone+ F alone tone-"),
        ("cue,us\ntrue,1\nfalse,0\nmaybe,0", {}, "true+ false- maybe-"),
        ("cue,us\nab,1\nb,0", {"compounds": "letters"}, "AB+ B-"),
        ("cue,us\n8,1\n9,0", {"missing": 9, "compounds": "names"}, "8+ 9-"),
        ("cue,us\nface 1,1\nface 2,0", {}, "face 1+ face 2-"),
        ("trial,us\n1,1\n2,0\n1,0", {}, "A+ A- A-"),
        ("cue,us\n+,1\n-,0", {}, "++ --"),
        ("cue,us\nCS-,1\nCS−,0", {}, "CS-+ CS--"),
        ("cs,us,scr\n1,1,0.5\n0,0,0.2", {"cues": "cs=0,1"}, "1+ 0-"),
        ("cs,us,scr\n1,1,0.5\n0,0,0.2", {"cues": "cs"}, "cs+ rest"),
        ("cue,us\nCS+,1\nCS-,0\nAB,0", {"compounds": "letters"}, "CS++ CS-- AB-"),
        ("cue,us\nCS+ face,1\nCS+,0", {"compounds": "words"}, "CS+ & face+ CS+-"),
        ("cue,us\n\"['a', 'b']\",1\n['b'],0", {"compounds": "words"}, "AB+ B-"),
        ("cue,us\nA+,1\nA-,0", {"compounds": "names"}, "A++ A--"),
        ("cue,us\nface1,0\nface12,1", {}, "face1- face12+"),
        ("cue1,cue2,us\nA,B,1\nB,C,0", {}, "AB+ BC-"),
        ("trial,cue,us\n1,A,1\n1,B,0\n2,B,0\n2,A,0", {}, "A+ B- B- A-"),
        ("trial,got\n1,1\n2,0\n3,1.0", {"outcome": "got=1"}, "A+ A- A+"),
        ("#,cue,us,id\n1,A,1,x\n2,B,0,x", {}, "A+ B-"),
        ("id,us\n1,1\n1.0,0", {}, "A+ A-"),
        ("cue,us\nY,Y\nN,N", {}, "Y+ N-"),
        ("tone,light,us\nY,N,1\nY,Y,0", {"cues": "tone,light"}, "tone+ tone+light-"),
        ("cue,ucr\nA,1.7\nA,NA\nA,\nA,?", {"outcome": "ucr=*"}, "A+ A- A- A?"),
        ("cue,got\nA,[US]\nA,U\nA,food", {"outcome": "got=[US],food"}, "A+ A- A+"),
        ("cue,n\nA,1\nB,2", {"outcome": "cue=A", "participant": "none"}, "A+ B-"),
        ("cue,us\nA_1,1\nA_B,0\nB_2,1", {"cues": "cue=A*,*B*"}, "A+ AB- B+"),
        ("phase,us\nhello,\nacq,1\next,0", {"where": "phase=acq"}, "A+"),
        ("id,p,us\n1,a,1\n1,b,0\n1,c,0", {"where": ["p=a,b", "us=0"]}, "A-"),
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
        (LOG.replace("NA", "-99"), {}, "<text>:3:9: -99 could be a code for a missing response"),
        ("us,choice\n1,no\n1,yes\n0,no\n1,late\n0,yes", {}, '<text>:5:3: "late" is no response'),
        ("id,shock,reward\n1,1,0\n1,0,0", {}, "The columns are id, shock and reward"),
        ("id,cue,got\n1,A,1\n1,A,0", {}, "no column is plainly the outcome"),
        ("id,tone,shock\n1,1,1\n1,0,0", {}, "tone could name the cues"),
        (LOG, {"response": "scr"}, 'there is no column "scr"'),
        (LOG.replace(",0,NA", ",2,NA"), {}, '<text>:3:7: "2" is no outcome'),
        (LOG.replace("0.75", "high"), {}, '<text>:5:9: "high" is no response'),
        (LOG.replace("0.75", "0,75"), {}, "needs quotes round it"),
        (LOG.replace("a,CS", ",CS"), {}, "no participant"),
        ("mouse,got\na,1\na,0", {"cues": "none"}, "--participant COL or none, and --outcome COL"),
        (LOG, {"compounds": "both"}, "compounds is letters, words or names"),
        ("cs,us,scr\n1,1,0.5\n0,0,0.2", {}, "say --cues cs=0,1. If it is none, say --cues cs."),
        *(
            (
                f"tone,light,us\n{on},{off},1\n{off},{on},0",
                {"cues": "tone,light"},
                "name cues, or say",
            )
            for on, off in (("T", "F"), ("x", ""), ("present", "absent"), (1, 2), (0.5, 0))
        ),
        ("cue1,cue2,us\n0,1,1\n1,0,0\n-99,1,0", {}, "the cells of cue1 name cues, or say"),
        ("cue,us\nA+,1\nA-,0", {}, "--cues 'cue=A*"),
        ("cue,us\ntone_shock,1\ntone,0", {}, "--cues 'cue=tone*"),
        ("cue,us\ntone_shock,1\ntone_noshock,0", {}, "--cues 'cue=tone*"),
        ('cue,us\n"tone, light",1\n"bell, light",0', {}, "--compounds words"),
        (
            "trial,us\n1,1\n1,1\n2,0\n2,0",
            {},
            ":3:1: this trial's number is out of order, or is rep",
        ),
        ("trial,us\n3,1\n2,1\n1,0\n3,0\n2,1", {}, ":3:1: this trial's number is out of order"),
        ("trial,us\n1,1\n10,0\n2,0\n3,1\n1,0\n2,0", {}, ":4:1: this trial's number is out of"),
        (
            "id,cue,block,trial,us\n1,A,1,2,0\n1,A,2,1,0\n1,A,2,3,0\n1,A,1,1,1\n1,A,1,3,1",
            {},
            ":5:7: this trial's number is out of order",
        ),
        ("cue1,cue2,us\n1,0,1\n2,0,0\n1,3,1", {}, "leave the cell empty for no cue"),
        ("one,two,us\nX,Y,1\nY,,0", {"cues": "one,two"}, "the cells of two name cues, or say"),
        ("id,cue,phase,trial,us\n1,A,acq,3,1\n1,A,hab,1,0", {}, "number is out of order"),
        ("id,cue,day,trial,us\n1,A,10,1,1\n1,A,2,1,0", {}, "day is sorted as text"),
        ("id,cue,day,trial,us\n1,A,2,1,1\n1,A,1,1,0", {}, "day counts down for every"),
        ("cue,us\nA,1\na,0", {}, ":3:1: A and a differ only in letter case"),
        ("cue,us\nAb,1\naC,0", {"compounds": "letters"}, "A and a differ only in letter case"),
        ("cue1,cue2,us\nA,B,1\nA,-99,0", {"missing": -99}, ":3:3: -99 could be a cue, or"),
        ("cue1,cue2,us\n0,2,1\n1,3,0", {}, "the cells of cue1 name cues, or say"),
        ("cue,ucr\nA,2\nA,\nA,-99", {"outcome": "ucr=*", "missing": -99}, 'matches "-99"'),
        (LOG + "subject,cue,rating,outcome\n", {"where": "cue=CS*"}, ":6:1: this is a second"),
        ("loop.thisN,us\n1,1\n0,1\n2,0", {}, ":3:1: this trial's number is out of order"),
        ("rat,group,cue,us\n1,paired,A,1\n1,unpaired,A,0", {}, ":3:1: 1 comes again here"),
        (LOG.replace("a,CS", "# 1,CS"), {}, ":4:1: this line starts with #"),
        ("us,choice\n1,a\n0,none\n1,none\n1,late", {"response": "choice=a"}, "--missing=late"),
        ("cue,us\nA,1\nA,0\nA,", {"outcome": "us=*"}, 'matches "0", which says that nothing'),
        ("cue,us\nA,2\nA,-99", {"amounts": "F", "missing": -99}, "an outcome cannot be missing"),
        (LOG, {"where": "cue"}, "where is COL=PATTERN"),
        (LOG, {"where": ["cue=CS+", "cue=CS-"]}, "no line meets every --where"),
        (LOG, {"outcome": "cue=cs+"}, "nothing in cue matches"),
        (LOG, {"outcome": "cue=CS*"}, "matches every cell"),
        (LOG.replace("a,CS", "a,cs"), {"where": "cue=CS*"}, ':4:3: "CS*" matches "CS+" but not'),
        ("cue,n\nA+,1\nA-,2", {"outcome": "cue=*+", "participant": "none"}, "one cue or two"),
        ("cue,us\nAB,1\nrest,0", {"compounds": "letters"}, ':3:1: "rest" cannot be split'),
        ("cue,us\nAB,1\nBA,0", {"cues": "cue=A*,*A"}, "would name the same cue"),
        (LOG + "Total,,2,1.5\n", {}, ":6:1: this is a line of totals"),
        (LOG + "mean,CS+,1,0.5\n", {}, ":6:1: this is a line of totals"),
        (
            LOG.replace("a,CS+,0,", "b,mean,,"),
            {"outcome": "outcome=1"},
            ":4:3: this is a line of t",
        ),
        (LOG.replace("g\n", "g\n,,0/1,%\n"), {}, ":2:1: this is a line of units"),
        (LOG.replace("CS+,0,0.25", "CS+0,1"), {}, ":4:1: this is the only line with fewer cells"),
        (LOG.replace("0.75", '"0.75'), {}, ":5:9: this quote is not closed"),
        (LOG.replace("NA", '"NA').replace("0.25", '0.25"'), {}, ":3:9: this quote is not closed"),
        ("trial,us,rating\n1,1,0,5\n2,0,1,5\n3,1,0,7", {}, "needs quotes round it"),
        ("us;rating\n1;0,5\n0;1.200", {}, "1.200 could be 1200"),
        ("us,choice\n1,a\n0,b\n1,b\n0,a\n1,c", {"response": "choice=a"}, "say --missing=c"),
        ("us,choice\n1,a\n0,b", {"response": "choice=c"}, 'no response in choice is "c"'),
        ("id,trial,us\n1,1,1\n1,2,0\n2,1,1\n1,1,0", {}, ":5:1: 1 comes again here"),
        (LOG, {"outcome": "cue=shock"}, "nothing in cue matches"),
    ],
)
def test_a_doubt_is_named(text, roles, said):
    with pytest.raises(condbench.InputError) as error:
        condbench.parse(text, **roles)
    assert said in str(error.value)


def test_the_description_says_what_was_found():
    (about,) = condbench.parse(
        "sep=;\ncue;us;choice\ntone;1;safe\nlight;0;expect", response="choice=safe"
    ).description
    assert about.startswith("A trial log")
    assert "cue (tone and light)" in about
    assert "choice (safe is 1)" in about


def test_every_participants_responses_are_drawn_on_one_scale():
    table = condbench.parse("id,us,rating\na,1,2\na,1,4\nb,1,0\nb,1,8")
    (v, *_) = SceneBuilder(table).scene(View(column=2), Capacity(1, 1, 0)).plots
    assert [series.y.tolist() for series in v.series if series.is_points] == [[2 / 8, 4 / 8]]
    assert "responses 0 to 8" in condbench.render(table, "v", column="end")


def test_the_bundled_log_says_that_it_is_simulated(cli):
    assert "Simulated" in cli("fit", "simulated-ratings", "--machine", "surprise").out


def responses(cells, **options):
    log = {"us": [1] * len(cells), "response": cells}
    return condbench.from_trials(log, **options).groups["Group 1"].responses


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ([0, 50, 99, 100], {}, [0, 50, 99, 100]),
        ([-2, -1, 0, 2], {}, [-2, -1, 0, 2]),
        ([1, 5, 9], {}, [1, 5, 9]),
        ([-1, 1], {"missing": "none"}, [-1, 1]),
        ([1, 7, -99.0, 999], {"missing": [-99, 999]}, [1, 7, np.nan, np.nan]),
        ([1, 7, -5], {"missing": range(-6, 0)}, [1, 7, np.nan]),
        ([1, 7, -5], {"missing": np.array([-5, -6])}, [1, 7, np.nan]),
        ([300, 410, 5230], {}, [300, 410, 5230]),
        ([-0.3, 0.2, 1.5], {}, [-0.3, 0.2, 1.5]),
        ([1, 7, 0], {"missing": 0}, [1, 7, np.nan]),
        (["1", "7", "−9.0", "Late"], {"missing": "-9,late"}, [1, 7, np.nan, np.nan]),
        (["0,5", "1,250"], {}, [0.5, 1.25]),
        (["Y", "n", "NA"], {}, [1, 0, np.nan]),
        ([True, False, None], {}, [1, 0, np.nan]),
        (["yes", "no"], {"response": "response=no"}, [0, 1]),
        (
            ["left", "Right", "None"],
            {"response": "response=left", "missing": "None"},
            [1, 0, np.nan],
        ),
        (["space", "None"], {"response": "response=space"}, [1, 0]),
        ([37, 39], {"response": "response=37"}, [1, 0]),
    ],
)
def test_responses(cells, options, expected):
    assert_array_equal(responses(cells, **options), expected)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([0, 100, -1], "-1"),
        ([0, 1, 9], "9"),
        ([1, 7, 99], "99"),
        ([0, 1, -2], "-2"),
        ([0, *[1, 2] * 10], "0"),
        ([1, 6, 255], "255"),
        ([13, 74, 1000], "1000"),
        ([13, 74, -2147483648], "-2147483648"),
        ([13.5, 74, -1, -2], "-2,-1"),
        ([1, 6, 53, 99], "53,99"),
        ([0.1, 2.5, -999.9], "-999.9"),
        ([-3, 3, -99], "-99"),
        ([*range(-50, 51, 5), -99], "-99"),
        ([*range(-8, 105, 2), -99], "-99"),
        ([0, 100, -98, -99, 999], "-99,-98,999"),
    ],
)
def test_what_could_be_a_code_for_no_response_is_asked_about(cells, codes):
    with pytest.raises(condbench.InputError, match=f"say --missing={codes}\\. "):
        responses(cells)


def test_99_on_a_scale_that_reaches_it_is_a_response():
    assert responses([*range(-90, 91, 10), -99, 99])[-2:].tolist() == [-99, 99]


def test_cues_that_meet_no_response_and_no_outcome_are_pointed_out():
    (warning,) = condbench.parse("cue,us,rating\nwelcome,0,\ntone,1,\nlight,0,5").warnings
    assert 'with "welcome";' in warning


def test_a_data_frames_named_index_is_a_column(write):
    assert_is_the_log(condbench.from_trials(pd.read_csv(write(LOG), index_col="subject")))


def test_a_cell_that_no_cues_pattern_matches_is_pointed_out():
    table = condbench.parse("cue,us\ntone_1,1\nlight,1", cues="cue=tone*")
    assert (trials(table), *table.warnings) == (
        "tone+ F alone",
        'no pattern matches "light", which gives no cue',
    )


def test_a_workbook_is_told_that_it_is_one(cli, write):
    assert "workbook" in cli("fit", write(b"PK\x03\x04\x14\0\xff", "log.xlsx")).err
    assert "not UTF-8" in cli("fit", write(b"PK\x03\x04\x14\0\xff", "log.docx")).err


def test_a_logs_outcomes_can_be_sizes(write):
    log = write("cue,reward,rating\nA,2,1\nA,0,2\nA,-0.5,3\nA,?,4")
    with pytest.raises(condbench.InputError, match="say --set amounts=F"):
        condbench.load(log)
    tables = condbench.load(log, amounts="F"), condbench.from_trials(pd.read_csv(log), amounts="F")
    for table in tables:
        run = condbench.run(table, "rescorla-wagner", alpha=0.5)["Group 1"]
        assert run.w["A"].tolist() == [1, 0.5, 0, 0]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"amounts": "F"}, ":3:3: a size is a number"),
        ({"amounts": "A"}, "only the outcome has amounts"),
        ({"amounts": "F", "outcome": "reward=2"}, "not in both ways"),
    ],
)
def test_a_mistake_in_a_logs_sizes(options, said):
    with pytest.raises(condbench.InputError, match=said):
        condbench.parse("cue,reward\nA,2\nA,big", **options)


def test_codes_that_differ_only_in_letter_case_are_two_participants():
    assert list(condbench.parse("id,us\naB3x,1\nAb3X,0").groups) == ["aB3x", "Ab3X"]


def test_series_with_different_indices_are_not_paired_by_position():
    columns = {"us": pd.Series([1, 0], [0, 1]), "rating": pd.Series([5, 7], [1, 0])}
    with pytest.raises(condbench.InputError, match="different indices"):
        condbench.from_trials(columns)


@pytest.mark.parametrize(
    ("first", "second"), [("A", "F"), ("★", "■"), ("face 1.png", "face_1.png"), ("CS+", "CS_plus")]
)
def test_a_log_written_as_rows_keeps_its_cues_apart(cli, write, first, second):
    log = write("cue,shock\n" + f"{first},1\n{second},0\n" * 2, "log.csv")
    rows = cli("rows", log, "--compounds", "names", "--machine", "rescorla-wagner").out
    (run,) = condbench.run(condbench.parse(rows)).values()
    assert [w[-1] for w in run.w.values()] == pytest.approx([0.36, 0])  # 1 − 0.8²


def test_a_setting_follows_its_cue_into_the_rows(cli, write):
    rows = cli("rows", write(LOG), "--machine", "rescorla-wagner", "--set", "alpha CS+=0.5").out
    assert condbench.run(condbench.parse(rows))["b"].w["CS_plus"][-1] == 0.75  # 1 − 0.5²


def test_an_index_with_no_name_that_could_be_the_participants_is_asked_about():
    one = pd.DataFrame({"trial": [1, 2], "cue": "A", "shock": [1, 0]})
    both = pd.concat({"ann": one, "bo": one})
    for data in (both, both.droplevel(1)):
        with pytest.raises(condbench.InputError, match="could name the participant"):
            condbench.from_trials(data)
    assert list(condbench.from_trials(both, participant="level_0").groups) == ["ann", "bo"]
    assert len(condbench.from_trials(one.iloc[1:]).groups) == 1


def test_blocks_may_count_down_for_some_participants():
    log = "id,cue,block,trial,us\na,A,2,1,1\na,A,1,1,0\nb,A,1,1,0\nb,A,2,1,1"
    assert list(condbench.parse(log).groups) == ["a", "b"]


def test_each_files_trial_numbers_are_checked_under_its_own_heading(cli, write):
    first = write("trial,cue,us\n1,A,1\n2,A,0\n", "a.csv")
    second = write("trial_no,cue,us\n2,A,1\n1,A,0\n", "b.csv")
    assert "b.csv:3:1: this trial's number is out of order" in cli("fit", first, second).err
