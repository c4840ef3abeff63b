"""Reads a trial list: `Blocking | 20XA+ | mix/20XAB+/20X- | XB?`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from condbench.design import limits
from condbench.design.channels import CUE, LETTER, spelled
from condbench.design.errors import InputError, Place, Problems
from condbench.design.table import Event, Group, Outcome, Trial
from condbench.design.text import fold, quoted
from condbench.reader.builder import GroupBuilder, count_of
from condbench.reader.lines import LONGEST_TITLE, Line, split_at, words_of

SIGN = "[-+?−–—]"
_SIGNS = {"+": Outcome.F, "?": Outcome.PROBE} | dict.fromkeys("-−–—", Outcome.NOTHING)
_ORDERING = re.compile(r"(?i)(?:(blocks\s*/\s*rand|blocks|rand|mix)\s*/)?")
_COUNT = re.compile(r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]*)\s*")
_CUE = re.compile(rf"(?:{CUE})\s*")
_EXAMPLE = "A trial is a count, its cues and a sign, as in 20XA+ or 5(tone)-."

# What people write by mistake, which could otherwise be read as a cue for each letter.
_SLIPS = {
    r"(?i)^(mix|rand|blocks)\b": ("{0}/ goes first in its stage, with its slash", "Write {0}/5A+."),
    r"(?i)(?<![a-z(])(rest)\s*[^\s>]": ("rest takes no sign", "Write 5rest."),
    r"(?<=\d)\s*([x×*])[\sA-Z(]": ("a count needs no {0}", "Write 10A+, or 10XA+ with context X."),
    r"\((\w+\s+\w[^()]*)\)": ("a cue's name is one word", "Join its words with _."),
    r"(#)": ("# is no cue", "A comment's # needs a space on each side."),
}

_FIELD_WORDS = re.compile(
    "(?i)tone|light|noise|bell|food|shock|click(?:er)?|buzz(?:er)?|puff|lever|odou?r|taste|water|"
    "lamp|sound|flash|pellet|sucrose|context|reward"
)


class CueNames:
    """The channels that a file names, each in the spelling that it first has."""

    def __init__(self, reinforcer: str) -> None:
        self._spellings = {fold(reinforcer): reinforcer}
        self.reinforcer = reinforcer
        self._runs: dict[str, Place] = {}

    def spell(self, name: str, place: Place) -> str:
        spelling = self._spellings.setdefault(fold(spelled(name)), spelled(name))
        limits.CHANNELS.check(len(self._spellings) - 1, place)
        return spelling

    def note_letters(self, trial: str, place: Place) -> None:
        for run in re.findall(f"{LETTER}+", re.sub(r"\([^()]*\)", " ", trial)):
            self._runs.setdefault(run, place)

    def check_words(self, problems: Problems) -> None:
        """Refuse letters that could be one cue, as in `4air+`, unless a trial has only some."""
        runs_with: dict[str, set[str]] = defaultdict(set)
        for run in filter(_shows_its_cues, self._runs):
            for letter in run.upper():
                runs_with[letter].add(run)
        company = {letter: hash(frozenset(runs)) for letter, runs in runs_with.items()}
        for run, place in self._runs.items():
            word = self._channel_in(run) or next(iter(_FIELD_WORDS.findall(run)), None)
            letters = run[1:] if run[0] in "xX" and len(run) > 3 else run
            if not word and _could_be_a_word(run):
                is_parted = len({company.get(letter) for letter in letters.upper()}) > 1
                word = None if is_parted else letters
            if word:
                whole, apart = run.replace(word, f"({word})"), " ".join(run.upper())
                mend = f"Write {whole} for one, or {apart} for a cue a letter."
                problems.add(f"{word} could be one cue or {len(word)}", place.of(word), mend)

    def _channel_in(self, run: str) -> str | None:
        """A channel's name that these letters hold, as CS is in XCS."""
        ends = range(min(len(run), 40), 1, -1)
        parts: Iterable[str] = (run[start:end] for end in ends for start in range(end - 1))
        return next((part for part in parts if fold(part) in self._spellings), None)


def _could_be_a_word(run: str) -> bool:
    return len(run) > 2 and run != run.upper()


def _shows_its_cues(run: str) -> bool:
    """Whether letters are plainly cues: no word, or in the alphabet's order, as in xabc."""
    cues = list(run.lower().lstrip("xyz"))
    return not _could_be_a_word(run) or cues == sorted(cues)


def has_counted_trial(text: str) -> bool:
    return bool(re.search(rf"\d(?:{LETTER}|\()[\w()'^>]{{0,200}}{SIGN}\s*(?:[|/]|$)", text))


def is_trial_list(line: Line) -> bool:
    """Whether a trial follows a bar, or a sheet's later cells hold a trial and no prose."""
    name, *stages = _from_the_name(line)
    later = "|".join(stages)
    if "|" not in line.text:
        has_trial = re.search(rf"(?:\d\s*{LETTER}+|[A-Z)']|\^\d+){SIGN}\s*(?:[|/]|$)", later)
        notation = re.sub(r"(?i)\([^()]*\)|mix|rand|blocks|rest", "", later)
        return bool(has_trial) and not re.search(r"(?<![\da-z])[a-z]{3}", notation)
    is_header = line.place.text[0].isspace() and re.fullmatch(rf"\D+{SIGN}", name)  # over rows
    has_trial = re.search(rf"(?i){SIGN}\s*(?:[|/>]|$)|\d\s*rest", later)
    return bool(has_trial) and (has_counted_trial(later) or not is_header)


