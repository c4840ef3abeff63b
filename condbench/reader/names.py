"""Finds what a name stands for: a machine, a group, a stage, a channel or a reinforcer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from condbench.design import limits
from condbench.design.channels import LETTER, spelled, split_unit
from condbench.design.errors import InputError, Place, Problems
from condbench.design.table import Stages, Table
from condbench.design.text import fold, listed, nearest, quoted
from condbench.machines import MACHINES

FIELD_WORDS = (
    "tone|light|noise|bell|food|shock|click(?:er)?|buzz(?:er)?|puff|lever|odou?r|taste|water|"
    "lamp|sound|flash|pellet|sucrose|context|reward|ucs"
)
_ABBREVIATIONS = ("CS", "US")


class NotInTableError(InputError):
    """A name that is sound, but that this table does not have."""


def _as_spoken(name: str) -> str:
    """The letters of a machine's name, so that "the Rescorla & Wagner model" finds it."""
    return re.sub(
        r"\b(?:the|and|model|rule|machine|filter)\b|['’]s\b|\(\d{4}\)|[\W_]", "", fold(name)
    )


def machine_called(name: str) -> str | None:
    """The machine of that name, however it is spaced, or None."""
    spoken = _as_spoken(name[:80])
    return next((known for known in MACHINES if known.replace("-", "") == spoken), None)


@lru_cache(256)
def machine_near(name: str) -> str | None:
    """The machine that a name is, starts, gives the initials of, or misspells."""
    spoken, known = _as_spoken(name[:80]), {_as_spoken(each): each for each in MACHINES}
    initials = {"".join(w[0] for w in each.split("-")): each for each in MACHINES if "-" in each}
    started = [each for key, each in known.items() if len(spoken) > 3 and key.startswith(spoken)]
    misspelt = known.get(nearest(spoken, known, 0.8) or "")
    return known.get(spoken) or initials.get(spoken) or next(iter(started), misspelt)


def find_machine(name: str, place: Place | None = None) -> str:
    if not (machine := machine_called(name)):
        guess = machine_near(name)
        mend = f"Did you mean {guess}?" if guess else "condbench list names the machines."
        raise InputError(f"no machine {quoted(name)}", place, mend)
    return machine


def split_group(
    table: Table, group: str | None, word: str, stage: str | None
) -> tuple[str | None, str | None]:
    """A group and a stage, which may be written `GROUP word STAGE` unless a group has that name."""
    parts = re.fullmatch(rf"(?i)(.+) {word} (.+)", group) if group and not stage else None
    return (parts[1], parts[2]) if parts and not table.groups_called(parts[0]) else (group, stage)


def find_group(table: Table, name: str, place: Place | None) -> str:
    if len(found := table.groups_called(name)) == 1:
        return found[0]
    place = place and place.of(name)
    if found:
        raise InputError(f"{quoted(name)} could be {listed(found, word='or')}", place)
    there = "the groups are" if len(table.groups) > 1 else "the only group is"
    raise NotInTableError(f"no group {name[:80]}; {there} {listed(table.group_names)}", place)


def find_written_group(table: Table, name: str, place: Place) -> str:
    """A group's name, or G for all of the groups `G for food` that several reinforcers make."""
    found = {table.groups[each].written_name for each in table.groups_called(name)}
    exact = [each for each in found if fold(each) == fold(name)]
    if len(table.groups_called(name)) > 1 and len(exact or found) == 1:
        return (exact or list(found))[0]
    return find_group(table, name, place)


def groups_in(table: Table, group: str | None) -> list[str]:
    """The groups that a name from `find_written_group` stands for. None stands for all."""
    if group is None or group in table.groups:
        return [group] if group else list(table.groups)
    return [f"{group} for {reinforcer}" for reinforcer in table.reinforcers]


