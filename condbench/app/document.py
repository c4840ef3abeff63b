"""The open table: its file, the settings laid over it, and its latest save."""

import stat
from collections.abc import Sequence
from pathlib import Path

from condbench.design.errors import InputError, Place
from condbench.design.table import Entry, Source, Table
from condbench.panels.scene import Study
from condbench.reader import files
from condbench.reader.entries import BUILT_IN, Given, scope_of, with_settings, written
from condbench.reader.parse import parse
from condbench.reader.ready import check_design, check_machine

Stamp = tuple[int, int, int, int] | None

# Editors save in steps, leaving the file gone, empty or half written for a moment.
_POLLS_IF_WRITTEN, _POLLS_IF_EMPTY = 2, 12


class Document:
    """`study` is the last good table. `error` says what is wrong with a later save."""

    def __init__(self, path: Path, sets: Sequence[Given] = ()) -> None:
        self.path, self.sets = path, sets
        self.changes: dict[str, str] = {}  # made in the bench, by the setting's head
        self.error: InputError | None = None
        self._read = self._seen = _stamp(path)
        self._polls = 0
        self._saved = self._load()
        self.study = Study(self._saved)

    def is_stale(self) -> bool:
        """Whether a save has come and settled. Call it at a steady pace."""
        stamp = _stamp(self.path)
        self._polls, self._seen = self._polls + 1 if stamp == self._seen else 1, stamp
        needed = _POLLS_IF_WRITTEN if stamp and stamp[0] else _POLLS_IF_EMPTY
        return stamp != self._read and self._polls == needed

    def reload(self) -> list[str]:
        """Take up the latest save. Gives the changes that had to go, as they no longer fit."""
        self._read = _stamp(self.path)
        try:
            if self._read is None:
                raise InputError("the file is gone", Place(str(self.path)), "Save it again.")
            table = self._saved = self._load()
        except InputError as error:
            self.error = error
            return []
        dropped = []
        for head, value in list(self.changes.items()):
            try:
                table = changed(table, [f"{head}: {value}"], Source.BENCH)
            except InputError:
                dropped.append(head)
                del self.changes[head]
        self.study, self.error = Study(table), None
        return dropped

    def change(self, head: str, value: str) -> None:
        """Lay a setting over the table or, with no value, take it off again."""
        scope = self._scope(head)  # one setting may be written in several ways
        changes = {h: v for h, v in self.changes.items() if self._scope(h) != scope}
        changes |= {head: value} if value else {}
        table = changed(self._saved, [f"{h}: {v}" for h, v in changes.items()], Source.BENCH)
        self.changes, self.study = changes, Study(table)

    def make_own(self) -> bool:
        """Swap a bundled table for a copy in the current folder. Says whether it did."""
        if not files.is_bundled(self.path):
            return False
        copy = files.free_path(f"my-{self.path.stem}", ".txt")
        files.write_new(copy, files.read_text(self.path)[:1])
        self.path = copy
        self.reload()
        return True

    def _scope(self, head: str) -> Entry:
        place = Place("settings")
        return scope_of(self.study.table, BUILT_IN.read_head(head, place), Source.BENCH, place)

    def _load(self) -> Table:
        table = parse(*files.read_text(self.path), self.sets)
        table = with_settings(table, self.sets, Source.CALLER)
        check_design(table)
        check_machine(table)
        return table


def changed(table: Table, texts: list[str], source: Source) -> Table:
    return with_settings(table, [written(t, Place("settings", text=t)) for t in texts], source)


def _stamp(path: Path) -> Stamp:
    """A watch misses saves by rename; polling these sees them all, and follows a symlink."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):  # a pipe can be read only once
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
