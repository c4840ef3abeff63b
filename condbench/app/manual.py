"""The manual as a screen: the symbols and the keys first, then its pages, and a search."""

import re
from functools import lru_cache, partial
from pathlib import Path

from rich.console import Console
from rich.markdown import Markdown
from rich.segment import Segment, SegmentLines
from rich.theme import Theme
from textual.app import ComposeResult
from textual.widgets import RichLog

from condbench.app.keys import KEYS, QUIT, Hint, key, shown
from condbench.app.prompt import Choice, Question
from condbench.app.screen import BaseScreen
from condbench.app.widgets import Panel
from condbench.panels.glyphs import as_shown
from condbench.panels.text import CURSOR, DIM, Line, Size, clickable, line, width_of

FOLDER = Path(__file__).resolve().parents[1] / "manual"
_FOR_USERS = ("screen", "tour", "glossary", "tables", "machines", "commands", "fitting", "peers")
PAGES = (*_FOR_USERS, "python", "rules", "speed", "design", "changes")
_WIDEST = 100
_STYLES = {
    f"markdown.{name}": "none" for name in ("code_block", "link", "item.bullet", "item.number")
}
_STYLES |= {f"markdown.{name}": "bold" for name in ("h1", "h2", "h3", "code", "table.header")}
_STYLES |= {"markdown.table.border": "dim"}


class ManualScreen(BaseScreen):
    BINDINGS = [
        key("right,l,tab", "turn(1)"),
        key("left,h,shift+tab", "turn(-1)"),
        key("down,j", "scroll('scroll_down')"),
        key("up,k", "scroll('scroll_up')"),
        key("space,pagedown", "scroll('page_down')"),
        key("pageup", "scroll('page_up')"),
        key("home", "scroll('scroll_home')"),
        key("end", "scroll('scroll_end')"),
        key("slash", "search"),
        key("question_mark,escape,backspace,enter", "dismiss"),
        key("q", "app.quit"),
    ]
    HINTS = (
        Hint("right", "page", "←→"),
        Hint("down", "scroll", "↑↓"),
        Hint("slash", "search", "/"),
        Hint("space", "read on"),
        Hint("question_mark", "back", "?", is_kept=True),
        QUIT,
    )

    def __init__(self) -> None:
        super().__init__()
        self._tabs, self._page = Panel("tabs"), PAGES[0]
        self._text = RichLog(auto_scroll=False, min_width=1)

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._text, *super().compose())

    def on_resize(self) -> None:
        self.action_show(self._page, int(self._text.scroll_y))

    def action_turn(self, direction: int) -> None:
        self.action_show(PAGES[(PAGES.index(self._page) + direction) % len(PAGES)])

    def action_wheel(self, _: str, direction: int) -> None:
        """Over the tabs."""
        self.action_turn(direction)

    async def action_scroll(self, action: str) -> None:
        await self._text.run_action(action)

    def action_search(self) -> None:
        lines = [
            Choice(f"{page}: {text}", "", partial(self.action_show, page, at))
            for page in PAGES
            for at, row in enumerate(self._rows(page))
            if (text := " ".join("".join(part.text for part in row).split())).strip("─- ")
        ]
        self.prompt.ask(Question("search the manual", lambda: lines))

    def _rows(self, page: str) -> list[list[Segment]]:
        return _rendered(as_shown(source(page)), min(max(self.app.size.width - 2, 10), _WIDEST))

    def action_show(self, page: str, top: int = 0) -> None:
        self._page, width = page, max(self.app.size.width, 1)
        tabs = _tab_lines(page, width)
        self._tabs.show(Size(width, len(tabs)), tabs)
        self._text.clear().write(
            SegmentLines(self._rows(page), new_lines=True), width=max(self.app.size.width - 1, 1)
        )
        self._text.scroll_to(y=top, animate=False)


def _tab_lines(current: str, width: int) -> list[Line]:
    """Return every page's name, on as many lines as they need, over a rule."""
    lines: list[Line] = [[]]
    for page in PAGES:
        tab = clickable((f" {page} ", CURSOR if page == current else ""), f"show('{page}')")
        if width_of(lines[-1] + tab) > width:
            lines.append([])
        lines[-1] += tab
    return [*lines, line(("─" * width, DIM))]


def source(page: str) -> str:
    """Return a page's Markdown, without its links. The first page ends with the keys."""
    text = (FOLDER / f"{page}.md").read_text(encoding="utf-8")
    text = re.sub(r"(?m)^```\w+", "```", re.sub(r"\[([^]]+)\]\(\w+\.md[^)]*\)", r"\1", text))
    keys = "".join(f"| `{shown(each)}` | {each.description} |\n" for each in KEYS)
    return f"{text}\n## Keys\n\n| Key | |\n|---|---|\n{keys}" if page == PAGES[0] else text


@lru_cache(len(PAGES))
def _rendered(text: str, width: int) -> list[list[Segment]]:
    markdown = Markdown(text, code_theme="ansi_dark", hyperlinks=False)
    return Console(width=width, theme=Theme(_STYLES)).render_lines(markdown, pad=False)
