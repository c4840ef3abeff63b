"""The export prompt: first what to write, and then the name of the new file."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from condbench.app.base import BaseScreen
from condbench.app.desk import Desk
from condbench.app.question import Choice, Question
from condbench.design.errors import InputError
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.panels.text import DIM, as_text
from condbench.scenes.scene import Selection

_KINDS = {
    "figure": ("v and w as lines on white, for a slide: .png, .svg or .pdf", "-figure.png"),
    "svg": ("the screen as a picture", ".svg"),
    "text": ("the screen as plain text", "-screen.txt"),
    "csv": ("every trace of every group, in long form", ".csv"),
    "json": ("the traces, the units and every setting", ".json"),
}


def export(desk: Desk, screen: BaseScreen) -> Question:
    def name(kind: str) -> Question:
        stem = re.sub(r"[^\w.]+", "-", f"{desk.subject.table.name} {desk.subject.machine.name}")
        free = str(paths.free_path(stem, _KINDS[kind][1]))
        return Question(f"save the {kind} as a new file", typed=partial(save, kind), text=free)

    def save(kind: str, text: str) -> None:
        """The table is taken as it stands now, and not as it did when the prompt opened."""
        if (path := paths.typed(text, bundled=False)).exists():
            raise InputError(f"{path} is already there", mend="Give another name.")
        pieces = _pieces(kind, desk.subject, screen, path)
        screen.start(lambda: paths.write_new(path, pieces()), lambda: screen.say(f"Saved {path}"))

    choices = [
        Choice(kind, (holds, DIM), partial(name, kind)) for kind, (holds, _) in _KINDS.items()
    ]
    return Question("export", lambda: choices)


def _pieces(
    kind: str, subject: Selection, screen: BaseScreen, path: Path
) -> Callable[[], Iterable[bytes]]:
    from condbench.panels.figure import figure_file
    from condbench.panels.styled import as_svg
    from condbench.results.csv_export import runs_as_csv
    from condbench.results.json_export import runs_as_json

    if kind in ("svg", "text"):
        lines = screen.lines()
        text = as_svg(lines, screen.size.width) if kind == "svg" else as_text(lines)
        return lambda: [text.encode()]
    if kind == "figure":
        view = replace(subject.view, machine=subject.machine.name)
        groups = subject.table.group_names if len(subject.table.groups) <= 8 else [subject.group]
        return partial(iter, figure_file(subject.table, view, groups, (), path.suffix))
    write = runs_as_csv if kind == "csv" else runs_as_json
    return lambda: map(str.encode, write(run_groups(subject.table, subject.machine)))
