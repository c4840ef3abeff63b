"""The notation of a setting: `alpha A in Fast: 0.3` is a head, a colon and a value."""

import re
from typing import Any, NamedTuple

from condbench.design.errors import InputError, Place
from condbench.design.settings import NUMBER, Names, Setting
from condbench.design.text import fold, nearest, quoted
from condbench.machines import MACHINES, SETTINGS

_JOIN = "[-_ ‐‑–]"
_BY_LETTERS = {name.replace("-", ""): setting for name, setting in SETTINGS.items()}
_KNOWN = "|".join(name.replace("-", f"{_JOIN}?") for name in sorted(SETTINGS, reverse=True))
_HEAD = re.compile(rf"(?i)({_KNOWN})_?(?: (?!in |during )(\S+))?(?: during (.+?))??(?: in (.+))?")


class Head(NamedTuple):
    setting: Setting[Any]
    channel: str | None
    stage: str | None
    group: str | None  # may still end in "during STAGE", as a group's own name may


def setting_called(name: str) -> Setting[Any] | None:
    return _BY_LETTERS.get(re.sub(_JOIN, "", fold(name)))


def split(text: str) -> tuple[str, str] | None:
    """`alpha A: 0.3` or `alpha A=0.3` as its head and its value."""
    if not (sign := ":" if ":" in text else "=" if "=" in text else ""):
        return None
    head, _, value = text.partition(sign)
    in_group = " in " in head and not isinstance(setting_called(head.split()[0]), Names)
    if in_group and re.fullmatch(rf"\s*{NUMBER}\s*", text.rpartition(sign)[2]):
        head, _, value = text.rpartition(sign)  # the group's name holds the sign too
    return " ".join(head.split()), value.strip(" \t;").removeprefix(",").strip()


def read_head(text: str, place: Place) -> Head:
    if head := _head(text):
        return head
    first = re.split(r"[\s_(]", text)[0]
    if setting_called(first):
        mend = "Write alpha A: 0.3, alpha in GROUP: 0.3 or lambda during STAGE: 2, one to a line."
        raise InputError(f"cannot tell what {quoted(text)} is for", place, mend)
    guess = nearest(fold(text), SETTINGS) or nearest(fold(first), SETTINGS)
    mend = f"Did you mean {guess}?" if guess else "condbench list --settings names them all."
    raise InputError(f"no such setting as {quoted(text)}", place, mend)


def _head(text: str) -> Head | None:
    parts = _HEAD.fullmatch(text) if len(text) < 500 else None
    setting = setting_called(parts[1]) if parts else None
    return Head(setting, parts[2], parts[3], parts[4]) if parts and setting else None


def looks_like_setting(text: str) -> bool:
    """Including the slips that would otherwise pass for a title, and so be lost.

    Prose starts with a capital, which is what tells `Noise group: 80 dB` from a slip.
    """
    text, lower = text[:2_000], text[:1].islower()
    if not (parts := split(text)):  # the colon is left out, or a spreadsheet's cell stands for it
        words = re.fullmatch(r"([^,;\t]+?)([\s,;]+)([^\s;]+)", text)
        return bool(
            words
            and _head(words[1])
            and _is_simple(words[3])
            and (lower or words[2] != " " or "." in words[3])
        )
    name, value = parts
    head, first = _head(name), re.split(r"[\s_(]", name)[0]
    if setting_called(name) or (_is_simple(value) and ":" in text and _are_words(name)):
        return True
    fits = bool(head and (not head.channel or head.setting.scope == "channel"))
    if head and fits and (isinstance(head.setting, Names) or (lower and " " not in value)):
        return True
    if re.match(NUMBER, value) or _is_simple(value):
        known = head or setting_called(first) or nearest(fold(first), SETTINGS, 0.8)
        return fits or bool(known and (lower or _is_simple(value)))
    guess = nearest(fold(name), SETTINGS, 0.85) if ":" in text else None
    return bool(guess and (lower or guess.rstrip("s") != fold(name).rstrip("s")))


def _is_simple(value: str) -> bool:
    return bool(re.fullmatch(NUMBER, value)) or value.lower() in ("on", "off", *MACHINES)


def _are_words(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d_][-\w' ]*", text))
