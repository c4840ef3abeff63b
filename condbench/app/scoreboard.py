"""The scoreboard as a screen. It fills in a machine at a time, and any cell can be opened."""

import sys
from functools import partial
from pathlib import Path

from textual import work
from textual.geometry import clamp
from textual.reactive import var

from condbench.app.dashboard import Dashboard
from condbench.app.document import bundled_table
from condbench.app.export import ask_export
from condbench.app.keys import key
from condbench.app.screen import PanelScreen
from condbench.design.errors import InputError
from condbench.design.table import Table
from condbench.formats import paths
from condbench.machines.machine import Machine
from condbench.panels.boxes import Size, titled
from condbench.panels.notation import format_number
from condbench.panels.scoreboard import Scores, rows_of, scoreboard
from condbench.panels.terminal import BAD, BOLD, CURSOR, DIM
from condbench.panels.text import Line, at_most, clickable, fit, line, wrap
from condbench.results.score import Score, scores
from condbench.scenes.view import Page, window

_NAME_WIDTHS = 16, 36  # the least and the most
_HEAD_ROWS, _FOOT_ROWS = 3, 4
_LEGEND = "✓ claims hold  ✗ fail  1/2 some  ! diverges"


class ScoreScreen(PanelScreen):
    BINDINGS = [
        key("down,j", "move(1, 0)"),
        key("up,k", "move(-1, 0)"),
        key("right,l", "move(0, 1)"),
        key("left,h", "move(0, -1)"),
        key("pagedown,space", "page(1)"),
        key("pageup", "page(-1)"),
        key("tab", "more_machines(1)"),
        key("shift+tab", "more_machines(-1)"),
        key("home", f"move({-sys.maxsize}, 0)"),
        key("end", f"move({sys.maxsize}, 0)"),
        key("enter", "open"),
        key("x", "export"),
        key("b,escape,backspace", "dismiss"),
        key("question_mark", "app.manual"),
        key("q", "app.quit"),
    ]
    HINTS = ("←→ machine", "↑↓ table", "enter open", "b back", "x export", "? help", "q quit")

    cursor = var((0, 0), init=False)  # a row, and a machine's number

    def __init__(self, dashboard: Dashboard) -> None:
        super().__init__()
        self._dashboard, self._selection = dashboard, dashboard.selection
        self._open_table = dashboard.document.builder().table
        self._machines = list(dashboard.builder.machines.values())
        sections = paths.bundled_sections()
        self._open_path = dashboard.document.path or Path(self._selection.table.file)
        if not any(row.path == self._open_path for row in rows_of(sections)):
            sections.insert(0, {"Yours": {self._open_path.name: self._open_path}})
        self._rows = rows_of(sections)
        self._scores: dict[type[Machine], Scores] = {}

    def on_mount(self) -> None:
        row = [row.path for row in self._rows].index(self._open_path)
        self.cursor = row, self._machines.index(self._selection.machine)
        self._fill_in()

    def watch_cursor(self) -> None:
        self.draw()

    # Keys and clicks

    def action_move(self, rows: int, machines: int) -> None:
        row, number = self.cursor
        self.cursor = (
            clamp(row + rows, 0, len(self._rows) - 1),
            clamp(number + machines, 0, len(self._machines) - 1),
        )

    def action_wheel(self, _: str, direction: int) -> None:
        self.action_move(direction, 0)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * len(self._rows_in_view()), 0)

    def action_more_machines(self, direction: int) -> None:
        numbers = self._machines_in_view()
        number = numbers.stop if direction > 0 else numbers.start - 1
        self.cursor = self.cursor[0], number % len(self._machines)

    def action_click_cell(self, row: int, number: int) -> None:
        """The first click chooses a cell, and the second opens it."""
        if self.cursor == (row, number):
            self.action_open()
        self.cursor = row, number

    def action_open(self) -> None:
        path, machine = self._chosen()
        if path and self.is_active:
            if path != self._open_path:
                self._dashboard.open(path)
            self._dashboard.update_view(machine=machine.name, page=Page.CLAIMS, scroll=0)
            self.app.pop_screen()

    def action_export(self) -> None:
        self.prompt.ask(ask_export(self._dashboard, self, self._printed))

    def _chosen(self) -> tuple[Path | None, type[Machine]]:
        row, number = self.cursor
        return self._rows[row].path, self._machines[number]

    # Scoring

    @work
    async def _fill_in(self) -> None:
        """Start with the machines in view."""
        first = self._machines_in_view().start
        for machine in self._machines[first:] + self._machines[:first]:
            self._scores[machine] = await self.run_in_thread(partial(self._score, machine))
            self.draw()

    def _score(self, machine: type[Machine]) -> Scores:
        listed = [row.path for row in self._rows if row.path]
        try:
            return dict(zip(listed, scores([*map(self._table, listed)], machine), strict=True))
        except InputError:  # in the user's own rule
            return dict.fromkeys(listed, Score())

    def _table(self, path: Path) -> Table:
        """The open table is scored with the user's changes, but with no machine's fit."""
        return self._open_table if path == self._open_path else bundled_table(path)

    async def _printed(self) -> list[Line]:
        """Return the scores so far, as the command `score` prints them."""
        done = {each.name: self._scores[each] for each in self._machines if each in self._scores}
        return list(scoreboard(self._rows, done, self.app.size.width))

    # Drawing

    @property
    def _name_width(self) -> int:
        return clamp(self.app.size.width // 3, *_NAME_WIDTHS)

    def _rows_in_view(self) -> range:
        height = self.body_size.height - _HEAD_ROWS - _FOOT_ROWS
        return window(len(self._rows), height, self.cursor[0])

    def _machines_in_view(self) -> range:
        """Return the numbers of the page of machines that holds the cursor."""
        start, used = 0, self._name_width
        for number, machine in enumerate(self._machines):
            used += _column_width(machine)
            if used > self.app.size.width and number > start:
                if number > self.cursor[1]:
                    return range(start, number)
                start, used = number, self._name_width + _column_width(machine)
        return range(start, len(self._machines))

    def lines(self, size: Size) -> list[Line]:
        rows, numbers = self._rows_in_view(), self._machines_in_view()
        left, right = numbers.start, len(self._machines) - numbers.stop
        more = line(
            clickable(f"‹ {left} more  " if left else "", "more_machines(-1)"),
            (f"machines {left + 1}–{numbers.stop} of {len(self._machines)}", DIM),
            clickable(f"  {right} more ›" if right else "", "more_machines(1)"),
        )
        below = sum(bool(row.path) for row in self._rows[rows.stop :])
        more_below = clickable(f"↓ {below} more" if below else "", "page(1)")
        grid = [
            titled("scoreboard", size.width, more),
            *(self._heading(numbers, at) for at in range(_HEAD_ROWS - 1)),
            *(self._row_line(row, numbers) for row in rows),
            titled(more_below, size.width, (_LEGEND, DIM)),
        ]
        return grid + at_most(self._about_chosen(size.width), size.height - len(grid), size.width)

    def _heading(self, numbers: range, at: int) -> Line:
        spans = fit("", self._name_width)
        for machine in self._machines[numbers.start : numbers.stop]:
            spans += _in_column(machine, _heading_words(machine)[at], BOLD)
        return spans

    def _row_line(self, at: int, numbers: range) -> Line:
        row = self._rows[at]
        spans = fit(row.label(self._scores.values()), self._name_width)
        for number in numbers:
            found = self._scores.get(machine := self._machines[number])
            text, style = row.cell(found) if found else ("", "")
            style = CURSOR if self.cursor == (at, number) else style
            spans += clickable(_in_column(machine, text, style), f"click_cell({at}, {number})")
        return spans

    def _about_chosen(self, width: int) -> list[Line]:
        path, machine = self._chosen()
        score = self._scores.get(machine, {}).get(path) if path else None
        verdict = (score and _in_words(score)) or line(machine.about)
        question = self._table(path).question if path else ""
        return wrap(line((f"{machine.name} ", BOLD), verdict), width) + wrap((question, DIM), width)


def _in_words(score: Score) -> Line:
    """Return what a cell's mark leaves unsaid, if anything."""
    if score.failed:
        return line(("fails: ", BAD), "; ".join(score.failed))
    if score.r is not None:
        r = format_number(round(score.r, 2))
        return line(f"has r = {r}: the correlation of its v with the animals' figures")
    return [] if score.tried else line("cannot run this table, or it has no claims")


def _heading_words(machine: type[Machine]) -> tuple[str, str]:
    """Return a name on two lines, broken after its last hyphen."""
    start, hyphen, end = machine.name.rpartition("-")
    return start + hyphen, end


def _column_width(machine: type[Machine]) -> int:
    return max(*map(len, _heading_words(machine)), 5) + 1


def _in_column(machine: type[Machine], text: str, style: str) -> Line:
    return line(" ", (text.center(_column_width(machine) - 1), style))
