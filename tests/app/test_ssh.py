"""Kamin's table over a real OpenSSH server, on loopback with throwaway keys."""

import os
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytest.importorskip("termios")

from tests.terminal import CONDBENCH, PATIENCE, Terminal, environment

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(
    not (SSHD and shutil.which("ssh")), reason="OpenSSH is not installed"
)

SETTINGS = [f"{name}={value}" for name, value in environment().items() if name != "TERM"]
REMOTE = shlex.join(["env", *SETTINGS, *CONDBENCH, "kamin"])


@pytest.fixture(scope="module")
def ssh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ssh")
    for key in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {folder}/user.pub\nAuthenticationMethods publickey\n"
    )
    check = subprocess.run([SSHD, "-t", "-f", folder / "config"], capture_output=True, text=True)
    if check.returncode and not os.environ.get("CI"):
        pytest.skip(f"sshd cannot start here: {check.stderr.strip()}")
    with subprocess.Popen([SSHD, "-D", "-f", folder / "config"]) as server:
        try:
            until(lambda: listening(port))
            options = [
                f"-oUserKnownHostsFile={folder}/known",
                "-oBatchMode=yes",
                "-oIdentitiesOnly=yes",
            ]
            yield ["ssh", "-Fnone", f"-i{folder}/user", f"-p{port}", *options, "127.0.0.1"]
        finally:
            server.terminate()


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def step_through(terminal):
    terminal.wait_for("column 1 of 16")
    terminal.send("\x1b[C" * 8)
    terminal.wait_for("surprise  1 − 0.65 = 0.35")
    terminal.send("q")
    assert terminal.wait_for_exit() == 0


def test_directly(ssh):
    with Terminal([*ssh, "-t", REMOTE]) as terminal:
        step_through(terminal)
        assert terminal.is_restored


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_inside_tmux(ssh):
    tmux = [shutil.which("tmux"), "-u", "-L", f"condbench-{os.getpid()}", "-f", os.devnull]
    try:
        with Terminal([*ssh, "-t", shlex.join([*tmux, "new", REMOTE])], (80, 25)) as terminal:
            step_through(terminal)
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True, check=False)


def test_without_a_terminal_it_says_what_to_do(ssh):
    result = subprocess.run(
        [*ssh, REMOTE], input="", capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.returncode == 2
    assert "ssh -t" in result.stderr


def test_a_dropped_connection_leaves_no_process(ssh, tmp_path):
    remote = f"echo $$ > {shlex.quote(str(tmp_path))}/pid; exec {REMOTE}"
    with Terminal([*ssh, "-t", remote]) as terminal:
        terminal.wait_for("column 1 of 16")
        state = ["ps", "-o", "stat=", "-p", Path("pid").read_text().strip()]
        assert subprocess.check_output(state).strip()
    until(lambda: subprocess.run(state, capture_output=True).stdout.strip()[:1] in (b"", b"Z"))
