"""Results to standard output; errors and progress to standard error."""

import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from condbench.engine import progress
from condbench.panels.glyphs import ascii_only, needs_ascii, to_ascii

if TYPE_CHECKING:
    from condbench.panels.text import Line


class _Bar:
    """Shown on a terminal, once work has taken a second."""

    def __init__(self) -> None:
        self._due, self._shown = time.monotonic() + 1, False

    def __call__(self, done: float) -> None:
        if time.monotonic() > self._due:
            self._due, self._shown = time.monotonic() + 0.1, True
            print(
                f"\r[{'#' * int(20 * done):.<20}] {done:4.0%}", end="", file=sys.stderr, flush=True
            )

    def clear(self) -> None:
        if self._shown:
            self._due, self._shown = time.monotonic() + 1, False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


_bar = _Bar()


@contextmanager
def showing_progress() -> Iterator[None]:
    try:
        with progress.listening(_bar if sys.stderr.isatty() else lambda done: None):
            yield
    finally:
        _bar.clear()


def write(pieces: Iterable[str]) -> None:
    on_terminal = sys.stdout.isatty()
    for piece in pieces:
        if on_terminal:
            _bar.clear()
        sys.stdout.write(piece)


def show(lines: "Iterable[Line]") -> None:
    """In colour on a terminal, and otherwise as plain text."""
    from condbench.panels.text import plain

    if not sys.stdout.isatty():
        write(plain(spans) + "\n" for spans in lines)
        return
    from rich.console import Console

    from condbench.panels import output

    lines = list(lines)
    _bar.clear()
    output.show(lines, Console())


def complain(text: str) -> None:
    _bar.clear()
    plain = ascii_only.get() or needs_ascii(sys.stderr)
    print(to_ascii(text) if plain else text, file=sys.stderr)


def width() -> int:
    return max(shutil.get_terminal_size().columns, 20)
