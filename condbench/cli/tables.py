"""The table that a command is given, with its options laid over it."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from condbench.cli.streams import complain
from condbench.design.errors import Problems
from condbench.design.table import Source, Table
from condbench.formats import paths
from condbench.formats.checks import check_design, ready
from condbench.formats.log_columns import Roles
from condbench.formats.opening import Options, open_table, read_table
from condbench.reader.names import NotInTableError
from condbench.reader.settings import with_settings


def options_of(args: Namespace) -> Options:
    roles = Roles._make(getattr(args, role, None) for role in Roles._fields)
    return Options.of_text(args.machine, args.set, roles)


def path_of(name: str) -> Path | None:
    return None if name == paths.STANDARD_INPUT else paths.locate(name)


def table_to_run(name: str, options: Options) -> Table:
    table = open_table(path_of(name), options)
    for remark in ready(table):
        complain(f"condbench: {remark}")
    return table


def tables_to_score(names: Sequence[str], options: Options) -> dict[str, Table]:
    """A --set that names a channel, group or stage goes to the tables that have it."""
    tables, problems = dict[str, Table](), Problems()
    for name in names:
        with problems.caught():
            tables[name] = read_table(*paths.read_text(path_of(name)), options)
    problems.raise_any()
    for given in options.given():
        refusals = []
        for name, table in tables.items():
            try:
                tables[name] = with_settings(table, [given], Source.CALLER)
            except NotInTableError as error:
                refusals.append(error)
        if len(refusals) == len(tables):
            raise refusals[0]
    for table in tables.values():
        check_design(table)
    return tables
