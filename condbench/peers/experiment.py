"""What a peer's reader gathers: groups, settings, and remarks on how they were read."""

from condbench.design import limits
from condbench.design.errors import InputError, Place, Problems
from condbench.design.table import Group, Head, Source, Table
from condbench.design.text import fold, quoted
from condbench.machines import SETTINGS
from condbench.reader.builder import GroupBuilder
from condbench.reader.entries import Given, with_settings
from condbench.reader.lines import LONGEST_TITLE


class Experiment:
    def __init__(self, file: str) -> None:
        self.file, self.problems = file, Problems()
        self.groups: dict[str, Group] = {}
        self.remarks: dict[str, None] = {}
        self._given: list[Given] = []
        self._room, self._lines = limits.COLUMNS.most, dict[str, int]()

    def builder(self) -> GroupBuilder:
        return GroupBuilder(self._room)

    def add_group(self, name: str, builder: GroupBuilder, place: Place) -> None:
        if not 0 < len(name) <= LONGEST_TITLE:
            raise InputError(f"a group has a name, of up to {LONGEST_TITLE} characters", place)
        if (line := self._lines.setdefault(fold(name), place.line)) != place.line:
            raise InputError(f"the group at line {line} is also called {quoted(name)}", place)
        if not (builder.has_cues or self.problems.found):
            raise InputError("this group has no trial with a cue", place)
        if builder.has_cues:
            self.groups[name] = builder.group(name, place)
            self._room -= len(self.groups[name].sequence)

    def set(self, name: str, value: object, place: Place | None = None, **scope: str) -> None:
        """`scope` may give a channel, a stage and a group."""
        self._given.append(Given(Head(SETTINGS[name], **scope), value, place or Place(self.file)))

    def remark(self, text: str) -> None:
        self.remarks[text] = None

    def table(self, about: str, reinforcer: str) -> Table:
        self.problems.raise_any()
        if not self.groups:
            raise InputError("there is no group here", Place(self.file))
        self.set("context", "none")
        if reinforcer != "F":
            self.set("reinforcer", reinforcer)
        remarks = tuple(self.remarks)
        table = Table(self.file, self.groups, (about,), reinforcer=reinforcer, remarks=remarks)
        limits.CHANNELS.check(len(table.channels), Place(self.file))
        return with_settings(table, self._given, Source.FILE)
