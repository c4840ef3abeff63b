"""What each command does, given its parsed arguments.

A command imports its own panels and writers, so that no other has to wait for them.
"""

import os
import re
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from condbench.cli import streams
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import Array, Number
from condbench.design.table import SettingKey, Source, Table
from condbench.design.text import harmless
from condbench.engine import progress
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.formats.checks import check_design, check_runnable
from condbench.formats.opening import (
    Format,
    format_of,
    open_logs,
    open_table,
    open_text,
    read_table,
)
from condbench.formats.options import Options
from condbench.machines import MACHINES, OWNERS
from condbench.panels.terminal import ascii_only
from condbench.reader.names import NotInTableError, find_group
from condbench.reader.settings import WrittenSetting, with_settings
from condbench.results.claims import Check, verdicts

if TYPE_CHECKING:
    from condbench.fitting.models import Model
    from condbench.fitting.request import Request

_MOST_SWEPT = 100_000  # values
_NO_TERMINAL = """\
Over SSH, ask for one: ssh -t HOST condbench
To print the panels once: condbench show TABLE
For results: condbench run TABLE --format csv"""
_STARTER = Path(__file__).with_name("starter.txt")


def _options(args: Namespace) -> Options:
    return Options.of_arguments(vars(args))


def _path(name: str) -> Path | None:
    return None if name == paths.STANDARD_INPUT else paths.locate(name)


def _paths(names: Iterable[str]) -> list[Path | None]:
    """The shells of Windows leave a pattern such as *.csv to the program."""
    from glob import glob

    matches = ([name] if os.path.lexists(name) else sorted(glob(name)) or [name] for name in names)  # noqa: PTH207
    return [_path(name) for each in matches for name in each]


def _table_to_run(name: str, options: Options) -> Table:
    table = open_table(_path(name), options)
    streams.warn(check_runnable(table))
    return table


# Looking at a run


def bench(args: Namespace) -> int:
    from condbench.app.document import Document
    from condbench.panels.named import view_of

    if not (path := _path(args.table)):
        raise InputError("the bench takes its keys from standard input", mend=_NO_TERMINAL)
    document = Document(path, _options(args))
    view = view_of(document.builder().table, args.group, args.column)
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError("the bench needs a terminal", mend=_NO_TERMINAL)

    from condbench.app.app import launch

    return launch(document, view)


def show(args: Namespace) -> None:
    from condbench.panels.boxes import Size
    from condbench.panels.named import panel_named, view_of
    from condbench.scenes.builder import SceneBuilder

    if args.format == "svg":
        ascii_only.set(args.ascii)  # a picture does not depend on what the terminal can show
    table = _table_to_run(args.table, _options(args))
    view = view_of(table, args.group, args.column, args.unit, args.view)
    size = Size(*(args.size or shutil.get_terminal_size()))
    lines = panel_named(args.panel, SceneBuilder(table), view, size)
    if args.format == "svg":
        from condbench.panels.styled import as_svg

        streams.write([as_svg(lines, size.width)])
    else:
        streams.show(lines)


def run(args: Namespace) -> None:
    table = _table_to_run(args.table, _options(args))
    runs = run_groups(table, trace=args.format in ("csv", "json"))
    if args.group:
        name = find_group(table, args.group, None)
        runs = {name: runs[name]}
    if args.format == "table":
        from condbench.cli.reports import design_report
        from condbench.panels.summary import summary

        units = summary(runs.values(), args.column)
        streams.show([*design_report(table, streams.width()), [], *units])
    elif args.format == "steps":
        from condbench.panels.steps import worksheet
        from condbench.scenes.handouts import worksheets

        streams.show(worksheet(worksheets(runs.values(), args.column)))
    elif args.format == "csv":
        from condbench.results.csv_export import runs_as_csv

        streams.write(runs_as_csv(runs, args.column))
    else:
        from condbench.results.json_export import runs_as_json

        streams.write(runs_as_json(runs, args.column))


def plot(args: Namespace) -> None:
    ascii_only.set(False)
    path = Path(args.output)
    figure = _figure_of_fit if args.fit else _figure_of_run
    paths.write_new(path, figure(args, path.suffix), args.force)


