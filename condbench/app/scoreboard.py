"""The scoreboard as a screen. It fills in a machine at a time, and any cell can be opened."""

from functools import cache, partial
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Static

from condbench.app.dashboard import Dashboard
from condbench.app.export import ask_export
from condbench.app.keys import HELP, QUIT, Hint, key
from condbench.app.prompt import as_rich
from condbench.app.screen import BaseScreen
from condbench.design.errors import InputError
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
        key("down,j", "grid('cursor_down')"),
        key("up,k", "grid('cursor_up')"),
        key("right,l", "grid('cursor_right')"),
        key("left,h", "grid('cursor_left')"),
        key("pagedown", "grid('page_down')"),
        key("pageup", "grid('page_up')"),
        key("enter", "open"),
        key("x", "export"),
        key("b,escape,backspace", "dismiss"),
        key("question_mark", "app.manual"),
        key("q", "app.quit"),
    ]
    HINTS = (
        Hint("right", "machine", "←→"),
        Hint("down", "table", "↑↓"),
        Hint("enter", "open"),
        Hint("b", "back"),
        Hint("x", "export"),
        HELP,
        QUIT,
    )

    def __init__(self, dashboard: Dashboard) -> None:
        super().__init__()
        self._dashboard, self._selection = dashboard, dashboard.selection
        self._machines = list(dashboard.document.builder.machines.values())
        self._sections = paths.bundled_sections()
        self._open_path = dashboard.document.path or Path(self._selection.table.file)
        if not paths.is_bundled(self._open_path):
            self._sections.insert(0, {"Yours": {self._open_path.name: self._open_path}})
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
            heading = as_rich(*((word, BOLD) for word in words))
            grid.add_column(heading, width=max(map(len, words)) + 2)
        for section in self._sections:
            for theme, tables in section.items():
                self._add_row(None, (theme, DIM))
                for name, path in tables.items():
                    self._add_row(path, (f" {name}", ""))
            totalled = [path for tables in section.values() for path in tables.values()]
            self._add_row(totalled, (total_label(len(totalled)), BOLD))
        column = self._machines.index(self._selection.machine) + 1
        grid.move_cursor(row=self._rows.index(self._open_path), column=column)
        self.set_focus(grid)
        self._fill_in()

    def on_data_table_cell_highlighted(self) -> None:
        self._describe_cell()

    async def on_data_table_cell_selected(self) -> None:
        await self.run_action("open")

    async def action_grid(self, action: str) -> None:
        await self._grid.run_action(action)

    def action_export(self) -> None:
        self.prompt.ask(ask_export(self._dashboard, self, self._lines))

    def action_open(self) -> None:
        path, machine = self._cell()
        if path and self.is_active:
            if path != self._open_path:
                self._dashboard.open(path)
            self._dashboard.update_view(machine=machine.name, page=Page.CLAIMS, scroll=0)
            self.app.pop_screen()

    def _add_row(self, row: Path | list[Path] | None, name: tuple[str, str]) -> None:
        self._rows.append(row)
        self._grid.add_row(as_rich(name), *[""] * len(self._machines))

    def _cell(self) -> tuple[Path | None, type[Machine]]:
        """Return the table, if the cursor is on one, and the machine."""
        row, column = self._grid.cursor_coordinate
        path, machine = self._rows[row], self._machines[max(column - 1, 0)]
        return path if isinstance(path, Path) else None, machine

    def _describe_cell(self) -> None:
        path, machine = self._cell()
        score = self._scores.get(machine, {}).get(path) if path else None
        failed = "; ".join(score.failed) if score else ""
        verdict = line(("fails: ", BAD), failed) if failed else line(machine.about)
        about = " ".join(self._table(path).description[:1]) if path else ""
        rows = line((f"{machine.name} ", BOLD), verdict), line((about, DIM))
        self.query_one("#cell", Static).update(as_rich(*(fit(r, self.size.width) for r in rows)))

    def _table(self, path: Path) -> Table:
        """The open table is scored as it stands on the bench, with any changes."""
        return self._selection.table if path == self._open_path else _bundled(path)

    @work
    async def _fill_in(self) -> None:
        for column, machine in enumerate(self._machines, 1):
            found = self._scores[machine] = await self.run_in_thread(partial(self._score, machine))
            for at, row in enumerate(self._rows):
                if row:
                    cell = (
                        mark(found[row]) if isinstance(row, Path) else total(found[p] for p in row)
                    )
                    self._grid.update_cell_at(Coordinate(at, column), as_rich(line("  ", cell)))
            self._describe_cell()

    def _score(self, machine: type[Machine]) -> dict[Path, Score]:
        listed = [row for row in self._rows if isinstance(row, Path)]
        try:
            return dict(zip(listed, scores([*map(self._table, listed)], machine), strict=True))
        except InputError:  # in the user's own rule
            return dict.fromkeys(listed, Score())

    async def _lines(self) -> list[Line]:
        """Return the scores so far, as `score` prints them."""
        done = self._scores.values()
        board = [
            {t: {n: [each[p] for each in done] for n, p in own.items()} for t, own in s.items()}
            for s in self._sections
        ]
        return list(scoreboard(board, [machine.name for machine in self._scores], self.size.width))


@cache
def _bundled(path: Path) -> Table:
    return open_table(path, Options())
