"""Once installed, and run from another folder, condbench finds its tables and its manual."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PIP = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
OPTIONS = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile"]

PROBE = """
import sys; sys.path.insert(0, "site")
from condbench.app.manual import FOLDER
from condbench.cli import main
from condbench.formats.paths import BUNDLED
print(BUNDLED, (FOLDER / "tour.md").is_file() and (FOLDER.parent / "app/bench.tcss").is_file())
sys.exit(main(["check", "kamin"]))
"""


def wheel():
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", Path.cwd()]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(Path().glob("*.whl"))


def git_url():
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installed(source):
    subprocess.run([*PIP, "install", *OPTIONS, "--target", "site", source()], check=True)
    out = subprocess.check_output([sys.executable, "-I", "-c", PROBE], encoding="utf-8")
    assert out.startswith(f"{Path('site/condbench/tables').resolve()} True\n")
    assert "2 of 2 claims met" in out
    assert list(Path("site").glob("*/condbench*"))  # the command itself
