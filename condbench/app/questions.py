"""What the bench's prompts ask: for a column, a group, a machine, a table, a setting or any."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from condbench.app.dashboard import Dashboard
from condbench.app.document import bundled_table
from condbench.app.keys import KEYS, shown
from condbench.app.prompt import Choice, Question
from condbench.design.columns import context_of
from condbench.design.errors import InputError, Place
from condbench.design.settings import General, Number, Setting, Switch, Whole, plainly
from condbench.design.table import ResolvedSetting, SettingKey, Source
from condbench.design.text import column_number, counted, quoted
from condbench.engine.lattice import lattice_of
from condbench.formats import paths
from condbench.machines import settings_of
from condbench.machines.machine import Machine
from condbench.panels.text import DIM, fit, line
from condbench.reader.names import find_machine
from condbench.reader.settings import vocabulary_of
from condbench.scenes import moves
from condbench.scenes.scene import Selection

_NUDGE_STOPS = (0, 0.01, 0.02, *(n / 20 for n in range(1, 21)), 1.5, 2, 3, 5, 10, 20, 50, 100)


def ask_column(dashboard: Dashboard) -> Question:
    def go(text: str) -> None:
        if (number := column_number(text)) is None:
            raise InputError(f"{quoted(text)} is not a column's number")
        dashboard.view = moves.go(dashboard.selection, number)

    return Question(f"go to a column, 0 to {dashboard.selection.length:,}", take_text=go)


def ask_group(dashboard: Dashboard) -> Question:
    builder, choices = dashboard.document.builder, []
    for name, group in builder.table.groups.items():
        about = group.title.removeprefix(name).lstrip(" -–—:")
        about = about or counted(builder.lengths[name], "column")
        choices.append(Choice(name, (about, DIM), partial(dashboard.update_view, group=name)))
    return Question("choose a group", lambda: choices, current=dashboard.selection.group)


def ask_machine(dashboard: Dashboard) -> Question:
    def choice(machine: type[Machine]) -> Choice:
        use = partial(dashboard.update_view, machine=machine.name)
        return Choice(machine.name, (machine.about, DIM), use, lambda: machine.about)

    choices = [*map(choice, dashboard.document.builder.machines.values())]
    return Question("choose a machine", lambda: choices, current=dashboard.selection.machine.name)


def ask_table(dashboard: Dashboard) -> Question:
    def choice(name: str, where: str, path: Path) -> Choice:
        about = (
            (lambda: "".join(bundled_table(path).description[:1]))
            if paths.is_bundled(path)
            else None
        )
        return Choice(name, (where, DIM), partial(dashboard.open, path), about)

    def open_path(text: str) -> None:
        dashboard.open(paths.typed(text))

    choices = [choice(path.name, "this folder", path) for path in paths.in_this_folder("txt")]
    for theme, names in paths.themes().items():
        choices += [choice(name, theme, paths.bundled_path(name)) for name in names]
    others = (*paths.in_this_folder("rw"), *paths.in_this_folder("[ct]sv"))  # most are results
    choices += [choice(path.name, "this folder", path) for path in others]
    path = dashboard.document.path
    current = "" if not path else path.stem if paths.is_bundled(path) else path.name
    return Question("open a table", lambda: choices, open_path, current=current)


def ask_setting(dashboard: Dashboard) -> Question:
    """List each value and where it comes from. A change shows at once, and the prompt stays."""

    def choices() -> list[Choice]:
        return [choice(*each) for each in _settings_in_force(dashboard.selection).values()]

    def choice(key: SettingKey, value: object, source: str) -> Choice:
        detail = line(fit(plainly(value), 8), " ", fit(source, 13), (key.setting.about, DIM))
        edit = partial(replace, question, text=f"{key}={plainly(value)}")
        return Choice(str(key), detail, edit, lambda: key.setting.about)

    def assign(text: str) -> Question:
        key, value, _ = vocabulary_of(dashboard.selection.machine).read(Place("", text=text))
        if key.setting is General.machine:
            dashboard.update_view(machine=find_machine(str(value)))
        else:
            dashboard.change_setting(key, value)
        return replace(question, current=str(key))

    title = "settings: name=value sets one, and name= unsets it"
    question = Question(title, choices, assign, nudge=partial(nudge_setting, dashboard))
    return question


def nudge_setting(dashboard: Dashboard, name: str, direction: int = 1) -> None:
    """Go to a setting's next value. Coming back to the table's own takes the change off."""
    selection = dashboard.selection
    if not (now := _settings_in_force(selection).get(name)):  # a save may have taken it away
        return
    key, value = now.key, _nudged(now.key.setting, now.value, direction)
    if value is not None:
        unchanged = replace(selection, table=dashboard.document.table_without(key))
        original = _settings_in_force(unchanged).get(name)
        dashboard.change_setting(key, "" if original and original.value == value else value)


def ask_anything(dashboard: Dashboard) -> Question:
    """List every key's command, and all that the other prompts list."""
    run_next = partial(dashboard.app.call_next, dashboard.screen.run_action)
    choices = [
        Choice(key.description, (shown(key), DIM), partial(run_next, key.action)) for key in KEYS
    ]
    asks = {"machine": ask_machine, "group": ask_group, "table": ask_table, "setting": ask_setting}
    for what, ask in asks.items():
        choices += [choice._replace(detail=(what, DIM)) for choice in ask(dashboard).matches("")]
    title = "find a command, machine, group, table or setting"
    return Question(title, lambda: choices, is_fuzzy=True)


