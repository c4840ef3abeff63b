"""Reads a trial list: `Blocking | 20XA+ | mix/20XAB+/20X- | XB?`."""

import re
from collections.abc import Iterator

import numpy as np

from condbench.design import limits
from condbench.design.channels import CUE, LETTER
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import Array
from condbench.design.table import Group, Outcome, Trial
from condbench.design.text import quoted
from condbench.reader.line import LONGEST_TITLE, words_of
from condbench.reader.spelling import Spelling

_DASHES = ("-", "−", "–", "—")
_SIGNS = {"+": Outcome.F, "?": Outcome.PROBE} | dict.fromkeys(_DASHES, Outcome.NOTHING)
_END = r"[-+?−–—]\s*(?:[|/]|$)"
_EXAMPLE = "A trial is a count, its cues and a sign, as in 20XA+ or 5(tone)-."

# What people write by mistake, which could otherwise be read as a cue for each letter.
_SLIPS = {
    r"(?i)^(mix|rand)\b": ("{0}/ goes first in its stage, with its slash", "Write {0}/5A+/5B-."),
    r"(?i)(?<![a-z(])(rest)\s*\S": ("rest takes no sign", "Write 5rest."),
    r"(?<=\d)\s*([x×*])\s": ("a count needs no {0}", "Write 10A+, or 10XA+ with the context X."),
    r"\((\w+\s+\w[^()]*)\)": ("a cue's name is one word", "Join its words with _."),
    r"(#)": ("# is no cue", "A comment's # needs a space on each side."),
}

Part = tuple[int, Trial]  # a count of one kind


def has_trial(text: str) -> bool:
    return bool(re.search(rf"(?:{LETTER}|[)']){_END}", text))


def has_counted_trial(text: str) -> bool:
    return bool(re.search(rf"\d(?:{LETTER}|\()[\w()'^]{{0,200}}{_END}", text))


def looks_like_trials(text: str) -> bool:
    """A bar with more after it, unless it is the bar of P(F|A)."""
    return "|" in text and bool(re.sub(r"\([^()|]*\|[^()]*\)", "", text).partition("|")[2].strip())


def read_trials(place: Place, spell: Spelling, room: int, problems: Problems) -> Group:
    """The group that a line stands for, as far as it can be read. It may fill `room` columns."""
    text = place.text.rstrip(" \t,;")
    start = len(text) - len(text.lstrip(" \t,;"))
    if text[start] + text[-1] in ("||", '""'):  # a Markdown table's row, or a quoted cell
        start, text = start + 1, text[:-1]
    limits.COLUMNS.check(text.count("/") + text.count("|"), place)
    (_, title), *stages = _split(text[start:], "|", start)
    before = len(problems.found)
    with problems.caught():
        _check_title(title, place, bool(stages))

    reader = _Reader(place, spell, room, problems)
    sequences = [reader.stage(at, written) for at, written in stages] or [np.zeros(0, int)]
    if not (reader.kinds and reader.channels) and len(problems.found) == before:
        problems.add("this group has no trial with a cue", place, _EXAMPLE)
    return Group(
        name="",
        title=words_of(title),
        place=place,
        channels=tuple(reader.channels),
        trials=tuple(reader.kinds),
        sequence=np.concatenate(sequences),
        ends=np.cumsum([len(sequence) for sequence in sequences]),
        shuffled=tuple(n for n, (_, each) in enumerate(stages) if _ordering(each) == "rand"),
        context_first=True,
    )


def _check_title(title: str, place: Place, has_stages: bool) -> None:
    mend = "A trial list is one line: NAME | 10A+ | 10AB+."
    if not title:
        raise InputError("a trial list starts with its group's name", place, mend)
    if not has_stages or has_counted_trial(title):
        where = place.of(title.split()[-1])
        raise InputError("the group's name and a | belong before this trial", where, mend)
    if len(title) > LONGEST_TITLE:
        raise InputError(f"a group's name has at most {LONGEST_TITLE} characters", place, mend)


def _split(text: str, separator: str, at: int) -> Iterator[tuple[int, str]]:
    """The pieces of some text that starts at `at` in its line, each with its own start."""
    for piece in text.split(separator):
        yield at + len(piece) - len(piece.lstrip()), piece.strip()
        at += len(piece) + 1


