"""A widget that shows the lines of one panel, and repaints only the lines that change."""

from itertools import groupby
from os.path import commonprefix

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from condbench.panels.bench import Slot
from condbench.panels.styled import rich_style
from condbench.panels.text import CURSOR, TITLE, Line, Size, action_at

Runs = list[tuple[str, str]]  # a line's text in as few styles as it can be sent in


class Panel(Widget, can_focus=True):
    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self._lines: list[Line] = []
        self._runs: list[Runs] = []
        self._fitted: Size | None = None
        self.display = False

    def show(self, slot: Slot | None) -> int:
        """Gives about how many cells must be sent."""
        old, self._lines = self._runs, slot.lines() if slot else []
        self._runs = [*map(_runs, self._lines)]
        if (size := slot and slot.size) != self._fitted:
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
        if y == 0 and self.has_focus:
            runs = [(text, CURSOR if style == TITLE else style) for text, style in runs]
        strip = Strip([Segment(text, rich_style(style)) for text, style in runs])
        return strip.adjust_cell_length(self.size.width, rich_style(""))

    async def on_click(self, event: events.Click) -> None:
        if event.y < len(self._lines) and (action := action_at(self._lines[event.y], event.x)):
            await self.screen.run_action(action)

    async def on_mouse_scroll_down(self) -> None:
        await self.screen.run_action(f"wheel('{self.id}', 1)")

    async def on_mouse_scroll_up(self) -> None:
        await self.screen.run_action(f"wheel('{self.id}', -1)")


def _runs(spans: Line) -> Runs:
    by_style = groupby(spans, lambda span: span.style)
    runs = [("".join([span.text for span in alike]), style) for style, alike in by_style]
    return [*runs[:-1], (runs[-1][0].rstrip(), "")] if runs and not runs[-1][1] else runs


def _last_change(old: Runs, new: Runs) -> int:
    """How many cells it takes to reach the end of the last one that differs."""
    widths = [cell_len("".join([text for text, _ in runs])) for runs in (old, new)]
    if widths[0] != widths[1]:
        return max(widths)
    for (was, old_style), (text, style) in zip(reversed(old), reversed(new), strict=False):
        alike = commonprefix([was[::-1], text[::-1]]) if style == old_style else ""  # noqa: RUF071
        widths[0] -= cell_len(alike)
        if not alike == was[::-1] == text[::-1]:
            break
    return widths[0]
