"""The open table: its file, the settings laid over it, its editor and its latest save."""

import os
import shutil
import signal
import stat
import subprocess
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from condbench.design.errors import InputError, Place
from condbench.design.table import Source, Table
from condbench.formats import paths
from condbench.formats.checks import check_design, check_runnable
from condbench.formats.opening import Options, open_table, rule_file
from condbench.machines import machine_of
from condbench.reader.settings import WrittenSetting, scope_of, vocabulary_of, with_settings
from condbench.scenes.builder import SceneBuilder

Stamp = tuple[int, int, int, int] | None

# Editors save in steps, leaving the file gone, empty or half written for a moment.
_POLLS_IF_WRITTEN, _POLLS_IF_EMPTY = 2, 12
_NOT_STARTED = (126, 127)  # the shell's statuses


class Document:
    """`builder` is of the last good table. `error` says what is wrong with a later save."""

    def __init__(self, source: Path | Table, options: Options) -> None:
        self.source, self.options = source, options
        self.changes: dict[Hashable, WrittenSetting] = {}  # made in the bench, by what each is for
        self.error: InputError | None = None
        self._read = self._seen = self._stamps()
        self._polls = 0
        self._saved = self._load()
        self.builder = SceneBuilder(self._saved)

    @property
    def path(self) -> Path | None:
        return self.source if isinstance(self.source, Path) else None

    def is_stale(self) -> bool:
        """Whether a save of the table or of its rule has come and settled. Call it steadily."""
        stamps = self._stamps()
        self._polls, self._seen = self._polls + 1 if stamps == self._seen else 1, stamps
        is_written = all(
            new and new[0] for new, old in zip(stamps, self._read, strict=True) if new != old
        )
        return stamps != self._read and self._polls == (
            _POLLS_IF_WRITTEN if is_written else _POLLS_IF_EMPTY
        )

    def reload(self) -> list[str]:
        """Take up the latest save. Return the changes that had to go, as they no longer fit."""
        self._read, self.options = self._stamps(), replace(self.options)  # reads the rule again
        try:
            if self.path and not self._read[0]:
                raise InputError("the file is gone", Place(str(self.path)), "Save it again.")
            table = self._saved = self._load()
        except InputError as error:
            self.error = error
            return []
        known = vocabulary_of(machine_of(table)).settings
        changes, self.changes, dropped = self.changes, {}, []
        for key, value, place in changes.values():
            try:
                change = WrittenSetting(key._replace(setting=known[key.setting.name]), value, place)
                table = self._changed(table, change)
                self.changes[self._target(change)] = change
            except (InputError, KeyError):
                dropped.append(str(key))
        self.builder, self.error = SceneBuilder(table), None
        return dropped

    def change(self, change: WrittenSetting) -> None:
        """Lay a setting over the table or, with a value of "", take it off again."""
        changes, target = dict(self.changes), self._target(change)
        changes.pop(target, None)
        if change.value != "":
            changes[target] = change
        self.builder = SceneBuilder(self._changed(self._saved, *changes.values()))
        self.changes = changes

    def make_own(self) -> Path:
        """Return the file to edit. A bundled table is first copied to the current folder."""
        if not self.path:
            raise InputError("this table has no file to edit")
        if paths.is_bundled(self.path):
            copy = paths.free_path(f"my-{self.path.stem}", self.path.suffix)
            paths.write_new(copy, [self.path.read_bytes()])
            self.source = copy
            self.reload()
        return self.path

    def _target(self, change: WrittenSetting) -> Hashable:
        """Return what a change is for, which is the same however its key is written."""
        scope = scope_of(self._saved, change.key, Source.BENCH, change.place)
        return scope.name, scope.channel, scope.group, repr(scope.stages)

    def _changed(self, table: Table, *changes: WrittenSetting) -> Table:
        check_design(table := with_settings(table, changes, Source.BENCH))
        return table

    def _load(self) -> Table:
        check_runnable(table := open_table(self.source, self.options))
        return table

    def _stamps(self) -> tuple[Stamp, Stamp]:
        return _stamp(self.path), _stamp(rule_file(self.options.machine))


def _stamp(path: Path | None) -> Stamp:
    """Return what any save changes. A watch would miss one by rename, or behind a symlink."""
    try:
        status = path.stat() if path else None
    except (OSError, ValueError):
        return None
    if not status or not stat.S_ISREG(status.st_mode):  # a pipe can be read only once
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def run_editor(path: Path) -> str:
    """Open a file in the user's editor. Return what went wrong, if anything did.

    As under git, the shell reads the variable, and the file's name is an argument of its own.
    """
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not (chosen := chosen or next(filter(shutil.which, ("editor", "nano", "vi")), "")):
        return "No editor was found. Name one in $VISUAL or $EDITOR."
    # Ctrl-C and Ctrl-\ are meant for the editor. The trap keeps its shell waiting for it too.
    command = ["sh", "-c", f'trap : INT QUIT; {chosen} "$@"', chosen, str(path.absolute())]
    handlers = {
        each: signal.signal(each, lambda *_: None) for each in (signal.SIGINT, signal.SIGQUIT)
    }
    try:
        status = subprocess.call(command)
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
    if status in _NOT_STARTED:
        return f"Cannot start {chosen}."
    return f"{chosen} ended with status {status}." if status else ""
