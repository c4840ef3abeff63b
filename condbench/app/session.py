"""The bench's state and what each key does to it. It knows nothing of terminals."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from condbench.app.document import Document
from condbench.app.keys import BY_KEY, HINTS, KEYS, Key, footer
from condbench.app.manual import Manual
from condbench.app.overlay import Choice, Overlay, Prompt
from condbench.app.saving import exports
from condbench.app.scores import ScoreScreen
from condbench.app.settings import SettingsPrompt
from condbench.design.errors import InputError
from condbench.design.settings import General, plainly
from condbench.design.table import Source
from condbench.design.text import listed, quoted
from condbench.machines import MACHINES
from condbench.panels.bench import TABS, Bench
from condbench.panels.scene import Page, Scene, View
from condbench.panels.text import BAD, DIM, GOOD, Line, Size, block, fit, line, wrap
from condbench.reader import files
from condbench.reader.entries import ORIGINS

T = TypeVar("T")

SPEEDS = (1, 2, 4, 8, 15, 30, 120, 600, 3_000, 30_000)  # columns a second
FRAMES_A_SECOND = 30
_STALE = " Showing the last good table: the saved file has errors."


class Session:
    def __init__(self, document: Document, view: View, size: Size) -> None:
        self.document, self.view, self.size = document, view, size
        self.overlay: Overlay | None = None
        self.message: Line = []  # stands in for the footer until the next key
        self.request: Literal["quit", "edit"] | None = None  # for the terminal to carry out
        self.playing, self._speed = False, 2
        self._manual = Manual()  # keeps its place

    def press(self, key: str) -> None:
        """A character, or the name of a key."""
        self.message, overlay = [], self.overlay
        try:
            if overlay and (overlay.takes_text or key not in ("q", "x")):
                overlay.press(key)
                if overlay.done and overlay is self.overlay:
                    self.overlay = None
            elif key in BY_KEY:
                self._do(BY_KEY[key])
        except InputError as error:
            self._complain(error)

    def paste(self, text: str) -> None:
        """Pasted text is typed into a prompt, and is never taken for commands."""
        for character in text[:500] if self.is_typing else "":
            self.press(character if character.isprintable() else "")

    @property
    def is_typing(self) -> bool:
        return bool(self.overlay and self.overlay.takes_text)

    def lines(self) -> list[Line]:
        width, height = self.size
        rows = height - (height > 3)
        lines = self._screen(self.overlay, Size(width, rows))
        if self.message:
            *above, foot = wrap(self.message, width, 1)[:3]
            lines[max(rows - len(above), 0) :] = above
        elif self.document.error and not self.overlay:
            foot = fit((_STALE, f"{BAD} reverse"), width)
        else:
            foot = footer(self.overlay.hints if self.overlay else HINTS, width)
        return [fit(spans, width) for spans in [*lines, foot][:height]]

    def say(self, text: str, style: str = GOOD) -> None:
        self.message = line(" ", (text.replace("\n", " "), style))

    @property
    def scene(self) -> Scene:
        return Scene(self.document.study, self.view)

    @property
    def pace(self) -> int:
        """How many times a second `tick` should be called."""
        return min(SPEEDS[self._speed], FRAMES_A_SECOND) * self.playing

    def tick(self) -> None:
        if self.playing:
            self.step(SPEEDS[self._speed] // self.pace)
            self.playing = self.view.column < self._length

    def reload(self) -> None:
        groups, group = list(self.scene.table.groups), self.scene.group
        dropped = self.document.reload()
        now = list(self.scene.table.groups)
        if group not in now:  # most likely renamed
            group = now[min(groups.index(group), len(now) - 1)]
        self._see(group=group, scroll=0)
        self.message = []
        if dropped:
            self.say(f"Your change to {listed(dropped)} no longer fits, and is undone.", BAD)

    def _complain(self, error: InputError) -> None:
        cause, place, mend = error.problems[0]
        where = (
            f"{place.file}:{place.line}: " if place and place.file != ORIGINS[Source.BENCH] else ""
        )
        self.say(f"{where}{cause}. {mend}", BAD)

    def _screen(self, overlay: Overlay | None, size: Size) -> list[Line]:
        below = overlay.lines(size)[-size.height :] if overlay else []
        if (rows := size.height - len(below)) <= 0:
            return below
        return (
            block(Bench(self.scene, Size(size.width, rows), self.document.error).lines(), rows)
            + below
        )

    def _do(self, key: Key) -> None:
        getattr(self, key.action)(*key.args)

    def _see(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    @property
    def _length(self) -> int:
        """Groups that are compared step on to the end of the longest."""
        lengths = self.document.study.lengths
        return max(lengths.values()) if self.view.page == Page.GROUPS else lengths[self.scene.group]

    # Moving through the columns

    def go(self, column: int) -> None:
        self._see(column=min(max(column, 0), self._length))

    def step(self, columns: int) -> None:
        self.go(min(self.view.column, self._length) + columns)

    def page(self, way: int) -> None:
        self.step(way * max(self._length // 20, 10))

    def last(self) -> None:
        self.go(self._length)

    def stage(self, way: int) -> None:
        ends, column = self.scene.run.columns.ends, self.scene.column
        at = int(ends.searchsorted(column, "right" if way > 0 else "left")) - (way < 0)
        self.go(int(ends[min(at, len(ends) - 1)]) if at >= 0 else min(column, 1))

    def play(self) -> None:
        self.playing = not self.playing
        if self.playing and self.view.column >= self._length:
            self.go(0)

    def speed(self, way: int) -> None:
        self._speed = min(max(self._speed + way, 0), len(SPEEDS) - 1)
        self.say(f"Play goes at {SPEEDS[self._speed]:,} a second.", DIM)

    # Choosing what to look at

    def select(self, way: int) -> None:
        scene = self.scene
        bench = Bench(scene, Size(self.size.width, self.size.height - 1), self.document.error)
        if scene.refusal and not bench.comparing:
            return
        if self.document.error or self.view.page in (Page.CLAIMS, Page.ABOUT):
            self._see(scroll=min(max(self.view.scroll + way, 0), bench.most_scroll))
        elif units := bench.units:
            unit = _turned(units, scene.unit, way)
            self._see(unit=scene.run.columns.channels.members(unit))

    def every_unit(self) -> None:
        self._see(every_unit=not self.view.every_unit)

    def group(self, way: int) -> None:
        self._see(group=_turned(list(self.scene.table.groups), self.scene.group, way))

    def machine(self, way: int) -> None:
        self._use_machine(_turned(list(MACHINES), self.scene.machine, way))

    def _use_machine(self, name: str) -> None:
        self._see(machine=name)
        self.say(f"{name}: {MACHINES[name].about}", "")

    def tab(self, way: int) -> None:
        page = self.view.page
        self._see(page=_turned(TABS, page, way) if page in TABS else Page.PLOTS, scroll=0)

    def compare(self) -> None:
        first = Page.GROUPS if len(self.scene.table.groups) > 1 else Page.MACHINES
        following = {Page.GROUPS: Page.MACHINES, Page.MACHINES: Page.PLOTS}
        self._see(page=following.get(self.view.page, first))

    def back(self) -> None:
        self._see(page=Page.PLOTS, every_unit=False)

    def running_mean(self) -> None:
        shown = self.scene.table.settings[self.scene.group].value(General.running_mean)
        self.document.change(General.running_mean.name, plainly(not shown))

    # Prompts and screens

    def ask_column(self) -> None:
        def go(text: str) -> None:
            if not re.fullmatch(r"[0-9][0-9,_ ]{0,20}", text):
                raise InputError(f"{quoted(text)} is not a column's number")
            self.go(int(re.sub("[,_ ]", "", text)))

        self.overlay = Prompt(f"go to a column, 0 to {self._length:,}", otherwise=go)

    def ask_settings(self) -> None:
        self.overlay = SettingsPrompt(self.document, lambda: self.scene, self._use_machine)

    def ask_table(self) -> None:
        def choice(name: str, where: str, path: Path) -> Choice:
            return Choice(name, line((where, DIM)), partial(self._open, path))

        choices = [choice(path.name, "this folder", path) for path in files.in_this_folder("txt")]
        for theme, names in files.themes().items():
            choices += [choice(name, theme, files.bundled_path(name)) for name in names]
        choices += [choice(p.name, "this folder", p) for p in files.in_this_folder("[ct]sv")]
        self.overlay = Prompt("open a table", choices, lambda text: self._open(files.typed(text)))

    def _open(self, path: Path, machine: str | None = None) -> None:
        if path != self.document.path:
            self.document, self.view, self.playing = Document(path), View(), False
        self._see(machine=machine)

    def ask_export(self) -> None:
        def take(save: Any) -> None:
            self.say(f"Saved {save()}")

        screen = partial(self._screen, self.overlay, Size(self.size.width, self.size.height - 1))
        choices = [
            Choice(name, line((holds, DIM)), partial(take, save))
            for name, holds, save in exports(self.scene, screen, self.size.width)
        ]
        self.overlay = Prompt("export to a new file in this folder", choices)

    def ask_command(self) -> None:
        choices = [Choice(key.does, line((key.shown, DIM)), partial(self._do, key)) for key in KEYS]
        self.overlay = Prompt("commands", choices)

    def scoreboard(self) -> None:
        def choose(path: Path, machine: str) -> None:
            self._open(path, machine)
            self._see(page=Page.CLAIMS, scroll=0)

        self.overlay = ScoreScreen(self.document, self.scene.machine, choose)

    def manual(self) -> None:
        self._manual.done, self.overlay = False, self._manual

    def edit(self) -> None:
        self.playing = False
        if self.document.make_own():
            self.say(f"This is now your own copy, {self.document.path}")
        self.request = "edit"

    def quit(self) -> None:
        self.request = "quit"


def _turned(items: Sequence[T], item: T, way: int) -> T:
    return items[(items.index(item) + way) % len(items)]
