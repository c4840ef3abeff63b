"""The open table: its file, the settings laid over it, and its latest save."""

import stat
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from condbench.design.errors import InputError, Place
from condbench.design.table import SettingKey, Source, Table
from condbench.formats import paths
from condbench.formats.checks import check_design, check_runnable
from condbench.formats.opening import Options, open_table, rule_file
from condbench.machines import machine_of
from condbench.reader.settings import WrittenSetting, scope_of, vocabulary_of, with_settings
from condbench.scenes.builder import SceneBuilder

Stamp = tuple[int, int, int, int] | None

# Editors save in steps, leaving the file gone, empty or half written for a moment.
_POLLS_IF_WRITTEN, _POLLS_IF_EMPTY = 2, 12
_NOWHERE, _FROM_A_FIT = Place(""), Place("the fit")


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
                self.changes[self._target(change.key)] = change
            except (InputError, KeyError):
                dropped.append(str(key))
        self.builder, self.error = SceneBuilder(table), None
        return dropped

    def change(self, values: Mapping[SettingKey, object], by_a_fit: bool = False) -> None:
        """Lay settings over the table or, with a value of "", take them off again."""
        changes, place = self._changes_but(values), _FROM_A_FIT if by_a_fit else _NOWHERE
        for key, value in values.items():
            if value != "":
                changes[self._target(key)] = WrittenSetting(key, value, place)
        self.builder = SceneBuilder(self._changed(self._saved, *changes.values()))
        self.changes = changes

    def table_without(self, keys: Iterable[SettingKey]) -> Table:
        """Return the table as it would be with some changes taken off."""
        return with_settings(self._saved, [*self._changes_but(keys).values()], Source.BENCH)

    def fitted_keys(self, group: str) -> list[SettingKey]:
        """Return the changes to a group that a fit made, and the user has left alone."""
        fitted = (each.key for each in self.changes.values() if each.place is _FROM_A_FIT)
        return [key for key in fitted if key.group in (None, group)]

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

    def _changes_but(self, keys: Iterable[SettingKey]) -> dict[Hashable, WrittenSetting]:
        unwanted = set(map(self._target, keys))
        return {target: each for target, each in self.changes.items() if target not in unwanted}

    def _target(self, key: SettingKey) -> Hashable:
        """Return what a change is for, which is the same however its key is written."""
        scope = scope_of(self._saved, key, Source.BENCH, _NOWHERE)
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


@cache
def bundled_table(path: Path) -> Table:
    """Return a bundled table as it is written. It is read only once."""
    return open_table(path, Options())
