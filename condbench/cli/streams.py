"""Results to standard output; errors and progress to standard error."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from condbench.engine import progress
from condbench.panels.terminal import ascii_only, needs_ascii, to_ascii

if TYPE_CHECKING:
    from rich.progress import Progress

    from condbench.panels.text import Line

_PATIENCE = 1  # seconds of work before its progress shows


class _Bar:
    def __init__(self) -> None:
        self._due = time.monotonic() + _PATIENCE
        self._shown: Progress | None = None

    def __call__(self, done: float) -> None:
        if self._shown:
            self._shown.update(self._shown.task_ids[0], completed=done)
        elif time.monotonic() > self._due:
            from rich.console import Console
            from rich.progress import Progress

            self._shown = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._shown.add_task("working", total=1, completed=0)
            self._shown.start()

    def clear(self) -> None:
        if self._shown:
            self._shown.stop()
            self._due, self._shown = time.monotonic() + _PATIENCE, None


_bar = _Bar()


@contextmanager
def showing_progress() -> Iterator[None]:
    try:
        with progress.listening(_bar if sys.stderr.isatty() else lambda done: None):
            yield
    finally:
        _bar.clear()


def open_closed_streams() -> None:
    """Python gives None for a standard stream that the caller has closed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def write(pieces: Iterable[str]) -> None:
    """A reader that has gone ends the output, but not the command, whose status still counts."""
    on_terminal = sys.stdout.isatty()
    try:
        for piece in pieces:
            if on_terminal:
                _bar.clear()
            sys.stdout.write(piece)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise


def show(lines: "Iterable[Line]") -> None:
    """In colour on a terminal, and otherwise as plain text."""
    from condbench.panels.text import as_text

    if not sys.stdout.isatty():
        write([as_text(lines)])
        return
    from rich.console import Console
    from rich.segment import SegmentLines

    from condbench.panels.styled import segments

    styled = SegmentLines([*map(segments, lines)], new_lines=True)
    _bar.clear()
    Console().print(styled, crop=False)


def show_aside(lines: "Iterable[Line]") -> None:
    """On standard error, where the results are for another program."""
    from condbench.panels.text import as_text

    complain(as_text(lines).removesuffix("\n"))


def complain(text: str) -> None:
    _bar.clear()
    plain = ascii_only.get() or needs_ascii(sys.stderr)
    with suppress(OSError):
        print(to_ascii(text) if plain else text, file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        complain(f"condbench: {warning}")


def width() -> int:
    return max(shutil.get_terminal_size().columns, 20)
