"""`list`: the bundled tables, the machines and the settings."""

from argparse import Namespace
from collections.abc import Iterator, Mapping

from condbench.cli import streams
from condbench.design.settings import HasSettings
from condbench.formats import paths
from condbench.formats.opening import Options, open_table
from condbench.machines import MACHINES, OWNERS
from condbench.panels.text import BOLD, DIM, Line, fit, line, wrap


def list_command(args: Namespace) -> None:
    kind, width = Options(args.machine).kind, streams.width()
    if args.settings or kind:
        streams.show(_settings({kind.name: kind} if kind else OWNERS, width))
    else:
        streams.show(_tables(width))


def _tables(width: int) -> Iterator[Line]:
    for theme, names in paths.themes().items():
        yield line((theme, BOLD))
        column = max(map(len, names)) + 2
        for name in names:
            about = open_table(paths.bundled_path(name), Options()).description[0]
            yield line("  ", fit(name, column), fit((about, DIM), max(width - column - 2, 0)))
    yield line(("A trial log", BOLD))
    yield line(f"  {paths.SAMPLE_LOG}  ", ("Simulated responses, to try condbench fit on.", DIM))
    yield []
    yield line(("Machines", BOLD))
    column = max(map(len, MACHINES)) + 2
    for name, machine in MACHINES.items():
        yield from wrap((machine.about, DIM), width, line("  ", fit(name, column)))


def _settings(owners: Mapping[str, type[HasSettings]], width: int) -> Iterator[Line]:
    for title, owner in owners.items():
        yield line((title, BOLD))
        for name, setting in owner.settings.items():
            about = setting.about + (f"; also by {setting.scope}" if setting.scope else "")
            yield from wrap((about, DIM), width, f"  {name:15} {setting.shown_default:6} ")
