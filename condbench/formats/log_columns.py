"""Which column of a trial log holds what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from condbench.design.errors import InputError
from condbench.design.text import fold, listed, quoted
from condbench.formats.sheet import Sheet

_USUAL = {
    "participant": "(participant|subject|subj|sub|ppt|animal|rat)(id|n|no|nr|number)?|p?id",
    "cues": r"(cues?|stimulus|stimuli|stim|cs)(\d+|left|right)?",
    "outcome": "outcome|us|ucs|f|shock|food|reward|reinforce(d|r|ment)",
    "response": "response|resp|rating|expectancy|prediction|choice|cr|scr",
}
_LIKE_CUES = re.compile(
    "[a-eg-mo-qsu-z]|tone|light|noise|(trial|cs|cue|stim|stimulus)(type|name|id)"
)

Names = str | Sequence[str] | None


class Roles(NamedTuple):
    """As the caller names them. `none` says that there is no such column."""

    participant: Names = None
    cues: Names = None
    outcome: str | None = None  # COL, or COL=PATTERN
    response: str | None = None
    compounds: str | None = None  # letters, words or names


def usual_roles(header: Sequence[str]) -> list[str]:
    return [role for role in _USUAL if _usual(header, role)]


def columns_for(sheet: Sheet, role: str, given: Names) -> list[int]:
    return _guessed(sheet, role) if given is None else _named(sheet, role, given)


def _guessed(sheet: Sheet, role: str) -> list[int]:
    found = _usual(sheet.header, role)
    names = [sheet.header[at] for at in found]
    are_numbered = all(re.search(r"(?i)(\d|left|right)$", name) for name in names)
    if len(found) > 1 and not (role == "cues" and are_numbered):
        raise doubt(sheet, role, f"{listed(names, word='or')} could be the {role}")
    if not found and role == "outcome":
        raise doubt(sheet, role, "no column is plainly the outcome")
    like_cues = [name for name in sheet.header if _LIKE_CUES.fullmatch(_key(name))]
    if not found and role == "cues" and like_cues:
        raise doubt(sheet, role, f"{listed(like_cues)} could name the cues")
    return found


def _named(sheet: Sheet, role: str, given: str | Sequence[str]) -> list[int]:
    names = [given] if isinstance(given, str) else [*map(str, given)]
    folded = [*map(fold, sheet.header)]
    if isinstance(given, str) and fold(given) not in folded:
        names = [] if fold(given) == "none" else given.split(",")
    for name in names:
        if (count := folded.count(fold(name))) != 1:
            there = "are two columns" if count else "is no column"
            raise doubt(sheet, role, f"there {there} {quoted(name)}")
    if (role in ("outcome", "response") and len(names) > 1) or (role == "outcome" and not names):
        raise doubt(sheet, role, f"the {role} is one column")
    return [folded.index(fold(name)) for name in names]


def doubt(sheet: Sheet, role: str, cause: str) -> InputError:
    columns = listed([name for name in sheet.header if name], 40)
    none = "" if role == "outcome" else f", or --{role} none"
    return InputError(
        cause, sheet.place(), f"The columns are {columns}.\nChoose with --{role} NAME{none}."
    )


def _usual(header: Sequence[str], role: str) -> list[int]:
    return [at for at, name in enumerate(header) if re.fullmatch(_USUAL[role], _key(name))]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
