"""The bench's keys: the one source of its footer, its key help and its palette."""

from textual.binding import Binding, BindingType
from textual.keys import format_key


def _key(keys: str, action: str, does: str, word: str = "", shown: str | None = None) -> Binding:
    """One with a `word` is in the footer."""
    return Binding(keys, action, word or does, bool(word), shown, priority=True, tooltip=does)


KEYS = [
    _key("right,l", "move('step', 1)", "a column on", "step", "←→"),
    _key("left,h", "move('step', -1)", "a column back"),
    _key("right_square_bracket", "move('stage', 1)", "to the end of this stage, or of the next"),
    _key("left_square_bracket", "move('stage', -1)", "to the end of the previous stage"),
    _key("pagedown", "move('page', 1)", "a page on, or to the end of a trial of several columns"),
    _key("pageup", "move('page', -1)", "a page or such a trial back"),
    _key("end", "move('end', 1)", "to the last column"),
    _key("home", "move('end', -1)", "to the first column"),
    _key("colon", "ask('column')", "go to a column"),
    _key("space", "play", "play or pause"),
    _key("plus,equals_sign", "speed(1)", "play faster"),
    _key("minus", "speed(-1)", "play slower"),
    _key("down,j", "down(1)", "the next unit, or scroll", "unit", "↑↓"),
    _key("up,k", "down(-1)", "the previous unit, or scroll"),
    _key("u", "move('every_unit')", "show every unit, those with F too"),
    _key("g", "move('group', 1)", "the next group", "group"),
    _key("G", "move('group', -1)", "the previous group"),
    _key("ctrl+g", "ask('group')", "choose a group"),
    _key("m", "machine(1)", "the next machine", "machine"),
    _key("M", "machine(-1)", "the previous machine"),
    _key("ctrl+n", "ask('machine')", "choose a machine by name"),
    _key("tab", "move('tab', 1)", "plots, working, claims, about", "view"),
    _key("shift+tab", "move('tab', -1)", "the previous of those"),
    _key("p", "next_plot", "another plot in the last place"),
    _key("c", "move('compare')", "compare groups, then machines, then go back", "compare"),
    _key("escape", "move('back')", "back to the plots"),
    _key("b", "show('scoreboard')", "the scoreboard"),
    _key("a", "running_mean", "show or hide the running mean of v"),
    _key("s", "ask('settings')", "change settings"),
    _key("f", "fit", "fit this machine to this participant's responses"),
    _key("o", "ask('table')", "open a table"),
    _key("e", "edit", "edit this table in your editor", "edit"),
    _key("x", "ask('export')", "export the screen, a figure or the results"),
    _key("question_mark", "show('manual')", "the keys and the manual", "help"),
    _key("ctrl+p", "app.command_palette", "find anything by name"),
    _key("q", "app.quit", "quit", "quit"),
]
BINDINGS: list[BindingType] = list(KEYS)


def shown(binding: Binding) -> str:
    return " ".join(format_key(key) for key in binding.key.split(","))
