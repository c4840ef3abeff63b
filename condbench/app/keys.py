"""The bench's keys, and those of them that the key bar offers in each view."""

from typing import NamedTuple

from textual.binding import Binding
from textual.keys import format_key

from condbench.scenes.scene import Selection
from condbench.scenes.view import SCROLLING_PAGES, Page


class Hint(NamedTuple):
    """A key in the key bar."""

    key: str  # as Textual names it
    word: str
    shown: str = ""  # if not that name
    is_kept: bool = False  # however narrow the screen is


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
    key(
        "pagedown",
        "move('page', 1)",
        "a page on or, where trials are long, to the next cue's onset",
    ),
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
    key("i", "move('explain', 1)", "say what a figure means, and then the next"),
    key("I", "move('explain', -1)", "say what the previous figure means"),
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

HELP = Hint("question_mark", "help", "?", is_kept=True)
QUIT = Hint("q", "quit", is_kept=True)


def bench_hints(selection: Selection, is_playing: bool) -> list[Hint]:
    """Return the hints for a view, the most useful first."""
    page = selection.view.page
    step, play = Hint("right", "step", "←→"), Hint("space", "pause" if is_playing else "play")
    group, machine = Hint("g", "group"), Hint("m", "machine")
    unit, scroll = Hint("down", "unit", "↑↓"), Hint("down", "scroll", "↑↓")
    more, back = Hint("tab", "more"), Hint("escape", "back", "esc")
    explain, compare, edit = Hint("i", "explain"), Hint("c", "compare"), Hint("e", "edit")
    stage, export = Hint("right_square_bracket", "stage", "[ ]"), Hint("x", "export")
    if selection.error:
        own = [edit, scroll]
    elif selection.view.explained:
        own = [Hint("i", "next figure"), Hint("escape", "close", "esc"), step, unit, machine]
    elif page == Page.PLOTS:
        own = [step, explain, group, machine, compare, more, play, unit, stage, Hint("p", "plot")]
    elif page == Page.GROUPS:
        own = [step, Hint("c", "machines"), back, machine, unit, group, export, play, stage]
    elif page == Page.MACHINES:
        own = [step, machine, back, group, unit, export, play, stage]
    elif page == Page.TESTS:
        own = [machine, more, back, export, scroll]
    elif page == Page.STEPS:
        own = [step, more, back, group, machine, export, unit, play, stage]
    elif page in SCROLLING_PAGES:
        own = [scroll, more, back, machine, group, step]
    else:
        own = [step, unit, more, back, group, machine, play, stage]
    if selection.table.observed or selection.table.groups[selection.group].responses is not None:
        own.insert(1, Hint("f", "fit"))
    anywhere = [Hint("o", "open"), edit, Hint("s", "settings"), export, Hint("b", "scoreboard")]
    playing = [play, Hint("plus", "speed", "+ -")] if is_playing else []
    hints = dict.fromkeys([*playing, *own, *anywhere, Hint("ctrl+p", "find"), HELP, QUIT])
    return [hint for hint in hints if hint != group or len(selection.table.groups) > 1]
