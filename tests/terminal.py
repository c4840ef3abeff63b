"""A real pseudo-terminal with a program in it, and an emulator that reads its screen."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import pyte

ROOT = Path(__file__).resolve().parents[1]
CONDBENCH = [sys.executable, "-m", "condbench"]
PATIENCE = 30  # seconds; only a failure waits this long

# A new session that owns the terminal, as a login has, so that hang-ups and resizes reach it.
_LOGIN = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


def environment(**more):
    utf8 = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    base = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT), "TERM": "xterm", "LANG": utf8}
    return base | more


class _Screen(pyte.Screen):
    def draw(self, data):
        for character in data:  # pyte drops what follows a combining mark in the same chunk
            super().draw(character)


class Terminal:
    def __init__(self, command, size=(80, 24), cwd=None, **env):
        self.master, self.slave = os.openpty()
        self.screen = _Screen(*size)
        self.stream, self.output = pyte.ByteStream(self.screen), b""
        self.resize(*size)
        self.modes = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            [sys.executable, "-S", "-c", _LOGIN, *map(str, command)],
            stdin=self.slave,
            cwd=cwd,
            env=environment(**env),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.hang_up()
        self.process.wait()

    def hang_up(self):
        for end in (self.master, self.slave):
            with suppress(OSError):
                os.close(end)
        self.master = self.slave = -1

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def send(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def receive(self, timeout, most=65_536):
        """Bytes that have not been through the emulator."""
        return (
            os.read(self.master, most) if select.select([self.master], [], [], timeout)[0] else b""
        )

    def feed(self, data):
        self.output += data
        self.stream.feed(data.replace(b"\x1b[<u", b""))  # pyte would print this one's last letter
        return data

    def drain(self, quiet=0.15):
        """Read until nothing has come for a while."""
        return b"".join(iter(lambda: self.feed(self.receive(quiet)), b""))

    @property
    def text(self):
        if self.screen.dirty:  # reading the emulator's screen is slow
            self._text = "\n".join(row.rstrip() for row in self.screen.display)
            self.screen.dirty.clear()
        return self._text

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"still waiting, with this screen:\n{self.text}"
            self.feed(self.receive(0.02))

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        self.drain(0.05)
        return self.process.returncode

    @property
    def is_restored(self):
        """Back on the normal screen, with the cursor shown and the line settings as they were."""
        left = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        shown = self.output.rfind(b"\x1b[?25h") > self.output.rfind(b"\x1b[?25l")
        return left and shown and termios.tcgetattr(self.master) == self.modes