def _figure_of_run(args: Namespace, suffix: str) -> Iterator[bytes]:
    from condbench.panels.figure import figure_file
    from condbench.panels.named import view_of

    if args.free or args.predictors or args.pooled:
        raise InputError("--free, --predictors and --pooled go with --fit")
    table = _table_to_run(args.table, _options(args))
    view = view_of(table, args.group, args.column, args.unit, args.view)
    groups = [view.group] if args.group and view.group else table.group_names
    return figure_file(table, view, groups, args.plots.replace(",", " ").split(), suffix)


# Claims


def check(args: Namespace) -> int:
    from condbench.cli.reports import check_report
    from condbench.results.csv_export import checks_as_csv
    from condbench.results.json_export import checks_as_json
    from condbench.results.observed import agreement

    problems, options, checks = Problems(), _options(args), []
    for name in progress.track(args.tables):
        with problems.caught():
            table = _table_to_run(name, options)
            runs = run_groups(table, trace=bool(table.observed))
            followed = agreement(table, runs)
            r = followed.r if followed else None
            checks.append(Check(table.file, table.machine, verdicts(table, runs), r))
            if args.format == "table":
                streams.show(check_report(table, checks[-1], streams.width()))
    problems.raise_any()
    if args.format != "table":
        streams.write((checks_as_csv if args.format == "csv" else checks_as_json)(checks))
    return 0 if all(all(check.verdicts) for check in checks) else 1


def score(args: Namespace) -> None:
    from condbench.cli.reports import score_report, scores_as_json
    from condbench.results.score import scores

    options = _options(args)
    sections = [_section_of(args.tables)] if args.tables else paths.bundled_sections()
    files = [path for each in sections for theme in each.values() for path in theme.values()]
    tables = _tables_to_score(files, options)
    machines = [options.machine_class] if options.machine_class else list(MACHINES.values())
    board = {
        machine: dict(zip(files, scores(tables, machine, args.grid), strict=True))
        for machine in progress.track(machines)
    }
    if args.format == "json":
        streams.write([scores_as_json(sections, board, args.grid)])
    else:
        streams.show(score_report(sections, board, args.grid, streams.width()))


def _section_of(names: list[str]) -> paths.Section:
    """The user's tables, each by its file's stem or, where two share one, as it was typed."""
    files = {name: paths.locate(name) for name in names}
    stems = [path.stem for path in files.values()]
    return {"": {p.stem if stems.count(p.stem) == 1 else name: p for name, p in files.items()}}


def _tables_to_score(files: Iterable[Path], options: Options) -> list[Table]:
    """A --set that names a channel, group or stage goes to the tables that have it."""
    tables, problems = [], Problems()
    for file in files:
        with problems.caught():
            tables.append(read_table(*paths.read_text(_path(str(file))), options))
    problems.raise_any()
    for setting in options.written_settings():
        refusals = []
        for at, table in enumerate(tables):
            try:
                tables[at] = with_settings(table, [setting], Source.CALLER)
            except NotInTableError as error:
                refusals.append(error)
        if len(refusals) == len(tables):
            raise refusals[0]
    for table in tables:
        check_design(table)
    return tables


def sweep(args: Namespace) -> None:
    options, place = _options(args), Place("sweep", text=args.range)
    key, values = _swept_values(place, options)
    table = open_table(_path(args.table), options)
    table = with_settings(table, [WrittenSetting(key, values, place)], Source.CALLER)
    streams.warn(check_runnable(table))
    if not table.claims:
        mend = "Add a line such as expect: A is on."
        raise InputError("a sweep follows the claims, and there are none", Place(table.file), mend)
    found = verdicts(table, run_groups(table))
    if args.format == "csv":
        from condbench.results.csv_export import sweep_as_csv

        streams.write(sweep_as_csv(table.machine, str(key), values, found))
    else:
        from condbench.panels.boxes import Size
        from condbench.panels.claims import sweep

        streams.show(sweep(str(key), values, found, Size(min(streams.width(), 100), 11)))


