"""`list`: the bundled tables, the machines and the settings."""

from argparse import Namespace
from collections.abc import Iterator

from condbench.api import load
from condbench.cli import streams
from condbench.machines import MACHINES, OWNERS
from condbench.panels.text import BOLD, DIM, Line, fit, line, wrap
from condbench.reader import files


def list_command(args: Namespace) -> None:
    streams.show((_settings if args.settings else _tables)(streams.width()))


def _tables(width: int) -> Iterator[Line]:
    column = max(map(len, files.bundled_names())) + 2
    for theme, names in files.themes().items():
        yield line((theme, BOLD))
        for name in names:
            about = load(files.bundled_path(name)).description[0]
            yield line("  ", fit(name, column), fit((about, DIM), max(width - column - 2, 0)))
    yield []
    yield line(("Machines", BOLD))
    for name, machine in MACHINES.items():
        yield from wrap(line("  ", fit(name, 17), (machine.about, DIM)), width, 19)


def _settings(width: int) -> Iterator[Line]:
    for title, owner in OWNERS.items():
        yield line((title, BOLD))
        for name, setting in owner.settings.items():
            about = setting.about + (f"; also by {setting.scope}" if setting.scope else "")
            yield from wrap(
                line("  ", fit(name, 14), fit(setting.shown_default, 7), (about, DIM)), width, 23
            )