def read_trials(line: Line, least: int, cues: CueNames, room: int, problems: Problems) -> Group:
    """The group that a line stands for, as far as it can be read. It may fill `room` columns.

    The empty cells that end a sheet's line are padding, but for those of the `least` stages.
    """
    title, *stages = _from_the_name(line)
    while "|" not in line.text and len(stages) > least and not stages[-1]:
        stages.pop()
    limits.COLUMNS.check(line.text.count("/"), line.place)
    errors, builder = len(problems.found), GroupBuilder(room)
    with problems.caught():
        _check_title(title, line.place)
    reader, place = _StageReader(builder, cues, problems), line.place.of(title).after(len(title))
    for stage in stages or [""]:
        place = place.of(stage)
        reader.add_stage(stage, place)
        place = place.after(len(stage))
    if not builder.has_cues and len(problems.found) == errors:
        problems.add("this group has no trial with a cue", line.place, _EXAMPLE)
    return builder.group(words_of(title), line.place)


def _from_the_name(line: Line) -> list[str]:
    """A line's cells, without the empty columns that a sheet may start with."""
    named = next((at for at, cell in enumerate(line.cells) if cell), 0)
    return line.cells if "|" in line.text else line.cells[named:]


def _check_title(title: str, place: Place) -> None:
    mend = "A trial list is one line: NAME | 10A+ | 10AB+."
    if not title:
        raise InputError("a trial list starts with its group's name", place, mend)
    if has_counted_trial(title):
        where = place.of(title.split()[-1])
        raise InputError("the group's name and a | belong before this trial", where, mend)
    if title.count('"') % 2 and title.endswith('"'):
        raise InputError("a cell is broken over two lines", place, "Take out its line break.")
    if len(title) > LONGEST_TITLE:
        raise InputError(f"a group's name has at most {LONGEST_TITLE} characters", place, mend)


class _StageReader:
    """Reads a group's stages. Each different trial is read once."""

    def __init__(self, builder: GroupBuilder, cues: CueNames, problems: Problems) -> None:
        self._builder, self._cues, self._problems = builder, cues, problems
        self._read: dict[str, tuple[int, Trial]] = {}

    def add_stage(self, text: str, place: Place) -> None:
        """A lone dash is an empty stage."""
        head = _ORDERING.match(text)
        assert head
        pieces = split_at("/", text[head.end() :], place.after(head.end()))
        parts = self._parts(pieces if text not in "-−–—" else ())
        self._builder.add_stage(parts, (head[1] or "").lower())

    def _parts(self, pieces: Iterable[tuple[str, Place]]) -> Iterator[tuple[int, Trial, Place]]:
        for text, place in pieces:
            if text not in self._read:
                with self._problems.caught():
                    self._read[text] = self._trial(text, place)
            if text in self._read:
                yield *self._read[text], place

    def _trial(self, text: str, place: Place) -> tuple[int, Trial]:
        head = _COUNT.match(text)
        assert head
        for pattern, (cause, mend) in _SLIPS.items():
            if slip := re.search(pattern, text):
                where = place.after(slip.start(1))
                raise InputError(cause.format(slip[1]), where, mend.format(slip[1]))
        *first, last = split_at(">", text[head.end() :], place.after(head.end()))
        if not text or not all(period for period, _ in first) or (first and not last[0]):
            raise InputError(f"a {'period' if text else 'trial'} is missing here", place, _EXAMPLE)
        periods = (*(self._period(*each, False) for each in first), self._period(*last, True))
        return count_of(head[1].replace(",", "")), periods

    def _period(self, text: str, place: Place, needs_sign: bool) -> Event:
        if text.lower() == "rest":
            return Event(0, Outcome.NOTHING)
        self._cues.note_letters(text, place)
        at, cues = 0, 0
        while cue := _CUE.match(text, at):
            name = self._cues.spell(cue[1] or cue[2], place)
            if name == self._cues.reinforcer:
                cause = f"{name} is the reinforcer, so it cannot be a cue"
                mend = "A + says that it comes. A line such as reinforcer: US frees the letter F."
                raise InputError(cause, place.after(at), mend)
            if cues & (bit := self._builder.set_of([name], place)):
                raise InputError(f"{name} stands twice in one trial", place.after(at), _EXAMPLE)
            cues, at = cues | bit, cue.end()
        if (sign := text[at : at + 1]) not in _SIGNS and (sign or needs_sign):
            stray = f"{quoted(sign)} is no cue, and " if sign else ""
            mend = "A name with a digit goes in brackets: (CS1)." if sign.isdigit() else _EXAMPLE
            raise InputError(f"{stray}a trial ends in +, - or ?", place.after(at), mend)
        if rest := text[at + 1 :].strip():
            cause = f"{quoted(rest)} follows the end of a trial"
            mend = "Split trials by /, and put each one's count first: 10A+/10B-."
            raise InputError(cause, place.after(text.rfind(rest)), mend)
        return Event(cues, _SIGNS.get(sign, Outcome.NOTHING))
