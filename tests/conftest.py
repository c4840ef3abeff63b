import contextvars
import gc
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from condbench.cli import main

# As the command does. NumPy's own threads would spin on the cores that the other workers need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--every-column", action="store_true", help="leave no column of a table out")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since some tests wait on a terminal."""
    return min(os.cpu_count() or 1, 8) + 1


def pytest_collection_finish():
    """What the tests import lives for good, and collecting garbage among it would slow them."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_sessionfinish():
    gc.freeze()


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists every earlier folder to number the next, which is slow for thousands."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def clean_surroundings(monkeypatch, tmp_path):
    """Each test works in an empty folder, on a colour terminal of 80×24."""
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.chdir(tmp_path)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        try:
            status = contextvars.copy_context().run(main, [*map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture
def write(tmp_path):
    def save(text, name="table.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return save


class _TextFile(SingleFileSnapshotExtension):
    _file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def text_snapshot(snapshot):
    return snapshot.use_extension(_TextFile)
