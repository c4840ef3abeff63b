"""`run`: results as a table, CSV or JSON."""

from argparse import Namespace

from condbench import api
from condbench.cli import streams
from condbench.cli.tables import note_unused, table_of
from condbench.results.export import as_csv, as_json


def run_command(args: Namespace) -> None:
    table = table_of(args.table, args)
    note_unused(table)
    runs = api.run(table)
    if args.format == "table":
        from condbench.panels.summary import summary

        streams.show(summary(runs.values(), args.column))
    else:
        streams.write((as_csv if args.format == "csv" else as_json)(runs, args.column))
