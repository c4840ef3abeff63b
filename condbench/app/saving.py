"""What `x` can save. Each goes to a new file in the current folder."""

import re
from collections.abc import Callable, Iterable, Iterator

from condbench.engine.run import Run
from condbench.panels.output import as_svg
from condbench.panels.scene import Scene, run_of
from condbench.panels.text import Line, plain
from condbench.reader import files
from condbench.results.export import as_csv, as_json


def exports(
    scene: Scene, screen: Callable[[], list[Line]], width: int
) -> Iterator[tuple[str, str, Callable[[], str]]]:
    """Each kind of file, what it holds, and a function that saves it and gives its name."""
    title = scene.table.name

    def runs() -> dict[str, Run]:
        found = {group: run_of(scene.study, group, scene.machine) for group in scene.table.groups}
        for run in found.values():
            run.work_out()
        return found

    def saver(suffix: str, pieces: Callable[[], Iterable[str]]) -> Callable[[], str]:
        def save() -> str:
            path = files.free_path(re.sub(r"[^\w.]+", "-", f"{title} {scene.machine}"), suffix)
            files.write_new(path, pieces())
            return str(path)

        return save

    picture = saver(".svg", lambda: [as_svg(screen(), width, title)])
    text = saver("-screen.txt", lambda: [plain(spans) + "\n" for spans in screen()])
    yield "svg", "the screen as a picture, for a slide", picture
    yield "text", "the screen as plain text", text
    yield "csv", "every trace of every group, in long form", saver(".csv", lambda: as_csv(runs()))
    yield "json", "the traces, the units and every setting", saver(".json", lambda: as_json(runs()))
