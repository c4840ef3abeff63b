"""The bench as on Windows: without POSIX's modules, signals and shell."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from condbench.app.editor import run_editor
from condbench.design.errors import InputError

# Textual's own Windows driver cannot load here, so a headless one that can suspend stands in.
STAND_IN = """
from textual import events
from textual.drivers.headless_driver import HeadlessDriver

class Driver(HeadlessDriver):
    can_suspend = True

    def start_application_mode(self):
        super().start_application_mode()
        for key in KEYS:
            self.send_message(events.Key(key, key))
        KEYS.clear()

KEYS = list("leq")
"""
PROGRAM = """
import signal, sys
import plotext  # it asks which system this is, and not which modules there are
sys.modules.update(dict.fromkeys(["termios", "tty", "fcntl", "pty", "pwd", "grp", "resource"]))
for name in ("SIGHUP", "SIGQUIT", "SIGALRM", "SIGTSTP", "SIGCONT", "SIGWINCH", "SIGPIPE", "alarm"):
    delattr(signal, name)
sys.stdin.isatty = sys.stdout.isatty = lambda: True
import condbench.__main__
"""
EDITOR = "import sys; open(sys.argv[2], 'w').write(sys.argv[1])"


def test_the_bench_starts_edits_and_quits(write):
    write(STAND_IN, "stand_in.py"), write(EDITOR, "my editor.py")
    environment = os.environ | {
        "PATH": "",  # so there is no sh
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "TERM": "",
        "TEXTUAL_DRIVER": "stand_in:Driver",
        "VISUAL": f'"{sys.executable}" "my editor.py" "New | A+"',
    }
    command = [sys.executable, "-c", PROGRAM, write("Old | A+")]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=30)
    assert result.returncode == 0, result.stderr
    assert Path("table.txt").read_text() == "New | A+"


@pytest.mark.parametrize(
    ("editor", "file", "cause"),
    [
        ("", "a.txt", "No editor was found"),
        ("'vi", "a.txt", "open quote"),
        ("./my code.cmd", "a&b.txt", "would take part of this path for a command"),
        ("./my code.cmd", "a.txt", "Cannot start ./my code.cmd: "),
    ],
)
def test_an_editor_that_cannot_be_used_says_why(monkeypatch, write, editor, file, cause):
    if os.name == "nt" and cause.startswith("Cannot start"):
        pytest.skip("Windows does start a script")
    Path(write("no program", "my code.cmd")).chmod(0o755)
    for name, value in {"VISUAL": editor, "EDITOR": "", "PATH": ""}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=cause):
        run_editor(Path(file))
