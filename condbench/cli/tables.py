"""The table that a command is given, with its options laid over it."""

from argparse import Namespace
from collections.abc import Sequence

from condbench.api import unused
from condbench.cli.streams import complain
from condbench.design.errors import Place, Problems
from condbench.design.table import Source, Table
from condbench.reader import files
from condbench.reader.entries import Given, with_settings, written
from condbench.reader.names import NotInTableError, find_machine
from condbench.reader.parse import parse
from condbench.reader.ready import check_design, check_machine


def text_of(name: str) -> tuple[str, str]:
    return files.read_text(None if name == files.STANDARD_INPUT else files.locate(name))


def sets_of(args: Namespace) -> list[Given]:
    texts = [*args.set, *([f"machine={find_machine(args.machine)}"] if args.machine else [])]
    return [written(text, Place("--set", line, 1, text)) for line, text in enumerate(texts, 1)]


def table_of(name: str, args: Namespace) -> Table:
    given = sets_of(args)
    table = with_settings(parse(*text_of(name), given), given, Source.CALLER)
    check_design(table)
    return table


def note_unused(table: Table) -> None:
    check_machine(table)
    for remark in unused(table):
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
                tables[name] = with_settings(table, [text], Source.CALLER)
            except NotInTableError as error:
                refusals.append(error)
        if len(refusals) == len(tables):
            raise refusals[0]
    for table in tables.values():
        check_design(table)
    return tables
