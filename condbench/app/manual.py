"""The manual as a screen: a tab for each page, and a search."""

import re
import sys
from functools import cache, lru_cache, partial
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown
from rich.theme import Theme
from textual.geometry import clamp

from condbench.app.keys import KEYS, key, shown
from condbench.app.prompt import Choice, Question
from condbench.app.screen import PanelScreen
from condbench.panels.boxes import Size, scrolled
from condbench.panels.terminal import CURSOR, DIM, as_shown
from condbench.panels.text import Line, clickable, line, plain, width_of
from condbench.scenes.moves import cycled

FOLDER = Path(__file__).resolve().parents[1] / "manual"
_FOR_USERS = ("screen", "tour", "glossary", "tables", "machines", "commands", "fitting", "peers")
PAGES = (*_FOR_USERS, "python", "rules", "speed", "design", "changes")
TABS = ("keys", *PAGES)
_WELCOME = "New here? Press `→` to learn what the screen shows, and again for a ten-minute tour."
_WIDEST = 100
_STYLES = {
    f"markdown.{name}": "none" for name in ("code_block", "link", "item.bullet", "item.number")
}
_STYLES |= {f"markdown.{name}": "bold" for name in ("h1", "h2", "h3", "code", "table.header")}
_STYLES |= {"markdown.table.border": "dim"}


class ManualScreen(PanelScreen):
    BINDINGS = [
        key("right,l,tab", "turn(1)"),
        key("left,h,shift+tab", "turn(-1)"),
        key("down,j", "scroll(1)"),
        key("up,k", "scroll(-1)"),
        key("space,pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("home", f"scroll({-sys.maxsize})"),
        key("end", f"scroll({sys.maxsize})"),
        key("slash", "search"),
        key("question_mark,escape,backspace,enter", "dismiss"),
        key("q", "app.quit"),
    ]
    HINTS = ("←→ page", "↑↓ scroll", "/ search", "space read on", "? back", "q quit")

    page, top = TABS[0], 0  # and its first line in view

    def action_show(self, page: str, top: int = 0) -> None:
        self.page, self.top = page, clamp(top, 0, max(len(self._text(page)) - self._height, 0))
        self.draw()

    def action_turn(self, direction: int) -> None:
        self.action_show(cycled(TABS, self.page, direction))

    def action_scroll(self, rows: int) -> None:
        self.action_show(self.page, self.top + rows)

    def action_page(self, direction: int) -> None:
        self.action_scroll(direction * max(self._height - 1, 1))

    def action_wheel(self, _: str, direction: int) -> None:
        self.action_scroll(3 * direction)

    def action_search(self) -> None:
        choices = [
            Choice(f"{page}: {words}", "", partial(self.action_show, page, at))
            for page in TABS
            for at, spans in enumerate(self._text(page))
            if (words := " ".join(plain(spans).split())).strip("─- ")
        ]
        self.prompt.ask(Question("search the manual", lambda: choices))

    def lines(self, size: Size) -> list[Line]:
        return self._tabs() + scrolled(self._text(self.page), self._height, self.top)

    @property
    def _height(self) -> int:
        return self.body_size.height - len(self._tabs())

    def _text(self, page: str) -> list[Line]:
        return _rendered(as_shown(_markdown(page)), clamp(self.body_size.width, 10, _WIDEST))

    def _tabs(self) -> list[Line]:
        """Return every page's name, on as many lines as they need, over a rule."""
        lines: list[Line] = [[]]
        for page in TABS:
            tab = clickable((f" {page} ", CURSOR if page == self.page else ""), f"show('{page}')")
            if width_of(lines[-1] + tab) > self.body_size.width:
                lines.append([])
            lines[-1] += tab
        return [*lines, line(("─" * self.body_size.width, DIM))]


@cache
def _markdown(page: str) -> str:
    """Return the table of keys, or a page of the manual without its links."""
    if page == "keys":
        rows = "".join(f"| `{shown(each)}` | {each.description} |\n" for each in KEYS)
        return f"{_WELCOME}\n\n| Key | |\n|---|---|\n{rows}"
    text = (FOLDER / f"{page}.md").read_text(encoding="utf-8")
    return re.sub(r"(?m)^```\w+", "```", re.sub(r"\[([^]]+)\]\(\w+\.md[^)]*\)", r"\1", text))


@lru_cache(len(TABS))
def _rendered(text: str, width: int) -> list[Line]:
    markdown = Markdown(text, code_theme="ansi_dark", hyperlinks=False)
    rows = Console(width=width, theme=Theme(_STYLES)).render_lines(markdown, pad=False)
    return [line(*((part.text, str(part.style or "")) for part in row)) for row in rows]
