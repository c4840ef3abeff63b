"""Widgets that show lines of styled text: a panel, and the bar of keys."""

from collections.abc import Sequence
from itertools import groupby
from os.path import commonprefix

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from condbench.app.keys import Hint
from condbench.panels.styled import rich_style
from condbench.panels.text import (
    BOLD,
    DIM,
    Line,
    Size,
    action_at,
    clickable,
    fit,
    line,
    width_of,
    wrap,
)

Runs = list[tuple[str, str]]  # a line's text in as few styles as it can be sent in

_GAP = 2  # between hints
_MOST_MESSAGE_LINES = 4


class Panel(Widget, can_focus=True):
    """Shows the lines of one panel, and repaints only those that change.

    Clicks and the wheel run actions of its owner, which is the screen unless another is given.
    It can take the focus, so that a click on it closes a prompt.
    """

    def __init__(self, name: str, owner: Widget | None = None) -> None:
        super().__init__(id=name)
        self._owner = owner
        self._lines: Sequence[Line] = ()
        self._runs: list[Runs] = []
        self._fitted: Size | None = None
        self.display = False

    def show(self, size: Size | None = None, lines: Sequence[Line] = ()) -> int:
        """Return about how many cells must be sent. With no size, the panel is hidden."""
        old, self._lines, self._runs = self._runs, lines, [*map(_runs, lines)]
        if size != self._fitted:
            self._fitted, self.display = size, size is not None
            self.styles.width, self.styles.height = size or (0, 0)
            self.refresh()
            return size.width * size.height if size else 0
        # Textual sends a line from the widget's left edge to the end of what is refreshed.
        pairs = enumerate(zip(old, self._runs, strict=True))
        if regions := [Region(0, y, _last_change(a, b), 1) for y, (a, b) in pairs if a != b]:
            self.refresh(*regions)
        return sum(region.width for region in regions)

    def render_line(self, y: int) -> Strip:
        runs = self._runs[y] if y < len(self._runs) else []
        strip = Strip([Segment(text, rich_style(style)) for text, style in runs])
        return strip.adjust_cell_length(self._fitted.width if self._fitted else 0, rich_style(""))

    async def on_click(self, event: events.Click) -> None:
        if event.y < len(self._lines) and (action := action_at(self._lines[event.y], event.x)):
            await self._run(action)

    async def on_mouse_scroll_down(self) -> None:
        await self._run(f"wheel('{self.id}', 1)")

    async def on_mouse_scroll_up(self) -> None:
        await self._run(f"wheel('{self.id}', -1)")

    async def _run(self, action: str) -> None:
        await (self._owner or self.screen).run_action(action)


def _runs(spans: Line) -> Runs:
    by_style = groupby(spans, lambda span: span.style)
    runs = [("".join([span.text for span in alike]), style) for style, alike in by_style]
    return [*runs[:-1], (runs[-1][0].rstrip(), "")] if runs and not runs[-1][1] else runs


def _last_change(old: Runs, new: Runs) -> int:
    """Return how many cells it takes to reach the end of the last one that differs."""
    widths = [cell_len("".join([text for text, _ in runs])) for runs in (old, new)]
    if widths[0] != widths[1]:
        return max(widths)
    for (was, old_style), (text, style) in zip(reversed(old), reversed(new), strict=False):
        alike = commonprefix([was[::-1], text[::-1]]) if style == old_style else ""  # noqa: RUF071
        widths[0] -= cell_len(alike)
        if not alike == was[::-1] == text[::-1]:
            break
    return widths[0]


class KeyBar(Panel, can_focus=False):
    """As many hints as fit, or else a message. The hints that are always kept stand at the end."""

    hints = var[Sequence[Hint]]((), init=False)  # the most useful first
    message = var[Line]([], init=False)
    progress = var[float | None](None, init=False)

    def __init__(self) -> None:
        super().__init__("keys")

    def on_mount(self) -> None:
        for name in ("hints", "message", "progress"):
            self.watch(self, name, self.draw, init=False)

    @property
    def room(self) -> int:
        """The width of a message that leaves the bar on one line."""
        return max(self.app.size.width - width_of(self._kept_hints()) - _GAP, 0)

    def draw(self) -> None:
        width, kept = max(self.app.size.width, 1), self._kept_hints()
        working = [] if self.progress is None else line((f"working {self.progress:.0%}  ", BOLD))
        if width_of(self.message) > self.room:
            above, middle = wrap(self.message, width)[:_MOST_MESSAGE_LINES], []
        else:
            above, middle = [], self.message or self._other_hints(self.room - width_of(working))
        lines = [*above, fit(working + middle, max(width - width_of(kept), 0)) + kept]
        self.show(Size(width, len(lines)), lines)

    def _kept_hints(self) -> Line:
        """Return them without their words, if those do not fit."""
        kept = [hint for hint in self.hints if hint.is_kept]
        whole = _spaced([_hint(hint) for hint in kept], _GAP)
        if width_of(whole) <= self.app.size.width:
            return whole
        return _spaced([_hint(hint._replace(word="")) for hint in kept], 1)

    def _other_hints(self, room: int) -> Line:
        parts = [_hint(hint) for hint in self.hints if not hint.is_kept]
        while parts and width_of(_spaced(parts, _GAP)) > room:
            parts.pop()
        return _spaced(parts, _GAP)


def _hint(hint: Hint) -> Line:
    """A click on a hint presses its key."""
    spans = line((hint.shown or hint.key, BOLD), (f" {hint.word}".rstrip(), DIM))
    return clickable(spans, f"app.simulate_key('{hint.key}')")


def _spaced(parts: Sequence[Line], gap: int) -> Line:
    return line(*(line(" " * gap, part) for part in parts))[1:]
