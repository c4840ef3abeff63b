"""A file is written whole, or not at all."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from condbench import InputError
from condbench.formats.paths import write_new
from tests.terminal import environment

PATH = Path("figure.svg")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(params=["with links", "without links"])
def disk(request, monkeypatch):
    def refuse(*_):
        raise PermissionError

    if request.param == "without links":
        monkeypatch.setattr(os, "link", refuse)


@pytest.mark.usefixtures("disk")
def test_the_file_is_not_there_until_it_is_whole():
    def pieces():
        yield b"first "
        assert not PATH.exists()
        yield b"second"

    write_new(PATH, pieces())
    assert files() == {"figure.svg": b"first second"}


@pytest.mark.usefixtures("disk")
def test_a_file_that_comes_in_the_meantime_is_left_as_it_is():
    def pieces():
        yield b"ours"
        PATH.write_bytes(b"theirs")

    with pytest.raises(InputError, match="already there"):
        write_new(PATH, pieces())
    assert files() == {"figure.svg": b"theirs"}


@pytest.mark.parametrize("error", [InputError("no such plot"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_nothing_else(error):
    def pieces():
        yield b"half"
        raise error

    PATH.write_bytes(b"old")
    with pytest.raises(type(error)):
        write_new(PATH, pieces(), over=True)
    assert files() == {"figure.svg": b"old"}


def test_writing_over_a_file_keeps_its_links_and_its_permissions():
    PATH.write_bytes(b"old")
    PATH.chmod(0o640)
    Path("link.svg").symlink_to(PATH)
    write_new(Path("link.svg"), [b"new"], over=True)
    assert (PATH.read_bytes(), PATH.stat().st_mode & 0o777) == (b"new", 0o640)
    assert Path("link.svg").is_symlink()


def test_a_folder_is_never_written_over():
    PATH.mkdir()
    with pytest.raises(InputError, match="it is not a file"):
        write_new(PATH, [b"new"], over=True)


def test_a_hang_up_leaves_the_old_file():
    script = """if True:
        import pathlib, signal
        from condbench.formats.paths import write_new
        def pieces():
            yield b"half" * 100_000
            signal.raise_signal(signal.SIGHUP)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)
        write_new(pathlib.Path("figure.svg"), pieces(), over=True)"""
    PATH.write_bytes(b"old")
    ended = subprocess.run([sys.executable, "-c", script], env=environment(), check=False)
    assert (ended.returncode, PATH.read_bytes()) == (-signal.SIGHUP, b"old")
