"""The settings prompt: each value, where it comes from, and changes that show at once."""

from dataclasses import replace
from typing import Any

from condbench.app.desk import Desk
from condbench.app.question import Choice, Question
from condbench.design.columns import context_of
from condbench.design.errors import Place
from condbench.design.settings import General, Number, Setting, Switch, Whole, plainly
from condbench.design.table import ResolvedSetting, SettingKey, Source
from condbench.formats.opening import written
from condbench.machines import settings_of
from condbench.panels.text import DIM, fit, line
from condbench.reader.names import find_machine
from condbench.reader.settings import vocabulary_of

_RUNGS = (0, 0.01, 0.02, *(n / 20 for n in range(1, 21)), 1.5, 2, 3, 5, 10, 20, 50, 100)
_FIXED = (General.machine, General.reinforcer)


def settings(desk: Desk) -> Question:
    def choices() -> list[Choice]:
        return [choice(name, *each) for name, each in _values(desk).items()]

    def choice(name: str, head: SettingKey, value: Any, entry: ResolvedSetting | None) -> Choice:
        source = fit((_source(entry), DIM), 13)
        detail = line(fit(plainly(value), 8), " ", source, head.setting.about)
        return Choice(name, detail, lambda: replace(question, text=f"{name}={plainly(value)}"))

    def assign(text: str) -> Question:
        name, value, place = written(Place("", text=text))
        head = vocabulary_of(desk.subject.machine).read_key(name, place)
        if head.setting is General.machine:
            desk.turn(machine=find_machine(str(value)))
        else:
            desk.change(head, value)
        return replace(question, current=str(head))

    def nudge(name: str, direction: int) -> None:
        head, value, _ = _values(desk)[name]
        if (value := _nudged(head.setting, value, direction)) is not None:
            desk.change(head, value)

    title = "settings: name=value sets one, and name= unsets it"
    question = Question(title, choices, assign, nudge=nudge)
    return question


def _values(desk: Desk) -> dict[str, tuple[SettingKey, Any, ResolvedSetting | None]]:
    table, group, found = desk.subject.table, desk.subject.group, {}
    own = table.settings[group]
    for name, setting in settings_of(desk.subject.machine).items():
        scopes = own.scopes(name) if setting is General.label else [None, *own.scopes(name)]
        for scope in () if setting in _FIXED else scopes:
            head = table.key(setting, scope, group)
            value = own.value(setting, scope)
            entry = own.entry(name, scope)
            if entry and entry.source == Source.BENCH:
                head = head._replace(group=entry.group)
            if setting is General.context:
                value = context_of(table, table.groups[group])
            found[str(head)] = head, value or () if setting is General.stages else value, entry
    return found


def _source(entry: ResolvedSetting | None) -> str:
    if not entry:
        return "default"
    names = {Source.CALLER: "--set", Source.BENCH: "bench"}
    name = names.get(entry.source, f"line {entry.place.line}")
    return f"{name}, group" if entry.group else name


def _nudged(setting: Setting[Any], value: Any, direction: int) -> object:
    """The next value up or down, or None if there is none."""
    if isinstance(setting, Switch):
        return not value
    if isinstance(setting, Whole):
        steps = [(value or 0) + direction]
    elif isinstance(setting, Number):
        steps = [float(rung) for rung in _RUNGS[::direction] if (rung - value) * direction > 1e-12]
    else:
        return None
    return next((step for step in steps if setting.within[0] <= step <= setting.within[1]), None)
