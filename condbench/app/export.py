"""Exports: a prompt for what to write, another for the new file's name, and the writing."""

import os
import re
import sys
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from condbench.app.dashboard import Dashboard, SceneRequest
from condbench.app.prompt import Choice, Question
from condbench.app.screen import BaseScreen
from condbench.design.errors import InputError
from condbench.engine.traces import run_groups
from condbench.formats import paths
from condbench.panels.boxes import Size
from condbench.panels.figure import MOST_GROUPS, figure_file
from condbench.panels.steps import worksheet
from condbench.panels.styled import as_svg
from condbench.panels.terminal import DIM
from condbench.panels.text import Line, as_text
from condbench.results.csv_export import runs_as_csv
from condbench.results.json_export import runs_as_json
from condbench.scenes.builder import PEERS
from condbench.scenes.handouts import worksheets
from condbench.scenes.scene import Scene, Selection
from condbench.scenes.view import COMPARISONS, Page, page_holding

ScreenLines = Callable[[], Awaitable[list[Line]]]

# What each holds, and how its file's name ends.
_FORMATS = {
    "slide": ("the plots in view, up to this column: .png, .svg or .pdf", "-slide.png"),
    "figure": ("v and w in each group, to the end: .png, .svg or .pdf", "-figure.png"),
    "worksheet": ("each group's steps, a line for each column, as text", "-steps.txt"),
    "svg": ("the screen as a picture", ".svg"),
    "text": ("the screen as plain text", "-screen.txt"),
    "csv": ("every trace of every group, in long form", ".csv"),
    "json": ("the traces, the units and every setting", ".json"),
}


def ask_export(dashboard: Dashboard, screen: BaseScreen, screen_lines: ScreenLines) -> Question:
    def ask_name(format_name: str) -> Question:
        selection = dashboard.selection
        stem = re.sub(r"[^\w.]+", "-", f"{selection.table.name} {selection.machine.name}")
        free = paths.free_path(stem, _FORMATS[format_name][1])
        title = f"save the {format_name} as a new file"
        return Question(title, take_text=partial(start, format_name), text=str(free))

    def start(format_name: str, text: str) -> None:
        """The bench is taken as it stands now, and not as it did when the prompt opened."""
        if os.path.lexists(path := paths.typed(text, bundled=False)):
            raise InputError(f"{path} is already there", mend="Give another name.")
        screen.run_worker(save(format_name, path, dashboard.request))

    async def save(format_name: str, path: Path, request: SceneRequest) -> None:
        with screen.reporting_errors():
            match format_name:
                case "slide" | "figure":
                    draw = partial(_figure, format_name == "slide", path.suffix)
                    pieces = await dashboard.with_scene(request, draw)
                case "svg":
                    pieces = [as_svg(await screen_lines(), request.size.width).encode()]
                case "text":
                    pieces = [as_text(await screen_lines()).encode()]
                case _:
                    pieces = _results(format_name, request.builder.select(request.view))
            await screen.run_in_thread(partial(paths.write_new, path, pieces))
            screen.say(f"Saved {path}")

    choices = [
        Choice(name, (holds, DIM), partial(ask_name, name)) for name, (holds, _) in _FORMATS.items()
    ]
    return Question("export", lambda: choices)


def _figure(is_slide: bool, suffix: str, scene: Selection, _: Size) -> Iterable[bytes]:
    """Return a slide of what is in view, or else the usual figure of the whole run."""
    view = replace(scene.view, group=scene.group, column=scene.column)
    most = PEERS if is_slide else MOST_GROUPS
    groups, plots = page_holding(scene.table.group_names, scene.group, most), []
    if not is_slide:
        view = replace(view, column=sys.maxsize, page=Page.PLOTS, plot=None)
    elif isinstance(scene, Scene) and view.page == Page.TESTS:
        groups = [*dict.fromkeys(test.group for test in scene.tests)] or groups
    elif isinstance(scene, Scene) and view.page not in COMPARISONS:
        groups, plots = [scene.group], [plot.name for plot in scene.plots]
    return list(figure_file(scene.table, view, groups, plots, suffix))


def _results(format_name: str, selection: Selection) -> Iterable[bytes]:
    """Yield the file, from runs of its own. Nothing is run until the first piece is asked for."""
    runs = run_groups(selection.table, selection.machine)
    if format_name == "worksheet":
        yield from (as_text([row]).encode() for row in worksheet(worksheets(runs.values())))
    else:
        write = runs_as_csv if format_name == "csv" else runs_as_json
        yield from map(str.encode, write(runs))
