"""The scoreboard as a screen, from which Enter opens any cell."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from condbench.api import load
from condbench.app.overlay import Overlay
from condbench.design.table import Table
from condbench.engine import progress
from condbench.machines import MACHINES
from condbench.panels.scene import Page, Study, remembered
from condbench.panels.scoreboard import Board, Scoreboard
from condbench.panels.text import DIM, Line, Size, block, line, window
from condbench.reader import files
from condbench.results.score import Scores, scores

if TYPE_CHECKING:
    from condbench.app.session import Session

_ARROWS = {"j": "down", "k": "up", "h": "left", "l": "right"}


class ScoreScreen(Overlay):
    hints = (("↑↓", "table"), ("←→", "machine"), ("enter", "open"), ("b", "back"))

    def __init__(self, session: "Session") -> None:
        self._session, self._document = session, session.document
        self._paths = {name: files.bundled_path(name) for name in files.bundled_names()}
        if not files.is_bundled(self._document.path):
            self._paths = {self._own_name: self._document.path} | self._paths
        self._row = list(self._paths.values()).index(self._document.path)
        self._column = list(MACHINES).index(session.scene.machine)

    def press(self, key: str) -> bool:
        key, last = _ARROWS.get(key, key), len(self._paths) - 1
        down = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10, "home": -last, "end": last}
        self._row = min(max(self._row + down.get(key, 0), 0), last)
        self._column = (self._column + {"right": 1, "left": -1}.get(key, 0)) % len(MACHINES)
        if key == "enter":
            table, machine = self._cell
            self._session.open(self._paths[table])
            self._session.see(machine=machine, page=Page.CLAIMS, scroll=0)
        return key in ("enter", "escape", "b", "backspace")

    def lines(self, size: Size) -> list[Line]:
        (table, machine), board = self._cell, Scoreboard(self._board(), size.width)
        head, body = board.head(machine), board.body((table, machine))
        rows = max(size.height - len(head) - 3, 1)
        page = window(len(body), rows, [name for name, _ in body].index(table))
        own = self._paths[table] == self._document.path
        about = (self._document.study.table if own else _bundled(table)).description[:1]
        shown = [body[at][1] for at in page]
        if below := sum(name is not None for name, _ in body[page.stop :]):
            shown.append(line((f" ↓ {below} more", DIM)))
        foot = [board.totals(), line((" ".join(["", *about]), DIM))]
        return [*head, *block(shown, rows + 1), *foot][-size.height :]

    @property
    def _cell(self) -> tuple[str, str]:
        return list(self._paths)[self._row], list(MACHINES)[self._column]

    @cached_property
    def _own_name(self) -> str:
        name = self._document.path.name
        return f"./{name}" if name in files.bundled_names() else name

    def _board(self) -> Board:
        """The open table is scored as it stands on the bench, with any changes."""
        rows = {
            name: _own_scores(self._document.study)
            if path == self._document.path
            else _bundled_scores(name)
            for name, path in progress.track(self._paths.items())
        }
        yours = {} if files.is_bundled(self._document.path) else {"Yours": [self._own_name]}
        return {theme: {n: rows[n] for n in ns} for theme, ns in (yours | files.themes()).items()}


@cache
def _bundled(name: str) -> Table:
    return load(files.bundled_path(name))


@cache
def _bundled_scores(name: str) -> Scores:
    return scores(_bundled(name), list(MACHINES))


@remembered
def _own_scores(study: Study) -> Scores:
    return scores(study.table, list(MACHINES))
