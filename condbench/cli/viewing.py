"""The live bench, and `show`, which prints the same panels once."""

import gc
import os
import shutil
import sys
from argparse import Namespace
from dataclasses import replace
from importlib import import_module

from condbench.cli import streams
from condbench.cli.arguments import COMMANDS
from condbench.cli.tables import note_unused, sets_of, table_of
from condbench.design.errors import InputError, Place
from condbench.design.table import Table
from condbench.design.text import nearest
from condbench.panels.bench import Bench
from condbench.panels.scene import Page, Scene, Study, View
from condbench.panels.text import Size
from condbench.reader import files
from condbench.reader.names import find_channels, find_group
from condbench.results.claims import with_context

_NO_TERMINAL = """\
Over SSH, ask for one: ssh -t HOST condbench
To print the panels once: condbench show TABLE
For results: condbench run TABLE --format csv"""


def bench_command(args: Namespace) -> int:
    from condbench.app.document import Document

    name = args.table or "kamin"
    if name == files.STANDARD_INPUT:
        raise InputError("the bench takes its keys from standard input", mend=_NO_TERMINAL)
    path = files.locate(name)
    if not os.path.lexists(path) and (command := nearest(name, COMMANDS, 0.75)):
        raise InputError("no such file or command", Place(name), f"Did you mean {command}?")
    document = Document(path, sets_of(args))
    view = _view(document.study.table, args)
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError("the bench needs a terminal", mend=_NO_TERMINAL)

    from condbench.app.screen import BenchApp
    from condbench.app.session import Session

    import_module("plotext")  # now, or the first frame would wait for it behind a progress bar
    gc.freeze()  # or a full collection, over all of Textual, would now and then delay a step
    app = BenchApp(Session(document, view, Size(*shutil.get_terminal_size())))
    app.run(mouse=False)  # so that the terminal's own selection and copying work
    if app.failure:
        raise app.failure
    return app.return_code or 0


def show_command(args: Namespace) -> None:
    table = table_of(args.table, args)
    note_unused(table)
    study, view = Study(table), replace(_view(table, args), page=Page(args.view))
    width, height = args.size or shutil.get_terminal_size()
    size = Size(width, max(height - 1, 1))
    if obstacle := Bench(Scene(study, view), size).obstacle:
        raise obstacle
    if args.unit:
        run, place = Scene(study, view).run, Place("--unit", text=args.unit)
        unit = with_context(run, find_channels(table, args.unit, place))
        if unit not in run.lattice.units:
            raise InputError(f"{run.name} never lights {run.columns.channels.name(unit)}", place)
        view = replace(view, unit=run.columns.channels.members(unit))
    lines = Bench(Scene(study, view), size).lines()
    if args.format == "svg":
        from condbench.panels.svg import as_svg

        streams.write([as_svg(lines, width)])
    else:
        streams.show(lines)


def _view(table: Table, args: Namespace) -> View:
    group = args.group and find_group(table, args.group, None)
    return View(group=group, column=1 if args.column is None else args.column)
