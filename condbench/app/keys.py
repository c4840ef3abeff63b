"""The bench's keys: the one source of what they do, the footer, the help and the palette."""

from typing import NamedTuple

from condbench.panels.text import BOLD, DIM, Line, line, width_of


class Key(NamedTuple):
    """`action` names a method of the session. Several keys split by spaces do the same."""

    keys: str
    action: str
    args: tuple[int, ...]
    does: str
    hint: tuple[str, str] | None = None  # for the footer

    @property
    def shown(self) -> str:
        return " ".join(_SHOWN.get(key, key) for key in self.keys.split())


_SHOWN = {"right": "→", "left": "←", "down": "↓", "up": "↑", "pagedown": "PgDn", "pageup": "PgUp"}
_SHOWN |= {"home": "Home", "end": "End", "escape": "Esc"}

KEYS = (
    Key("right l", "step", (1,), "a column on", ("←→", "step")),
    Key("left h", "step", (-1,), "a column back"),
    Key("]", "stage", (1,), "to the end of this stage, or of the next"),
    Key("[", "stage", (-1,), "to the end of the previous stage"),
    Key("pagedown", "page", (1,), "a page on"),
    Key("pageup", "page", (-1,), "a page back"),
    Key("home", "go", (1,), "to the first column"),
    Key("end", "last", (), "to the last column"),
    Key(":", "ask_column", (), "go to a column"),
    Key("space", "play", (), "play or pause", ("space", "play")),
    Key("+ =", "speed", (1,), "play faster"),
    Key("-", "speed", (-1,), "play slower"),
    Key("down j", "select", (1,), "select the next unit, or scroll down", ("↑↓", "unit")),
    Key("up k", "select", (-1,), "select the previous unit, or scroll up"),
    Key("u", "every_unit", (), "show every unit, those with F too"),
    Key("g", "group", (1,), "the next group", ("g", "group")),
    Key("G", "group", (-1,), "the previous group"),
    Key("m", "machine", (1,), "the next machine", ("m", "machine")),
    Key("M", "machine", (-1,), "the previous machine"),
    Key("tab", "tab", (1,), "the next view: plots, working, claims, about", ("tab", "view")),
    Key("shift+tab", "tab", (-1,), "the previous view"),
    Key("c", "compare", (), "compare groups, then machines, then go back", ("c", "compare")),
    Key("escape", "back", (), "back to the plots"),
    Key("b", "scoreboard", (), "the scoreboard", ("b", "scores")),
    Key("a", "running_mean", (), "show or hide the running mean of v"),
    Key("s", "ask_settings", (), "change settings", ("s", "settings")),
    Key("o", "ask_table", (), "open a table", ("o", "open")),
    Key("e", "edit", (), "edit this table in your editor", ("e", "edit")),
    Key("x", "ask_export", (), "export the screen or the results", ("x", "export")),
    Key("?", "manual", (), "the keys and the manual", ("?", "help")),
    Key("ctrl+p", "ask_command", (), "find a command by name"),
    Key("q", "quit", (), "quit", ("q", "quit")),
)
BY_KEY = {name: key for key in KEYS for name in key.keys.split()}
HINTS = [key.hint for key in KEYS if key.hint]

_FIRST_TO_GO = ("x", "o", "s", "b", "↑↓", "e", "space", "c", "tab", "m", "g", "←→")


def footer(hints: list[tuple[str, str]], width: int) -> Line:
    """As many hints as fit."""
    for spare in (*_FIRST_TO_GO, ""):
        spans = line(*(line(" ", (key, BOLD), (f" {does} ", DIM)) for key, does in hints))
        if width_of(spans) <= width + 1:
            break
        hints = [hint for hint in hints if hint[0] != spare]
    return spans
