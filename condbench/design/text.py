"""Small helpers for putting users' text into messages."""

import re
import sys
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq

_UNSAFE = "[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def harmless(text: str) -> str:
    """Replace each character that a terminal would obey with one that it shows."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda c: chr(0x2400 + ord(c[0])) if c[0] < " " else "\ufffd", text)


def fold(name: str) -> str:
    """The form in which two names are compared: any letter case, any spacing."""
    return " ".join(name.casefold().split())


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'


def column_number(text: str) -> int | None:
    """A column as people type it, as in 900,000 or end."""
    if text.lower() == "end":
        return sys.maxsize
    return int(re.sub("[,_ ]", "", text)) if re.fullmatch("[0-9][0-9,_ ]{0,20}", text) else None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_minus(number: str) -> str:
    """A number as it is shown, with a true minus sign."""
    return f"−{number[1:]}" if number[0] == "-" else number


def listed(names: Sequence[str], most: int = 12, word: str = "and") -> str:
    """Names as prose: "X, A and B"."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def nearest(name: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that `name` is probably a misspelling of."""
    from difflib import get_close_matches  # only mistakes pay for the import

    return next(iter(get_close_matches(name[:80], known, 1, likeness)), None)


def shared_start(first: str, second: str) -> str:
    return first[: sum(takewhile(bool, map(eq, first, second)))]


def is_one_slip(typed: str, word: str) -> bool:
    """A character dropped, added or changed, or two swapped."""
    alike = len(shared_start(typed, word))
    typed, word, first = typed[alike:], word[alike:], word[alike : alike + 1]
    mended = (typed[1:], first + typed, first + typed[1:], typed[1::-1] + typed[2:])
    return typed != word and word in mended


def cell_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # so that Python and the exports do not wait for Rich

    return cell_len(text)
