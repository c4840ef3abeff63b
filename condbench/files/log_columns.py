"""Which column of a trial log holds what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from condbench.design.errors import InputError
from condbench.design.text import fold, listed, quoted
from condbench.files.sheet import Sheet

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
    compounds: str | None = None  # letters or names


def usual_roles(header: Sequence[str]) -> list[str]:
    return [role for role in _USUAL if _usual(header, role)]


def columns_for(sheet: Sheet, role: str, given: Names) -> list[int]:
    if given is None:
        found = _usual(sheet.header, role)
        is_numbered = role == "cues" and all(
            re.search(r"(?i)(\d|left|right)$", sheet.header[at]) for at in found
        )
        if len(found) > 1 and not is_numbered:
            raise doubt(
                sheet,
                role,
                f"{listed([sheet.header[at] for at in found], word='or')} could be the {role}",
            )
        if not found and role == "outcome":
            raise doubt(sheet, role, "no column is plainly the outcome")
        if (
            not found
            and role == "cues"
            and (maybe := [h for h in sheet.header if _LIKE_CUES.fullmatch(_key(h))])
        ):
            raise doubt(sheet, role, f"{listed(maybe)} could name the cues")
        return found
    names = [given] if isinstance(given, str) else [*map(str, given)]
    folded = [*map(fold, sheet.header)]
    if isinstance(given, str) and fold(given) not in folded:
        names = [] if fold(given) == "none" else given.split(",")
    for name in names:
        if folded.count(fold(name)) != 1:
            raise doubt(
                sheet,
                role,
                f"there {'are two columns' if fold(name) in folded else 'is no column'} {quoted(name)}",
            )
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
