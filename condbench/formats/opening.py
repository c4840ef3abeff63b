"""Opens a table with the caller's machine and settings laid over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from condbench.design import limits
from condbench.design.errors import InputError, Place
from condbench.design.settings import General
from condbench.design.table import SettingKey, Source, Table
from condbench.formats import paths
from condbench.formats.detect import read_any
from condbench.formats.log_columns import Roles
from condbench.formats.machine_spec import MachineSpec, machine_from
from condbench.machines import SETTINGS, machine_of
from condbench.machines.machine import Machine
from condbench.reader.settings import Vocabulary, WrittenSetting, split, with_settings

Written = tuple[str, object, Place]  # a setting's head, its value, and where it stands


@dataclass(frozen=True)
class Options:
    """What a caller asks of any table. A rule's file is read once for each of these."""

    machine: MachineSpec | None = None
    settings: Sequence[Written] = ()
    roles: Roles = Roles()  # noqa: RUF009 (a tuple)
    rivals: Sequence[type[Machine]] = ()  # more machines, whose settings may be given too

    @classmethod
    def of_text(cls, machine: MachineSpec | None, texts: Sequence[str], roles: Roles) -> Self:
        """As in `alpha A=0.3`."""
        places = (Place("--set", line, 1, text) for line, text in enumerate(texts, 1))
        return cls(machine, [written(place) for place in places], roles)

    @classmethod
    def of_keywords(cls, machine: MachineSpec | None, settings: Mapping[str, object]) -> Self:
        roles = Roles._make(map(settings.get, Roles._fields))
        settings = {k: v for k, v in settings.items() if k not in Roles._fields}
        shown = {
            k: f"{k}={v}" if isinstance(v, str | int | float) else k for k, v in settings.items()
        }
        return cls(
            machine,
            [(k, v, Place("<keyword>", 1, 1, shown[k])) for k, v in settings.items()],
            roles,
        )

    @cached_property
    def kind(self) -> type[Machine] | None:
        return None if self.machine is None else machine_from(self.machine)

    def given(self, fallback: type[Machine] | None = None) -> list[WrittenSetting]:
        """A mapping gives values by channel or, for a setting that has them, by stage."""
        vocabulary, given = vocabulary_of(*self.rivals, self.kind or fallback), []
        for name, value, place in self.settings:
            head = vocabulary.read_key(name, place)
            if not isinstance(value, Mapping):
                given.append(WrittenSetting(head, value, place))
            elif head.setting.scope == "stage":
                given += (
                    WrittenSetting(head._replace(stage=str(s)), v, place) for s, v in value.items()
                )
            else:
                given += (
                    WrittenSetting(head._replace(channel=str(c)), v, place)
                    for c, v in value.items()
                )
        return given + (
            [WrittenSetting(SettingKey(General.machine), self.kind, Place("--machine"))]
            if self.kind
            else []
        )


def written(place: Place) -> Written:
    if not (parts := split(place.text)):
        mend = "Write name=value, as in rate=0.2."
        raise InputError("a setting needs = or a colon before its value", place, mend)
    return *parts, place


def vocabulary_of(*machines: type[Machine] | None) -> Vocabulary:
    """A machine's own settings beat those of the same name."""
    return Vocabulary(
        SETTINGS | {n: s for each in machines if each for n, s in each.settings.items()}
    )


def open_table(path: Path | None, options: Options) -> Table:
    """With no path, from standard input."""
    return opened(*paths.read_text(path), options)


def opened(text: str, file: str, options: Options) -> Table:
    return with_settings(read_table(text, file, options), options.given(), Source.CALLER)


def read_table(text: str, file: str, options: Options) -> Table:
    """Only as far as the options bear on how it is read."""
    limits.BYTES.check(len(text), Place(file))
    return read_any(
        text, file, options.given(), vocabulary_of(*options.rivals, options.kind), options.roles
    )


def laid_over(table: Table, options: Options) -> Table:
    if any(options.roles):
        raise InputError("this table is already read; name a log's columns when it is loaded")
    return with_settings(table, options.given(machine_of(table)), Source.CALLER)
