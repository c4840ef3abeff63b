"""The commands and their options. Only the options of the command that runs are declared."""

import os
import re
import sys
from argparse import (
    Action,
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from condbench import __version__
from condbench.cli import commands
from condbench.design.errors import InputError, Place
from condbench.design.text import column_number, harmless, nearest
from condbench.formats import paths

_ANY_TABLE = "a path, the name of a bundled table, or - for standard input"
_PATTERNS = "A PATTERN is a whole cell, in its letter case. * stands for any text."
_LOG_OPTIONS = {
    "--participant": ("COL[,COL]", "the column or columns that name each, or none"),
    "--cues": (
        "COL[,COL]",
        "columns of names, or of 0 and 1 for the cue that heads each; or none; "
        "or COL=PATTERN,PATTERN for a cue of each pattern",
    ),
    "--outcome": ("COL[=PATTERN]", "0 or 1; or else F comes where the cell matches"),
    "--response": ("COL[=WORD]", "numbers; or else two words, of which WORD is 1"),
    "--compounds": ("{letters,words,names}", "what a cue is, in AB or tone+noise"),
    "--missing": ("CODE[,CODE]", "what stands for no response, as in --missing=-99; or none"),
    "--where": ("COL=PATTERN", "keep only these lines; may be repeated"),
    "--scored": ("COL=PATTERN", "count only these lines' responses, but learn from all"),
}


class _Once(Action):
    """Stores an option's value. A second would silently overrule the first, so it is refused."""

    _is_given = False

    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: object, name: str | None = None
    ) -> None:
        if name and self._is_given:
            parser.error(f"{name} is given twice, and takes one value")
        self._is_given = True
        setattr(args, self.dest, value)


