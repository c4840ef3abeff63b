"""The settings prompt: each value, where it comes from, and changes that show at once."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from condbench.app.overlay import Choice, Prompt
from condbench.design.columns import context_of
from condbench.design.settings import General, Number, Setting, Switch, Whole, plainly
from condbench.design.table import Entry, Source
from condbench.machines import MACHINES, settings_of
from condbench.panels.text import BOLD, DIM, fit, line
from condbench.reader.heads import split
from condbench.reader.names import find_machine

if TYPE_CHECKING:
    from condbench.app.session import Session

_RUNGS = (0, 0.01, 0.02, *(n / 20 for n in range(1, 21)), 1.5, 2, 3, 5, 10, 20, 50, 100)


class SettingsPrompt(Prompt):
    hints = (
        ("↑↓", "choose"),
        ("←→", "nudge"),
        ("name=value", "set"),
        ("name=", "unset"),
        ("esc", "back"),
    )

    def __init__(self, session: "Session") -> None:
        super().__init__("settings")
        self._session = session
        self._rows: dict[str, tuple[Setting[Any], Any]] = {}

    def matches(self) -> list[Choice]:
        self.choices = list(self._choices())  # the table or the machine may have changed
        if assignment := split(self.text):
            return [each for each in self.choices if each.name == assignment[0]]
        found = super().matches()
        self.at = min(self.at, max(len(found) - 1, 0))
        return found

    def press(self, key: str) -> bool:
        if key in ("left", "right") and (matches := self.matches()):
            head = matches[self.at].name
            if (value := _nudged(*self._rows[head], 1 if key == "right" else -1)) is not None:
                self._session.document.change(head, plainly(value))
            return False
        return super().press(key)

    def enter(self) -> bool:
        if assignment := split(self.text):
            head, value = assignment
            if head.casefold() == General.machine.name:
                self._session.see(machine=find_machine(value))
            else:
                self._session.document.change(head, value)
            self.text = ""
            self.at = next((at for at, c in enumerate(self.matches()) if c.name == head), 0)
        elif matches := self.matches():
            matches[self.at].take()
        return False

    def _start_typing(self, head: str) -> None:
        self.text, self.at = f"{head}=", 0

    def _choices(self) -> Iterator[Choice]:
        scene = self._session.scene
        settings = scene.table.settings[scene.group]
        for name, setting in settings_of(MACHINES[scene.machine]).items():
            for scope in () if setting is General.machine else (None, *settings.scopes(name)):
                head = f"{name} during {scope + 1}" if isinstance(scope, int) else name
                head += f" {scope}" * isinstance(scope, str)
                value, entry = settings.value(setting, scope), settings.entry(name, scope)
                if entry and entry.source == Source.BENCH and entry.group:
                    head += f" in {entry.group.replace(':', ' ')}"
                if setting is General.context:
                    value = context_of(scene.table, scene.table.groups[scene.group])
                value = value or () if setting is General.stages else value
                self._rows[head] = setting, value
                source = (_source(entry), "magenta" if entry else DIM)
                detail = line(fit((plainly(value), BOLD), 9), " ", fit(source, 14), setting.about)
                yield Choice(head, detail, partial(self._start_typing, head))


def toggle_running_mean(session: "Session") -> None:
    shown = session.scene.table.settings[session.scene.group].value(General.running_mean)
    session.document.change(General.running_mean.name, plainly(not shown))


def _source(entry: Entry | None) -> str:
    if not entry:
        return "default"
    names = {Source.FILE: f"line {entry.place.line}", Source.CALLER: "--set", Source.BENCH: "bench"}
    return names[entry.source] + ", group" * bool(entry.group)


def _nudged(setting: Setting[Any], value: Any, way: int) -> object:
    """The next value up or down, or None if there is none."""
    if isinstance(setting, Switch):
        return not value
    if isinstance(setting, Whole):
        steps = [(value or 0) + way]
    elif isinstance(setting, Number):
        steps = [float(rung) for rung in _RUNGS[::way] if (rung - value) * way > 1e-12]
    else:
        return None
    return next((step for step in steps if setting.within[0] <= step <= setting.within[1]), None)
