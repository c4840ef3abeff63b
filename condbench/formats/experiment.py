"""What a peer's reader gathers: groups, settings, and warnings on how they were read."""

from condbench.design import limits
from condbench.design.errors import InputError, Place, Problems
from condbench.design.table import Group, SettingKey, Source, Table
from condbench.design.text import fold, harmless, quoted
from condbench.machines import SETTINGS
from condbench.reader.builder import GroupBuilder
from condbench.reader.lines import LONGEST_TITLE
from condbench.reader.settings import WrittenSetting, with_settings


class Experiment:
    def __init__(self, file: str) -> None:
        self.file, self.problems = file, Problems()
        self.groups: dict[str, Group] = {}
        self.warnings: dict[str, None] = {}
        self._written: list[WrittenSetting] = []
        self._room, self._lines = limits.COLUMNS.most, dict[str, int]()

    def builder(self) -> GroupBuilder:
        return GroupBuilder(self._room)

    def add_group(
        self, name: str, builder: GroupBuilder, place: Place, reinforcer: str = ""
    ) -> None:
        """`reinforcer` is the one that the group was built for, if there are several."""
        if not 0 < len(name) <= LONGEST_TITLE:
            raise InputError(f"a group has a name, of up to {LONGEST_TITLE} characters", place)
        if (line := self._lines.setdefault(fold(name), place.line)) != place.line:
            raise InputError(f"the group at line {line} is also called {quoted(name)}", place)
        if len((group := builder.group(name, place)).sequence):
            group = group.for_reinforcer(reinforcer) if reinforcer else group
            self.groups[group.name] = group
            self._room -= len(group.sequence)
        else:
            self.warn(f"the group {quoted(name)} has no trials, and is left out")

    def set(self, name: str, value: object, place: Place | None = None, **scope: str) -> None:
        """`scope` may give a channel, a stage and a group."""
        self._written.append(
            WrittenSetting(SettingKey(SETTINGS[name], **scope), value, place or Place(self.file))
        )

    def warn(self, text: str) -> None:
        self.warnings[harmless(text)] = None

    def table(self, about: str, *reinforcers: str) -> Table:
        self.problems.raise_any()
        cues = next((group.channels for group in self.groups.values() if group.channels), ())
        if not cues:
            raise InputError("there is no trial with a cue here", Place(self.file))
        # A group that meets only the reinforcer still needs a row to show.
        groups = {n: g._replace(channels=g.channels or cues[:1]) for n, g in self.groups.items()}
        self.set("context", "none")
        if reinforcers != ("F",):
            self.set("reinforcer", reinforcers)
        written = [each for each in self._written if not each.key.group or each.key.group in groups]
        warnings = tuple(self.warnings)
        table = Table(self.file, groups, (about,), reinforcer=reinforcers[0], warnings=warnings)
        limits.CHANNELS.check(len(table.channels), Place(self.file))
        return with_settings(table, written, Source.FILE)
