"""Reads a trial list: `Blocking | 20XA+ | mix/20XAB+/20X- | XB?`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from condbench.design import limits
from condbench.design.channels import CUE, LETTER, NAME, LetterCases
from condbench.design.errors import InputError, Place, Problems
from condbench.design.settings import NUMBER
from condbench.design.table import Event, Group, Outcome, Trial
from condbench.design.text import quoted
from condbench.reader.builder import GroupBuilder, count_of, event_for
from condbench.reader.lines import (
    LONGEST_TITLE,
    Line,
    level_of,
    number_of,
    read_at,
    size_of,
    split_at,
    words_of,
)
from condbench.reader.names import CueNames, find_reinforcer

SIGN = "[-+?−–—]"
TRIAL_END = r"(?:\+(?:\([^()|]*\))*+(?:\s*[\d.,]+\s*%)?|[-?−–—])"  # a sign, and any amounts
ARROW = r"[→⟶⇒➔➝➞]|[-–—=]>\s*(?:[a-z]{3}|no\b|US\b)"
NOTATION = (
    "Write a count, a letter for each cue, and + if the reinforcer comes\n"
    "or - if not: 16N+ is 16 trials of N and then shock.\n"
    "A cue that is a word goes in brackets: 16(noise)+."
)

_ORDERING = r"(?i)(?:(blocks\s*/\s*rand|blocks|rand|mix)\s*/)?"
_COUNT = r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)\s*"
_CUE_AT_A_LEVEL = rf"(?:{CUE}|\(\s*({NAME})\s*=\s*([^()]*)\))\s*"
_BOTH_SIGNS = (
    r"(?<![^/])\s*+(?:(\d{1,9}+)\s*+)?([^/]*[^/\s\d]|[^/]*\^\d+)\s*"  # a count and its cues
    r"(\+\s*/\s*[-−–—]|[-−–—]\s*/\s*\+)\s*(?(1)(?:/|$)|$)"  # but A-/+/A- is three trials
)
_CUES = r"(?:[A-Z'^>\d]|\([^()]+\)|(?<=\d)[a-z]+)++"
_TRIAL = rf"(?:\d*\s*(?:rest|[a-z]{{1,3}}\+)|[\d,]*\s*{_CUES}{TRIAL_END})"
STAGE = rf"(?:(?:mix|rand|blocks)/)*(?:{_TRIAL}[\s,;/>]*)++"
_STAGE_IN_NAME = rf"(?::|\s[-–—]+\s)\s*({STAGE})$|\S\s+(\d+\s+[A-Z]+{TRIAL_END})$"
_EXAMPLE = "A trial is a count, its cues and a sign, as in 20XA+ or 5(tone)-."

# What people write by mistake, which could otherwise be read as a cue for each letter.
_SLIPS = {
    r"([→⟶⇒➔➝➞])": ("this trial is in another notation", NOTATION),
    r"^((?i:none|nothing))$": ("{0} is no trial", "Leave such a stage empty, or write -."),
    r"(±)": ("± is no sign", "Write 20A+50%, or rand/10A+/10A- for exactly half."),
    r"^((?i:mix|rand|blocks))\b": (
        "{0}/ goes first in its stage, with its slash",
        "Write {0}/5A+.",
    ),
    r"(?<![A-Za-z(])((?i:rest))\s*[^\s>]": ("rest takes no sign", "Write 5rest."),
    r"(?<=\d)\s*([x×*])[\sA-Z(]": ("a count needs no {0}", "Write 10A+, or 10XA+ with context X."),
    r"\((\w+\s+\w[^()]*)\)": ("a cue's name is one word", "Join its words with _."),
    r"(#)": ("# is no cue", "A comment's # needs a space on each side."),
}
_ANY_SLIP = "|".join(_SLIPS)  # each has one group


def names_in_brackets(text: str) -> list[str]:
    """The names in `(tone)` and `(tone=2)`."""
    return re.findall(rf"\(({LETTER}[^()=\s]*+)(?:\)|\s*=)", text)


def has_counted_trial(text: str) -> bool:
    return bool(re.search(rf"\d(?:{LETTER}|\()[\w()'^>=.]{{0,200}}{TRIAL_END}\s*(?:[|/]|$)", text))


def is_trial_list(line: Line) -> bool:
    """Whether a line has bars, and a trial after one."""
    if not line.has_bars:
        return False
    name, *stages = line.cells
    later = "|".join(stages)
    is_indented = line.place.text[0].isspace() and re.fullmatch(rf"\D+{SIGN}", name)
    is_header = is_indented or re.fullmatch(rf"\D+{SIGN}\(\d+\)", name)  # over rows, with a width
    has_trial = re.search(rf"(?i){TRIAL_END}\s*(?:[|/>]|$)|\d\s*rest", later)
    return bool(has_trial) and (has_counted_trial(later) or not is_header)


def read_trials(
    line: Line, least: int, cues: CueNames, reinforcer: str, room: int, problems: Problems
) -> Group:
    """The group that a line stands for under one reinforcer, as far as it can be read.

    It may fill `room` columns. The empty cells that end a sheet's line are padding, but for
    those of the `least` stages.
    """
    title, *stages = line.name_and_stages
    while not line.has_bars and len(stages) > least and not stages[-1]:
        stages.pop()
    limits.COLUMNS.check(line.text.count("/"), line.place)
    errors, builder = len(problems.found), GroupBuilder(room)
    with problems.caught():
        _check_title(title, line.place)
    reader = _StageReader(builder, cues, reinforcer, problems)
    place = line.place.of(title).after(len(title))
    for stage in stages or [""]:
        place = place.of(stage)
        reader.add_stage(stage, place)
        place = place.after(len(stage))
    if not builder.has_cues and len(problems.found) == errors:
        problems.add("this group has no trial with a cue", line.place, _EXAMPLE)
    return builder.group(words_of(title), line.place)


def stage_in_name(title: str) -> str:
    """The trials that end a group's name, if they are counted or follow a colon or a dash."""
    stage = re.search(_STAGE_IN_NAME, title[-2 * LONGEST_TITLE :])
    if stage:
        return stage[1] or stage[2]
    return title.split()[-1] if has_counted_trial(title) else ""


