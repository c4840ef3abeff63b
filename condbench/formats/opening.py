"""Opens a file of any format as a table, with the caller's machine and settings laid over it.

The readers of sheets, logs, rules and peers' files are imported only when a file needs them.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import General
from condbench.design.table import SettingKey, Source, Table
from condbench.formats import paths
from condbench.machines import MACHINES, machine_of
from condbench.machines.machine import Machine
from condbench.reader.names import find_machine
from condbench.reader.parse import parse
from condbench.reader.settings import (
    Vocabulary,
    WrittenSetting,
    last_value,
    vocabulary_of,
    with_settings,
)

if TYPE_CHECKING:
    from condbench.formats.sheet import Sheet

# The options that say how to read a trial log. They are the fields of `LogOptions`.
LOG_OPTIONS = (
    "participant",
    "cues",
    "outcome",
    "response",
    "compounds",
    "missing",
    "where",
    "scored",
)

MachineSpec = str | os.PathLike[str] | type[Machine]  # a name, a rule's file or a class


# What the caller asks for


@dataclass(frozen=True)
class Options:
    """What a caller asks of any table. A rule's file is read once for each of these."""

    machine: MachineSpec | None = None
    settings: Sequence[str] = ()  # as they follow --set: alpha A=0.3
    keywords: Mapping[str, object] = field(default_factory=dict)  # settings, as Python gives them
    log: Mapping[str, Any] = field(default_factory=dict)  # those of LOG_OPTIONS that are given
    fitted_machines: Sequence[type[Machine]] = ()  # their settings may be given too

    @classmethod
    def of_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """From a command's --machine, its --set and its options for a log."""
        return cls(arguments.get("machine"), arguments["set"], log=_log_options(arguments))

    @classmethod
    def of_keywords(cls, machine: MachineSpec | None, keywords: Mapping[str, object]) -> Self:
        """From the keywords of a call in Python: settings, and options for a log."""
        settings = {name: value for name, value in keywords.items() if name not in LOG_OPTIONS}
        return cls(machine, keywords=settings, log=_log_options(keywords))

    @cached_property
    def machine_class(self) -> type[Machine] | None:
        return None if self.machine is None else machine_from(self.machine)

    def vocabulary(self, fallback: type[Machine] | None = None) -> Vocabulary:
        """The settings that may be given. `fallback` is the machine if the caller names none."""
        return vocabulary_of(*self.fitted_machines, self.machine_class or fallback)

    def written_settings(self, fallback: type[Machine] | None = None) -> list[WrittenSetting]:
        """The settings, and then any machine."""
        vocabulary, texts = self.vocabulary(fallback), enumerate(self.settings, 1)
        written = [vocabulary.read(Place("--set", line, 1, text)) for line, text in texts]
        for name, value in self.keywords.items():
            written += vocabulary.read_keyword(name, value)
        if machine := self.machine_class:
            written.append(WrittenSetting(SettingKey(General.machine), machine, Place("--machine")))
        return written


def _log_options(named: Mapping[str, Any]) -> dict[str, Any]:
    return {name: named[name] for name in LOG_OPTIONS if named.get(name) is not None}


def rule_file(machine: MachineSpec | None) -> Path | None:
    """The path, if the machine is given as a file of Python."""
    if isinstance(machine, os.PathLike) or (isinstance(machine, str) and machine.endswith(".py")):
        return Path(machine)
    return None


def machine_from(spec: MachineSpec) -> type[Machine]:
    """A built-in machine, or a user's own once it has been checked."""
    if isinstance(spec, str) and not rule_file(spec):
        return MACHINES[find_machine(spec)]
    from condbench.formats.rule import checked_rule, load_rule

    return load_rule(path) if (path := rule_file(spec)) else checked_rule(spec)


# Which format a file has


class Format(Enum):
    TABLE = auto()  # our own: rows of marks, or lists of trials
    LOG = auto()
    CALMR = auto()
    PALMS = auto()


_SAMPLE = 100_000  # characters at the start of a file that show its format
_PALMS_SETTING = (
    r"(?m)^[ \t]*@(model|adaptive_type|alpha|beta|lamb?da|gamma|theta|salience|num_trials|config)"
    r"\S{0,60} *="
)
# F's row, or a trial after a bar, on a line that has none of a sheet's separators.
_LINE_OF_OURS = r"(?m)^(?:F +[1·.?][1·.? ]*+|[^,;\t|\n]*+\|[^,;\t\n]*[A-Z)][-+?] *+)\r?$"


