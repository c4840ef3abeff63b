"""The table that a command is given, with its options laid over it."""

from argparse import Namespace

from condbench.cli.streams import complain
from condbench.design.table import Source, Table
from condbench.machines import MACHINES, settings_of
from condbench.reader import files
from condbench.reader.entries import changed, find_machine
from condbench.reader.parse import parse


def text_of(name: str) -> tuple[str, str]:
    return files.read_text(None if name == files.STANDARD_INPUT else files.locate(name))


def sets_of(args: Namespace) -> list[str]:
    return [*args.set, *([f"machine={find_machine(args.machine)}"] if args.machine else [])]


def table_of(name: str, args: Namespace) -> Table:
    return changed(parse(*text_of(name)), sets_of(args))


def note_unused(table: Table) -> None:
    """A --set for some other machine is allowed, but is more often a slip."""
    known = settings_of(MACHINES[table.machine])
    for name in dict.fromkeys(e.name for e in table.entries if e.source == Source.CALLER):
        if name not in known:
            complain(f"condbench: {name} has no effect, as {table.machine} has no such setting")
