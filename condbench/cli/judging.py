"""`check`, `score` and `sweep`: the tables' claims, held against the machines."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from condbench.cli import streams
from condbench.cli.tables import options_of, table_to_run, tables_to_score
from condbench.design.columns import context_of
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import Number, plainly
from condbench.design.table import Table
from condbench.design.text import counted, listed
from condbench.engine import progress
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.formats.opening import vocabulary_of
from condbench.machines import MACHINES
from condbench.machines.machine import Machine
from condbench.panels.claims import claims
from condbench.panels.scoreboard import scoreboard
from condbench.panels.text import BOLD, DIM, Line, Size, line, wrap
from condbench.results.claims import verdicts
from condbench.results.csv_export import checks_as_csv, sweep_as_csv
from condbench.results.json_export import checks_as_json
from condbench.results.score import grid_of, scores

_MOST_VALUES = 100_000


def check_command(args: Namespace) -> int:
    problems, options, checks = Problems(), options_of(args), []
    for name in progress.track(args.tables):
        with problems.caught():
            table = table_to_run(name, options)
            found = verdicts(table, run_groups(table))
            checks.append((table.file, table.machine, found))
            if args.format == "table":
                tally = f": {sum(map(bool, found))} of {counted(len(found), 'claim')} met"
                under = f" under {table.machine}, {_contexts(table)}{tally if found else ''}"
                streams.show([line((table.file, BOLD), under), *claims(found, streams.width())])
    problems.raise_any()
    if args.format != "table":
        streams.write((checks_as_csv if args.format == "csv" else checks_as_json)(checks))
    return 0 if all(all(found) for _, _, found in checks) else 1


def _contexts(table: Table) -> str:
    said = {
        name: listed(context_of(table, group)) or "none" for name, group in table.groups.items()
    }
    if len(set(said.values())) == 1:
        return f"context {said[table.group_names[0]]}"
    return "context " + listed([f"{context} in {name}" for name, context in said.items()], 6)


def score_command(args: Namespace) -> None:
    options, sections = options_of(args), [{"": args.tables}]
    if not args.tables:
        sections = [
            {theme: [str(paths.bundled_path(n)) for n in names] for theme, names in each.items()}
            for each in paths.sections()
        ]
    every_path = [path for each in sections for own in each.values() for path in own]
    tables = tables_to_score(every_path, options)
    stems = [table.name for table in tables.values()]
    names = {path: t.name if stems.count(t.name) == 1 else path for path, t in tables.items()}
    machines = [options.kind] if options.kind else list(MACHINES.values())
    by_machine = [scores([*tables.values()], each, args.grid) for each in progress.track(machines)]
    rows = dict(zip(tables, zip(*by_machine, strict=True), strict=True))
    headings = [machine.name for machine in machines]
    if args.format == "json":
        figures = {p: [s.share if args.grid else s.holds for s in row] for p, row in rows.items()}
        board = {names[p]: dict(zip(headings, row, strict=True)) for p, row in figures.items()}
        streams.write([json.dumps(board, indent=1), "\n"])
    else:
        themes = [{t: {names[p]: rows[p] for p in own} for t, own in s.items()} for s in sections]
        streams.show([*scoreboard(themes, headings, streams.width()), *_key(machines, args.grid)])


def _key(machines: Sequence[type[Machine]], grid: bool) -> Iterator[Line]:
    key = "A figure is the percentage of the grid below in which every claim holds."
    key = key if grid else "✓ every claim holds. 2/3 or ~ some do. ✗ none does."
    yield from wrap(
        (f"{key} · no claims, or past a limit. ! a run diverges.", DIM), streams.width()
    )
    for machine in machines if grid else ():
        axes = (
            f"{s.name} {' '.join(plainly(float(v)) for v in vs)}"
            for s, vs in grid_of(machine).items()
        )
        yield from wrap(" × ".join(axes), streams.width(), (f"{machine.name}: ", BOLD))


def sweep_command(args: Namespace) -> None:
    options, place = options_of(args), Place("sweep", text=args.range)
    if not (parts := re.fullmatch(r"(.+)=([^:]+):([^:]+):\s*([0-9]{1,9})\s*", args.range)):
        raise InputError("a sweep is NAME=FROM:TO:COUNT", place, "As in rate=0.05:1:20.")
    head, count = " ".join(parts[1].split()), int(parts[4])
    setting = vocabulary_of(options.kind).read_key(head, place).setting
    if not isinstance(setting, Number):
        raise InputError(f"{setting.name} is not a number that can be swept", place)
    if not 2 <= count <= _MOST_VALUES:
        raise InputError(f"COUNT lies between 2 and {_MOST_VALUES:,}", place.at(parts.start(4)))
    ends = []
    for at in (2, 3):
        try:
            ends.append(setting.read(parts[at].strip()))
        except ValueError as error:
            raise InputError(str(error), place.at(parts.start(at))) from None
    values = np.array([float(f"{value:.15g}") for value in np.linspace(ends[0], ends[1], count)])
    table = table_to_run(
        args.table,
        replace(options, machine=options.kind, settings=[*options.settings, (head, values, place)]),
    )
    if not table.claims:
        mend = "Add a line such as expect: A is on."
        raise InputError("a sweep follows the claims, and there are none", Place(table.file), mend)
    found = verdicts(table, run_groups(table))
    if args.format == "csv":
        streams.write(sweep_as_csv(table.machine, head, values, found))
    else:
        from condbench.panels.claims import sweep

        streams.show(sweep(head, values, found, Size(min(streams.width(), 100), 11)))
