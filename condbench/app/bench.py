"""The bench's screen: a widget for each panel, the keys, and what each key and click does."""

from contextlib import suppress

from textual.app import ComposeResult, SuspendNotSupported
from textual.containers import Horizontal
from textual.timer import Timer

from condbench.app import editor, pickers
from condbench.app.base import BaseScreen
from condbench.app.desk import Desk
from condbench.app.document import Document
from condbench.app.export import export
from condbench.app.keys import BINDINGS
from condbench.app.painter import Painter
from condbench.app.panel import Panel
from condbench.app.settings import settings
from condbench.design.errors import InputError
from condbench.design.settings import General
from condbench.design.table import SettingKey
from condbench.design.text import listed
from condbench.engine.lattice import lattice_of
from condbench.panels.bench import ROWS
from condbench.panels.pages import page_lines
from condbench.panels.text import BAD, DIM, Line
from condbench.scenes import moves
from condbench.scenes.view import Page, View

SPEEDS = (1, 2, 4, 8, 15, 30, 120, 600, 3_000, 30_000)  # columns a second
_TICKS_A_SECOND = 30
_POLL = 0.05  # seconds between looks at the file


class Row(Horizontal):
    BLANK = True  # only its panels are drawn


class BenchScreen(BaseScreen):
    BINDINGS = BINDINGS
    AUTO_FOCUS = ""

    def __init__(self, document: Document, view: View) -> None:
        super().__init__()
        self.desk = Desk(document, view, lambda: self.painter.request())
        self.painter = Painter(self, self.desk)
        self._player: Timer | None = None
        self._speed = SPEEDS.index(4)

    def compose(self) -> ComposeResult:
        for row in ROWS:
            yield Row(*map(Panel, row))
        yield from super().compose()

    def on_mount(self) -> None:
        self.set_interval(_POLL, self._follow_the_file)

    def on_resize(self) -> None:
        self.painter.request()

    def lines(self) -> list[Line]:
        return self.painter.lines()

    # Moving

    def action_move(self, name: str, direction: int = 1) -> None:
        with self.reporting():
            self.desk.see(getattr(moves, name)(self.desk.subject, direction))

    def action_go(self, column: int) -> None:
        self.desk.see(moves.go(self.desk.subject, column))

    def action_turn_to(self, page: str) -> None:
        self.desk.turn(page=Page(page), scroll=0)

    def action_next_plot(self) -> None:
        with self.reporting():
            self.desk.see(moves.next_plot(self.desk.subject, self.painter.room))

    def action_select(self, unit: int) -> None:
        channels = lattice_of(self.desk.subject.table, self.desk.subject.group).columns.channels
        self.desk.turn(unit=channels.members(unit))

    def action_down(self, direction: int) -> None:
        is_text = self.desk.document.error or self.desk.view.page in (Page.CLAIMS, Page.ABOUT)
        self.action_wheel("page" if is_text else "units", direction)

    def action_wheel(self, panel: str, direction: int) -> None:
        page = self.query_one("#page", Panel)
        if panel in ("units", "lattice"):
            with suppress(InputError, ValueError):  # there may be no units
                unit, units = self.desk.study.selection(self.desk.subject, self.painter.room)
                self.action_select(moves.turned(units, unit, direction))
        elif panel in ("about", "working", "claims"):
            self.action_turn_to(panel)
        elif panel != "page":
            self.action_move("step", direction)
        elif self.desk.view.page == Page.MACHINES and not self.desk.document.error:
            self.action_machine(direction)
        elif self.desk.view.page == Page.GROUPS and not self.desk.document.error:
            self.action_move("group", direction)
        elif self.painter.scene:
            most = len(page_lines(self.painter.scene, self.size.width)) - page.size.height + 1
            self.desk.turn(scroll=max(min(self.desk.view.scroll + direction, most), 0))

    def action_use_group(self, number: int) -> None:
        self.desk.turn(group=self.desk.subject.table.group_names[number])

    def action_use_machine(self, number: int) -> None:
        machines = list(self.desk.study.machines.values())
        machine = machines[number % len(machines)]
        self.desk.turn(machine=machine.name)
        self.say(f"{machine.name}: {machine.about}", "")

    def action_machine(self, direction: int) -> None:
        now = list(self.desk.study.machines).index(self.desk.subject.machine.name)
        self.action_use_machine(now + direction)

    def action_running_mean(self) -> None:
        at, setting = self.desk.subject, General.running_mean
        self.desk.change(SettingKey(setting), not at.table.settings[at.group].value(setting))

    # Playing

    def action_play(self) -> None:
        if self._player:
            self._stop_playing()
            return
        if self.desk.subject.column == self.desk.subject.length:
            self.action_go(0)
        self._player = self.set_interval(1 / min(SPEEDS[self._speed], _TICKS_A_SECOND), self._tick)

    def action_speed(self, direction: int) -> None:
        self._speed = min(max(self._speed + direction, 0), len(SPEEDS) - 1)
        self.say(f"Play goes at {SPEEDS[self._speed]:,} a second.", DIM)
        if self._player:
            self._stop_playing()
            self.action_play()

    def _tick(self) -> None:
        self.action_go(self.desk.subject.column + max(SPEEDS[self._speed] // _TICKS_A_SECOND, 1))
        if self.desk.subject.column == self.desk.subject.length:
            self._stop_playing()

    def _stop_playing(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None

    # Prompts and other screens

    async def action_ask(self, name: str) -> None:
        with self.reporting():
            others = {"settings": settings, "export": lambda desk: export(desk, self)}
            await self.ask((others.get(name) or getattr(pickers, name))(self.desk))

    async def action_show(self, name: str) -> None:
        from condbench.app import manual, scoreboard  # their widgets are slow to import

        if name == "scoreboard":
            await self.app.push_screen(scoreboard.ScoreScreen(self.desk))
            return
        if not self.app.is_screen_installed(name):  # so that it keeps its place
            self.app.install_screen(manual.ManualScreen(), name)
        await self.app.push_screen(name)

    def action_fit(self) -> None:
        """The fitted values are laid over the table, so that the plots show them."""
        from condbench.fitting.fit import Fit, fit_machines
        from condbench.fitting.report import in_a_line

        document, at, fits = self.desk.document, self.desk.subject, list[Fit]()

        def fit() -> None:
            fitted = fit_machines(at.table, [at.machine], groups=[at.group])
            fits.extend(fitted.by_machine[at.machine.name])

        def show() -> None:
            with self.reporting():
                for head, value in fits[0].values.items() if document is self.desk.document else ():
                    self.desk.change(head._replace(group=at.group), float(f"{value:.4g}"))
                self.say(in_a_line(fits[0]), "")

        self.start(fit, show)

    # The file

    def action_edit(self) -> None:
        self._stop_playing()
        failure = None
        with self.reporting():
            was, path = self.desk.document.path, self.desk.document.make_own()
            self.say("" if path == was else f"This is now your own copy, {path}")
            try:
                with self.app.suspend():
                    failure = editor.edit(path)
            except SuspendNotSupported:
                failure = "This terminal cannot hand over to an editor."
        if failure:
            self.say(failure, BAD)
        self.painter.request()

    def _follow_the_file(self) -> None:
        if self.desk.document.is_stale():
            dropped = listed(self.desk.reload())
            self.say(dropped and f"Your change to {dropped} no longer fits, and is undone.", BAD)
