"""The commands and their options. A command's module is imported only when it runs."""

import argparse
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from condbench.design.text import column_number, harmless, nearest
from condbench.design.version import VERSION


def _column(text: str) -> int:
    if (column := column_number(text)) is None:
        raise ArgumentTypeError(f"a column is a whole number from 0, or end, not {text}")
    return column


def _size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"([1-9][0-9]{0,2})[x×]([1-9][0-9]{0,2})", text)):
        raise ArgumentTypeError(f"a size is written as 80x24, each side under 1000, not {text}")
    return int(size[1]), int(size[2])


Option = tuple[str, dict[str, Any]]


def _option(name: str, about: str, **how: Any) -> Option:
    return name, {"help": about, **how}


def _formats(*names: str) -> Option:
    return _option("--format", f"default: {names[0]}", choices=names, default=names[0])


_WHICH = "a path, the name of a bundled table, or - for standard input"
_TABLE = _option("table", _WHICH, metavar="TABLE")
_MACHINE = _option(
    "--machine", "in place of the table's own: a name, or a .py file with a rule", metavar="M"
)
_SET = _option(
    "--set",
    "beats the file, as in --set 'alpha A=0.3'; condbench list --settings names them",
    action="append",
    default=[],
    metavar="NAME=VALUE",
)
_ASCII = _option("--ascii", "draw with ASCII only", action="store_true")
_LOG = (
    _option("--participant", "the column or columns that name each", metavar="COL[,COL]"),
    _option(
        "--cues", "columns of names, or of 0 and 1 for the cue that heads each", metavar="COL[,COL]"
    ),
    _option("--outcome", "a pattern is a whole cell, with * for anything", metavar="COL[=PATTERN]"),
    _option("--response", "what is plotted, and fitted", metavar="COL"),
    _option(
        "--compounds", "what a cue is, in AB or tone+noise", choices=("letters", "words", "names")
    ),
)
_COMMON = (_MACHINE, _SET, _ASCII, *_LOG)
_GROUP = _option("--group", "its name, or the start of it", metavar="G")
_COLUMN = _option("--column", "0 is the blank state, and end the last", type=_column, metavar="N")
_UNIT = _option("--unit", "the unit to select, as in XB", metavar="U")
_PANELS = ("table", "column", "units", "lattice", "working", "v", "w", "claims", "bench")
_VIEWS = ("plots", "working", "claims", "about", "groups", "machines")

_BENCH = (
    _option("table", "a path or a bundled name (default: kamin)", nargs="?", metavar="TABLE"),
    _GROUP,
    _COLUMN,
    *_COMMON,
    _option("--version", "show the version", action="version", version=f"condbench {VERSION}"),
)

# A command's name is that of its function, in the module given here.
COMMANDS: dict[str, tuple[str, str, Sequence[Option]]] = {
    "show": (
        "viewing",
        "print the bench once",
        (
            _TABLE,
            _GROUP,
            _COLUMN,
            _UNIT,
            _option(
                "--panel", "default: bench, which is all of them", choices=_PANELS, default="bench"
            ),
            _option("--view", "default: plots", choices=_VIEWS, default="plots"),
            _option("--size", "default: the terminal's", type=_size, metavar="80x24"),
            _formats("text", "svg"),
            *_COMMON,
        ),
    ),
    "run": (
        "running",
        "print results",
        (_TABLE, _COLUMN, _formats("table", "csv", "json"), *_COMMON),
    ),
    "check": (
        "judging",
        "hold the tables' claims against a machine",
        (
            _option("tables", _WHICH, nargs="+", metavar="TABLE"),
            _formats("table", "csv", "json"),
            *_COMMON,
        ),
    ),
    "score": (
        "judging",
        "hold every machine against every table",
        (
            _option("tables", "default: all the bundled ones", nargs="*", metavar="TABLE"),
            _option("--grid", "the share of a grid of settings that holds", action="store_true"),
            _formats("table", "json"),
            *_COMMON,
        ),
    ),
    "sweep": (
        "judging",
        "follow the claims' readings across a setting",
        (
            _TABLE,
            _option("range", "as in rate=0.05:1:20", metavar="NAME=FROM:TO:COUNT"),
            _formats("plot", "csv"),
            *_COMMON,
        ),
    ),
    "plot": (
        "writing",
        "draw the traces as a figure for a slide or a paper",
        (
            _TABLE,
            _option(
                "-o",
                "the file to write: .svg, .pdf or .png",
                dest="output",
                required=True,
                metavar="FILE",
            ),
            _option("--force", "write over the file if it is there", action="store_true"),
            _option(
                "--plots",
                "v, w, credit, delta or the machine's own; default: the bench's two",
                default="",
                metavar="NAME,…",
            ),
            _GROUP,
            _UNIT,
            _MACHINE,
            _SET,
            *_LOG,
        ),
    ),
    "fit": (
        "fitting",
        "fit the machines to the responses in a trial log",
        (
            _option(
                "table", "a CSV or TSV with a header, and a line for each trial", metavar="DATA"
            ),
            _option(
                "--machine",
                "may be repeated; default: the usual ones",
                action="append",
                dest="machines",
                metavar="M",
            ),
            _option("--free", "the settings to fit; default: each machine's own", metavar="NAME,…"),
            _option("--pooled", "share the settings among the participants", action="store_true"),
            _formats("table", "csv"),
            *_COMMON[1:],
        ),
    ),
    "rows": ("writing", "write a table out in the paper's rows", (_TABLE, *_COMMON)),
    "new": (
        "writing",
        "start a table, never overwriting a file",
        (
            _option("file", "the file to create", metavar="FILE"),
            _option(
                "--from",
                "a table to copy, or a peer's to translate",
                dest="source",
                metavar="TABLE",
            ),
            _SET,
        ),
    ),
    "list": (
        "listing",
        "name the bundled tables and the machines",
        (_option("--settings", "name the settings instead", action="store_true"), _MACHINE, _ASCII),
    ),
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {harmless(message)}\nSee {self.prog} --help.\n")


def parse_arguments(argv: Sequence[str]) -> Namespace:
    if argv and argv[0] in COMMANDS:
        name, *argv = argv
        module, about, options = COMMANDS[name]
        parser = _Parser(f"condbench {name}", description=f"{about.capitalize()}.")
    else:
        name, module, options = "bench", "viewing", _BENCH
        commands = "".join(f"\n  {key:7}{about}" for key, (_, about, _) in COMMANDS.items())
        parser = _Parser(
            "condbench",
            description="Step through a conditioning experiment. Press ? there for the manual.",
            epilog=f"other commands, each with its own --help:{commands}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    of_logs = (
        parser.add_argument_group("the columns of a trial log, if their names are unusual")
        if _LOG[0] in options
        else parser
    )
    for flag, how in options:
        (of_logs if (flag, how) in _LOG else parser).add_argument(flag, **how)
    parser.set_defaults(command=_command(module, name), ascii=False, machine=None)
    args, extra = parser.parse_known_intermixed_args(argv)
    if extra and name == "bench" and (meant := nearest(args.table or "", COMMANDS)):
        parser.error(f"did you mean condbench {meant} {extra[0]}? The command comes first")
    if extra:
        parser.error(f"cannot use {' '.join(extra)}")
    return args


def _command(module: str, name: str) -> Callable[[Namespace], object]:
    return lambda args: getattr(import_module(f"condbench.cli.{module}"), f"{name}_command")(args)