def _check_title(title: str, place: Place) -> None:
    mend = "A trial list is one line: NAME | 10A+ | 10AB+."
    if not title:
        raise InputError("a trial list starts with its group's name", place, mend)
    if stage := stage_in_name(title):
        where = place.of(stage)
        raise InputError("the group's name and a | belong before this trial", where, mend)
    if title.count('"') % 2 and title.endswith('"'):
        raise InputError("a cell is broken over two lines", place, "Take out its line break.")
    if len(title) > LONGEST_TITLE:
        raise InputError(f"a group's name has at most {LONGEST_TITLE} characters", place, mend)


def _both_signs(found: re.Match[str], place: Place) -> tuple[str, Place, str]:
    """The cause, the place and the mend for `20A+/-`, which would be 20A+ and then a rest."""
    count, cues = count_of(found[1] or ""), found[2]
    half = max(count // 2, 1)
    mend = (
        f"Write {count}{cues}+50% for a chance on each trial, "
        f"or rand/{half}{cues}+/{max(count - half, 1)}{cues}- for exactly half.\n"
        "For a rest write rest, and for the reinforcer alone write 1+."
    )
    return f"{found[3]} does not say which trials are reinforced", place.after(found.start(3)), mend


class _StageReader:
    """Reads a group's stages. Each different trial is read once."""

    def __init__(
        self, builder: GroupBuilder, cues: CueNames, reinforcer: str, problems: Problems
    ) -> None:
        self._builder, self._cues, self._problems = builder, cues, problems
        self._reinforcer = reinforcer
        self._read: dict[str, tuple[int, Trial]] = {}
        self._cases = LetterCases()

    def add_stage(self, text: str, place: Place) -> None:
        """A lone dash is an empty stage."""
        if both := re.search(_BOTH_SIGNS, text):
            self._problems.add(*_both_signs(both, place))
        start = re.match(_ORDERING, text)
        assert start
        pieces = split_at("/", text[start.end() :], place.after(start.end()))
        parts = self._parts(pieces if text not in "-−–—" else ())
        self._builder.add_stage(parts, (start[1] or "").lower())

    def _parts(self, pieces: Iterable[tuple[str, Place]]) -> Iterator[tuple[int, Trial, Place]]:
        for text, place in pieces:
            if text not in self._read:
                with self._problems.caught():
                    self._read[text] = self._trial(text, place)
            if text in self._read:
                yield *self._read[text], place

    def _trial(self, text: str, place: Place) -> tuple[int, Trial]:
        if (slip := re.search(_ANY_SLIP, text)) and (which := slip.lastindex):
            cause, mend = (each.format(slip[which]) for each in [*_SLIPS.values()][which - 1])
            raise InputError(cause, place.after(slip.start(which)), mend)
        start = re.match(_COUNT, text)
        assert start
        *first, last = split_at(">", text[start.end() :], place.after(start.end()))
        if not text or not all(period for period, _ in first) or (first and not last[0]):
            raise InputError(f"a {'period' if text else 'trial'} is missing here", place, _EXAMPLE)
        periods = (*(self._period(*each, False) for each in first), self._period(*last, True))
        return count_of(start[1].replace(",", "")), periods

    def _period(self, text: str, place: Place, needs_sign: bool) -> Event:
        if text.lower() == "rest":
            return Event(0, Outcome.NOTHING)
        self._cues.note_letters(text, place)
        levels, at = self._levels(text, place)
        sign = text[at : at + 1]
        if (sign or needs_sign) and not re.match(SIGN, sign):
            raise _no_sign(text[at:], place.after(at))
        sizes, chance, at = dict[str, float](), 1.0, at + 1
        if sign == "+":
            sizes, at = _sizes(text, at, place, self._cues.reinforcers)
            chance, at = _chance(text, at, place)
        if after := text[at:].strip():
            raise _after_the_end(text[:at], after, place.after(text.rfind(after)))
        if sign == "+" and not sizes:
            sizes = {_only(self._cues.reinforcers, place.of("+")): 1.0}
        size, in_order = sizes.get(self._reinforcer, 0), [levels[bit] for bit in sorted(levels)]
        event = event_for(sum(levels), in_order, size, chance, any(sizes.values()))
        return event._replace(outcome=Outcome.PROBE) if sign == "?" else event

    def _levels(self, text: str, place: Place) -> tuple[dict[int, float], int]:
        """The level of each cue that starts a period, by its bit, and where the cues end."""
        next_cue = re.compile(_CUE_AT_A_LEVEL)
        at, levels = 0, dict[int, float]()
        while cue := next_cue.match(text, at):
            name = self._cues.spell(cue[1] or cue[2] or cue[3], place)
            if name in self._cues.reinforcers:
                raise _reinforcer_as_cue(name, len(self._cues.reinforcers) > 1, place.after(at))
            if (bit := self._builder.set_of([name], place)) in levels:
                raise InputError(f"{name} stands twice in one trial", place.after(at), _EXAMPLE)
            if cue[2]:
                read_at(place.after(at), self._cases.check, cue[2])
            levels[bit], at = 1.0, cue.end()
            if cue[3]:
                mend = f"Write ({name}=0.5), or leave out a cue that is off."
                levels[bit] = read_at(place.after(cue.start(4)), level_of, cue[4].strip(), mend)
        return levels, at


def _sizes(
    text: str, at: int, place: Place, reinforcers: Sequence[str]
) -> tuple[dict[str, float], int]:
    """Each reinforcer's size in brackets such as `(food)(shock=2)` or `(2)`, and where they end."""
    sizes: dict[str, float] = {}
    while text.startswith("(", at) and (bracket := re.compile(r"\(([^()]*)\)").match(text, at)):
        words, inside, at = bracket[1].strip(), place.after(bracket.start(1)), bracket.end()
        if words.endswith("%"):
            raise InputError("a chance takes no brackets", inside, f"Write A+{words}.")
        if named := re.fullmatch(rf"({NAME})\s*(?:=\s*(.*))?", words):
            name = find_reinforcer(reinforcers, named[1], inside)
            size, mend = "1" if named[2] is None else named[2], f"Write A+({name}=2)."
        else:
            name, size, mend = _only(reinforcers, inside), words, "Write A+(2), A+(0.5) or A+(-1)."
        if name in sizes:
            raise InputError(f"{name} is given twice in one trial", inside, "Give it one size.")
        sizes[name] = read_at(inside.of(size), size_of, size, mend)
    return sizes, at


def _only(reinforcers: Sequence[str], place: Place) -> str:
    """The reinforcer of a + that names none."""
    first, *others = reinforcers
    if others:
        mend = f"Write A+({first}), A+({others[0]}=2), or A+({first})({others[0]}) for both."
        raise InputError("say which reinforcer comes", place, mend)
    return first


def _chance(text: str, at: int, place: Place) -> tuple[float, int]:
    """The chance that stands at `at`, as in `80%`, or else 1, and where it ends."""
    if "%" not in text or not (found := re.compile(r"\s*([^\s()%]*)\s*%").match(text, at)):
        return 1.0, at
    place = place.after(found.start(1))
    mend = "Write 20A+80% for a reinforcer that comes on 80% of the trials."
    percent = read_at(place, number_of, found[1], mend)
    if percent is None or not 0 <= percent <= 100:
        raise InputError(f"a chance lies between 0% and 100%, and is not {found[1]}%", place, mend)
    return percent / 100, found.end()


def _reinforcer_as_cue(name: str, is_one_of_several: bool, place: Place) -> InputError:
    if is_one_of_several:
        mend = f"Write A+({name}) where it comes."
        return InputError(f"{name} is a reinforcer, so it cannot be a cue", place, mend)
    mend = "A + says that it comes. A line such as reinforcer: US frees the letter F."
    return InputError(f"{name} is the reinforcer, so it cannot be a cue", place, mend)


def _no_sign(text: str, place: Place) -> InputError:
    """The error for what stands, if anything does, where a period's sign should."""
    if number := re.match(rf"\(\s*({NUMBER})\s*\)", text):
        mend = f"Write (A={number[1]}) for a cue's level, or A+({number[1]}) for a size."
        return InputError("this number belongs to nothing", place, mend)
    stray = f"{quoted(text[0])} is no cue, and " if text else ""
    mend = "A name with a digit goes in brackets: (CS1)." if text[:1].isdigit() else _EXAMPLE
    if text.startswith("="):
        mend = "A cue with a level goes in brackets: (A=0.5)."
    return InputError(f"{stray}a trial ends in +, - or ?", place, mend)


def _after_the_end(trial: str, after: str, place: Place) -> InputError:
    """The error for whatever follows a whole trial, with what it may have meant."""
    mend = "Split trials by /, and put each one's count first: 10A+/10B-."
    count = re.fullmatch(r"\(\s*(\d+)\s*\)", after)
    if count and trial.endswith("+"):
        mend = f"Write {count[1]}{trial} for a count, or {trial}({count[1]}) for a size."
    elif "+" not in trial and re.match(r"\(|.*%", after):
        mend = "Only a + takes a size, a reinforcer or a chance. A count goes first: 10A-."
    elif re.match(r"\(|[\d.,]+$", after):
        mend = "Write A+(2) for a size and A+80% for a chance, in that order and with no space."
    return InputError(f"{quoted(after)} follows the end of a trial", place, mend)
