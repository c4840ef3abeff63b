"""Text to table, with every mistake reported at once."""

import os
from dataclasses import replace

from condbench.design import limits
from condbench.design.errors import InputError, Place, Problems
from condbench.design.table import Source, Table
from condbench.reader import files
from condbench.reader.entries import with_settings, written
from condbench.reader.groups import read_groups
from condbench.reader.line import Kind
from condbench.reader.remarks import read_claim, read_note
from condbench.reader.scan import read_lines

_EXAMPLE = """\
A table is rows of marks, with F for the reinforcer:
  X 1111 1111
  A 1·1· 1·1·
  F 1·1· ····
or a list of trials:
  Extinction | 10XA+ | 10XA-"""


def load(table: str | os.PathLike[str]) -> Table:
    """Read a table from a path, or a bundled one by its name."""
    if not isinstance(table, str | os.PathLike):
        raise InputError(f"a table is given by its path or name, not by {type(table).__name__}")
    return parse(*files.read_text(files.locate(table)))


def parse(text: str, file: str = "<text>") -> Table:
    """Read a table from its text. `file` is what errors call it."""
    if not isinstance(text, str):
        raise InputError(f"parse takes a str, not {type(text).__name__}", Place(file))
    limits.BYTES.check(len(text), Place(file))
    lines, problems = read_lines(text, file), Problems()
    table = read_groups(lines, file, problems)
    if not table.groups:
        problems.add("there is no table here", Place(file), _EXAMPLE)

    given, notes, claims = [], [], []
    for line in lines:
        if line.kind == Kind.SETTING:
            with problems.caught():
                given.append(written(line.statement, line.place))
    table = with_settings(table, given, Source.FILE, problems)
    # A group or a stage whose own line is wrong would only be reported again, as not there.
    unnamed = any(p.place and p.place.text.lower().startswith("stages") for p in problems.found)
    for line in lines if table.groups and not unnamed else ():
        with problems.caught():
            if line.kind == Kind.NOTE:
                notes.append(read_note(table, line.statement, line.place))
            elif line.kind == Kind.CLAIM:
                claims.append(read_claim(table, line.statement, line.place))
    problems.raise_any()
    return replace(table, notes=tuple(notes), claims=tuple(claims))
