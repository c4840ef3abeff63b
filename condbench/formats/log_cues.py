"""Reads the cues of a trial log's columns: names, compounds, or 0 and 1 for a heading."""

import re
from collections.abc import Callable, Sequence
from itertools import permutations
from operator import or_

from condbench.design import limits
from condbench.design.channels import spelled
from condbench.design.errors import InputError, Place
from condbench.design.text import harmless, listed, quoted
from condbench.formats.log_cells import MISSING, key_of, read_column, truth_of
from condbench.formats.log_columns import doubt
from condbench.formats.sheet import Sheet

_LONE_CUE = "A"
_JOINT = re.compile(r"(?<=\S)\s*[+&](?=\s*\w)\s*")  # but not the sign that ends CS+
_SAMPLE = 200  # different cells, among which compounds are looked for


def read_cues(
    sheet: Sheet, columns: Sequence[int], compounds: str | None
) -> tuple[tuple[str, ...], list[int]]:
    """The channels, and the set of them in each trial."""
    if compounds not in (None, *_SPLITS):
        raise InputError(
            f"compounds is {listed([*_SPLITS], word='or')}, not {quoted(str(compounds))}"
        )
    spellings: dict[str, tuple[str, int]] = {}

    def members(names: Sequence[str]) -> int:
        for name in names:
            spellings.setdefault(key_of(name), (spelled(harmless(name)), 1 << len(spellings)))
        limits.CHANNELS.check(len(spellings), Place(sheet.file))
        return sum({spellings[key_of(name)][1] for name in names})

    def column(at: int) -> list[int]:
        cells = {row[at] for row in sheet.rows if row[at].casefold() not in MISSING}
        if cells and all(truth_of(cell) is not None for cell in cells):
            bit = members([sheet.header[at]])
            return read_column(sheet, at, lambda cell: bit if truth_of(cell) else 0)
        if not any(map(str.isdecimal, cells - {"0"})):
            cells.discard("0")  # among names, it means none
        if not compounds:
            _refuse_doubtful_compounds(sheet, at, sorted(cells)[:_SAMPLE])
        split = _SPLITS[compounds or "names"]
        return read_column(sheet, at, lambda cell: members(split(cell)) if cell in cells else 0)

    sets = [0 if columns else members([_LONE_CUE])] * len(sheet.rows)
    for at in columns:
        sets = [*map(or_, sets, column(at))]
    if not spellings:
        raise doubt(sheet, "cues", "no trial has a cue")
    return tuple(name for name, _ in spellings.values()), sets


def _letters(cell: str) -> list[str]:
    """The cues of a cell such as AB, AB+ or A+B."""
    letters = [*"".join(_words(cell)).upper().rstrip("+-")]
    are_cues = "".join(letters).isalpha() and len(set(letters)) == len(letters)
    return letters if are_cues else [cell]


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\s,/&]+", _JOINT.sub(" ", cell)) or [cell]


_SPLITS: dict[str, Callable[[str], list[str]]] = {
    "letters": _letters,
    "words": _words,
    "names": lambda cell: [cell],
}


def _refuse_doubtful_compounds(sheet: Sheet, at: int, cells: list[str]) -> None:
    has_words = any(
        _JOINT.search(cell) or set(_words(cell)) & (set(cells) - {cell}) for cell in cells
    )
    sets = {frozenset(_letters(cell)) for cell in cells if cell.isupper() or len(cell) < 4}
    has_letters = any(a < b or (a & b and len(a) == len(b) == 2) for a, b in permutations(sets, 2))
    if has_words or has_letters:
        how = "words for a cue a word" if has_words else "letters for a cue a letter"
        cause = f"in {sheet.header[at]}, {listed(cells, 4)} could be compounds or names"
        raise InputError(cause, sheet.place(), f"Say --compounds {how}, or --compounds names.")
