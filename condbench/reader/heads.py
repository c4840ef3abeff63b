"""The notation of a setting: `alpha A in Fast: 0.3` is a head, a colon and a value."""

import re
from collections.abc import Mapping
from typing import Any

from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER, Setting
from condbench.design.table import Head
from condbench.design.text import fold, nearest, quoted

GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "θ": "theta", "λ": "lambda", "σ": "sigma"}

_LETTERS = str.maketrans(GREEK | dict.fromkeys("-_ ‐‑–", ""))
_SCOPE = re.compile(r"(?i)(?: (?!in |during )(\S+))?(?: during (.+?))??(?: in (.+))?")
_ALSO_SAID = {"learning rate": "alpha", "v": "start", "v0": "start", "w0": "start"}
_LONGEST_HEAD = 500


class Vocabulary:
    """The settings that a table may give, found by their names as people write them."""

    def __init__(self, settings: Mapping[str, Setting[Any]]) -> None:
        self.settings = settings
        self._by_letters = {_letters(name): setting for name, setting in settings.items()}

    def called(self, name: str) -> Setting[Any] | None:
        return self._by_letters.get(_letters(name))

    def head(self, text: str) -> Head | None:
        words = text[:_LONGEST_HEAD].split(" ")
        for name in (" ".join(words[:2]), words[0]):
            if (setting := self.called(name)) and (scope := _SCOPE.fullmatch(text, len(name))):
                return Head(setting, *scope.groups())
        return None

    def read_head(self, text: str, place: Place) -> Head:
        if not (head := self.head(text)):
            raise self.unknown(text, place)
        return head

    def unknown(self, text: str, place: Place) -> InputError:
        first = re.split(r"[\s_(\[]", text)[0]
        if self.called(first):
            mend = "Write alpha A: 0.3, alpha in GROUP: 0.3 or lambda during STAGE: 2."
            return InputError(f"cannot tell what {quoted(text)} is for", place, mend)
        guess = _ALSO_SAID.get(fold(text)) or _ALSO_SAID.get(fold(first))
        guess = guess or nearest(fold(text), self.settings) or nearest(fold(first), self.settings)
        mend = f"Did you mean {guess}?" if guess else "condbench list --settings names them all."
        return InputError(f"no such setting as {quoted(text)}", place, mend)


def split(text: str) -> tuple[str, str] | None:
    """`alpha A: 0.3` or `alpha A=0.3` as its head and its value."""
    if not (sign := ":" if ":" in text else "=" if "=" in text else ""):
        return None
    head, _, value = text.partition(sign)
    in_group = " in " in head and not fold(head).startswith("stages")
    if in_group and re.fullmatch(rf"\s*{NUMBER}\s*", text.rpartition(sign)[2]):
        head, _, value = text.rpartition(sign)  # the group's name holds the sign too
    return " ".join(head.split()), value.strip(" \t;").removeprefix(",").strip()


def _letters(name: str) -> str:
    return fold(name).translate(_LETTERS)
