"""Tells the kinds of file apart. A sheet is tried as rows, our design table, calmr's, and a log."""

import re
from collections.abc import Sequence
from contextlib import suppress

from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.files.log_columns import Roles, usual_roles
from condbench.files.sheet import header_in, read_sheet
from condbench.reader.entries import Given
from condbench.reader.heads import Vocabulary
from condbench.reader.parse import parse

_MANY_LINES = 300  # past this, a plain log is not kept waiting while it fails as a table
_F_ROW = re.compile(r'(?im)^[\s,;"]*F["\s]*[,;\t]')
_SIGNED_TRIAL = re.compile(r"(?m)[,;\t][^,;\t\n]*(?:[A-Z)']|\d[a-z]+)[-+?−–][\s\"]*(?:[,;\t/]|$)")


def read_any(
    text: str, file: str, given: Sequence[Given], vocabulary: Vocabulary, roles: Roles
) -> Table:
    if any(roles):
        return _log(text, file, roles)
    header = (header_in(text) or (0, "", []))[2]
    names = usual_roles(header)
    if "outcome" in names and len(names) > 1 and text.count("\n") > _MANY_LINES:
        with suppress(InputError):
            return _log(text, file, roles)
    try:
        return parse(text, file, given, vocabulary)
    except InputError:
        is_ours = (
            _F_ROW.search(text) or _SIGNED_TRIAL.search(text) or re.search("(?m)^(?!#).*\\|", text)
        )
        if len(header) < 2 or (is_ours and len(names) < 2) or (not names and len(header) < 3):
            raise
    return _log(text, file, roles)


def _log(text: str, file: str, roles: Roles) -> Table:
    from condbench.files.log import read_log  # most commands never need it

    return read_log(read_sheet(text, file), roles)
