"""The colours that any terminal can show, and ASCII for one that can show nothing else."""

import locale
import os
import re
import unicodedata
from contextvars import ContextVar
from typing import TextIO

# Only the terminal's own colours, which read on light and dark alike. Each means one thing.
BOLD, DIM, CURSOR, TITLE = "bold", "dim", "reverse", "bold not dim"
GOOD, BAD, REINFORCER = "bold green", "bold red", "red"
UNIT_COLOURS = ("blue", "magenta", "cyan")

BRAILLE = 0x2800  # the blank cell, to which each dot adds a bit

ascii_only = ContextVar("ascii_only", default=False)

_STAND_INS = str.maketrans(
    dict(zip("·●○■□▲◆▼◇▽›‹×−–—✓✗‘’“”•█▌░", ".*o#.^*vo%><x---+x''\"\"*#|.", strict=True))
    | dict(zip("─━═│┃┊┤┴└┘┌┐├┬┼↑↓\u0302ᵀ′∩Δ", "--=||:|++++++++^v^T'&d", strict=True))
    | dict(zip("╱╲╳┿▸◂▁▂▃▄▅▆▇≈", "/\\X+><..::!!#~", strict=True))
    | {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "θ": "theta"}
    | dict.fromkeys("╭╮╰╯", "+")
    | {"┄": ".", "÷": "/", "σ": "sigma", "∓": "-+"}
    | {"λ": "lambda", "Σ": "sum", "∞": "inf", "±": "+-", "²": "^2", "½": "1/2", "◊": "<>"}
    | {"→": "->", "←": "<-", "≥": ">=", "≤": "<=", "…": "...", "∅": "{}", "§": "section "}
)


def to_ascii(text: str) -> str:
    """The text with stand-ins for its symbols, no accents, and ? for anything else."""
    text = text.replace("←→", "h/l").replace("↑↓", "j/k")
    text = re.sub(r"(?<=[^\W\d])·(?=[^\W\d]|[(|])", "*", text).translate(_STAND_INS)
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(letters).encode("ascii", "replace").decode()


def as_shown(text: str) -> str:
    return to_ascii(text) if not text.isascii() and ascii_only.get() else text


def needs_ascii(stream: TextIO) -> bool:
    """Whether a stream cannot show Unicode, as under LC_ALL=C or on the Linux console."""
    if not (stream.encoding or "utf-8").lower().startswith("utf"):
        return True
    if os.name != "posix" or not stream.isatty():
        return False
    return locale.getencoding().upper() != "UTF-8" or os.environ.get("TERM") in ("linux", "vt100")
