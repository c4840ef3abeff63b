"""The keys and the manual's pages, as a screen."""

import re
from functools import lru_cache
from pathlib import Path

from condbench.app.overlay import Overlay
from condbench.panels.glyphs import ascii_only, to_ascii
from condbench.panels.text import ACCENT, BOLD, DIM, Line, Size, fit, line, scrolled, window

FOLDER = Path(__file__).resolve().parents[1] / "manual"
PAGES = ("keys", "tour", "tables", "machines", "commands", "python", "speed", "design", "changes")

_STYLES = {
    "markdown.code": "cyan",
    "markdown.code_block": "none",
    "markdown.h1": "bold",
    "markdown.h2": "bold magenta",
    "markdown.link": "none",
}


class Manual(Overlay):
    hints = (("←→", "page"), ("↑↓", "scroll"), ("space", "on"), ("?", "back"))

    def __init__(self, keys: list[tuple[str, str]]) -> None:
        self._keys = keys
        self._page = self._top = 0
        self._rows = 20

    def press(self, key: str) -> bool:
        if turn := {"right": 1, "l": 1, "tab": 1, "left": -1, "h": -1, "shift+tab": -1}.get(key):
            self._page, self._top = (self._page + turn) % len(PAGES), 0
        leap = max(self._rows - 2, 1)
        moves = {"down": 1, "j": 1, "up": -1, "k": -1, "home": -9_999, "end": 9_999}
        moves |= {"space": leap, "pagedown": leap, "pageup": -leap}
        self._top = max(self._top + moves.get(key, 0), 0)
        return key in ("?", "escape", "backspace", "enter")

    def lines(self, size: Size) -> list[Line]:
        width = min(max(size.width - 2, 10), 100)
        text = (
            _page(PAGES[self._page], width, ascii_only.get())
            if self._page
            else _key_page(self._keys)
        )
        self._rows = max(size.height - 2, 1)
        self._top = min(self._top, max(len(text) - self._rows, 0))
        shown = window(len(PAGES), (size.width + 4) // 9, self._page)
        tabs = line(*((f" {PAGES[at]} ", ACCENT if at == self._page else DIM) for at in shown))
        body = [line(" ", spans) for spans in scrolled(text, self._rows, self._top)]
        return [tabs, line(("─" * size.width, DIM)), *body][-size.height :]


def _key_page(keys: list[tuple[str, str]]) -> list[Line]:
    intro = line("New here? Press → for a ten-minute tour, and again for the other pages.")
    return [intro, [], *(line(fit((key, BOLD), 12), does) for key, does in keys)]


@lru_cache(len(PAGES))
def _page(name: str, width: int, ascii_: bool) -> list[Line]:
    from rich.console import Console  # Markdown is slow to import, and waits until it is wanted
    from rich.markdown import Markdown
    from rich.theme import Theme

    source = (FOLDER / f"{name}.md").read_text(encoding="utf-8")
    source = re.sub(r"\[([^]]+)\]\(\w+\.md\)", r"\1", re.sub(r"(?m)^```\w+", "```", source))
    markdown = Markdown(to_ascii(source) if ascii_ else source, code_theme="ansi_dark")
    rows = Console(width=width, theme=Theme(_STYLES)).render_lines(markdown, pad=False)
    return [line(*((part.text, str(part.style or "")) for part in row)) for row in rows]
