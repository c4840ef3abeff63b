"""A widget that shows the lines of one panel, and repaints only the cells that change."""

from itertools import zip_longest

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from condbench.panels.bench import Slot
from condbench.panels.styled import segments
from condbench.panels.text import CURSOR, TITLE, Line, Span, action_at, fit, width_of


class Panel(Widget, can_focus=True):
    def __init__(self, name: str) -> None:
        super().__init__(id=name)
        self.lines: list[Line] = []
        self.display = False

    def show(self, slot: Slot | None) -> int:
        """Gives how many cells have changed."""
        self.display = slot is not None
        old, self.lines = (
            self.lines,
            [fit(each, slot.size.width) for each in slot.lines()] if slot else [],
        )
        if slot and (len(old), width_of(old[0]) if old else 0) != slot.size[::-1]:
            self.styles.width, self.styles.height = slot.size
            self.refresh()
            return slot.size.width * slot.size.height
        changed = [_changed(y, *pair) for y, pair in enumerate(zip(old, self.lines, strict=False))]
        if regions := [region for region in changed if region]:
            self.refresh(*regions)
        return sum(region.width for region in regions)

    def render_line(self, y: int) -> Strip:
        spans = self.lines[y] if y < len(self.lines) else []
        if y == 0 and self.has_focus:
            spans = [each._replace(style=CURSOR) if each.style == TITLE else each for each in spans]
        return Strip(segments(spans)).adjust_cell_length(self.size.width)

    def on_focus(self) -> None:
        self.refresh(Region(0, 0, self.size.width, 1))

    def on_blur(self) -> None:
        self.on_focus()

    async def on_click(self, event: events.Click) -> None:
        if event.y < len(self.lines) and (action := action_at(self.lines[event.y], event.x)):
            await self.screen.run_action(action)

    async def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        await self.screen.run_action(f"wheel('{self.id}', 1)")

    async def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        await self.screen.run_action(f"wheel('{self.id}', -1)")


def _changed(y: int, old: Line, new: Line) -> Region:
    """From the first cell that differs to the last. Each line is as wide as the other."""
    before, after = _alike(old, new, 1), _alike(old[::-1], new[::-1], -1)
    return Region(before, y, max(width_of(new) - before - after, 0), 1)


def _alike(old: Line, new: Line, way: int) -> int:
    """How many cells two lines start with in common, with their text read `way`."""
    cells = 0
    for a, b in zip_longest(old, new, fillvalue=Span("")):
        if a[:2] != b[:2]:
            pairs = zip(a.text[::way], b.text[::way], strict=False) if a.style == b.style else ()
            same = next((at for at, (x, y) in enumerate(pairs) if x != y), 0)
            return cells + width_of([Span(a.text[::way][: max(same - 1, 0)])])
        cells += width_of([a])
    return cells
