"""A line to type in, under the choices that match it. It is docked, as a modal screen is costly."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.fuzzy import Matcher
from textual.geometry import clamp
from textual.reactive import var
from textual.widgets import Input

from condbench.app.keys import key
from condbench.app.widgets import Panel
from condbench.design.errors import InputError
from condbench.design.text import fold
from condbench.panels.boxes import Size, block, titled
from condbench.panels.terminal import BOLD, CURSOR, DIM
from condbench.panels.text import Line, Part, clickable, fit, line, restyled, width_of, wrap
from condbench.scenes.view import window

_LEAST_DETAIL = 20  # cells beside a name
_ABOUT_ROWS = 2


class Choice(NamedTuple):
    name: str
    detail: Part
    take: Callable[[], "Question | None"]  # returns the question to go on with, if any
    about: Callable[[], str] | None = None  # shown under the list, while it is the chosen one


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
        key("pagedown", "page(1)"),
        key("pageup", "page(-1)"),
        key("greater_than_sign", "nudge(1)"),
        key("less_than_sign", "nudge(-1)"),
        key("enter,ctrl+j", "enter"),
        key("escape", "leave"),
    ]

    question = var[Question | None](None, init=False)  # None while the prompt is closed

    def __init__(self) -> None:
        super().__init__()
        self._matches: Sequence[Choice] = ()
        self._matched_text: str | None = None
        self._row = 0  # of the chosen one, among the matches
        self._list = Panel("choices", owner=self)
        self._field = Field(compact=True, select_on_focus=False)
        self.display = self._list.can_focus = self._field.cursor_blink = False

    def compose(self) -> ComposeResult:
        yield self._list
        yield self._field

    def ask(self, question: Question) -> None:
        self.question, self.display = question, True
        self._field.value, self._field.cursor_position = question.text, len(question.text)
        self._field.placeholder = " type to search" if question.choices else ""
        self._find_matches(question.current)
        self.screen.set_focus(self._field, scroll_visible=False)

    def hints(self) -> list[str]:
        if not self.question:
            return []
        offered = {"↑↓ choose": self.question.choices, "<> nudge": self.question.nudge}
        return [*(hint for hint, use in offered.items() if use), "enter ok", "esc back"]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "nudge" or bool(self.question and self.question.nudge)

    def on_input_changed(self) -> None:
        if self._field.value != self._matched_text:
            self._find_matches()

    def on_input_blurred(self) -> None:
        if self.screen.focused is not self._field:
            self.action_leave()

    def action_choose(self, direction: int) -> None:
        if self._chosen():
            self._row = (self._row + direction) % len(self._matches)
            self.draw()

    def action_page(self, direction: int) -> None:
        if self._chosen():
            self._row = clamp(self._row + direction * self._page_rows, 0, len(self._matches) - 1)
            self.draw()

    def action_wheel(self, _: str, direction: int) -> None:
        self.action_choose(direction)

    def action_click_row(self, row: int) -> None:
        self._row = row
        self.action_enter()

    def action_nudge(self, direction: int) -> None:
        if self.question and self.question.nudge and (choice := self._chosen()):
            self.question.nudge(choice.name, direction)
            self._find_matches(choice.name)
            self.draw(only_chosen=True)  # so that the plots behind can be watched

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
        return self._matches[self._row] if self._row < len(self._matches) else None

    def _find_matches(self, current: str = "") -> None:
        self._matched_text = self._field.value
        self._matches = self.question.matches(self._matched_text) if self.question else []
        self._row = next((at for at, each in enumerate(self._matches) if each.name == current), 0)
        self.draw()

    @property
    def _page_rows(self) -> int:
        return clamp(self.app.size.height // 3, 1, 12)

    def draw(self, only_chosen: bool = False) -> None:
        if not self.question:
            return
        width, count = max(self.app.size.width, 1), len(self._matches)
        if only_chosen:
            lines = [*self._row_lines(window(count, 1, self._row), width)]
        else:
            rows = window(count, self._page_rows, self._row)
            place = f"{self._row + 1:,} of {count:,}" if len(rows) < count else ""
            title = titled(self.question.title, width, (place, DIM))
            lines = [title, *self._row_lines(rows, width), *self._about_lines(width)]
        self._list.show(Size(width, len(lines)), lines)

    def _about_lines(self, width: int) -> list[Line]:
        if not ((choice := self._chosen()) and any(each.about for each in self._matches)):
            return []
        return block(wrap(choice.about(), width, "  ") if choice.about else [], _ABOUT_ROWS)

    def _row_lines(self, rows: range, width: int) -> Iterator[Line]:
        choices = self._matches[rows.start : rows.stop]
        longest = max((width_of(line(each.name)) for each in choices), default=0)
        name_width = min(longest, max(width - _LEAST_DETAIL, _LEAST_DETAIL))
        for row, (name, detail, *_) in zip(rows, choices, strict=True):
            spans = line(fit((name, BOLD), name_width), "  ", detail) if detail else line(name)
            spans = fit(line("› " if row == self._row else "  ", spans), width)
            spans = restyled(spans, CURSOR) if row == self._row else spans
            yield clickable(spans, f"click_row({row})")
