"""The channels that a file names, and the runs of letters that may be words instead."""

import re
from collections import defaultdict
from collections.abc import Iterable

from condbench.design import limits
from condbench.design.channels import LETTER, spelled
from condbench.design.errors import Place, Problems
from condbench.design.text import fold

_WORDS = re.compile(
    "(?i)tone|light|noise|bell|food|shock|click(?:er)?|buzz(?:er)?|puff|lever|odou?r|taste|water|"
    "lamp|sound|flash|pellet|sucrose|context|reward"
)


class Cues:
    """Each channel keeps the spelling that it first has."""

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
        """`4air+` could be three cues or one. Another trial with only some of them settles it."""
        runs_with: dict[str, set[str]] = defaultdict(set)
        for run in filter(_shows_its_cues, self._runs):
            for letter in run.upper():
                runs_with[letter].add(run)
        company = {letter: hash(frozenset(runs)) for letter, runs in runs_with.items()}
        for run, place in self._runs.items():
            word = self._channel_in(run) or next(iter(_WORDS.findall(run)), None)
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
    """No word, or letters in the alphabet's order after the context, as in xabc."""
    cues = list(run.lower().lstrip("xyz"))
    return not _could_be_a_word(run) or cues == sorted(cues)
