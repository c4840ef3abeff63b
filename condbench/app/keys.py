"""The bench's keys: the one source of its footer, and of the lists of keys in ? and ctrl+p."""

from textual.binding import Binding
from textual.keys import format_key


def key(
    keys: str, action: str, does: str = "", word: str = "", shown: str | None = None
) -> Binding:
    """Return a binding with priority, as all must have. One with a `word` is in the footer."""
    return Binding(keys, action, word or does, bool(word), shown, priority=True, tooltip=does)


KEYS = [
    key("right,l", "move('step', 1)", "a column on", "step", "←→"),
    key("left,h", "move('step', -1)", "a column back"),
    key("right_square_bracket", "move('stage', 1)", "to the end of this stage, or of the next"),
    key("left_square_bracket", "move('stage', -1)", "to the end of the previous stage"),
    key("pagedown", "move('page', 1)", "a page on, or to the end of a trial of several columns"),
    key("pageup", "move('page', -1)", "a page or such a trial back"),
    key("end", "move('end', 1)", "to the last column"),
    key("home", "move('end', -1)", "to the first column"),
    key("colon", "ask('column')", "go to a column"),
    key("space", "play", "play or pause"),
    key("plus,equals_sign", "speed(1)", "play faster"),
    key("minus", "speed(-1)", "play slower"),
    key("down,j", "down(1)", "the next unit, or scroll", "unit", "↑↓"),
    key("up,k", "down(-1)", "the previous unit, or scroll"),
    key("u", "move('every_unit')", "show every unit, those with F too"),
    key("g", "move('group', 1)", "the next group", "group"),
    key("G", "move('group', -1)", "the previous group"),
    key("ctrl+g", "ask('group')", "choose a group"),
    key("m", "machine(1)", "the next machine", "machine"),
    key("M", "machine(-1)", "the previous machine"),
    key("ctrl+n", "ask('machine')", "choose a machine by name"),
    key("tab", "move('tab', 1)", "plots, working, claims, about", "view"),
    key("shift+tab", "move('tab', -1)", "the previous of those"),
    key("p", "next_plot", "another plot in the last place"),
    key("c", "move('compare')", "compare groups, then machines, then go back", "compare"),
    key("escape", "move('back')", "back to the plots"),
    key("b", "scoreboard", "the scoreboard"),
    key("a", "running_mean", "show or hide the running mean of v"),
    key("s", "ask('settings')", "change settings"),
    key("f", "fit", "fit this machine to this participant's responses"),
    key("o", "ask('table')", "open a table"),
    key("e", "edit", "edit this table in your editor", "edit"),
    key("x", "export", "export the screen, a figure or the results"),
    key("question_mark", "manual", "the keys and the manual", "help"),
    key("ctrl+p", "ask('anything')", "find anything by name"),
    key("q", "app.quit", "quit", "quit"),
]


def shown(binding: Binding) -> str:
    return " ".join(format_key(name) for name in binding.key.split(","))
