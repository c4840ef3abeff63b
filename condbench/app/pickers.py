"""The prompts for going to a column, and for choosing a group, a machine or a table."""

from functools import partial
from pathlib import Path

from condbench.app.desk import Desk
from condbench.app.question import Choice, Question
from condbench.design.errors import InputError
from condbench.design.text import column_number, counted, quoted
from condbench.formats import paths
from condbench.panels.text import DIM
from condbench.scenes import moves


def column(desk: Desk) -> Question:
    def go(text: str) -> None:
        if (number := column_number(text)) is None:
            raise InputError(f"{quoted(text)} is not a column's number")
        desk.see(moves.go(desk.subject, number))

    return Question(f"go to a column, 0 to {desk.subject.length:,}", typed=go)


def group(desk: Desk) -> Question:
    study, choices = desk.study, []
    for name, each in study.table.groups.items():
        about = each.title.removeprefix(name).lstrip(" -–—:")
        about = about or counted(study.lengths[name], "column")
        choices.append(Choice(name, (about, DIM), partial(desk.turn, group=name)))
    return Question("choose a group", lambda: choices, current=desk.subject.group)


def machine(desk: Desk) -> Question:
    machines = desk.study.machines.items()
    choices = [
        Choice(name, (kind.about, DIM), partial(desk.turn, machine=name)) for name, kind in machines
    ]
    return Question("choose a machine", lambda: choices, current=desk.subject.machine.name)


def table(desk: Desk) -> Question:
    def choice(name: str, where: str, path: Path) -> Choice:
        return Choice(name, (where, DIM), partial(desk.open, path))

    choices = [choice(path.name, "this folder", path) for path in paths.in_this_folder("txt")]
    for theme, names in paths.themes().items():
        choices += [choice(name, theme, paths.bundled_path(name)) for name in names]
    others = (*paths.in_this_folder("rw"), *paths.in_this_folder("[ct]sv"))  # most are results
    choices += [choice(path.name, "this folder", path) for path in others]
    return Question("open a table", lambda: choices, lambda text: desk.open(paths.typed(text)))
