"""The bench's keys: the one source of what they do, the footer, the help and the palette."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from condbench.app import moves, prompts
from condbench.app.overlay import Choice, Overlay, Prompt
from condbench.app.scores import ScoreScreen
from condbench.app.settings import SettingsPrompt, toggle_running_mean
from condbench.panels.text import BOLD, DIM, Line, line

if TYPE_CHECKING:
    from condbench.app.session import Session

_SHOWN = {"right": "→", "left": "←", "down": "↓", "up": "↑", "pagedown": "PgDn", "pageup": "PgUp"}
_SHOWN |= {"home": "Home", "end": "End", "escape": "Esc"}


class Key(NamedTuple):
    keys: str  # several, split by spaces, do the same
    action: Callable[["Session"], Overlay | None]  # an overlay that it gives is opened
    does: str

    @property
    def shown(self) -> str:
        return " ".join(_SHOWN.get(key, key) for key in self.keys.split())


def _pair(keys: str, move: Callable[["Session", int], None], on: str, back: str) -> list[Key]:
    forward, backward = keys.split(", ")
    return [Key(forward, lambda s: move(s, 1), on), Key(backward, lambda s: move(s, -1), back)]


def _palette(session: "Session") -> Prompt:
    choices = [Choice(k.does, line((k.shown, DIM)), partial(session.do, k.action)) for k in KEYS]
    return Prompt("commands", choices)


KEYS = (
    *_pair("right l, left h", moves.step, "a column on", "a column back"),
    *_pair(
        "], [",
        moves.stage,
        "to the end of this stage, or of the next",
        "to the end of the previous stage",
    ),
    *_pair("pagedown, pageup", moves.page, "a page on", "a page back"),
    *_pair("end, home", moves.end, "to the last column", "to the first column"),
    Key(":", prompts.column, "go to a column"),
    Key("space", lambda session: session.play(), "play or pause"),
    *_pair("+ =, -", lambda session, way: session.speed(way), "play faster", "play slower"),
    *_pair(
        "down j, up k", moves.select, "the next unit, or scroll", "the previous unit, or scroll"
    ),
    Key("u", moves.every_unit, "show every unit, those with F too"),
    *_pair("g, G", moves.group, "the next group", "the previous group"),
    *_pair("m, M", moves.machine, "the next machine", "the previous machine"),
    *_pair("tab, shift+tab", moves.tab, "plots, working, claims, about", "the previous of those"),
    Key("c", moves.compare, "compare groups, then machines, then go back"),
    Key("escape", moves.back, "back to the plots"),
    Key("b", ScoreScreen, "the scoreboard"),
    Key("a", toggle_running_mean, "show or hide the running mean of v"),
    Key("s", SettingsPrompt, "change settings"),
    Key("o", prompts.table, "open a table"),
    Key("e", lambda session: session.edit(), "edit this table in your editor"),
    Key("x", prompts.export, "export the screen or the results"),
    Key("?", lambda session: session.manual, "the keys and the manual"),
    Key("ctrl+p", _palette, "find a command by name"),
    Key("q", lambda session: session.quit(), "quit"),
)
BY_KEY = {name: key for key in KEYS for name in key.keys.split()}

# The footer's word for some of the keys. As the screen narrows, the last ones listed go first.
_WORDS = {"q": "quit", "?": "help", "right": "step", "g": "group", "m": "machine", "tab": "view"}
_WORDS |= {"c": "compare", "space": "play", "e": "edit", "down": "unit", "b": "scores"}
_WORDS |= {"s": "settings", "o": "open", "x": "export"}


def footer(hints: Sequence[tuple[str, str]]) -> Line:
    return line(*(line(" ", (key, BOLD), (f" {does} ", DIM)) for key, does in hints))


@cache
def bench_hints(width: int) -> list[tuple[str, str]]:
    """As many as fit, in the order of the keys."""
    for count in range(len(_WORDS), 0, -1):
        names = sorted(list(_WORDS)[:count], key=list(BY_KEY).index)
        hints = [({"right": "←→", "down": "↑↓"}.get(name, name), _WORDS[name]) for name in names]
        if sum(len(key) + len(word) + 3 for key, word in hints) < width:
            break
    return hints
