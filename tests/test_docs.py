"""The README and the manual are complete, and their examples run."""

import doctest
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

import condbench
from condbench.app.keys import KEYS, shown
from condbench.app.manual import FOLDER, PAGES
from condbench.cli.arguments import COMMANDS
from condbench.design import limits
from condbench.design.settings import General, Setting
from condbench.formats import paths
from condbench.machines import MACHINES, USUAL_FITS
from condbench.machines.machine import ChannelMachine
from condbench.results.score import mean_r, scores
from tests.app.driving import Bench, piloted

README = Path(__file__).resolve().parents[1] / "README.md"
TEXTS = {path.stem: path.read_text(encoding="utf-8") for path in (README, *FOLDER.glob("*.md"))}


def blocks(language):
    fence = rf"(?s)```{language}\n(.*?)```"
    return [block for _, text in sorted(TEXTS.items()) for block in re.findall(fence, text)]


def test_the_readmes_picture_is_the_bench(cli, request):
    picture = README.parent / re.search(r"\A# condbench\n\n!\[.*\]\((.*)\)", TEXTS["README"])[1]
    printed = cli("show", "kamin", "--column", 13, "--size", "104x34", "--format", "svg").out
    if request.config.getoption("--snapshot-update"):
        picture.write_text(printed, encoding="utf-8")
    assert picture.read_text(encoding="utf-8") == printed


def test_the_readmes_scoreboard(cli):
    board = json.loads(cli("score", "rescorla", "kamin", "pavlov", "--format", "json").out)
    for machine in list(MACHINES)[:5]:
        marks = " | ".join("✗✓"[row[machine]] for row in board.values())
        assert re.search(rf"\| {machine} \|[^|]+\| {re.escape(marks)} \|", TEXTS["README"])
    assert f"{len(paths.bundled_names())} bundled" in TEXTS["README"]
    assert f"{len(MACHINES)} machines" in TEXTS["README"]


@pytest.mark.parametrize(
    ("figure", "sections"), [(r"(\d+) \| (\d+)", (2, 3)), (r"(0\.\d+)", (5,))], ids=["held", "r"]
)
def test_the_manuals_totals_are_the_scoreboards(figure, sections):
    names = [[n for own in paths.sections()[at].values() for n in own] for at in sections]
    tables = [[*map(condbench.load, own)] for own in names]
    rows = re.findall(rf"\| `([\w-]+)` \| {figure} \|", TEXTS["machines"])
    assert rows
    for machine, *written in rows:
        found = [scores(own, MACHINES[machine]) for own in tables]
        totals = [mean_r(own) or sum(score.holds for score in own) for own in found]
        assert [*map(float, written)] == approx(totals, abs=0.005)


def test_every_page_is_in_the_readme_and_in_the_bench():
    assert re.findall(r"\(condbench/manual/(\w+)\.md\)", TEXTS["README"]) == list(PAGES)
    assert set(TEXTS) - {"README"} == set(PAGES)
    assert set(re.findall(r"\]\((\w+)\.md", "".join(TEXTS.values()))) <= set(PAGES)


@pytest.mark.filterwarnings("ignore:PALMS averages")
@pytest.mark.parametrize("text", blocks("table"), ids=lambda text: text.split()[0])
def test_tables_load_and_their_claims_hold(text):
    table = condbench.parse(text)
    assert len(condbench.run(table)) > 1
    assert all(verdict.holds for verdict in condbench.check(table))


@pytest.fixture
def rule(write):
    return write(next(block for block in blocks("python") if "class " in block), "myrule.py")


@pytest.mark.parametrize("command", "".join(blocks("sh")).splitlines())
def test_commands_run(cli, rule, command):
    (_, *words), files = shlex.split(command), set(Path().iterdir())
    status, out, err = cli(*(words if words[0] in COMMANDS else ["show", *words]))
    assert (status, bool(out) or set(Path().iterdir()) > files) == (0, True), err


