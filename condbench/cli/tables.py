"""The table that a command is given, with its options laid over it."""

from argparse import Namespace
from collections.abc import Sequence

from condbench.api import unused
from condbench.cli.streams import complain
from condbench.design.errors import Problems
from condbench.design.table import Source, Table
from condbench.reader import files
from condbench.reader.entries import changed
from condbench.reader.names import NotInTableError, find_machine
from condbench.reader.parse import parse


def text_of(name: str) -> tuple[str, str]:
    return files.read_text(None if name == files.STANDARD_INPUT else files.locate(name))


def sets_of(args: Namespace) -> list[str]:
    return [*args.set, *([f"machine={find_machine(args.machine)}"] if args.machine else [])]


def table_of(name: str, args: Namespace) -> Table:
    return changed(parse(*text_of(name)), sets_of(args))


def note_unused(table: Table) -> None:
    for remark in unused(
        table, (entry for entry in table.entries if entry.source == Source.CALLER)
    ):
        complain(f"condbench: {remark}")


def tables_of(names: Sequence[str], args: Namespace) -> dict[str, Table]:
    """A --set that names a channel, group or stage goes to the tables that have it."""
    tables, problems = dict[str, Table](), Problems()
    for name in names:
        with problems.caught():
            tables[name] = parse(*text_of(name))
    problems.raise_any()
    for text in sets_of(args):
        refusals = []
        for name, table in tables.items():
            try:
                tables[name] = changed(table, [text])
            except NotInTableError as error:
                refusals.append(error)
        if len(refusals) == len(tables):
            raise refusals[0]
    return tables
