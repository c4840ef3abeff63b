"""The live bench, and `show`, which prints the same panels once."""

import os
import shutil
import sys
from argparse import Namespace
from dataclasses import replace

from condbench.cli import streams
from condbench.cli.arguments import COMMANDS
from condbench.cli.tables import options_of, table_to_run
from condbench.design.errors import InputError, Place
from condbench.design.text import nearest
from condbench.formats import paths
from condbench.panels.named import panel_named, view_of
from condbench.panels.text import Size
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.view import Page

_NO_TERMINAL = """\
Over SSH, ask for one: ssh -t HOST condbench
To print the panels once: condbench show TABLE
For results: condbench run TABLE --format csv"""


def bench_command(args: Namespace) -> int:
    from condbench.app.document import Document

    name = args.table or "kamin"
    if name == paths.STANDARD_INPUT:
        raise InputError("the bench takes its keys from standard input", mend=_NO_TERMINAL)
    path = paths.locate(name)
    if not os.path.lexists(path) and (command := nearest(name, COMMANDS, 0.75)):
        raise InputError("no such file or command", Place(name), f"Did you mean {command}?")
    document = Document(path, options_of(args))
    view = view_of(
        document.study.table, args.group, 1 if args.column is None else args.column, None
    )
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError("the bench needs a terminal", mend=_NO_TERMINAL)

    from condbench.app.launch import launch

    return launch(document, view)


def show_command(args: Namespace) -> None:
    table = table_to_run(args.table, options_of(args))
    view = view_of(table, args.group, 1 if args.column is None else args.column, args.unit)
    size = Size(*(args.size or shutil.get_terminal_size()))
    lines = panel_named(args.panel, SceneBuilder(table), replace(view, page=Page(args.view)), size)
    if args.format == "svg":
        from condbench.panels.styled import as_svg

        streams.write([as_svg(lines, size.width)])
    else:
        streams.show(lines)