def test_the_python_examples():
    result = doctest.testfile(str(FOLDER / "python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_the_example_of_a_rule(rule):
    run = condbench.run(condbench.parse("G | 2A+"), rule, fade=1)["G"]
    assert run.w["A"] == approx([0.4, 0.4 + 0.4 / 2.718281828 * 0.6])
    assert run.trace("uses", "A").tolist() == [1, 2]
    assert all(condbench.check("latent-inhibition", rule))


def test_the_recipes_for_snapshots_pass_and_then_notice_a_change(write, monkeypatch):
    for name in ("TEXTUAL_SNAPSHOT_TEMPDIR", "PYTEST_XDIST_WORKER"):  # it is a run of its own
        monkeypatch.delenv(name, raising=False)

    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-p", "syrupy", "-p", "pytest_textual_snapshot"]

    def outcomes(*options):
        out = subprocess.run([*command, "-rA", *options], capture_output=True, text=True).stdout
        return re.findall(r"(?m)^(PASSED|FAILED) test_(\w+)\.py", out)

    recipes = "\n".join(block for block in blocks("python") if "def test_" in block)
    write(recipes, "test_kept.py")
    write(recipes, "test_changed.py")
    assert [outcome for outcome, _ in outcomes("--snapshot-update")] == ["PASSED"] * 4
    write(recipes.replace('"kamin"', '"pavlov"'), "test_changed.py")
    assert outcomes() == [("PASSED", "kept")] * 2 + [("FAILED", "changed")] * 2


def test_the_call_that_keeps_odd_names_in_pandas(cli, write):
    write(cli("run", write("None | 2(NA)+/rest"), "--format", "csv").out, "run.csv")
    frame = eval(next(block for block in blocks("python") if "read_csv" in block), {"pd": pd})
    assert (set(frame.group), "NA" in set(frame.unit)) == ({"None"}, True)
    assert frame.value.isna().any()


@piloted
async def test_the_tour_goes_as_it_says():
    async with Bench("rescorla", machine="counting") as bench:
        assert "4/10" in await bench.type("<end>")
        assert "ln(0.40 / 0.40) = 0.00" in await bench.type("gm")
        await bench.type("okamin<enter><ctrl+n>contrast<enter>")
        assert re.search(r"Blocking group .*0\.69.*Reversed .*0\.69", await bench.type("<end>c"))
        assert re.search(r"0\.09 ○.*0\.22 ●.*0\.22 ●", await bench.type("m"))
        assert "0.35, shared by 7" in await bench.type("cc:9<enter>")
        assert "1 − 0.00 = 1.00" in await bench.type("g")
        await bench.type("opavlov<enter><ctrl+n>surprise<enter>")
        for _ in ("extinction", "test"):
            assert re.search(r"◊\[XC\].* 0\.12 +●", await bench.type("]]"))
        assert re.search(r"(?s)◊\[XC\].* 0\.35 +●.*slow 0\.52", await bench.type("mp"))


@pytest.mark.parametrize(
    ("table", "machine", "figures"),
    [
        ("latent-inhibition", "floor", ["0.65"]),
        ("latent-inhibition", "promise", ["0.73", "0.81"]),
        ("sensory-preconditioning", "recall", ["0.80"]),
    ],
)
def test_the_figures_of_the_tours_second_part(table, machine, figures):
    claims = condbench.render(table, "claims", machine=machine)
    assert all(each in claims and each in TEXTS["tour"] for each in figures)


@pytest.mark.parametrize("name", MACHINES)
def test_each_machines_own_settings_are_there_with_their_defaults(name):
    section = " ".join(TEXTS["machines"].split(f"## {name}\n")[1].split("\n## ")[0].split())
    for setting in vars(MACHINES[name]).values():
        if isinstance(setting, Setting):
            default = "" if isinstance(setting.default, Setting) else f" {setting.shown_default}"
            assert f"`{setting.name}`{default}" in section


def test_the_shared_settings_and_the_usual_fits_are_there():
    for name, setting in ChannelMachine.settings.items():
        assert f"`{name}` {setting.shown_default}" in TEXTS["machines"]
    for name in USUAL_FITS:
        assert f"| `{name}` | `{'`, `'.join(MACHINES[name].free)}` |" in TEXTS["fitting"]


def test_the_general_settings_and_the_limits_are_there():
    for name, setting in General.settings.items():
        assert " ".join(f"| `{name}` | {setting.shown_default} |".split()) in TEXTS["tables"]
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit) and limit is not limits.BYTES:
            assert f"{limit.most:,}" in TEXTS["tables"]


def test_every_key_command_and_option_is_there(cli):
    page = TEXTS["commands"] + TEXTS["fitting"]
    assert not [key for key in KEYS if f"`{shown(key).split()[0]}`" not in page]
    for name in COMMANDS:
        assert f"`condbench {name}" in page
        flags = re.findall(r"--[a-z]+", cli(name, "--help").out)
        assert not [flag for flag in flags if flag not in page]