QUESTIONS: dict[str, Callable[[Dashboard], Question]] = {
    "column": ask_column,
    "group": ask_group,
    "machine": ask_machine,
    "table": ask_table,
    "settings": ask_setting,
    "anything": ask_anything,
}


class _SettingInForce(NamedTuple):
    key: SettingKey
    value: Any
    source: str


def _settings_in_force(selection: Selection) -> dict[str, _SettingInForce]:
    """Return the settings of the group and machine in view, by their keys as they are written."""
    table, group, found = selection.table, selection.group, {}
    settings = table.settings[group]
    for name, setting in settings_of(selection.machine).items():
        if setting.is_for_whole_table and not (setting is General.falling and table.observed):
            continue
        scopes = settings.scopes(name)
        for scope in scopes if setting is General.label else [None, *scopes]:
            key, value = table.key(setting, scope, group), settings.value(setting, scope)
            resolved = settings.entry(name, scope)
            if resolved and resolved.source == Source.BENCH:
                key = key._replace(group=resolved.group)
            if setting is General.context:
                value = context_of(table, table.groups[group])
            elif setting is General.stages:
                value = value or ()
            elif not resolved and name in selection.machine.settings:
                with suppress(InputError):  # a default that depends on the group may pass a limit
                    value = lattice_of(table, group).value(selection.machine, setting)
            found[str(key)] = _SettingInForce(key, value, _source(resolved))
    return found


def _source(resolved: ResolvedSetting | None) -> str:
    if not resolved:
        return "default"
    names = {Source.CALLER: "--set", Source.BENCH: "bench"}
    name = names.get(resolved.source, f"line {resolved.place.line}")
    return f"{name}, group" if resolved.group else name


def _nudged(setting: Setting[Any], value: Any, direction: int) -> object:
    """Return the next value up or down, or None if there is none."""
    if isinstance(setting, Switch):
        return not value
    if isinstance(setting, Whole):
        steps = [(value or 0) + direction]
    elif isinstance(setting, Number):
        stops = _NUDGE_STOPS[::direction]
        steps = [float(stop) for stop in stops if (stop - value) * direction > 1e-12]
    else:
        return None
    return next((step for step in steps if setting.within[0] <= step <= setting.within[1]), None)
