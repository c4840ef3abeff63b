"""Opens a file of any format as a table, with the caller's machine and settings laid over it.

The readers of sheets, logs and peers' files are imported only when a file needs them.
"""

import os
import re
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import General
from condbench.design.table import Source, Table
from condbench.formats import paths
from condbench.formats.options import LogOptions, Options
from condbench.machines import machine_of
from condbench.reader.parse import parse
from condbench.reader.settings import last_value, with_settings

if TYPE_CHECKING:
    from condbench.formats.sheet import Sheet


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
    return _open_sheet(_sheet_of([paths.read_text(file) for file in files]), options)


def open_columns(data: object, options: Options) -> Table:
    """A trial log in a DataFrame or a mapping of columns, under the options."""
    from condbench.formats.sheet import sheet_of_columns

    return _open_sheet(sheet_of_columns(data), options)


def _open_sheet(sheet: "Sheet", options: Options) -> Table:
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

    amounts = last_value(options.written_settings(), General.amounts) or ()
    return read_log(sheet, options.log or LogOptions(), amounts)