def format_of(text: str, file: str, options: Options) -> Format:
    """The one reader that a file goes to, whose errors are then the ones that it gets."""
    if options.log:
        return Format.LOG
    if _is_palms(text, file):
        return Format.PALMS
    if re.search(_LINE_OF_OURS, text[:_SAMPLE]):
        return Format.TABLE
    from condbench.formats.log_columns import usual_roles
    from condbench.formats.sheet import is_calmr, is_design, is_rows, top_of

    if not (top := top_of(text)):
        return Format.TABLE
    has_log_header = len(usual_roles([name for name in top.header if len(name) > 1])) > 1
    if not has_log_header and is_rows(text, (_reinforcer(options) or "F").split(",")[0]):
        return Format.TABLE
    if not has_log_header and is_calmr(top):
        return Format.CALMR
    least_width = 2 if usual_roles(top.header) else 3
    could_be_a_log = has_log_header or (top.rows and len(top.header) >= least_width)
    return Format.LOG if could_be_a_log and not is_design(top, has_log_header) else Format.TABLE


def _is_palms(text: str, file: str) -> bool:
    """By a setting; or by the ending, unless some line could only be one of ours."""
    if "@" in text and re.search(_PALMS_SETTING, text):
        return True
    if not file.lower().endswith(".rw"):
        return False
    lines = filter(None, map(str.strip, text[:_SAMPLE].splitlines()[:300]))
    return all("|" in line or line[0] in "@#" for line in lines)


def _reinforcer(options: Options) -> str | None:
    name: str | None = last_value(options.written_settings(), General.reinforcer)
    return name


# Opening


def open_table(source: Table | Path | None, options: Options) -> Table:
    """A file, standard input (None) or a table that is already read, under the options."""
    if not isinstance(source, Table):
        return open_text(*paths.read_text(source), options)
    if options.log:
        raise InputError("this table is already read; name a log's columns when it is loaded")
    return with_settings(source, options.written_settings(machine_of(source)), Source.CALLER)


def open_logs(files: Sequence[Path | None], options: Options) -> Table:
    """One file of any format, or several trial logs as one table, under the options."""
    if len(files) == 1:
        return open_table(files[0], options)
    if len({file and os.path.realpath(file) for file in files}) < max(len(files), 1):
        raise InputError("give each trial log once, and at least one")
    return open_sheet(_sheet_of([paths.read_text(file) for file in files]), options)


def open_sheet(sheet: "Sheet", options: Options) -> Table:
    """A trial log that is already in cells, under the options."""
    return with_settings(_read_log(sheet, options), options.written_settings(), Source.CALLER)


def open_text(text: str, file: str, options: Options) -> Table:
    """The table that a text holds, under the options. `file` is what errors call it."""
    table = read_table(text, file, options)
    return with_settings(table, options.written_settings(), Source.CALLER)


def read_table(text: str, file: str, options: Options) -> Table:
    """The table that a text holds. The options bear on how it is read, and are not laid over it."""
    limits.BYTES.check(len(text), Place(file))
    match format_of(text, file, options):
        case Format.TABLE:
            return parse(text, file, options.written_settings(), options.vocabulary())
        case Format.LOG:
            return _read_log(_sheet_of([(text, file)]), options)
        case Format.CALMR:
            from condbench.formats.calmr import read_calmr

            return read_calmr(_sheet_of([(text, file)]), _reinforcer(options))
        case Format.PALMS:
            from condbench.formats.palms import read_palms

            return read_palms(text, file)


def _sheet_of(texts: Sequence[tuple[str, str]]) -> "Sheet":
    """Each text comes with the name of its file."""
    from condbench.formats.sheet import joined, read_sheet

    limits.BYTES.check(sum(len(text) for text, _ in texts), Place(texts[0][1]))
    return joined([read_sheet(*each) for each in texts])


def _read_log(sheet: "Sheet", options: Options) -> Table:
    from condbench.formats.log import read_log
    from condbench.formats.log_columns import LogOptions

    amounts = last_value(options.written_settings(), General.amounts) or ()
    return read_log(sheet, LogOptions(**options.log), amounts)
