"""Tells the kinds of file apart. A sheet is tried as rows, our design table, calmr's, and a log.

The other readers are imported only when a file needs them.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice

from condbench.design.errors import InputError
from condbench.design.limits import LimitError
from condbench.design.settings import General
from condbench.design.table import Table
from condbench.formats.log_columns import Roles, usual_roles
from condbench.formats.sheet import Top, read_sheet, top_of
from condbench.reader.parse import parse
from condbench.reader.settings import Vocabulary, WrittenSetting

_MANY_LINES = 300  # past this, a plain log is not kept waiting while it fails as a table
_PALMS_SETTING = re.compile(
    r"(?m)^[ \t]*@(model|adaptive_type|alpha|beta|lamb?da|gamma|theta|salience|num_trials|config)"
    r"\S{0,60} *="
)
_SIGNED_TRIAL = re.compile(r"(?:[A-Z)']|\d[a-z]+)[-+?−–]\s*(?:/|$)")
_CALMR_TRIALS = re.compile(r"(?!\d+[eE][-+]?\d+$)!?\d+[!#]*[A-Za-z(]|.*\(US\)|!?\d+\S+>")


def read_any(
    text: str, file: str, given: Sequence[WrittenSetting], vocabulary: Vocabulary, roles: Roles
) -> Table:
    if any(roles):
        return _log(text, file, roles)
    if _is_palms(text, file):
        from condbench.formats.palms import read_palms

        return read_palms(text, file)
    top = top_of(text)
    usual = usual_roles(top.header) if top else []
    if "outcome" in usual and len(usual) > 1 and text.count("\n") > _MANY_LINES:
        with suppress(InputError):
            return _log(text, file, roles)
    try:
        return parse(text, file, given, vocabulary)
    except InputError as error:
        if top and _is_calmr(top) and not isinstance(error, LimitError):
            from condbench.formats.calmr import read_calmr

            named = [str(value) for head, value, _ in given if head.setting is General.reinforcer]
            return read_calmr(read_sheet(text, file), named[-1] if named else None)
        if not (top and _could_be_a_log(top, usual)):
            raise
    return _log(text, file, roles)


def is_a_peers(text: str, file: str) -> bool:
    return _is_palms(text, file) or bool((top := top_of(text)) and _is_calmr(top))


def _is_palms(text: str, file: str) -> bool:
    """By a setting; or by the ending, unless some line could only be one of ours."""
    if "@" in text and _PALMS_SETTING.search(text):
        return True
    if not file.lower().endswith(".rw"):
        return False
    lines = filter(None, map(str.strip, islice(StringIO(text, newline=None), _MANY_LINES)))
    return all("|" in line or line[0] in "@#" for line in lines)


def _is_calmr(top: Top) -> bool:
    named = 1 if top.header[0] else 2  # R numbers its rows under an empty heading
    cells = [c for row in top.rows for c in row[named:] if c not in ("", "NA", "TRUE", "FALSE")]
    trials = sum(bool(_CALMR_TRIALS.match(cell)) for cell in cells)
    return 2 * trials > len(cells) and not any(map(_SIGNED_TRIAL.search, top.header[1:] + cells))


def _could_be_a_log(top: Top, usual: Sequence[str]) -> bool:
    """Without two of the usual columns, a sheet that looks like one of ours keeps its error."""
    is_ours = any(
        row[0].upper() == "F" or "|" in "".join(row) or any(map(_SIGNED_TRIAL.search, row[1:]))
        for row in (top.header, *top.rows)
    )
    return len(usual) > 1 or (not is_ours and len(top.header) > (1 if usual else 2))


def _log(text: str, file: str, roles: Roles) -> Table:
    from condbench.formats.log import read_log

    return read_log(read_sheet(text, file), roles)
