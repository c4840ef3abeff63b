"""The README and the manual are complete, and their examples run."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest
from pytest import approx

import condbench
from condbench.app.keys import KEYS
from condbench.app.manual import FOLDER, PAGES
from condbench.cli.arguments import COMMANDS
from condbench.design import limits
from condbench.design.settings import General
from condbench.machines import MACHINES
from condbench.machines.machine import Machine
from condbench.reader import files

README = Path(__file__).resolve().parents[1] / "README.md"
TEXTS = {path.stem: path.read_text(encoding="utf-8") for path in (README, *FOLDER.glob("*.md"))}


def blocks(language):
    fence = rf"(?s)```{language}\n(.*?)```"
    return [block for _, text in sorted(TEXTS.items()) for block in re.findall(fence, text)]


def test_the_readmes_picture_is_what_its_command_prints(cli, request):
    picture = re.search(r"(?s)`condbench ([^`]+)`\n\n```text\n(.*?)```", TEXTS["README"])
    printed = cli(*picture[1].split()).out
    if request.config.getoption("--snapshot-update"):
        before, after = TEXTS["README"][: picture.start(2)], TEXTS["README"][picture.end(2) :]
        README.write_text(before + printed + after, encoding="utf-8")
    else:
        assert picture[2] == printed


def test_the_readmes_scoreboard(cli):
    board = json.loads(cli("score", "rescorla", "kamin", "pavlov", "--format", "json").out)
    for machine in list(MACHINES)[:5]:
        marks = " | ".join("✗✓"[row[machine]] for row in board.values())
        assert f"| {machine} | {marks} |" in TEXTS["README"]
    assert f"{len(files.bundled_names())} bundled" in TEXTS["README"]


def test_every_page_is_in_the_readme_and_in_the_bench(bench):
    assert set(TEXTS) - {"README"} == set(PAGES[1:])
    session = bench()
    session.type("?")
    for page in PAGES[1:]:
        assert f"(condbench/manual/{page}.md)" in TEXTS["README"]
        assert TEXTS[page].splitlines()[0].removeprefix("# ") in session.type("l")


@pytest.mark.parametrize("text", blocks("table"), ids=lambda text: text.split()[0])
def test_tables_load_and_their_claims_hold(text):
    table = condbench.parse(text)
    assert len(condbench.run(table)) > 1
    assert all(verdict.holds for verdict in condbench.check(table))


@pytest.mark.parametrize("command", "".join(blocks("sh")).splitlines())
def test_commands_run(cli, command):
    _, *words = shlex.split(command)
    status, out, err = cli(*(words if words[0] in COMMANDS else ["show", *words]))
    assert (status, bool(out)) == (0, True), err


def test_the_python_examples():
    result = doctest.testfile(str(FOLDER / "python.md"), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_the_example_of_a_new_machine_works_everywhere(monkeypatch, bench):
    names = {}
    exec(next(block for block in blocks("python") if "class " in block), names)
    monkeypatch.setitem(MACHINES, "bush-mosteller", names["BushMosteller"])
    swept = condbench.sweep("kamin", "bush-mosteller", rate=[0.3, 0.5])["Blocking group"]
    assert swept.w["B"][:, -1] == approx([1 - 0.7**4, 1 - 0.5**4])
    assert "B gains 0.3 × 1.00 = 0.30" in bench().type("]lMMM")


def test_the_tour_goes_as_it_says(bench):
    rescorla = bench("rescorla", sets=["machine=counting"])
    assert "4/10" in rescorla.type("<end>")
    assert "ln(0.40 / 0.40) = 0.00" in rescorla.type("gm<tab>")
    kamin = bench("kamin", sets=["machine=contrast"])
    assert re.search(r"Blocking group +0\.69.*Reversed +0\.69", kamin.type("<end>c"))
    assert re.search(r"0\.09 ○.*0\.22 ●.*0\.22 ●", kamin.type("m"))
    assert "0.3 × 0.35 / 7" in kamin.type("cc:9<enter>")
    assert "δ = 1 − 0.00" in kamin.type("g")
    pavlov = bench("pavlov", sets=["machine=surprise"])
    assert all(re.search(r"◊\[XC\].* 0\.12 +●", pavlov.type(keys)) for keys in ("]]", "]]"))
    assert re.search(r"◊\[XC\].* 0\.35 +●", pavlov.type("m"))


@pytest.mark.parametrize("name", MACHINES)
def test_each_machines_settings_are_there_with_their_defaults(name):
    section = " ".join(TEXTS["machines"].split(f"## {name}\n")[1].split("\n## ")[0].split())
    for setting in MACHINES[name].settings.values():
        if setting not in (Machine.threshold, General.recency):
            default = "" if setting.name == "beta-off" else f" {setting.shown_default}"
            assert f"`{setting.name}`{default}" in section


def test_the_general_settings_and_the_limits_are_there():
    for name, setting in General.settings.items():
        assert " ".join(f"| `{name}` | {setting.shown_default} |".split()) in TEXTS["tables"]
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit) and limit is not limits.BYTES:
            assert f"{limit.most:,}" in TEXTS["tables"]


def test_every_key_command_and_option_is_there():
    page = TEXTS["commands"]
    assert not [key for key in KEYS if f"`{key.shown.split()[0]}`" not in page]
    for name, (_, _, options) in COMMANDS.items():
        assert f"`condbench {name}" in page
        assert not [flag for flag, _ in options if flag.startswith("--") and flag not in page]
