"""Text to table, with every mistake reported at once."""

import os
from dataclasses import replace

from condbench.design import limits
from condbench.design.errors import InputError, Place, Problems
from condbench.design.table import Source, Table
from condbench.reader import files
from condbench.reader.entries import with_settings, written
from condbench.reader.groups import Layout
from condbench.reader.lines import Kind, read_lines
from condbench.reader.remarks import read_claim, read_note

_EXAMPLE = """\
A table is rows of marks, with F for the reinforcer:
  X 1111 1111
  A 1·1· 1·1·
  F 1·1· ····
or a list of trials:
  Extinction | 10XA+ | 10XA-"""


def load(table: str | os.PathLike[str]) -> Table:
    """Read a table from a path, or a bundled one by its name."""
    return parse(*files.read_text(files.locate(table)))


def parse(text: str, file: str = "<text>") -> Table:
    """Read a table from its text. `file` is what errors call it."""
    limits.BYTES.check(len(text), Place(file))
    lines, problems = read_lines(text, file), Problems()
    layout = Layout(lines, problems)
    if not layout.groups and not problems.found:
        problems.found += InputError("there is no table here", Place(file), _EXAMPLE).problems
    # With a group missing, a name that cannot be found may be no mistake of its own.
    table = Table(file, layout.groups if layout.whole else {}, layout.description, layout.headers)

    given, notes, claims = [], [], []
    for line in lines:
        if line.kind == Kind.SETTING:
            with problems.caught():
                given.append(written(line.text, line.place))
    table = with_settings(table, given, Source.FILE, problems)
    for line in lines if table.groups else ():
        with problems.caught():
            if line.kind == Kind.NOTE:
                notes.append(read_note(table, line.text, line.place))
            elif line.kind == Kind.CLAIM:
                claims.append(read_claim(table, line.text, line.place))
    problems.raise_any()
    return replace(table, notes=tuple(notes), claims=tuple(claims))
