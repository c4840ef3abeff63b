"""A line to type in, under the choices that match it. It is docked, as a modal screen is costly."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.fuzzy import Matcher
from textual.reactive import var
from textual.widgets import Input, OptionList, Static

from condbench.app.keys import Hint, key
from condbench.design.errors import InputError
from condbench.design.text import fold
from condbench.panels.text import BOLD, Part, fit, line, titled, width_of

_MOST_CHOICES = 500
_LEAST_DETAIL = 20  # cells beside a name
_PAGE = 10  # choices


class Choice(NamedTuple):
    name: str
    detail: Part
    take: Callable[[], "Question | None"]  # returns the question to go on with, if any


@dataclass
class Question:
    """What a prompt asks, and what becomes of the answer."""

    title: str
    choices: Callable[[], Sequence[Choice]] | None = None
    take_text: "Callable[[str], Question | None] | None" = None  # if it matches no choice
    text: str = ""  # already typed
    current: str = ""  # the choice that the cursor starts on
    nudge: Callable[[str, int], None] | None = None  # takes a choice's name, and 1 or −1
    is_fuzzy: bool = False  # whether letters of a name may be left out

    def matches(self, text: str) -> list[Choice]:
        """Return the choices that some text matches, best first."""
        choices, typed = self.choices() if self.choices else (), fold(text)
        found = [each for each in choices if typed in fold(each.name)]
        found.sort(
            key=lambda each: (fold(each.name) != typed, not fold(each.name).startswith(typed))
        )
        if found or not self.is_fuzzy:
            return found
        score = Matcher(text).match
        found = [each for each in choices if score(each.name)]
        return sorted(found, key=lambda each: -score(each.name))


class Field(Input):
    BINDINGS = [
        # Option with an arrow or with Backspace, in each way that terminals send it.
        key("alt+left,alt+b,super+left", "cursor_left_word"),
        key("alt+right,alt+f,super+right", "cursor_right_word"),
        key("alt+backspace", "delete_left_word"),
        *(key(each.key, each.action) for each in Binding.make_bindings(Input.BINDINGS)),
    ]

    async def action_delete_left(self) -> None:  # type: ignore[override]
        """Backspace on an empty line leaves, since tmux delays Esc."""
        if self.value:
            super().action_delete_left()
        else:
            self.query_ancestor(Prompt).action_leave()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        nudges = character in ("<", ">") and self.query_ancestor(Prompt).check_action("nudge", ())
        return not nudges and super().check_consume_key(key, character)


class Prompt(Vertical):
    BINDINGS = [
        key("down,tab", "choose(1)"),
        key("up,shift+tab", "choose(-1)"),
        key("pagedown", f"choose({_PAGE})"),
        key("pageup", f"choose({-_PAGE})"),
        key("greater_than_sign", "nudge(1)"),
        key("less_than_sign", "nudge(-1)"),
        key("enter,ctrl+j", "enter"),
        key("escape", "leave"),
    ]

    question = var[Question | None](None, init=False)  # None while the prompt is closed

    def __init__(self) -> None:
        super().__init__()
        self._matches: Sequence[Choice] = ()
        self._listed_for: str | None = None
        self._title, self._list = Static(), OptionList(markup=False, compact=True)
        self._field = Field(compact=True, select_on_focus=False)
        self.display = self._list.can_focus = self._field.cursor_blink = False

    def compose(self) -> ComposeResult:
        yield from (self._title, self._list, self._field)

    def ask(self, question: Question) -> None:
        self.question, self.display = question, True
        self._title.update(as_rich(titled(question.title, self.app.size.width)))
        self._field.value, self._field.cursor_position = question.text, len(question.text)
        self._field.placeholder = " type to search" if question.choices else ""
        self._list_matches(question.current)
        self.screen.set_focus(self._field, scroll_visible=False)

    def hints(self) -> list[Hint]:
        if not self.question:
            return []
        return [
            *([Hint("down", "choose", "↑↓")] if self.question.choices else []),
            *([Hint("greater_than_sign", "nudge", "< >")] if self.question.nudge else []),
            Hint("enter", "ok", is_kept=True),
            Hint("escape", "back", "esc", is_kept=True),
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "nudge" or bool(self.question and self.question.nudge)

    def on_input_changed(self) -> None:
        if self._field.value != self._listed_for:
            self._list_matches()

    def on_input_blurred(self) -> None:
        if self.screen.focused is not self._field:
            self.action_leave()

    async def on_option_list_option_selected(self) -> None:
        await self.run_action("enter")

    def action_choose(self, rows: int) -> None:
        """A single row wraps round. The list's own paging crashes before it is laid out."""
        if self._chosen():
            row = (self._list.highlighted or 0) + rows
            self._list.highlighted = row % len(self._matches) if abs(rows) == 1 else row

    def action_nudge(self, direction: int) -> None:
        if self.question and self.question.nudge and (choice := self._chosen()):
            self.question.nudge(choice.name, direction)
            self._list_matches(choice.name)

    def action_enter(self) -> None:
        """After an error the prompt stays, so that the text can be mended."""
        text = self._field.value.strip()
        if choice := self._chosen():
            following = choice.take()
        elif not text:
            return
        elif self.question and self.question.take_text:
            following = self.question.take_text(text)
        else:
            raise InputError("Nothing matches", mend="Esc goes back.")
        if following:
            self.ask(following)
        else:
            self.action_leave()

    def action_leave(self) -> None:
        self.screen.set_focus(None)
        self.question, self.display = None, False

    def _chosen(self) -> Choice | None:
        self.on_input_changed()  # its message may still be on the way
        return None if self._list.highlighted is None else self._matches[self._list.highlighted]

    def _list_matches(self, current: str = "") -> None:
        self._listed_for = self._field.value
        found = self.question.matches(self._listed_for) if self.question else []
        at = next((at for at, each in enumerate(found) if each.name == current), 0)
        first = max(at - _MOST_CHOICES // 2, 0)
        self._matches = found[first : first + _MOST_CHOICES]
        width = max((width_of(line(each.name)) for each in self._matches), default=0)
        width = min(width, max(self.app.size.width - _LEAST_DETAIL, _LEAST_DETAIL))
        self._list.set_options(as_rich(_row(each, width)) for each in self._matches)
        self._list.highlighted, self._list.display = at - first if found else None, bool(found)


def _row(choice: Choice, width: int) -> Part:
    name = fit((choice.name, BOLD), width)
    return line(name, "  ", choice.detail) if choice.detail else choice.name


def as_rich(*rows: Part) -> Text:
    """Return lines as text that no widget will take for markup."""
    return Text("\n", end="").join(Text.assemble(*(span[:2] for span in line(row))) for row in rows)
