"""`fit`: the machines against participants' responses."""

from argparse import Namespace
from dataclasses import replace

from condbench.cli import streams
from condbench.cli.tables import options_of, path_of
from condbench.fitting.fit import fit_machines
from condbench.formats.checks import unused_by_all
from condbench.formats.machine_spec import machines_to_fit
from condbench.formats.opening import open_table
from condbench.results.csv_export import columns_as_csv


def fit_command(args: Namespace) -> None:
    kinds = machines_to_fit(args.machines)
    table = open_table(path_of(args.table), replace(options_of(args), rivals=kinds))
    fitted = fit_machines(table, kinds, args.free and args.free.split(","), args.pooled)
    for remark in (*unused_by_all(table, kinds), *fitted.warnings):
        streams.complain(f"condbench: {remark}")
    if args.format == "csv":
        streams.write(columns_as_csv(fitted.columns()))
    else:
        from condbench.fitting.report import fit_report

        streams.show(fit_report(fitted, " ".join(table.description), streams.width()))
