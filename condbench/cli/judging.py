"""`check`, `score` and `sweep`: the tables' claims, held against the machines."""

import json
import re
from argparse import Namespace
from collections.abc import Iterator

import numpy as np

from condbench import api
from condbench.cli import streams
from condbench.cli.tables import note_unused, table_of, tables_of
from condbench.design.columns import context_of
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import Number, plainly
from condbench.design.table import Source, Table
from condbench.design.text import counted, listed
from condbench.engine import progress
from condbench.machines import MACHINES
from condbench.panels.claims import claims
from condbench.panels.scoreboard import Board, Scoreboard
from condbench.panels.text import BOLD, DIM, Line, Size, line, wrap
from condbench.reader import files
from condbench.reader.entries import BUILT_IN, Given, with_settings
from condbench.results.export import sweep_as_csv
from condbench.results.score import grid_of, scores

_MOST_VALUES = 100_000


def check_command(args: Namespace) -> int:
    problems, held = Problems(), True
    for name in progress.track(args.tables):
        with problems.caught():
            table = table_of(name, args)
            note_unused(table)
            verdicts = api.check(table)
            count = sum(map(bool, verdicts))
            held &= count == len(verdicts)
            tally = f": {count} of {counted(len(verdicts), 'claim')} met" * bool(verdicts)
            head = line((table.file, BOLD), f" under {table.machine}, {_contexts(table)}{tally}")
            streams.show([head, *claims(verdicts, streams.width())])
    problems.raise_any()
    return int(not held)


def _contexts(table: Table) -> str:
    contexts = {name: context_of(table, group) for name, group in table.groups.items()}
    said = {name: listed(context) or "none" for name, context in contexts.items()}
    if len(set(said.values())) == 1:
        return f"context {said[table.group_names[0]]}"
    return "context " + listed([f"{context} in {name}" for name, context in said.items()], 6)


def score_command(args: Namespace) -> None:
    if args.tables:
        paths = {"": args.tables}
    else:
        paths = {t: [str(files.bundled_path(n)) for n in ns] for t, ns in files.themes().items()}
    tables = tables_of([path for each in paths.values() for path in each], args)
    stems = [table.name for table in tables.values()]
    names = {path: t.name if stems.count(t.name) == 1 else path for path, t in tables.items()}
    machines = [next(iter(tables.values())).machine] if args.machine else list(MACHINES)
    rows = {path: scores(tables[path], machines, args.grid) for path in progress.track(tables)}
    if args.format == "table":
        board = {theme: {names[path]: rows[path] for path in each} for theme, each in paths.items()}
        streams.show(_board_lines(board, machines, args.grid))
    else:
        results = {
            names[path]: {m: s.share if args.grid else s.holds for m, s in row.items()}
            for path, row in rows.items()
        }
        streams.write([json.dumps(results, indent=1), "\n"])


def _board_lines(board: Board, machines: list[str], grid: bool) -> Iterator[Line]:
    width = streams.width()
    shown = Scoreboard(board, width)
    yield from shown.head()
    yield from (spans for _, spans in shown.body())
    yield from shown.head() * (len(shown.rows) > 16)
    yield shown.totals()
    key = "A figure is the percentage of the grid below in which" if grid else "✓ means that"
    key += " every claim holds. · no claims, or past a limit. ! a run diverges."
    yield from wrap((key, DIM), width)
    for machine in machines if grid else ():
        axes = (
            f"{n} {' '.join(plainly(float(v)) for v in vs)}" for n, vs in grid_of(machine).items()
        )
        yield from wrap(line((f"{machine}: ", BOLD), " × ".join(axes)), width, 2)


def sweep_command(args: Namespace) -> None:
    table, place = table_of(args.table, args), Place("sweep", text=args.range)
    if not (parts := re.fullmatch(r"(.+)=([^:]+):([^:]+):\s*([0-9]{1,9})\s*", args.range)):
        raise InputError("a sweep is NAME=FROM:TO:COUNT", place, "As in rate=0.05:1:20.")
    head, count = " ".join(parts[1].split()), int(parts[4])
    setting = BUILT_IN.read_head(head, place).setting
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
    if not table.claims:
        mend = "Add a line such as expect: A is on."
        raise InputError("a sweep follows the claims, and there are none", Place(table.file), mend)
    values = np.array([float(f"{value:.15g}") for value in np.linspace(ends[0], ends[1], count)])
    note_unused(table)
    verdicts = api.check(
        with_settings(table, [Given(BUILT_IN.read_head(head, place), values, place)], Source.CALLER)
    )
    if args.format == "csv":
        streams.write(sweep_as_csv(table.machine, head, values, verdicts))
    else:
        from condbench.panels.sweep import sweep

        streams.show(sweep(head, values, verdicts, Size(min(streams.width(), 100), 11)))
