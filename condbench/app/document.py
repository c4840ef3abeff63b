"""The open table: its file, the settings laid over it, and its latest save."""

import stat
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from condbench.design.errors import InputError, Place
from condbench.design.table import SettingKey, Source, Table
from condbench.formats import paths
from condbench.formats.checks import check_design, check_runnable
from condbench.formats.opening import open_table
from condbench.formats.options import Options, rule_file
from condbench.machines import machine_of
from condbench.reader.settings import WrittenSetting, scope_of, vocabulary_of, with_settings
from condbench.scenes.builder import SceneBuilder

Stamp = tuple[int, int, int, int] | None
Changes = dict[Hashable, WrittenSetting]  # by what each is for

# Editors save in steps, leaving the file gone, empty or half written for a moment.
_POLLS_IF_WRITTEN, _POLLS_IF_EMPTY = 2, 12
_NOWHERE = Place("")


class Document:
    """It shows the last good table. `error` says what is wrong with a later save."""

    def __init__(self, source: Path | Table, options: Options) -> None:
        self.source, self.options = source, options
        self.changes: Changes = {}  # that the user has made in the bench
        self.fits: dict[str, Changes] = {}  # by machine
        self.error: InputError | None = None
        self._read = self._seen = self._stamps()
        self._polls = 0
        self._load()

    @property
    def path(self) -> Path | None:
        return self.source if isinstance(self.source, Path) else None

    def builder(self, fitted_machine: str = "") -> SceneBuilder:
        """Return that of the table with the user's changes, and any fit of one machine."""
        return self._builder(*(self.changes | self.fits.get(fitted_machine, {})).values())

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
            self._load()
        except InputError as error:
            self.error = error
            return []
        before, self.error = self._keys(), None
        self.changes = self._still_fitting(self.changes)
        self.fits = {machine: self._still_fitting(fit) for machine, fit in self.fits.items()}
        return sorted(before - self._keys())

    def change(self, key: SettingKey, value: object) -> None:
        """Lay a setting over the table and any fit or, with a value of "", take it off again."""
        changes = self._without(self.changes, key) | self._written({key: value})
        check_design(self._table(changes))
        self.changes = changes
        self.fits = {machine: self._without(fit, key) for machine, fit in self.fits.items()}

    def keep_fit(self, machine: str, group: str, values: Mapping[SettingKey, object]) -> None:
        """Take a machine's fitted values for a group, in place of any earlier ones."""
        earlier = self.fits.get(machine, {}).items()
        others = {target: each for target, each in earlier if each.key.group not in (None, group)}
        self.fits[machine] = others | self._written(values)

    def table_without(self, key: SettingKey) -> Table:
        """Return the table with none of the fitted values, and the user's changes but one."""
        return self._table(self._without(self.changes, key))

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

    def _keys(self) -> set[str]:
        return {
            str(each.key) for own in (self.changes, *self.fits.values()) for each in own.values()
        }

    def _still_fitting(self, changes: Changes) -> Changes:
        """Return those of some changes that the latest save can take."""
        known, kept = vocabulary_of(machine_of(self._saved)).settings, Changes()
        for key, value, _ in changes.values():
            with suppress(InputError, KeyError):
                change = self._written({key._replace(setting=known[key.setting.name]): value})
                check_design(self._table(kept | change))
                kept |= change
        return kept

    def _written(self, values: Mapping[SettingKey, object]) -> Changes:
        given = (WrittenSetting(key, value, _NOWHERE) for key, value in values.items())
        return {self._target(each.key): each for each in given if each.value != ""}

    def _without(self, changes: Changes, key: SettingKey) -> Changes:
        unwanted = self._target(key)
        return {target: each for target, each in changes.items() if target != unwanted}

    def _target(self, key: SettingKey) -> Hashable:
        """Return what a change is for, which is the same however its key is written."""
        scope = scope_of(self._saved, key, Source.BENCH, _NOWHERE)
        return scope.name, scope.channel, scope.group, repr(scope.stages)

    def _table(self, changes: Changes) -> Table:
        return with_settings(self._saved, [*changes.values()], Source.BENCH)

    def _load(self) -> None:
        def builder(*changes: WrittenSetting) -> SceneBuilder:
            return SceneBuilder(with_settings(table, changes, Source.BENCH))

        check_runnable(table := open_table(self.source, self.options))
        self._saved, self._builder = table, lru_cache(2)(builder)  # with a fit, and without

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
