"""The one widget: a screenful of lines."""

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.driver import Driver
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from condbench.app.patch import patch
from condbench.panels.output import style_of
from condbench.panels.text import Line, width_of


class Canvas(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []

    def show(self, lines: list[Line], driver: Driver | None) -> None:
        """Patch the terminal directly where that is safe, and otherwise let Textual repaint."""
        old, self.lines = self.lines, lines
        if driver and not driver.is_headless and self._fills(old) and self._fills(lines):
            driver.write(patch(old, lines, self._painted))
            driver.flush()
        else:
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Uncached, so that whatever Textual repaints agrees with the patches sent past it."""
        lines = (self.lines[y] if y < len(self.lines) else [] for y in crop.line_range)
        strips = (Strip([Segment(text, self._style(s)) for text, s in spans]) for spans in lines)
        return [strip.crop_extend(crop.x, crop.right, Style.null()) for strip in strips]

    def _fills(self, lines: list[Line]) -> bool:
        return bool(lines) and (width_of(lines[0]), len(lines)) == self.size

    def _style(self, style: str) -> Style:
        return style_of(style).without_color if self.app.no_color else style_of(style)

    def _painted(self, text: str, style: str) -> str:
        return Strip.render_style(self._style(style), text, ColorSystem.STANDARD)
