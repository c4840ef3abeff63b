"""What a caller asks of any table: a machine, settings, and how to read a trial log."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from condbench.design.errors import Place
from condbench.design.settings import General
from condbench.design.table import SettingKey
from condbench.machines import MACHINES
from condbench.machines.machine import Machine
from condbench.reader.names import find_machine
from condbench.reader.settings import Vocabulary, WrittenSetting, vocabulary_of

MachineSpec = str | os.PathLike[str] | type[Machine]  # a name, a rule's file or a class

OneOrMany = str | Sequence[str] | None  # one text may hold several, with commas between them


class LogOptions(NamedTuple):
    """How to read a log, as the caller says it. For a column, `none` says that there is none."""

    participant: OneOrMany = None
    cues: OneOrMany = None  # COL[,COL], or COL=PATTERN[,PATTERN]
    outcome: str | None = None  # COL, or COL=PATTERN
    response: str | None = None  # COL, or COL=WORD
    compounds: str | None = None  # letters, words or names
    missing: Any = None  # CODE[,CODE], a number, or a list of them
    where: OneOrMany = None  # each is COL=PATTERN
    scored: OneOrMany = None  # likewise: the lines whose responses count


@dataclass(frozen=True)
class Options:
    """What a caller asks of any table. A rule's file is read once for each of these."""

    machine: MachineSpec | None = None
    settings: Sequence[str] = ()  # as they follow --set: alpha A=0.3
    keywords: Mapping[str, object] = field(default_factory=dict)  # settings, as Python gives them
    log: LogOptions | None = None  # if any of them is given
    fitted_machines: Sequence[type[Machine]] = ()  # their settings may be given too

    @classmethod
    def of_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        """From a command's --machine, its --set and its options for a log."""
        return cls(arguments.get("machine"), arguments["set"], log=_log_options(arguments))

    @classmethod
    def of_keywords(cls, machine: MachineSpec | None, keywords: Mapping[str, object]) -> Self:
        """From the keywords of a call in Python: settings, and options for a log."""
        settings = {name: each for name, each in keywords.items() if name not in LogOptions._fields}
        return cls(machine, keywords=settings, log=_log_options(keywords))

    @cached_property
    def machine_class(self) -> type[Machine] | None:
        return None if self.machine is None else machine_from(self.machine)

    def vocabulary(self, fallback: type[Machine] | None = None) -> Vocabulary:
        """The settings that may be given. `fallback` is the machine if the caller names none."""
        return vocabulary_of(*self.fitted_machines, self.machine_class or fallback)

    def written_settings(self, fallback: type[Machine] | None = None) -> list[WrittenSetting]:
        """The settings, and then any machine."""
        vocabulary, texts = self.vocabulary(fallback), enumerate(self.settings, 1)
        written = [vocabulary.read(Place("--set", line, 1, text)) for line, text in texts]
        for name, value in self.keywords.items():
            written += vocabulary.read_keyword(name, value)
        if machine := self.machine_class:
            written.append(WrittenSetting(SettingKey(General.machine), machine, Place("--machine")))
        return written


def _log_options(named: Mapping[str, Any]) -> LogOptions | None:
    given = {name: named[name] for name in LogOptions._fields if named.get(name) is not None}
    return LogOptions(**given) if given else None


def rule_file(machine: MachineSpec | None) -> Path | None:
    """The path, if the machine is given as a file of Python."""
    if isinstance(machine, os.PathLike) or (isinstance(machine, str) and machine.endswith(".py")):
        return Path(machine)
    return None


def machine_from(spec: MachineSpec) -> type[Machine]:
    """A built-in machine, or a user's own once it has been checked."""
    if isinstance(spec, str) and not rule_file(spec):
        return MACHINES[find_machine(spec)]
    from condbench.formats.rule import checked_rule, load_rule

    return load_rule(path) if (path := rule_file(spec)) else checked_rule(spec)