class Parser(ArgumentParser):
    """With the options that several commands share."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {harmless(message)}\nSee {self.prog} --help.\n")

    def add(self, name: str, value: str, about: str, **how: Any) -> None:
        self.add_argument(name, metavar=value, help=about, **{"action": _Once, **how})

    def add_flag(self, name: str, about: str) -> None:
        self.add_argument(name, action="store_true", help=about)

    def add_choice(self, name: str, *choices: str, default: str | None = None) -> None:
        default = default or choices[0]
        about = f"default: {default}"
        self.add_argument(name, action=_Once, choices=choices, default=default, help=about)

    def add_group(self) -> None:
        self.add("--group", "G", "its name, or the start of it")

    def add_column(self, default: int | None) -> None:
        about = "0 is the blank state, and end the last"
        self.add("--column", "N", about, type=_column, default=default)

    def add_unit(self) -> None:
        self.add("--unit", "U", "the unit to select, as in XB")

    def add_machine(self) -> None:
        self.add("--machine", "M", "in place of the table's own: a name, or a .py file with a rule")

    def add_set(self) -> None:
        about = "beats the file, as in --set 'alpha A=0.3'; condbench list --settings names them"
        self.add("--set", "NAME=VALUE", about, action="append", default=[])

    def add_ascii(self) -> None:
        self.add_flag("--ascii", "draw with ASCII only")

    def add_log_options(self) -> None:
        group = self.add_argument_group("how to read a trial log", _PATTERNS)
        for name, (value, about) in _LOG_OPTIONS.items():
            action = "append" if name in ("--where", "--scored") else _Once
            group.add_argument(name, action=action, metavar=value, help=about)

    def add_logs_and_machines(self) -> None:
        about = "a trial log, or one for each participant; or a table with observed figures"
        self.add("tables", "DATA", about, nargs="+")
        about = "may be repeated; default: the usual ones"
        self.add("--machine", "M", about, action="append", dest="machines")

    def add_fit_options(self, can_pool: bool = True) -> None:
        self.add("--free", "NAME[,NAME]", "the settings to fit; default: each machine's own")
        about = "what the response has a slope on: v, delta, habituation or a trace; default: v"
        self.add("--predictors", "NAME[,NAME]", about)
        if can_pool:
            self.add_flag("--pooled", "share the settings among the participants")

    def add_common(self) -> None:
        self.add_machine()
        self.add_set()
        self.add_ascii()
        self.add_log_options()


def _column(text: str) -> int:
    if (column := column_number(text)) is None:
        raise ArgumentTypeError(f"a column is a whole number from 0, or end, not {text}")
    return column


def _size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"([1-9][0-9]{0,2})[x×]([1-9][0-9]{0,2})", text)):
        raise ArgumentTypeError(f"a size is written as 80x24, each side under 1000, not {text}")
    return int(size[1]), int(size[2])


# Each command's options


def _bench(parser: Parser) -> None:
    about = "a path or a bundled name (default: kamin)"
    parser.add("table", "TABLE", about, nargs="?", default="kamin")
    parser.add_group()
    parser.add_column(default=1)
    parser.add_common()
    parser.add_argument("--version", action="version", version=f"condbench {__version__}")
    listing = "".join(f"\n  {name:9}{command.about}" for name, command in COMMANDS.items())
    parser.epilog = f"other commands, each with its own --help:{listing}"


def _show(parser: Parser) -> None:
    from condbench.scenes.view import PANELS, VIEWS

    parser.add("table", "TABLE", _ANY_TABLE)
    parser.add_group()
    parser.add_column(default=1)
    parser.add_unit()
    parser.add_choice("--panel", *PANELS, default="bench")
    parser.add_choice("--view", *VIEWS)
    parser.add("--size", "80x24", "default: the terminal's", type=_size)
    parser.add_choice("--format", "text", "svg")
    parser.add_common()


def _run(parser: Parser) -> None:
    parser.add("table", "TABLE", _ANY_TABLE)
    parser.add_group()
    parser.add_column(default=None)
    parser.add_choice("--format", "table", "steps", "csv", "json")
    parser.add_common()


def _check(parser: Parser) -> None:
    parser.add("tables", "TABLE", _ANY_TABLE, nargs="+")
    parser.add_choice("--format", "table", "csv", "json")
    parser.add_common()


def _score(parser: Parser) -> None:
    parser.add("tables", "TABLE", "default: all the bundled ones", nargs="*")
    parser.add_flag("--grid", "the share of a grid of settings that holds")
    parser.add_choice("--format", "table", "json")
    parser.add_common()


def _sweep(parser: Parser) -> None:
    parser.add("table", "TABLE", _ANY_TABLE)
    parser.add("range", "NAME=FROM:TO:COUNT", "as in rate=0.05:1:20")
    parser.add_choice("--format", "plot", "csv")
    parser.add_common()


def _plot(parser: Parser) -> None:
    from condbench.scenes.view import FIGURE_VIEWS

    parser.add("table", "TABLE", _ANY_TABLE)
    parser.add("-o", "FILE", "the file to write: .svg, .pdf or .png", dest="output", required=True)
    parser.add_flag("--force", "write over the file if it is there")
    about = "v, w, credit, delta or the machine's own; default: the bench's two"
    parser.add("--plots", "NAME[,NAME]", about, default="")
    parser.add_choice("--view", *FIGURE_VIEWS)
    parser.add_group()
    parser.add_column(default=sys.maxsize)
    parser.add_unit()
    parser.add_machine()
    parser.add_set()
    parser.add_flag("--fit", "fit the responses, and draw that; default machine: the best")
    parser.add_fit_options()
    parser.add_log_options()
    parser.set_defaults(format="table")  # of what --fit says that it has read


def _fit(parser: Parser) -> None:
    parser.add_logs_and_machines()
    parser.add_fit_options()
    parser.add_flag("--intervals", "give each free setting's 95%% interval")
    parser.add_choice("--format", "table", "csv", "trials")
    parser.add_set()
    parser.add_ascii()
    parser.add_log_options()


def _recover(parser: Parser) -> None:
    parser.add_logs_and_machines()
    parser.add_fit_options(can_pool=False)
    parser.add_choice("--format", "table", "csv")
    parser.add_set()
    parser.add_ascii()
    parser.add_log_options()


def _rows(parser: Parser) -> None:
    parser.add("table", "TABLE", _ANY_TABLE)
    parser.add_common()


def _new(parser: Parser) -> None:
    parser.add("file", "FILE", "the file to create")
    parser.add("--from", "TABLE", "a table to copy, or a peer's to translate", dest="source")
    parser.add_set()


def _list(parser: Parser) -> None:
    parser.add_flag("--settings", "name the settings instead")
    parser.add_machine()
    parser.add_ascii()


class Command(NamedTuple):
    run: Callable[[Namespace], int | None]  # it may return an exit status
    declare_options: Callable[[Parser], None]
    about: str


_BENCH = Command(
    commands.bench, _bench, "step through a conditioning experiment. Press ? there for the manual"
)
COMMANDS = {
    "show": Command(commands.show, _show, "print the bench once"),
    "run": Command(commands.run, _run, "print results"),
    "check": Command(commands.check, _check, "hold the tables' claims against a machine"),
    "score": Command(commands.score, _score, "hold every machine against every table"),
    "sweep": Command(commands.sweep, _sweep, "follow the claims' readings across a setting"),
    "plot": Command(commands.plot, _plot, "draw the traces as a figure for a slide or a paper"),
    "fit": Command(commands.fit, _fit, "fit the machines to a trial log, or to observed figures"),
    "recover": Command(
        commands.recover, _recover, "see whether a log's trials can tell the machines apart"
    ),
    "rows": Command(commands.rows, _rows, "write a table out in the paper's rows"),
    "new": Command(commands.new, _new, "start a table, never overwriting a file"),
    "list": Command(commands.list_names, _list, "name the bundled tables and the machines"),
}


def parse_arguments(argv: Sequence[str]) -> tuple[Command, Namespace]:
    """The command that comes first or, if none does, the bench; and its arguments."""
    command, program = _BENCH, "condbench"
    if argv and argv[0] in COMMANDS:
        command, program, argv = COMMANDS[argv[0]], f"condbench {argv[0]}", argv[1:]
    about = f"{command.about[0].upper()}{command.about[1:]}."
    parser = Parser(program, description=about, formatter_class=RawDescriptionHelpFormatter)
    parser.set_defaults(ascii=False)
    command.declare_options(parser)
    args, extra = parser.parse_known_intermixed_args(argv)
    if command is _BENCH:
        _refuse_misspelt_command(parser, args.table, extra)
    if extra:
        parser.error(f"cannot use {' '.join(extra)}")
    return command, args


def _refuse_misspelt_command(parser: Parser, name: str, extra: Sequence[str]) -> None:
    if extra and (meant := nearest(name, COMMANDS)):
        parser.error(f"did you mean condbench {meant} {extra[0]}? The command comes first")
    if not os.path.lexists(paths.locate(name)) and (meant := nearest(name, COMMANDS, 0.75)):
        raise InputError("no such file or command", Place(name), f"Did you mean {meant}?")
