"""Sets of channels, held as the bits of an integer, and their names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from condbench.design.text import fold, listed

LETTER = r"[^\W\d_¹²³⁰-⁹]"
_MORE = r"[\w\u0300-\u036f\u0900-\u0eff]"  # with the marks that \w leaves out
_SUFFIX = r"['’′]*(?:\^\d+)?"
NAME = rf"{LETTER}(?:{_MORE}|-{LETTER})*+{_SUFFIX}"
CUE = rf"\(\s*({NAME})\s*\)|({LETTER}{_SUFFIX})"
_AND = " & "


Names = tuple[str, ...]  # a set of channels, as any group can read it


def spelled(name: str) -> str:
    """A channel's name as it is shown: plain primes, and a single letter in capitals."""
    name = name.replace("’", "'").replace("′", "'")
    single = name[1:2] in "'^"
    return name.upper() if single and fold(name.upper()) == fold(name) else name


class LetterCases:
    """Refuses `A` beside `a`. Letter case is ignored here, but papers tell cues apart by it."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def check(self, cue: str) -> None:
        """A cue that is a letter, with any primes. The ValueError has a cause and a mend."""
        if (first := self._first.setdefault(spelled(cue), cue))[0] != cue[0]:
            mend = "If they are the same, write them alike. If not, use a prime: A and A'."
            raise ValueError(f"{first} and {cue} differ only in letter case", mend)


def writable_names(names: Sequence[str]) -> list[str]:
    """A different name that a table can write for each of some, which keep theirs if they can."""
    found, taken = {}, set[str]()
    for at, name in sorted(enumerate(names), key=lambda e: (not re.fullmatch(NAME, e[1]), e[1])):
        if not re.fullmatch(NAME, name):
            words = unicodedata.name(name, "").lower() if len(name) == 1 else name
            name = re.sub(r"^(?=[\d_]|$)", "cue_", re.sub(r"\W", "_", words))
        while fold(name) in taken:
            name += "_"
        taken.add(fold(name))
        found[at] = name
    return [found[at] for at in range(len(names))]


def bits(members: int) -> Iterator[int]:
    """The places of a set's members, lowest first."""
    while members:
        lowest = members & -members
        yield lowest.bit_length() - 1
        members ^= lowest


def base_of(unit: int, context: int) -> int:
    """What a unit is weighed against: its context, if it holds a cue."""
    return unit & context if unit & ~context else 0


def unique_cue(names: Iterable[str]) -> str:
    """What a setting calls a compound's own cue, whatever the order of its channels."""
    return f"[{'+'.join(sorted(names))}]"


def split_unit(unit: str, known: Mapping[str, str]) -> tuple[str, ...]:
    """The channels in `XAB`, `X+tone`, `X(tone)` or `◊[XB]`, or ValueError with the cause.

    `known` gives each channel's spelling by its folded name.
    """
    names: list[str] = []
    inner = unit if fold(unit) in known else unit.strip().lstrip("◊").strip("[]")
    whole = inner.split(_AND)  # a log's cues may hold any sign
    for part in (
        whole if all(fold(each) in known for each in whole) else re.split(r"[+,\s]+", inner)
    ):
        pieces = [part]
        if fold(spelled(part)) not in known and re.fullmatch(f"(?:{CUE})+", part):
            pieces = [word or letter for word, letter in re.findall(CUE, part)]
        keys = [fold(spelled(piece)) for piece in pieces]
        if missing := [piece for piece, key in zip(pieces, keys, strict=True) if key not in known]:
            culprit = missing[0] if len(missing) == 1 else part
            there = listed(list(known.values()))
            raise ValueError(f"no channel {spelled(culprit)}; the channels are {there}")
        names += (known[key] for key in keys)
    return tuple(dict.fromkeys(names))


class Channels:
    """A group's channels, then the rest of the table's, which can still be asked about."""

    def __init__(self, own: Sequence[str], known: Mapping[str, str]) -> None:
        self.own, self._known = tuple(own), known
        self.names = tuple(dict.fromkeys([*own, *known.values()]))
        self._bit = {name: 1 << place for place, name in enumerate(self.names)}

    def set_of(self, names: Iterable[str]) -> int:
        return sum(self._bit[name] for name in set(names))

    def members(self, unit: int) -> tuple[str, ...]:
        return tuple([self.names[place] for place in bits(unit)])

    def find(self, unit: str) -> int:
        """The set that a unit's name stands for, or KeyError."""
        try:
            return self.set_of(split_unit(str(unit), self._known))
        except ValueError as error:
            raise KeyError(str(error)) from None

    def name(self, unit: int, *more: str) -> str:
        names = (*self.members(unit), *more)
        letters = "".join(names)
        return (
            letters
            if self._letters_may_run_on and len(letters) == len(names)
            else self._joint.join(names)
        )

    @cached_property
    def _joint(self) -> str:
        return _AND if any(re.search(r"[+,\s]", name) for name in self.names) else "+"

    @cached_property
    def _letters_may_run_on(self) -> bool:
        """Not where C and S would spell the name of a channel CS."""
        return not any(len(key) > 1 and set(key) <= self._known.keys() for key in self._known)