def _ordering(stage: str) -> str:
    ordering = re.match(r"(?i)(mix|rand)\s*/", stage)
    return ordering[1].lower() if ordering else ""


class _Reader:
    """Gathers a group's channels and kinds of trial, stage by stage."""

    def __init__(self, place: Place, spell: Spelling, room: int, problems: Problems) -> None:
        self._place, self._spell, self._room, self._problems = place, spell, room, problems
        self._parts: dict[str, Part] = {}
        self.channels: dict[str, int] = {}
        self.kinds: dict[Trial, int] = {}

    def stage(self, at: int, text: str) -> Array:
        """Its trials, as indices of their kinds. A lone dash is an empty stage."""
        pieces = _split(text, "/", at) if text and text not in _DASHES else iter(())
        if ordering := _ordering(text):
            next(pieces)
        counts, kinds = [], []
        for index, piece in pieces:
            if piece not in self._parts:
                with self._problems.caught():
                    self._parts[piece] = self._part(self._place.at(index), piece)
                limits.CHANNELS.check(len(self.channels), self._place.at(index))
            count, trial = self._parts.get(piece, (0, None))
            self._room -= count
            if self._room < 0:
                limits.COLUMNS.check(limits.COLUMNS.most - self._room, self._place.at(index))
            if trial and count:
                counts.append(count)
                kinds.append(self.kinds.setdefault(trial, len(self.kinds)))
        sequence = np.array(kinds, dtype=int).repeat(counts)
        if ordering == "mix" and counts:
            places = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
            return sequence[places.argsort(kind="stable")]
        return sequence

    def _part(self, place: Place, text: str) -> Part:
        head = re.match(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)\s*", text)
        assert head
        digits = head[1].replace(",", "")
        count, at, cues = int((digits.lstrip("0") or "0")[:12]) if digits else 1, head.end(), 0
        if text[at:].lower() == "rest":
            return count, Trial(0, Outcome.NOTHING)
        _check_slips(place, text, self._spell)
        while cue := re.compile(rf"(?:{CUE})\s*").match(text, at):
            if (name := self._spell(cue[1] or cue[2])) == "F":
                mend = "A + says that F comes. Give the cue another letter."
                raise InputError(
                    "F is the reinforcer, so it cannot be a cue", place.after(at), mend
                )
            bit = 1 << self.channels.setdefault(name, len(self.channels))
            if cues & bit:
                raise InputError(f"{name} stands twice in one trial", place.after(at), _EXAMPLE)
            cues, at = cues | bit, cue.end()
        if (sign := text[at : at + 1]) not in _SIGNS:
            stray = f"{quoted(sign)} is no cue, and " if sign else ""
            cause = f"{stray}a trial ends in +, - or ?" if text else "a trial is missing here"
            raise InputError(cause, place.after(at), _EXAMPLE)
        if rest := text[at + 1 :].strip():
            cause, mend = f"{quoted(rest)} follows the end of a trial", "Split trials by /."
            raise InputError(cause, place.after(text.rfind(rest)), mend)
        return count, Trial(cues, _SIGNS[sign])


def _check_slips(place: Place, text: str, spelling: Spelling) -> None:
    for pattern, (cause, mend) in _SLIPS.items():
        if slip := re.search(pattern, text):
            raise InputError(
                cause.format(slip[1]), place.after(slip.start(1)), mend.format(slip[1])
            )
    for letters in re.findall(f"{LETTER}{{2,}}", re.sub(r"\([^()]*\)", " ", text)):
        if word := spelling.word_in(letters) or _word_in(letters):
            whole = letters.replace(word, f"({word})")
            mend = f"Write {whole} for one, or {' '.join(letters.upper())} for a cue a letter."
            raise InputError(f"{word} could be one cue or {len(word)}", place.of(word), mend)


def _word_in(letters: str) -> str | None:
    """xabc is four cues, in the alphabet's order after the context; tone and Box are not."""
    for word in re.findall("[A-WYZ][a-z]{2,}|[a-z]{4,}", letters):
        if word[0].isupper() or (cues := list(word.lstrip("xyz"))) != sorted(set(cues)):
            return str(word)
    return None
