"""Reads PALMS's .rw file: @ lines of settings, and then a line for each group."""

import re
from collections.abc import Iterator

from condbench.design.errors import InputError, Place
from condbench.design.table import Event, Outcome, Table, Trial
from condbench.design.text import quoted
from condbench.peers.experiment import Experiment
from condbench.peers.palms_settings import PalmsSettings
from condbench.reader.builder import GroupBuilder, count_of
from condbench.reader.lines import places_of, split_at

_CUE = r"[A-ZÑ]'*(?:\^[0-9]+)?"
_TRIAL = re.compile(rf"([0-9]*)((?:{_CUE})*+)(\+\+|[-+]?)")
_PHASE_SETTING = re.compile(r"(lambda|lamda|beta)\s*=\s*([0-9]+\.?[0-9]*|\.[0-9]+)")
_CONFIGURAL = re.compile(r"\s*/(?:conf|configural|cc)$")
_FORMS = "A part of a phase is rand, lambda=0.5, beta=0.5, or a trial such as 10AB'+."


def read_palms(text: str, file: str) -> Table:
    experiment = Experiment(file)
    settings, has_groups = PalmsSettings(experiment), False
    for place in places_of(text, file):
        with experiment.problems.caught():
            if (line := place.text.strip()).startswith("@") and has_groups:
                mend = "Move it to the top. PALMS's window and its command line differ on it here."
                raise InputError("an @ line stands below a group", place, mend)
            if line.startswith("@"):
                settings.read(place)
            elif line and not line.startswith("#"):
                has_groups = True
                _add_group(experiment, settings, place)
    experiment.problems.raise_any()
    settings.apply()
    has_f = any("F" in group.channels for group in experiment.groups.values())
    about = f"From a PALMS file, under {settings.model}."
    return experiment.table(about, "US" if has_f else "F")


def _add_group(experiment: Experiment, settings: PalmsSettings, place: Place) -> None:
    (title, _), *phases = split_at("|", place.text, place.at(0))
    name, builder = " ".join(_CONFIGURAL.sub("", title).split()), experiment.builder()
    if "/" in name or not phases:
        mend = "A group is NAME|PHASE|PHASE. Its name may end in /conf, and has no other /."
        raise InputError("cannot read this as a group", place, mend)
    if _CONFIGURAL.search(title):
        settings.configural_groups.add(name)
    for stage, (phase, at) in enumerate(phases, 1):
        parts = [(part, here) for part, here in split_at("/", phase, at) if part]
        given = {
            found[1].replace("lamda", "lambda"): (found[2], here)
            for part, here in parts
            if (found := _PHASE_SETTING.fullmatch(part))
        }
        for setting, (value, here) in given.items():
            settings.set_for_phase(setting, value, here, name, stage)
        ordering = "rand" if any(part == "rand" for part, _ in parts) else ""
        builder.add_stage(_trials(parts, builder, experiment), ordering)
    experiment.add_group(name, builder, place)


def _trials(
    parts: list[tuple[str, Place]], builder: GroupBuilder, experiment: Experiment
) -> Iterator[tuple[int, Trial, Place]]:
    for part, place in parts:
        if part == "rand" or _PHASE_SETTING.fullmatch(part):
            continue
        with experiment.problems.caught():
            trial = _TRIAL.fullmatch(part.upper().replace("’", "'"))
            if not (trial and trial[2]):
                raise InputError(f"cannot read {quoted(part)}", place, _FORMS)
            if trial[3] == "++":
                mend = "PALMS doubles β there. Give such trials a phase of their own, with beta=."
                raise InputError("++ is not taken over", place.of("++"), mend)
            if count := count_of(trial[1]):
                cues = builder.set_of(re.findall(_CUE, trial[2]), place)
                yield count, (Event(cues, Outcome(trial[3] == "+")),), place
