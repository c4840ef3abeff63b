"""What the bench's prompts ask: for a column, a group, a machine, a table, a setting or any."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from condbench.app.dashboard import Dashboard
from condbench.app.document import bundled_table
from condbench.app.keys import KEYS, shown
from condbench.app.prompt import Choice, Question
from condbench.design.errors import InputError, Place
from condbench.design.settings import General, plainly
from condbench.design.table import SettingKey
from condbench.design.text import column_number, counted, quoted
from condbench.formats import paths
from condbench.machines.machine import Machine
from condbench.panels.terminal import DIM
from condbench.panels.text import fit, line
from condbench.reader.names import find_machine
from condbench.reader.settings import vocabulary_of
from condbench.scenes import moves
from condbench.scenes.settings import nudged, settings_in_force


def ask_column(dashboard: Dashboard) -> Question:
    def go(text: str) -> None:
        if (number := column_number(text)) is None:
            raise InputError(f"{quoted(text)} is not a column's number")
        dashboard.view = moves.go(dashboard.selection, number)

    return Question(f"go to a column, 0 to {dashboard.selection.length:,}", take_text=go)


def ask_group(dashboard: Dashboard) -> Question:
    builder, choices = dashboard.builder, []
    for name, group in builder.table.groups.items():
        about = group.title.removeprefix(name).lstrip(" -–—:")
        about = about or counted(builder.lengths[name], "column")
        choices.append(Choice(name, (about, DIM), partial(dashboard.update_view, group=name)))
    return Question("choose a group", lambda: choices, current=dashboard.selection.group)


def ask_machine(dashboard: Dashboard) -> Question:
    def choice(machine: type[Machine]) -> Choice:
        use = partial(dashboard.update_view, machine=machine.name)
        return Choice(machine.name, (machine.about, DIM), use, lambda: machine.about)

    choices = [*map(choice, dashboard.builder.machines.values())]
    return Question("choose a machine", lambda: choices, current=dashboard.selection.machine.name)


def ask_table(dashboard: Dashboard) -> Question:
    def choice(name: str, where: str, path: Path) -> Choice:
        about = (lambda: bundled_table(path).question) if paths.is_bundled(path) else None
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
        now = dashboard.selection
        return [choice(*e) for e in settings_in_force(now.table, now.group, now.machine).values()]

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
    now = settings_in_force(selection.table, selection.group, selection.machine).get(name)
    if now and (value := nudged(now.key.setting, now.value, direction)) is not None:
        unchanged = dashboard.document.table_without(now.key)
        original = settings_in_force(unchanged, selection.group, selection.machine).get(name)
        dashboard.change_setting(now.key, "" if original and original.value == value else value)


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
