"""A line to type in, under the choices that match it. It is docked, as a modal screen is costly."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from condbench.app.question import Choice, Question, as_rich
from condbench.design.errors import InputError
from condbench.design.text import fold
from condbench.panels.text import BOLD, Part, fit, line, titled, width_of

_MOST_CHOICES, _LONGEST_NAME = 500, 34


class _Field(Input):
    """Backspace on an empty line leaves, since tmux delays Esc."""

    async def action_delete_left(self) -> None:  # type: ignore[override]
        if self.value:
            super().action_delete_left()
        else:
            await self.query_ancestor(Prompt).run_action("leave")

    def check_consume_key(self, key: str, character: str | None) -> bool:
        nudges = character in ("<", ">") and self.query_ancestor(Prompt).check_action("nudge", ())
        return not nudges and super().check_consume_key(key, character)


class Prompt(Vertical):
    BINDINGS = [
        Binding("down,tab", "choose('cursor_down')", "choose", key_display="↑↓"),
        Binding("up,shift+tab", "choose('cursor_up')", show=False),
        Binding("pagedown", "choose('page_down')", show=False),
        Binding("pageup", "choose('page_up')", show=False),
        Binding("greater_than_sign", "nudge(1)", "nudge", key_display="< >", priority=True),
        Binding("less_than_sign", "nudge(-1)", show=False, priority=True),
        Binding("enter,ctrl+j", "enter", "take", priority=True),
        Binding("escape", "leave", "back"),
    ]

    def __init__(self, reporting: Callable[[], AbstractContextManager[None]]) -> None:
        super().__init__()
        self._reporting, self._question = reporting, Question("")
        self._matches: Sequence[Choice] = ()
        self._listed_for: str | None = None
        self._came_from: Widget | None = None
        self._title, self._list = Static(), OptionList(markup=False, compact=True)
        self._field = _Field(compact=True, select_on_focus=False)
        self._list.can_focus = self._field.cursor_blink = False

    def compose(self) -> ComposeResult:
        yield from (self._title, self._list, self._field)

    def put(self, question: Question) -> None:
        self._question, self.display = question, True
        self._title.update(as_rich(titled(question.title, self.screen.size.width)))
        self._field.value, self._field.cursor_position = question.text, len(question.text)
        self._list_matches(question.current)
        if self.screen.focused is not self._field:
            self._came_from = self.screen.focused
            self.screen.set_focus(self._field, scroll_visible=False)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        wanted = {"nudge": self._question.nudge, "choose": self._question.choices is not tuple}
        return bool(wanted.get(action, True))

    def on_input_changed(self) -> None:
        if self._field.value != self._listed_for:
            self._list_matches()

    def on_input_blurred(self) -> None:
        self.display = self.screen.focused is self._field

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._go_on(self._matches[event.option_index].take)

    async def action_choose(self, move: str) -> None:
        await self._list.run_action(move)

    def action_nudge(self, direction: int) -> None:
        if self._question.nudge and (choice := self._chosen()):
            with self._reporting():
                self._question.nudge(choice.name, direction)
            self._list_matches(choice.name)

    def action_enter(self) -> None:
        typed, text = self._question.typed, self._field.value.strip()
        if choice := self._chosen():
            self._go_on(choice.take)
        elif typed and text:
            self._go_on(lambda: typed(text))
        elif text:
            with self._reporting():
                raise InputError("Nothing matches", mend="Esc goes back.")

    def action_leave(self) -> None:
        self.screen.set_focus(self._came_from, scroll_visible=False)
        self.display = False

    def _chosen(self) -> Choice | None:
        self.on_input_changed()
        return None if self._list.highlighted is None else self._matches[self._list.highlighted]

    def _go_on(self, take: Callable[[], Question | None]) -> None:
        """After an error the prompt stays, so that the text can be mended."""
        with self._reporting():
            if following := take():
                self.put(following)
            else:
                self.action_leave()

    def _list_matches(self, current: str = "") -> None:
        self._listed_for, key = self._field.value, fold(self._field.value)
        found = [each for each in self._question.choices() if key in fold(each.name)]
        found.sort(key=lambda each: (fold(each.name) != key, not fold(each.name).startswith(key)))
        at = next((at for at, each in enumerate(found) if each.name == current), 0)
        first = max(at - _MOST_CHOICES // 2, 0)
        self._matches = found[first : first + _MOST_CHOICES]
        width = max((width_of(line(each.name)) for each in self._matches), default=0)
        self._list.set_options(as_rich(_row(each, width)) for each in self._matches)
        self._list.highlighted, self._list.display = at - first if found else None, bool(found)


def _row(choice: Choice, width: int) -> Part:
    name = fit((choice.name, BOLD), min(width, _LONGEST_NAME))
    return line(name, "  ", choice.detail) if choice.detail else choice.name