def _swept_values(place: Place, options: Options) -> tuple[SettingKey, Array]:
    """The setting and its values, from text such as rate=0.05:1:20."""
    if not (parts := re.fullmatch(r"(.+)=([^:]+):([^:]+):\s*([0-9]{1,9})\s*", place.text)):
        raise InputError("a sweep is NAME=FROM:TO:COUNT", place, "As in rate=0.05:1:20.")
    key = options.vocabulary().read_key(" ".join(parts[1].split()), place)
    setting, count = key.setting, int(parts[4])
    if not isinstance(setting, Number):
        raise InputError(f"{setting.name} is not a number that can be swept", place)
    if not 2 <= count <= _MOST_SWEPT:
        raise InputError(f"COUNT lies between 2 and {_MOST_SWEPT:,}", place.at(parts.start(4)))
    ends = []
    for at in (2, 3):
        try:
            ends.append(setting.read(parts[at].strip()))
        except ValueError as error:
            raise InputError(str(error), place.at(parts.start(at))) from None
    return key, np.array([float(f"{value:.15g}") for value in np.linspace(ends[0], ends[1], count)])


# Fits


def fit(args: Namespace) -> None:
    from condbench.fitting.fit import as_columns
    from condbench.fitting.report import fit_report
    from condbench.fitting.request import Request
    from condbench.results.csv_export import columns_as_csv

    request = Request(args.machines, args.free, args.predictors, args.pooled, args.intervals)
    fitted = request.fit(_models(request, args.tables, args))
    if args.format == "table":
        streams.show(fit_report(fitted, streams.width()))
    else:
        columns = as_columns(fitted.solutions) if args.format == "csv" else fitted.trials()
        streams.write(columns_as_csv(columns))


def recover(args: Namespace) -> None:
    from condbench.fitting.recovery import recover
    from condbench.fitting.report import recovery_report
    from condbench.fitting.request import Request
    from condbench.results.csv_export import columns_as_csv

    recovery = recover(
        _models(Request(args.machines, args.free, args.predictors), args.tables, args)
    )
    if args.format == "table":
        streams.show(recovery_report(recovery, streams.width()))
    else:
        streams.warn(recovery.warnings)
        streams.write(columns_as_csv(recovery.columns()))


def _figure_of_fit(args: Namespace, suffix: str) -> Iterator[bytes]:
    from condbench.fitting.figure import fit_figure
    from condbench.fitting.request import Request

    if args.plots or args.group or args.unit:
        raise InputError("--fit draws every response, and takes no --plots, --group or --unit")
    request = Request(args.machine and [args.machine], args.free, args.predictors, args.pooled)
    models = _models(request, [args.table], args)
    return fit_figure(lambda: request.fit(models), suffix)


def _models(request: "Request", names: list[str], args: Namespace) -> "list[Model]":
    """Open the logs, say what was read and what is left out, and return what is to be fitted."""
    from condbench.cli.reports import design_report

    options = replace(_options(args), machine=None, fitted_machines=request.machines)
    table = open_logs(_paths(names), options)
    design = design_report(table, streams.width(), with_description=True)
    (streams.show if args.format == "table" else streams.show_aside)(design)
    models, warnings = request.models(table)
    streams.warn(warnings)
    return models


# Tables as text


def rows(args: Namespace) -> None:
    from condbench.formats.writer import as_rows

    check_design(table := open_table(_path(args.table), _options(args)))
    streams.write([as_rows(table, "." if ascii_only.get() else "·")])


def new(args: Namespace) -> None:
    from shlex import quote

    from condbench.formats.writer import as_trial_lists

    options = _options(args)
    text, file = paths.read_text(_path(args.source) if args.source else _STARTER)
    if format_of(text, file, options) in (Format.PALMS, Format.CALMR):
        text = as_trial_lists(open_text(text, file, options))
    elif args.set:
        raise InputError("--set goes with a file of PALMS's or calmr's; any other is copied")
    if args.file == paths.STANDARD_INPUT:
        streams.write([text])
    else:
        paths.write_new(Path(args.file), [text.encode()])
        streams.write([harmless(f"Open it with: condbench {quote(args.file)}"), "\n"])


def list_names(args: Namespace) -> None:
    from condbench.cli.reports import bundled_list, settings_list

    if machine := Options(args.machine).machine_class:
        streams.show(settings_list({machine.name: machine}, streams.width()))
    elif args.settings:
        streams.show(settings_list(OWNERS, streams.width()))
    else:
        streams.show(bundled_list(streams.width()))
