"""The commands: their output, their exit status, and what they do to files."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pytest import approx

import condbench
from condbench.cli.arguments import COMMANDS
from tests.terminal import CONDBENCH, environment

HOSTILE = 'stages: =1+1, @b\n-2+3 [/b] 漢字 \x1b[31m, "red" | XA+ | XA-\nexpect: A is on\n'


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_json_carries_the_version_the_settings_and_the_figures(cli):
    result = json.loads(cli("run", "kamin", "--format", "json", "--column", 9).out)
    assert (result["version"], result["machine"]) == (condbench.__version__, "surprise")
    group = result["groups"][0]
    assert (group["name"], group["columns"], len(group["w"]["XA"])) == ("Blocking group", 16, 16)
    assert group["v"][:3] == approx([0, 0.1, 0.27])
    assert group["settings"].items() >= {"rate": 0.3, "context": ["X"], "seed": 0}.items()
    assert group["units"]["XA"].items() >= {"count": 5, "p": 1, "lamp": True}.items()


def test_json_has_null_for_what_is_not_finite(cli):
    out = cli("run", "pavlov", "--machine", "contrast", "--format", "json", "--column", 0).out
    (group,) = json.loads(out, parse_constant=pytest.fail)["groups"]
    assert group["v"][0] is group["v"][15] is group["units"]["X"]["rarity"] is None


def test_json_names_settings_of_a_channel_or_a_stage(cli):
    sets = ("--machine", "rescorla-wagner", "--set", "alpha A=0.3")
    sets += ("--set", "lambda during compound=2")
    settings = json.loads(cli("run", "unblocking", "--format", "json", *sets).out)["groups"][0]
    wanted = {"alpha": 0.2, "alpha A": 0.3, "lambda during compound": 2}
    assert settings["settings"].items() >= wanted.items()


def test_csv_is_long_form(cli, write):
    table = write("machine: rescorla-wagner\nstages: a, b\nG | A+/rest | A+")
    assert cli("run", table, "--format", "csv").out.splitlines() == [
        "machine,group,stage,column,trial,trial_number,measure,unit,value",
        "rescorla-wagner,G,a,1,A+,1,v,,0.0",
        "rescorla-wagner,G,a,2,rest,1,v,,",
        "rescorla-wagner,G,b,3,A+,2,v,,0.2",
        "rescorla-wagner,G,a,1,A+,1,delta,,1.0",
        "rescorla-wagner,G,a,2,rest,1,delta,,",
        "rescorla-wagner,G,b,3,A+,2,delta,,0.8",
        "rescorla-wagner,G,a,1,A+,1,w,A,0.2",
        "rescorla-wagner,G,a,2,rest,1,w,A,0.2",
        f"rescorla-wagner,G,b,3,A+,2,w,A,{0.2 + 0.2 * 0.8}",
    ]


def test_csv_has_the_spread_of_orders_and_a_machines_own_traces(cli, write):
    table = write("machine: pearce-hall\norders: 5\nG | rand/4A+/4AB-")
    rows = records(cli("run", table, "--format", "csv").out)
    assert {row["measure"] for row in rows} == {"v", "delta", "v_trial", "w", "attention"}
    assert float(rows[-1]["sd"]) > 0
    assert {row["trial"] for row in rows if row["measure"] == "v_trial"} == {"A+", "AB-"}
    assert "mixed" in {row["trial"] for row in rows if row["measure"] == "w"}


def test_names_stay_text_in_a_spreadsheet(cli, write):
    first = records(cli("run", write(HOSTILE), "--format", "csv").out)[0]
    assert (first["group"], first["stage"]) == ('\'-2+3 [/b] 漢字 ␛[31m, "red"', "'=1+1")


@pytest.mark.parametrize("command", ["show", "run", "check", "rows"])
def test_names_stay_text_on_a_terminal(cli, write, command):
    out = cli(command, write(HOSTILE)).out
    assert "[/b] 漢字 ␛[31m" in out
    assert "\x1b" not in out


def test_a_files_name_stays_text_in_an_error(cli):
    assert cli("run", "\x1b[2J.txt").err.startswith("␛[2J.txt:1:1: no such file")


def test_check_exits_1_when_a_claim_fails(cli):
    assert cli("check", "kamin", "pavlov").status == 0
    assert cli("check", "kamin", "pavlov", "--machine", "surprise").status == 1


def test_a_sweep_leaves_a_narrower_set_alone(cli, write):
    table = write("machine: rescorla-wagner\nG | AB+\nexpect: A is on")
    out = cli("sweep", table, "alpha=0:1:3", "--set", "alpha A=0.5", "--format", "csv").out
    assert {row["value"] for row in records(out)} == {"0.5"}


def test_a_sweep_as_csv(cli, write):
    table = write("machine: rescorla-wagner\nG | ABC+\nexpect: A is on")
    rows = records(cli("sweep", table, "alpha=0:1:3", "--format", "csv").out)
    assert [(r["setting_value"], r["value"], r["holds"], r["diverged"]) for r in rows] == [
        ("0.0", "0.0", "FALSE", "FALSE"),
        ("0.5", "0.5", "TRUE", "FALSE"),
        ("1.0", "", "FALSE", "TRUE"),
    ]


@pytest.mark.parametrize(
    "command",
    [
        "run pavlov",
        "check rescorla kamin --machine counting",
        "score",
        "score kamin blocking --grid",
        "sweep kamin rate=0:1:21",
        "rows spontaneous-recovery",
        "list",
        "show pavlov --column 14 --ascii",
    ],
)
def test_output(cli, text_snapshot, command):
    assert cli(*command.split()).out == text_snapshot


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run kamim", "kamim:1:1: no such file or bundled table\n  Did you mean kamin?"),
        ("run .", ".:1:1: cannot read this"),
        ("run kamin --set rate=2", "--set:1:6: rate lies between 0 and 1"),
        ("run kamin --set rate", "name=value"),
        ("run kamin --machine rescorla", "Did you mean rescorla-wagner?"),
        ("run kamin --column x", "a column is a whole number"),
        ("show kamin --group Q", "the groups are Blocking group, Control group and Reversed"),
        ("show kamin --machine rescorla-wagner --set alpha=1", "diverges at column 9"),
        ("sweep kamin rate=0:1", "NAME=FROM:TO:COUNT"),
        ("sweep kamin rate=0:5:3", "rate lies between 0 and 1"),
        ("sweep kamin rate=0:1:999999999", "COUNT lies between"),
        ("sweep kamin alpha=0:1:3", "surprise has no alpha"),
        ("sweep kamin seed=0:1:2", "seed is not a number that can be swept"),
        ("scroe", "Did you mean score?"),
        ("chek kamin", "did you mean condbench check kamin?"),
        ("score --set alpha_Q=0.3", "cannot tell"),
        ("kamin", "ssh -t"),
        ("new no/such/folder.txt", "cannot write"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(cli, command, cause):
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "")
    assert cause in err


def test_a_set_for_another_machine_is_pointed_out(cli):
    assert "alpha has no effect" in cli("run", "kamin", "--set", "alpha=0.5").err


def test_in_a_score_a_set_goes_to_the_tables_that_it_fits(cli):
    def score(text):
        return cli("score", "kamin", "pavlov", "--set", text, "--format", "json")

    assert json.loads(score("alpha B=0").out)["kamin"]["rescorla-wagner"] is False
    assert "no channel Q" in score("alpha Q=0").err


def test_new_writes_a_starter_that_holds_and_never_overwrites(cli):
    assert cli("new", "mine.txt").status == cli("check", "mine.txt").status == 0
    before = Path("mine.txt").read_bytes()
    assert cli("new", "mine.txt", "--from", "kamin").status == 2
    assert Path("mine.txt").read_bytes() == before


def test_new_copies_a_table(cli):
    cli("new", "mine.txt", "--from", "kamin")
    assert cli("run", "mine.txt").out == cli("run", "kamin").out != ""


def test_a_file_wins_over_a_bundled_table_but_a_folder_does_not(cli, write):
    Path("pavlov").mkdir()
    assert "Mine" in cli("run", write("Mine | A+", "kamin")).out
    assert "Pavlov" in cli("run", "pavlov").out


def test_show_as_a_picture(cli, write):
    svg = cli("show", write(HOSTILE + "note 1: \uffff"), "--format", "svg", "--size", "120x24").out
    glyphs = ElementTree.fromstring(svg).findall("{*}text")
    assert "[/b]漢字␛[31m" in "".join(glyph.text for glyph in glyphs)
    # The table's rows X, A and F stand in the same columns, 12 pixels apart.
    marks = {(g.get("y"), int(g.get("x"))) for g in glyphs if g.text in "1·"}
    assert marks >= {(str(79 + 24 * row), 84) for row in range(3)}


@pytest.mark.parametrize("command", COMMANDS)
def test_help(cli, command):
    out = cli(command, "--help").out
    assert out.startswith(f"usage: condbench {command}")
    assert out.isascii()  # so that any stream can carry it


def launch(*arguments, **env):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*CONDBENCH, *arguments], env=environment(**env), **pipes)


def test_standard_input():
    out, _ = launch("run", "-", "--format", "json").communicate("Töne | A+".encode())
    assert json.loads(out)["groups"][0]["name"] == "Töne"


def test_a_closed_pipe_is_no_error(write):
    with launch("run", write("G | 50000XA+"), "--format", "csv") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_a_failed_claim_is_status_1_even_when_no_one_reads():
    with launch("check", "kamin", "--machine", "counting") as process:
        process.stdout.close()
        assert process.wait() == 1


@pytest.mark.parametrize(("closed", "status"), [(">&-", 0), ("2>&-", 0), ("<&-", 2)])
def test_a_closed_stream_gives_no_traceback(closed, status):
    table = "-" if status else "kamin"
    command = ["sh", "-c", f'"$@" {closed}', "sh", *CONDBENCH, "run", table]
    result = subprocess.run(command, env=environment(), capture_output=True, check=False)
    assert (result.returncode, b"Traceback" in result.stderr) == (status, False)


def test_an_escape_in_a_set_does_not_reach_the_csv(cli):
    assert "␛[2J" in cli("run", "kamin", "--set", "stages=\x1b[2J,b", "--format", "csv").out


def test_check_as_csv_and_json(cli):
    first, second, *_ = records(cli("check", "kamin", "pavlov", "--format", "csv").out)
    kamin, pavlov = json.loads(cli("check", "kamin", "pavlov", "--format", "json").out)["tables"]
    values = [reading["value"] for reading in kamin["claims"][0]["readings"]]
    assert (
        [float(first["value"]), float(second["value"])] == values == approx([0.09, 0.22], abs=0.005)
    )
    assert (first["holds"], pavlov["machine"], pavlov["claims"][1]["holds"]) == (
        "TRUE",
        "depth",
        True,
    )


def test_show_gives_one_panel_as_render_does(cli):
    shown = cli("show", "kamin", "--panel", "units", "--column", "end", "--unit", "A").out
    assert shown == condbench.render("kamin", "units", column=16, unit="XA")


def test_a_stream_that_is_not_utf8_gets_ascii():
    out, _ = launch("show", "kamin", PYTHONIOENCODING="latin-1").communicate()
    assert out.isascii()
    assert b"<>[XB]" in out


def test_a_picture_is_the_same_on_any_stream(cli):
    command = ("show", "kamin", "--format", "svg", "--size", "80x24")
    out, _ = launch(*command, PYTHONIOENCODING="cp1252").communicate()
    assert out.decode() == cli(*command).out
    assert "◊" in out.decode()


def test_render_takes_the_options_of_show(cli):
    shown = cli("show", "kamin", "--view", "claims", "--ascii").out
    assert shown == condbench.render("kamin", view="claims", ascii=True)
    assert shown.isascii()


def test_the_api_and_json_load_no_drawing_library():
    script = "from condbench.cli import main; main(['run', 'kamin', '--format', 'json']);"
    script += "import sys; print({'textual', 'rich', 'plotext'} & set(sys.modules))"
    out = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True)
    assert out.endswith("set()\n")


@pytest.mark.parametrize(
    "command",
    [
        "check kamin --machine counting --machine depth",
        "run kamin --format csv --format json",
        "fit simulated-ratings --cues cue --cues none",
    ],
)
def test_an_option_that_takes_one_value_is_refused_twice(cli, command):
    status, out, err = cli(*command.split())
    assert (status, out, "is given twice" in err) == (2, "", True)


def test_a_claim_is_refused_where_only_a_probe_decides_the_context(cli, write):
    design = "G | mix/20XA+/20X- | A?\n"
    assert cli("run", write(design)).status == 0
    assert ':1:1: in "G", only a probe' in cli("check", write(design + "expect: A > 0.7")).err
    assert cli("check", write(design + "context: X\nexpect: A > 0.7")).status == 0
    assert cli("check", write(design + "context: none\nexpect: A > 0.7")).status == 1


def test_fit_shows_the_design_above_its_ranking_or_beside_its_csv(cli):
    command = ("fit", "simulated-ratings", "--machine", "surprise")
    table, as_csv = cli(*command), cli(*command, "--format", "csv")
    assert table.out.index("tone: 240 trials") < table.out.index("BIC")
    assert "tone: 240 trials" in as_csv.err
    assert as_csv.out.startswith("machine,participant,")


def test_run_can_keep_to_one_group(cli):
    groups = json.loads(cli("run", "kamin", "--group", "control", "--format", "json").out)["groups"]
    assert [group["name"] for group in groups] == ["Control group"]
