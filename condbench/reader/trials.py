"""Reads a trial list: `Blocking | 20XA+ | mix/20XAB+/20X- | XB?`."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from condbench.design import limits
from condbench.design.channels import CUE, LETTER
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import Array
from condbench.design.table import Group, Outcome, Trial
from condbench.design.text import quoted

_SIGNS = {"+": Outcome.F, "?": Outcome.PROBE} | dict.fromkeys("-−–—", Outcome.NOTHING)
_EXAMPLE = "A trial is a count, its cues and a sign, as in 20XA+ or 5(tone)-."


class _Part(NamedTuple):
    count: int  # type: ignore[assignment]
    trial: Trial


def looks_like_trials(text: str) -> bool:
    """A bar with more after it, unless it is the bar of P(F|A) or part of a row of labels."""
    if "|" not in text:
        return False
    after = re.sub(r"\([^()]*\|[^()]*\)", "", text).strip("|").partition("|")[2]
    labels = re.fullmatch(r"(?:[\s|]|[^\W\d_][a-z]{2,}\b(?<!rest)|\(\d+[a-z ]*\))*", after)
    return not labels and not re.fullmatch(r"[\s|]*", after)


def read_trials(place: Place, spell: Callable[[str], str], room: int) -> Group:
    """The group that a line stands for, with its name as its title. It may fill `room` columns."""
    text = place.text.rstrip(" \t,;")
    start = len(text) - len(text.lstrip(" \t,;"))
    if text[start] + text[-1] in ("||", '""'):  # a Markdown table's row, or a quoted cell
        start, text = start + 1, text[:-1]
    (_, title), *stages = _split(text[start:], "|", start)
    channels: dict[str, int] = {}
    kinds: dict[Trial, int] = {}
    sequences, shuffled, problems = [], [], Problems()
    for stage, (at, written) in enumerate(stages):
        pieces = list(_split(written, "/", at)) if written else []
        ordering = pieces.pop(0)[1].lower() if re.match(r"(?i)(mix|rand)\s*/", written) else ""
        parts = []
        for index, piece in pieces:
            with problems.caught():
                parts.append(_part(place.at(index), piece, channels, spell))
                room -= parts[-1].count
            limits.COLUMNS.check(limits.COLUMNS.most - room, place.at(index))
            limits.CHANNELS.check(len(channels), place.at(index))
        sequences.append(_sequence([p for p in parts if p.count], kinds, ordering == "mix"))
        shuffled += [stage] * (ordering == "rand")
    problems.raise_any()
    if not kinds or not channels:
        raise InputError("this group has no trial with a cue", place, _EXAMPLE)
    ends = np.cumsum([len(sequence) for sequence in sequences])
    sequence = np.concatenate(sequences)
    return Group("", title, place, (*channels,), (*kinds,), sequence, ends, (*shuffled,), True)


def _split(text: str, separator: str, at: int) -> Iterator[tuple[int, str]]:
    """The pieces of some text that starts at `at` in its line, each with its own start."""
    for piece in text.split(separator):
        yield at + len(piece) - len(piece.lstrip()), piece.strip()
        at += len(piece) + 1


def _part(place: Place, text: str, channels: dict[str, int], spell: Callable[[str], str]) -> _Part:
    def mistake(cause: str, index: int, mend: str = _EXAMPLE) -> InputError:
        return InputError(cause, place.at(place.column - 1 + index), mend)

    head = re.match(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)\s*", text)
    assert head
    digits = head[1].replace(",", "")
    count, at, cues = int((digits.lstrip("0") or "0")[:12]) if digits else 1, head.end(), 0
    if text[at:].lower() == "rest":
        return _Part(count, Trial(0, Outcome.NOTHING))
    if text.lower() in ("mix", "rand"):
        raise mistake(f"{text}/ goes at the start of its stage", 0, f"Write {text}/10A+/10B-.")
    bare = re.sub(r"\([^()]*\)", " ", text)
    if (word := re.search(f"{LETTER}[a-z]{{3,}}", bare)) and not _in_alphabet_order(word[0]):
        cause = f"{word[0]} could be one cue or {len(word[0])}"
        mend = f"Write ({word[0]}) for one, or {word[0].upper()} for a cue a letter."
        raise mistake(cause, text.find(word[0]), mend)
    while cue := re.compile(rf"(?:{CUE})\s*").match(text, at):
        name = spell(cue[1] or cue[2])
        if name == "F":
            cause = "F is the reinforcer, so it cannot be a cue"
            raise mistake(cause, at, "A + says that F comes. Give the cue another letter.")
        bit = 1 << channels.setdefault(name, len(channels))
        if cues & bit:
            raise mistake(f"{name} stands twice in one trial", at)
        cues, at = cues | bit, cue.end()
    if at == len(text):
        raise mistake("a trial ends in +, - or ?" if text else "a trial is missing here", at)
    if text[at] not in _SIGNS:
        raise mistake(f"{quoted(text[at])} is no cue, and a trial ends in +, - or ?", at)
    if rest := text[at + 1 :].strip():
        mend = "Split trials by / and stages by |."
        raise mistake(f"{quoted(rest)} follows the end of a trial", text.rfind(rest), mend)
    return _Part(count, Trial(cues, _SIGNS[text[at]]))


def _in_alphabet_order(letters: str) -> bool:
    """As in xabc, which is four cues, and not as in tone."""
    cues = list(letters.lower().lstrip("xyz"))
    return cues == sorted(cues)


def _sequence(parts: list[_Part], kinds: dict[Trial, int], mixed: bool) -> Array:
    indices = np.array([kinds.setdefault(part.trial, len(kinds)) for part in parts], dtype=int)
    sequence = indices.repeat([part.count for part in parts])
    if mixed and parts:
        places = np.concatenate([(np.arange(part.count) + 0.5) / part.count for part in parts])
        return sequence[places.argsort(kind="stable")]
    return sequence
