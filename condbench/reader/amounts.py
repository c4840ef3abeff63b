"""Reads amounts: a cue's level, and the reinforcers, sizes and chance that follow a +."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from condbench.design.channels import NAME
from condbench.design.errors import InputError, Place
from condbench.design.table import Event, Outcome
from condbench.design.text import fold, listed, nearest, quoted
from condbench.reader.lines import number_of

LARGEST = 1_000_000  # size or level


class Reinforcement(NamedTuple):
    """What a + brings."""

    sizes: dict[str, float]  # by reinforcer
    chance: float = 1.0


def size_of(text: str) -> float:
    """The size that some text stands for, or ValueError with the cause."""
    if (size := number_of(text)) is None or abs(size) > LARGEST:
        span = f"between -{LARGEST:,} and {LARGEST:,}"
        raise ValueError(f"a size is a number {span}, not {quoted(text)}")
    return size


def level_of(text: str) -> float:
    """The level that some text stands for, or ValueError with the cause."""
    if (level := number_of(text)) is None or not 0 < level <= LARGEST:
        raise ValueError(f"a level is a number above 0, up to {LARGEST:,}, not {quoted(text)}")
    return level


def event_for(
    cues: int, levels: Sequence[float], size: float, chance: float, others_come: bool
) -> Event:
    """A column as one reinforcer sees it, given that reinforcer's size there.

    Where only another reinforcer comes, it stays a trial and is no rest, so that it takes as long.
    """
    own_levels = tuple(levels) if any(level != 1 for level in levels) else ()
    if size:
        return Event(cues, Outcome.F, size, own_levels, chance)
    if others_come and not cues:
        return Event(0, Outcome.F, chance=0.0)
    return Event(cues, Outcome.NOTHING, levels=own_levels)


def read_reinforcement(
    text: str, place: Place, reinforcers: Sequence[str]
) -> tuple[Reinforcement, int]:
    """What the text after a + brings, as in `(food)(shock=2)80%`, and how much of it says so."""
    sizes: dict[str, float] = {}
    at, chance = 0, 1.0
    while bracket := re.compile(r"\(([^()]*)\)").match(text, at):
        inside = place.after(bracket.start(1))
        name, size = _reinforcer_and_size(bracket[1].strip(), inside, reinforcers)
        if name in sizes:
            raise InputError(f"{name} is given twice in one trial", inside, "Give it one size.")
        sizes[name], at = size, bracket.end()
    if percent := re.compile(r"\s*([^\s()%]*)\s*%").match(text, at):
        chance, at = _chance(percent[1], place.after(percent.start(1))), percent.end()
    if not sizes and len(reinforcers) > 1 and not text[at:]:
        raise _which_reinforcer(place.after(-1), reinforcers)
    return Reinforcement(sizes or {reinforcers[0]: 1.0}, chance), at


def _reinforcer_and_size(text: str, place: Place, reinforcers: Sequence[str]) -> tuple[str, float]:
    """What one bracket after a + holds: `2`, `shock` or `shock=2`."""
    if text.endswith("%"):
        raise InputError("a chance takes no brackets", place, f"Write A+{text}.")
    if named := re.fullmatch(rf"({NAME})\s*(?:=\s*(.*))?", text):
        name, size = _reinforcer_called(named[1], place, reinforcers), named[2]
    elif len(reinforcers) > 1:
        raise _which_reinforcer(place, reinforcers)
    else:
        name, size = reinforcers[0], text
    try:
        return name, 1.0 if size is None else size_of(size)
    except ValueError as error:
        mend = f"Write A+({name}=2)." if named else "Write A+(2), A+(0.5) or A+(-1)."
        raise InputError(str(error), place.of(size), mend) from None


def _reinforcer_called(name: str, place: Place, reinforcers: Sequence[str]) -> str:
    known = {fold(each): each for each in reinforcers}
    if fold(name) in known:
        return known[fold(name)]
    there = "the reinforcers are" if len(reinforcers) > 1 else "the only one is"
    guess = nearest(fold(name), known)
    unnamed = "Name every reinforcer in one line, such as reinforcer: food, shock"
    mend = f"Did you mean {known[guess]}?" if guess else unnamed
    raise InputError(f"no reinforcer {name}; {there} {listed(reinforcers)}", place, mend)


def _which_reinforcer(place: Place, reinforcers: Sequence[str]) -> InputError:
    first, second, *_ = reinforcers
    mend = f"Write A+({first}), A+({second}=2), or A+({first})({second}) for both."
    return InputError("say which reinforcer comes", place, mend)


def _chance(text: str, place: Place) -> float:
    mend = "Write 20A+80% for a reinforcer that comes on 80% of the trials."
    try:
        percent = number_of(text)
    except ValueError as error:
        raise InputError(str(error), place, mend) from None
    if percent is None or not 0 <= percent <= 100:
        raise InputError(f"a chance lies between 0% and 100%, and is not {text}%", place, mend)
    return percent / 100
