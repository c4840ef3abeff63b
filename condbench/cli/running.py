"""`run`: results as a table, CSV or JSON."""

from argparse import Namespace

from condbench.cli import streams
from condbench.cli.tables import options_of, table_to_run
from condbench.engine.traces import run_groups


def run_command(args: Namespace) -> None:
    table = table_to_run(args.table, options_of(args))
    histories = run_groups(table, trace=args.format != "table")
    if args.format == "table":
        from condbench.panels.summary import summary
        from condbench.results.standing import standing

        streams.show(summary([standing(each, args.column) for each in histories.values()]))
    elif args.format == "csv":
        from condbench.results.csv_export import runs_as_csv

        streams.write(runs_as_csv(histories, args.column))
    else:
        from condbench.results.json_export import runs_as_json

        streams.write(runs_as_json(histories, args.column))
