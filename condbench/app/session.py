"""The bench's state, from keys in to lines out. It knows nothing of terminals."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from condbench.app.document import Document
from condbench.app.keys import BY_KEY, KEYS, bench_hints, footer
from condbench.app.manual import Manual
from condbench.app.overlay import Overlay
from condbench.design.errors import InputError
from condbench.design.text import listed
from condbench.panels.bench import Bench
from condbench.panels.scene import Page, Scene, View
from condbench.panels.text import BAD, DIM, GOOD, Line, Size, fit, line, wrap

SPEEDS = (1, 2, 4, 8, 15, 30, 120, 600, 3_000, 30_000)  # columns a second
FRAMES_A_SECOND = 30
_STALE = " Showing the last good table: the saved file has errors."


class Session:
    def __init__(self, document: Document, view: View, size: Size) -> None:
        self.document, self.view, self.size = document, view, size
        self.overlay: Overlay | None = None
        self.manual: Manual = Manual([(key.shown, key.does) for key in KEYS])  # keeps its place
        self.request: Literal["quit", "edit"] | None = None  # for the terminal to carry out
        self._message: Line = []  # stands in for the footer until the next key
        self._playing, self._speed = False, 2
        self._sets = {document.path: document.sets}  # --set holds whenever its table is open

    # Keys in

    def press(self, key: str) -> None:
        """A character, or the name of a key."""
        self._message, overlay = [], self.overlay
        if self.request:  # the key was typed ahead, and is not for the bench
            return
        try:
            if overlay and (overlay.takes_text or key not in ("q", "x")):
                if overlay.press(key) and overlay is self.overlay:
                    self.overlay = None
            elif key in BY_KEY:
                self.do(BY_KEY[key].action)
        except InputError as error:
            cause, place, mend, _ = error.problems[0]
            if place and place.file != "settings":
                cause = f"{place.file}:{place.line}: {cause}"
            self.say(f"{cause}. {mend}", BAD)

    def paste(self, text: str) -> None:
        """Pasted text is typed into a prompt, and is never taken for commands."""
        for character in filter(str.isprintable, text[:500] if self.is_typing else ""):
            self.press(character)

    def do(self, action: Callable[["Session"], Overlay | None]) -> None:
        self.overlay = action(self) or self.overlay

    @property
    def is_typing(self) -> bool:
        return bool(self.overlay and self.overlay.takes_text)

    # Lines out

    def lines(self) -> list[Line]:
        width, height = self.size
        lines = self.above_footer(self.overlay)
        if self._message:
            *above, foot = wrap(self._message, width, 1)[:3]
            lines[max(len(lines) - len(above), 0) :] = above
        elif self.overlay:
            foot = footer(self.overlay.hints)
        elif self.document.error:
            foot = fit((_STALE, f"{BAD} reverse"), width)
        else:
            foot = footer(bench_hints(width))
        return [fit(spans, width) for spans in [*lines, foot][:height]]

    def above_footer(self, overlay: Overlay | None) -> list[Line]:
        """The bench makes room for a list, and holds still under a bare prompt."""
        below = overlay.lines(self._room)[-self._room.height :] if overlay else []
        if not (rows := self._room.height - len(below)):
            return below
        return self.bench(len(below) if len(below) > 2 else 0).lines()[:rows] + below

    def bench(self, covered: int = 0) -> Bench:
        size = Size(self._room.width, self._room.height - covered)
        return Bench(self.scene, size, self.document.error)

    def say(self, text: str, style: str = GOOD) -> None:
        self._message = line(" ", (text.replace("\n", " "), style))

    @property
    def _room(self) -> Size:
        return Size(self.size.width, self.size.height - (self.size.height > 3))

    # The view

    @property
    def scene(self) -> Scene:
        return Scene(self.document.study, self.view)

    @property
    def length(self) -> int:
        """Groups that are compared step on to the end of the longest."""
        lengths = self.document.study.lengths
        return max(lengths.values()) if self.view.page == Page.GROUPS else lengths[self.scene.group]

    @property
    def column(self) -> int:
        return min(self.view.column, self.length)

    def see(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def go(self, column: int) -> None:
        self.see(column=min(max(column, 0), self.length))

    # Play

    @property
    def pace(self) -> int:
        """How many times a second `tick` should be called."""
        return min(SPEEDS[self._speed], FRAMES_A_SECOND) * self._playing

    def play(self) -> None:
        self._playing = not self._playing
        if self._playing and self.column == self.length:
            self.go(0)

    def speed(self, way: int) -> None:
        self._speed = min(max(self._speed + way, 0), len(SPEEDS) - 1)
        self.say(f"Play goes at {SPEEDS[self._speed]:,} a second.", DIM)

    def tick(self) -> None:
        if self._playing:
            self.go(self.column + SPEEDS[self._speed] // self.pace)
            self._playing = self.column < self.length

    # The file

    def open(self, path: Path) -> None:
        if path != self.document.path:
            self.document = Document(path, self._sets.get(path, ()))
            self.view, self._playing = View(), False

    def reload(self) -> None:
        groups, group = list(self.scene.table.groups), self.scene.group
        dropped = self.document.reload()
        now = list(self.scene.table.groups)
        if group not in now:  # most likely renamed
            group = now[min(groups.index(group), len(now) - 1)]
        self.see(group=group, scroll=0)
        self._message = []
        if dropped:
            self.say(f"Your change to {listed(dropped)} no longer fits, and is undone.", BAD)

    def edit(self) -> None:
        if self.document.make_own():
            self.say(f"This is now your own copy, {self.document.path}")
        self.request, self._playing = "edit", False

    def quit(self) -> None:
        self.request = "quit"