def find_stages(table: Table, name: str, group: str | None, place: Place) -> Stages:
    """The stages of that name or number, in one group or in each that has one."""
    stages = table.stages_called.get(re.sub(r"^stage (?=\d+$)", "", fold(name)), {})
    stages = table.stages_called.get(fold(name), stages)
    if group:
        stages = {each: stages[each] for each in groups_in(table, group) if each in stages}
    if stages:
        return stages
    first = groups_in(table, group)[0]
    names, count = table.stage_names(first), len(table.groups[first].ends)
    there = f"the stages are {listed(names)}" if names else f"the last is stage {count:,}"
    mend = "" if names else "Name the stages with a line such as stages: training, test."
    raise NotInTableError(f"no stage {name[:80]}; {there}", place.of(name), mend)


def find_channels(table: Table, unit: str, place: Place) -> tuple[str, ...]:
    try:
        return split_unit(unit, table.channels)
    except ValueError as error:
        named = (
            name for name in table.reinforcers if fold(f"no channel {name};") in fold(str(error))
        )
        mend = "".join(f"{name} is the reinforcer; name the cues alone." for name in named)
        raise NotInTableError(str(error), place.of(unit), mend) from None


def find_reinforcer(reinforcers: Sequence[str], name: str, place: Place) -> str:
    known = {fold(each): each for each in reinforcers}
    if fold(name) in known:
        return known[fold(name)]
    there = "the reinforcers are" if len(reinforcers) > 1 else "the only one is"
    guess = nearest(fold(name), known)
    unnamed = "Name every reinforcer in one line, such as reinforcer: food, shock"
    mend = f"Did you mean {known[guess]}?" if guess else unnamed
    raise InputError(f"no reinforcer {name}; {there} {listed(reinforcers)}", place, mend)


class CueNames:
    """The channels that a file names, each in the spelling that it first has."""

    def __init__(self, reinforcers: Sequence[str]) -> None:
        self._spellings = {fold(name): name for name in reinforcers}
        self._met: dict[str, str] = {}  # the same, by each name as it was written
        self.reinforcers = reinforcers
        self._runs: dict[str, Place] = {}
        self._abbreviations: dict[str, Place] = {}  # CS or US, as a period's only letters

    def spell(self, name: str, place: Place) -> str:
        if name not in self._met:
            self._met[name] = self._spellings.setdefault(fold(spelled(name)), spelled(name))
            limits.CHANNELS.check(len(self._spellings) - len(self.reinforcers), place)
        return self._met[name]

    def note_letters(self, period: str, place: Place) -> None:
        runs = re.findall(f"{LETTER}+", re.sub(r"\([^()]*\)", " ", period))
        for run in runs:
            self._runs.setdefault(run, place)
        if len(runs) == 1 and runs[0].upper() in _ABBREVIATIONS:
            self._abbreviations.setdefault(runs[0], place)

    def check_words(self, problems: Problems) -> None:
        """Refuse letters that could be one cue, as in `4air+`, unless a trial has only some."""
        runs_with: dict[str, set[str]] = defaultdict(set)
        for run in filter(_shows_its_cues, self._runs):
            for letter in run.upper():
                runs_with[letter].add(run)
        company = {letter: hash(frozenset(runs)) for letter, runs in runs_with.items()}
        for run, place in self._runs.items():
            word = self._channel_in(run) or next(iter(re.findall(FIELD_WORDS, run, re.I)), None)
            letters = run[1:] if run[0] in "xX" and len(run) > 3 else run
            if not word and _could_be_a_word(run):
                is_parted = len({company.get(letter) for letter in letters.upper()}) > 1
                word = None if is_parted else letters
            if not word and run in self._abbreviations and not self._is_parted(run):
                word, place = run, self._abbreviations[run]
            if word:
                whole, apart = run.replace(word, f"({word})"), " ".join(run.upper())
                mend = f"Write {whole} for one, or {apart} for a cue a letter."
                if word.upper() in ("US", "UCS"):
                    mend = f"The reinforcer is a + after the cues, as in 10A+.\n{mend}"
                problems.add(f"{word} could be one cue or {len(word)}", place.of(word), mend)

    def _is_parted(self, pair: str) -> bool:
        """Whether some trial has just one of two letters, other than in CS or US."""
        others = (re.sub("|".join(_ABBREVIATIONS), "", run.upper()) for run in self._runs)
        return any(len(set(pair.upper()) & set(run)) == 1 for run in others)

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
