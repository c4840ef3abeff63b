"""The prompts for going to a column, opening a table and exporting."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from condbench import api
from condbench.app.overlay import Choice, Prompt
from condbench.design.errors import InputError
from condbench.design.text import column_number, quoted
from condbench.panels.svg import as_svg
from condbench.panels.text import DIM, line, plain
from condbench.reader import files
from condbench.results.export import as_csv, as_json

if TYPE_CHECKING:
    from condbench.app.session import Session


def column(session: "Session") -> Prompt:
    def go(text: str) -> None:
        if (number := column_number(text)) is None:
            raise InputError(f"{quoted(text)} is not a column's number")
        session.go(number)

    return Prompt(f"go to a column, 0 to {session.length:,}", otherwise=go)


def table(session: "Session") -> Prompt:
    def choice(name: str, where: str, path: Path) -> Choice:
        return Choice(name, line((where, DIM)), partial(session.open, path))

    choices = [choice(path.name, "this folder", path) for path in files.in_this_folder("txt")]
    for theme, names in files.themes().items():
        choices += [choice(name, theme, files.bundled_path(name)) for name in names]
    # Last, since most such files are results.
    choices += [choice(path.name, "this folder", path) for path in files.in_this_folder("[ct]sv")]
    return Prompt("open a table", choices, lambda text: session.open(files.typed(text)))


def export(session: "Session") -> Prompt:
    scene, screen = session.scene, partial(session.above_footer, session.overlay)
    runs = partial(api.run, scene.table, scene.machine)

    def save(suffix: str, pieces: Callable[[], Iterable[str]]) -> None:
        path = files.free_path(
            re.sub(r"[^\w.]+", "-", f"{scene.table.name} {scene.machine}"), suffix
        )
        files.write_new(path, pieces())
        session.say(f"Saved {path}")

    def picture() -> list[str]:
        return [as_svg(screen(), session.size.width)]

    def text() -> list[str]:
        return [plain(spans) + "\n" for spans in screen()]

    kinds = (
        ("svg", "the screen as a picture, for a slide", ".svg", picture),
        ("text", "the screen as plain text", "-screen.txt", text),
        ("csv", "every trace of every group, in long form", ".csv", lambda: as_csv(runs())),
        ("json", "the traces, the units and every setting", ".json", lambda: as_json(runs())),
    )
    choices = [
        Choice(name, line((holds, DIM)), partial(save, suffix, pieces))
        for name, holds, suffix, pieces in kinds
    ]
    return Prompt("export to a new file in this folder", choices)
