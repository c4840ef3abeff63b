"""The bench's keys, and those of them that the key bar offers in each view."""

from textual.binding import Binding
from textual.keys import format_key

from condbench.scenes.scene import Selection
from condbench.scenes.view import Page


def key(keys: str, action: str, does: str = "") -> Binding:
    """Return a binding with priority, which all have, so that keys act in the order typed."""
    return Binding(keys, action, does, priority=True)


def shown(binding: Binding) -> str:
    return " ".join(format_key(name) for name in binding.key.split(","))


KEYS = [
    key("right,l", "move('step', 1)", "a column on"),
    key("left,h", "move('step', -1)", "a column back"),
    key("right_square_bracket", "move('stage', 1)", "to the end of this stage, or of the next"),
    key("left_square_bracket", "move('stage', -1)", "to the end of the previous stage"),
    key("pagedown", "move('page', 1)", "a page on, or to the next cue's onset"),
    key("pageup", "move('page', -1)", "a page back, or to the previous cue's onset"),
    key("end", "move('end', 1)", "to the last column"),
    key("home", "move('end', -1)", "to the first column"),
    key("colon", "ask('column')", "go to a column"),
    key("space", "play", "play or pause"),
    key("plus,equals_sign", "speed(1)", "play faster"),
    key("minus", "speed(-1)", "play slower"),
    key("down,j", "down(1)", "the next unit, or scroll"),
    key("up,k", "down(-1)", "the previous unit, or scroll"),
    key("u", "move('every_unit')", "show every unit, those with F too"),
    key("i", "move('explain', 1)", "explain a part of the screen, and then the next"),
    key("I", "move('explain', -1)", "explain the previous part"),
    key("g", "move('group', 1)", "the next group"),
    key("G", "move('group', -1)", "the previous group"),
    key("ctrl+g", "ask('group')", "choose a group"),
    key("m", "machine(1)", "the next machine"),
    key("M", "machine(-1)", "the previous machine"),
    key("ctrl+n", "ask('machine')", "choose a machine by name"),
    key("tab", "move('tab', 1)", "the next view: plots, working, claims, steps, tests, about"),
    key("shift+tab", "move('tab', -1)", "the previous view"),
    key("p", "next_plot", "another plot in the last place"),
    key("c", "move('compare')", "compare groups, then machines, then go back"),
    key("escape", "move('back')", "back to the plots"),
    key("b", "scoreboard", "the scoreboard"),
    key("a", "running_mean", "show or hide the running mean of v"),
    key("s", "ask('settings')", "change settings"),
    key("f", "fit", "fit this machine to the responses, or to the observed figures"),
    key("o", "ask('table')", "open a table"),
    key("e", "edit", "edit this table in your editor"),
    key("x", "export", "export a slide, the worksheet, the screen or the results"),
    key("question_mark", "app.manual", "the keys and the manual"),
    key("ctrl+p", "ask('anything')", "find anything by name"),
    key("q", "app.quit", "quit"),
]

# A hint is a key as it is shown, a space, and what it does. The most useful come first.
_HINTS = {
    Page.PLOTS: "←→ step, i explain, g group, m machine, c compare, tab more, space play, "
    "↑↓ unit, [] stage, p plot",
    Page.WORKING: "←→ step, ↑↓ unit, tab more, esc back, g group, m machine, space play",
    Page.CLAIMS: "↑↓ scroll, tab more, esc back, m machine",
    Page.STEPS: "←→ step, tab more, esc back, g group, m machine, x export, ↑↓ unit, space play",
    Page.TESTS: "m machine, tab more, esc back, x export, ↑↓ scroll",
    Page.ABOUT: "↑↓ scroll, tab more, esc back, m machine, g group",
    Page.GROUPS: "←→ step, c machines, esc back, m machine, ↑↓ unit, g group, x export",
    Page.MACHINES: "←→ step, m machine, esc back, g group, ↑↓ unit, x export",
}
_LAST_HINTS = "o open, e edit, s settings, x export, b scoreboard, ctrl+p find, ? help, q quit"


def bench_hints(selection: Selection, is_playing: bool) -> list[str]:
    table, hints = selection.table, _HINTS[selection.view.page].split(", ")
    if selection.error:
        hints = ["e edit", "↑↓ scroll"]
    elif is_playing:
        hints = ["space pause", "+- speed", "g group", "m machine"]
    elif selection.view.explained:
        hints = ["i next", "esc close", "←→ step", "↑↓ unit"]
    elif table.observed or table.groups[selection.group].responses is not None:
        hints.insert(1, "f fit")
    every = dict.fromkeys([*hints, *_LAST_HINTS.split(", ")])
    return [hint for hint in every if hint != "g group" or len(table.groups) > 1]
