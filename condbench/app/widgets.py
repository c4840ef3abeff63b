"""Widgets that show lines of styled text: a panel, and the bar of keys."""

from collections.abc import Sequence
from itertools import groupby, takewhile

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from condbench.panels.boxes import Size
from condbench.panels.styled import rich_style
from condbench.panels.terminal import BOLD, DIM
from condbench.panels.text import Line, action_at, clickable, fit, line, width_of, wrap

Runs = list[tuple[str, str]]  # a line's text in as few styles as it can be sent in

_MOST_MESSAGE_LINES = 4
# The key that a click on a hint presses, where Textual's name for it is not the one shown.
_KEY_NAMES = {
    "←→": "right",
    "↑↓": "down",
    "[]": "right_square_bracket",
    "+-": "plus",
    "<>": "greater_than_sign",
    "/": "slash",
    "?": "question_mark",
    "esc": "escape",
}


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
    old_width, width = (cell_len("".join([text for text, _ in runs])) for runs in (old, new))
    if old_width != width:
        return max(old_width, width)
    for (old_text, old_style), (text, style) in zip(reversed(old), reversed(new), strict=False):
        if style != old_style:
            break
        if text != old_text:
            pairs = zip(reversed(old_text), reversed(text), strict=False)
            alike = takewhile(lambda pair: pair[0] == pair[1], pairs)
            return width - cell_len("".join([character for character, _ in alike]))
        width -= cell_len(text)
    return width


class KeyBar(Panel, can_focus=False):
    """A message, or else as many hints as fit. The last two hints are always kept, at the end."""

    hints = var[Sequence[str]]((), init=False)  # such as "←→ step"
    message = var[Line]([], init=False)
    progress = var[float | None](None, init=False)

    def on_mount(self) -> None:
        for name in ("hints", "message", "progress"):
            self.watch(self, name, self.draw, init=False)

    @property
    def free_width(self) -> int:
        """The width of the longest message that leaves the bar on one line."""
        return max(self.app.size.width - width_of(_hint_line(self.hints[-2:])) - 2, 0)

    def draw(self) -> None:
        width, kept = max(self.app.size.width, 1), _hint_line(self.hints[-2:])
        if width_of(kept) > width:
            kept = line(" ".join(hint.split()[0] for hint in self.hints[-2:]))
        above: list[Line] = []
        left = [] if self.progress is None else line((f"working {self.progress:.0%}  ", BOLD))
        if width_of(self.message) > self.free_width:
            above = wrap(self.message, width)[:_MOST_MESSAGE_LINES]
        else:
            left += self.message or _most_hints(self.hints[:-2], self.free_width - width_of(left))
        lines = [*above, fit(left, max(width - width_of(kept), 0)) + kept]
        self.show(Size(width, len(lines)), lines)


def _most_hints(hints: Sequence[str], width: int) -> Line:
    longest_first = (_hint_line(hints[:count]) for count in range(len(hints), 0, -1))
    return next((spans for spans in longest_first if width_of(spans) <= width), [])


def _hint_line(hints: Sequence[str]) -> Line:
    spans: Line = []
    for key, _, does in (hint.partition(" ") for hint in hints):
        press = f"app.simulate_key('{_KEY_NAMES.get(key, key)}')"
        spans += line("  " if spans else "", clickable(line((key, BOLD), (f" {does}", DIM)), press))
    return spans
