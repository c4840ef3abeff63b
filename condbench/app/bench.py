"""The bench's screen, and what each of its keys and clicks does."""

from contextlib import suppress
from functools import partial

from textual import work
from textual.app import ComposeResult, SuspendNotSupported
from textual.geometry import clamp
from textual.reactive import var
from textual.timer import Timer

from condbench.app.dashboard import Dashboard
from condbench.app.document import Document
from condbench.app.editor import run_editor
from condbench.app.keys import KEYS, bench_hints
from condbench.app.questions import QUESTIONS, nudge_setting
from condbench.app.screen import BaseScreen
from condbench.design.errors import InputError
from condbench.design.settings import General
from condbench.design.text import listed
from condbench.panels.bench import bench
from condbench.panels.terminal import BAD, DIM
from condbench.panels.text import clipped
from condbench.scenes import moves
from condbench.scenes.view import SCROLLING_PAGES, Page, View

_SPEEDS = (1, 2, 4, 8, 15, 30, 120, 600, 3_000, 30_000)  # columns a second
_TICKS_A_SECOND = 30
_POLL = 0.05  # seconds between looks at the file


class BenchScreen(BaseScreen):
    """Modules that only one key needs are imported by it, to keep the first frame quick."""

    BINDINGS = [*KEYS]

    player = var[Timer | None](None, init=False)  # while playing

    def __init__(self, document: Document, view: View) -> None:
        super().__init__()
        self.dashboard = Dashboard(document, view)
        self._speed = 4

    def compose(self) -> ComposeResult:
        yield self.dashboard
        yield from super().compose()

    def on_mount(self) -> None:
        self.set_interval(_POLL, self._follow_the_file)
        self.watch(self.dashboard, "view", self.show_hints)
        self.watch(self.dashboard, "document", self.show_hints)
        self.watch(self, "player", self.show_hints)

    def on_resize(self) -> None:
        self.dashboard.repaint()

    def hints(self) -> list[str]:
        return bench_hints(self.dashboard.selection, is_playing=bool(self.player))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A click names a unit or a group by a number, which is only good for what is shown."""
        is_outdated = action in ("select", "use_group") and self.dashboard.is_behind
        return not is_outdated and super().check_action(action, parameters)

    # Moving

    def action_move(self, name: str, direction: int = 1) -> None:
        self.dashboard.view = moves.MOVES[name](self.dashboard.selection, direction)

    def action_go(self, column: int) -> None:
        self.dashboard.view = moves.go(self.dashboard.selection, column)

    def action_turn_to(self, page: str) -> None:
        self.dashboard.update_view(page=Page(page), scroll=0)

    def action_explain(self, figure: str) -> None:
        self.dashboard.view = moves.explain_figure(self.dashboard.selection, figure)

    def action_next_plot(self) -> None:
        self.dashboard.view = moves.next_plot(self.dashboard.selection, self.dashboard.capacity)

    def action_select(self, unit: int) -> None:
        self.dashboard.update_view(unit=self.dashboard.selection.names(unit))

    def action_use_group(self, number: int) -> None:
        self.dashboard.update_view(group=self.dashboard.selection.table.group_names[number])

    def action_use_machine(self, number: int) -> None:
        machines = list(self.dashboard.builder.machines.values())
        machine = machines[number % len(machines)]
        self.dashboard.update_view(machine=machine.name)
        self.key_bar.message = clipped(machine.about, self.key_bar.free_width)

    def action_machine(self, direction: int) -> None:
        names = list(self.dashboard.builder.machines)
        self.action_use_machine(names.index(self.dashboard.selection.machine.name) + direction)

    def action_down(self, direction: int) -> None:
        selection = self.dashboard.selection
        if selection.error or selection.view.page in SCROLLING_PAGES:
            self._scroll_page(direction)
        else:
            self._next_unit(direction)

    def action_wheel(self, panel: str, direction: int) -> None:
        if panel in ("units", "lattice"):
            self._next_unit(direction)
        elif panel in ("about", "working", "claims"):
            self.action_turn_to(panel)
        elif panel == "page" and self.dashboard.view.page != Page.STEPS:
            self._scroll_page(direction)
        else:
            self.action_move("step", direction)

    def _next_unit(self, direction: int) -> None:
        dashboard, builder = self.dashboard, self.dashboard.builder
        with suppress(InputError, ValueError):  # there may be no units
            unit, units = builder.selectable_units(dashboard.selection, dashboard.capacity)
            self.action_select(moves.cycled(units, unit, direction))

    def _scroll_page(self, direction: int) -> None:
        """A comparison scrolls by choosing the next of what it compares."""
        view, error = self.dashboard.view, self.dashboard.document.error
        if view.page == Page.MACHINES and not error:
            self.action_machine(direction)
        elif view.page == Page.GROUPS and not error:
            self.action_move("group", direction)
        else:
            self.dashboard.update_view(scroll=max(view.scroll + direction, 0))

    # Playing

    def action_play(self) -> None:
        if self.player:
            self._stop_playing()
            return
        if self._is_at_the_end():
            self.action_go(0)
        self.player = self.set_interval(1 / min(self._speed, _TICKS_A_SECOND), self._tick)

    def action_speed(self, direction: int) -> None:
        at = _SPEEDS.index(self._speed) + direction
        self._speed = _SPEEDS[clamp(at, 0, len(_SPEEDS) - 1)]
        self.say(f"Play goes at {self._speed:,} a second.", DIM)
        if self.player:
            self._stop_playing()
            self.action_play()

    def _tick(self) -> None:
        self.action_go(self.dashboard.selection.column + max(self._speed // _TICKS_A_SECOND, 1))
        if self._is_at_the_end():
            self._stop_playing()

    def _is_at_the_end(self) -> bool:
        return self.dashboard.selection.column == self.dashboard.selection.length

    def _stop_playing(self) -> None:
        if self.player:
            self.player.stop()
        self.player = None

    # Prompts and other screens

    def action_ask(self, name: str) -> None:
        self.prompt.ask(QUESTIONS[name](self.dashboard))

    def action_export(self) -> None:
        from condbench.app.export import ask_export

        dashboard = self.dashboard
        self.prompt.ask(
            ask_export(dashboard, self, lambda: dashboard.with_scene(dashboard.request, bench))
        )

    async def action_scoreboard(self) -> None:
        from condbench.app.scoreboard import ScoreScreen

        await self.app.push_screen(ScoreScreen(self.dashboard))

    # Settings

    def action_running_mean(self) -> None:
        nudge_setting(self.dashboard, General.running_mean.name)

    @work(exclusive=True, group="fit")
    async def action_fit(self) -> None:
        """Lay the fitted values over the table, whenever their machine is in view."""
        from condbench.fitting.report import in_a_line
        from condbench.fitting.request import fit_in_view, settings_in_view

        document, selection = self.dashboard.document, self.dashboard.selection
        with self.reporting_errors():
            job = partial(fit_in_view, document.builder().table, selection.machine, selection.group)
            fitted = await self.run_in_thread(job)
            document.keep_fit(selection.machine.name, selection.group, settings_in_view(fitted))
            self.dashboard.mutate_reactive(Dashboard.document)
            self.say(in_a_line(fitted), "")

    # The file

    def action_edit(self) -> None:
        self._stop_playing()
        document = self.dashboard.document
        was, path = document.path, document.make_own()
        self.dashboard.repaint()
        self.say("" if path == was else f"This is now your own copy, {path}")
        try:
            # An error must not pass through `suspend`, which would then never resume.
            with self.app.suspend(), self.reporting_errors():
                run_editor(path)
        except SuspendNotSupported:
            self.say("This terminal cannot hand over to an editor.", BAD)

    def _follow_the_file(self) -> None:
        if self.dashboard.document.is_stale():
            dropped = listed(self.dashboard.reload())
            self.say(dropped and f"Your change to {dropped} no longer fits, and is undone.", BAD)
