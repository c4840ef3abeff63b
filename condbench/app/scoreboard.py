"""The scoreboard as a screen. It fills in a machine at a time, and any cell can be opened."""

from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Static

from condbench.app.base import BaseScreen
from condbench.app.desk import Desk
from condbench.app.export import export
from condbench.app.question import as_rich
from condbench.app.work import Work
from condbench.design.table import Table
from condbench.formats import paths
from condbench.formats.opening import Options, open_table
from condbench.machines.machine import Machine
from condbench.panels.scoreboard import mark, scoreboard, total, total_label
from condbench.panels.text import BAD, BOLD, DIM, Line, fit, line
from condbench.results.score import Score, scores
from condbench.scenes.view import Page

_NAME_WIDTH = 27


class ScoreScreen(BaseScreen):
    BINDINGS = [
        Binding("j", "cursor('down')", "table", key_display="↑↓"),
        Binding("l", "cursor('right')", "machine", key_display="←→"),
        Binding("k", "cursor('up')", show=False),
        Binding("h", "cursor('left')", show=False),
        Binding("enter", "open", "open", priority=True),
        Binding("x", "export", "export"),
        Binding("b,escape,backspace", "app.pop_screen", "back"),
        Binding("q", "app.quit", "quit"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._machines = desk, list(desk.study.machines.values())
        self._sections = [
            {t: {n: paths.bundled_path(n) for n in ns} for t, ns in each.items()}
            for each in paths.sections()
        ]
        self._own = desk.document.path or Path(desk.subject.table.file)
        if not paths.is_bundled(self._own):
            self._sections.insert(0, {"Yours": {self._own.name: self._own}})
        self._rows: list[Path | list[Path] | None] = []  # a table, a section's total, or a theme
        self._scores: dict[type[Machine], dict[Path, Score]] = {}
        self._grid = DataTable[object](fixed_columns=1, header_height=2, cell_padding=0)

    def compose(self) -> ComposeResult:
        yield self._grid
        yield Static(id="cell")
        yield from super().compose()

    def on_mount(self) -> None:
        grid = self._grid
        grid.add_column("", width=max(_NAME_WIDTH, min(self.app.size.width // 4, 37)))
        for machine in self._machines:
            words = machine.name.replace("-", "- ", 1).split()
            grid.add_column(
                as_rich(*((word, BOLD) for word in words)), width=max(map(len, words)) + 2
            )
        for section in self._sections:
            for theme, tables in section.items():
                self._add_row(None, (theme, DIM))
                for name, path in tables.items():
                    self._add_row(path, (f" {name}", ""))
            own = [path for tables in section.values() for path in tables.values()]
            self._add_row(own, (total_label(len(own)), BOLD))
        column = self._machines.index(self._desk.subject.machine) + 1
        grid.move_cursor(row=self._rows.index(self._own), column=column)
        self.set_focus(grid)
        self._score_next()

    def lines(self) -> list[Line]:
        done = self._scores.values()
        board = [
            {t: {n: [each[p] for each in done] for n, p in own.items()} for t, own in s.items()}
            for s in self._sections
        ]
        return list(scoreboard(board, [machine.name for machine in self._scores], self.size.width))

    def on_data_table_cell_highlighted(self) -> None:
        path, machine = self._cell()
        score = self._scores.get(machine, {}).get(path) if path else None
        about = line((" ".join(self._table(path).description[:1]), DIM)) if path else []
        failed = "; ".join(score.failed) if score else ""
        said = line(("fails: ", BAD), failed) if failed else line(machine.about)
        rows = (
            fit(each, self.size.width) for each in (line((f"{machine.name} ", BOLD), said), about)
        )
        self.query_one("#cell", Static).update(as_rich(*rows))

    def on_data_table_cell_selected(self) -> None:
        self.action_open()

    async def action_cursor(self, direction: str) -> None:
        await self._grid.run_action(f"cursor_{direction}")

    async def action_export(self) -> None:
        await self.ask(export(self._desk, self))

    def action_open(self) -> None:
        path, machine = self._cell()
        if path and self.is_active:
            with self.reporting():
                if path != self._own:
                    self._desk.open(path)
                self._desk.turn(machine=machine.name, page=Page.CLAIMS, scroll=0)
                self.app.pop_screen()

    def _add_row(self, row: Path | list[Path] | None, name: tuple[str, str]) -> None:
        self._rows.append(row)
        self._grid.add_row(as_rich(name), *[""] * len(self._machines))

    def _cell(self) -> tuple[Path | None, type[Machine]]:
        row, column = self._grid.cursor_coordinate
        path, machine = self._rows[row], self._machines[max(column - 1, 0)]
        return path if isinstance(path, Path) else None, machine

    def _table(self, path: Path) -> Table:
        """The open table is scored as it stands on the bench, with any changes."""
        return self._desk.subject.table if path == self._own else _bundled(path)

    def _score_next(self, _: object = None) -> None:
        for machine in self._machines[len(self._scores) :][:1]:
            found: dict[Path, Score] = {}
            Work(self, partial(self._score, machine, found), partial(self._fill, machine, found))

    def _score(self, machine: type[Machine], found: dict[Path, Score]) -> None:
        own = [row for row in self._rows if isinstance(row, Path)]
        found.update(zip(own, scores([*map(self._table, own)], machine), strict=True))

    def _fill(self, machine: type[Machine], found: dict[Path, Score], _: object) -> None:
        self._scores[machine] = found = defaultdict(Score, found)  # it is empty after an error
        for at, row in enumerate(self._rows):
            if row:
                cell = (
                    mark(found[row])
                    if isinstance(row, Path)
                    else total(map(found.__getitem__, row))
                )
                self._grid.update_cell_at(
                    Coordinate(at, len(self._scores)), as_rich(line("  ", cell))
                )
        self.on_data_table_cell_highlighted()
        self._score_next()


@cache
def _bundled(path: Path) -> Table:
    return open_table(path, Options())
