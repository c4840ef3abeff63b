"""Reads PALMS's .rw file: its @ lines of settings, its groups, its defaults and its oddities."""

import re
from collections.abc import Iterator
from math import prod

from condbench.design.channels import Channels, unique_cue
from condbench.design.errors import InputError, Place
from condbench.design.settings import plainly
from condbench.design.table import Event, Group, Outcome, Table, Trial
from condbench.design.text import listed, nearest, quoted
from condbench.formats.experiment import Experiment
from condbench.machines import MACHINES, SETTINGS
from condbench.reader.builder import GroupBuilder, count_of
from condbench.reader.lines import places_of, split_at

# For each model: the machine, and for each setting that it reads, our name and the default.
_RATES = {"beta": ("beta", 0.5), "betan": ("beta-off", 0.4), "lambda": ("lambda", 1.0)}
_SLOW_RATES = {"beta": ("beta", 0.3), "betan": ("beta-off", 0.1), "lambda": ("lambda", 0.8)}
_THETAS = {"thetaE": ("theta", 0.3), "thetaI": ("theta-off", 0.1)}
_PEARCE_HALL = {"salience": ("salience", 0.2), "gamma": ("gamma", 0.2)}
_HYBRID = {"alpha_mack": ("attention", 0.9), "alpha_hall": ("sigma", 0.9), "gamma": ("gamma", 0.15)}
_MODELS = {
    "Rescorla Wagner": ("rescorla-wagner", {"alpha": ("alpha", 0.2)} | _RATES),
    "Pearce Kaye Hall": ("pearce-hall", {"alpha": ("attention", 0.9)} | _PEARCE_HALL | _SLOW_RATES),
    "Mackintosh Extended": (
        "mackintosh-extended",
        {"alpha": ("attention", 0.9)} | _THETAS | _SLOW_RATES,
    ),
    "Le Pelley's Hybrid": ("hybrid", _HYBRID | _THETAS | _SLOW_RATES),
    "MLAB Model": ("mlab", {"alpha": ("attention", 0.2)} | _RATES),
}
_ALSO_CALLED = {
    "LePelley's Hybrid": "Le Pelley's Hybrid",
    "Rescorla Wagner w/ Variable Learning Rate": "MLAB Model",
    "adaptive_type": "model",
    "betap": "beta",
    "beta_neg": "betan",
    "lamda": "lambda",
}
_UNREAD = ("habituation", "rho", "nu", "kay", "xi_hall", "part_stimuli")  # by any model
_NAMES = {"model", "num_trials", "configural_cues", *_UNREAD}.union(
    *(own for _, own in _MODELS.values())
)
_BY_CUE = re.compile(r"(alpha(?:_mack|_hall)?|salience|habituation)_([A-ZÑ(][^_\s]*)")


class PalmsSettings:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, self.model = experiment, "Rescorla Wagner"
        self._given: dict[str, tuple[str, Place]] = {}
        self._has_phase_beta = False
        self.configural_groups: set[str] = set()

    def read(self, line: Place) -> None:
        at = line.text.index("@") + 1
        for text, place in split_at(";", line.text[at:], line.at(at)):
            name, _, value = map(str.strip, text.partition("="))
            name = _ALSO_CALLED.get(name, name)
            if text and not (value and (name in _NAMES or _BY_CUE.fullmatch(name))):
                guess = nearest(name, _NAMES) if value else None
                mend = f"Did you mean {guess}?" if guess else "Write @alpha=0.2;beta=0.5."
                raise InputError(f"{quoted(text)} is no setting of PALMS's", place, mend)
            self._given[name] = value, place.of(f"={value}").after(1)
            if name == "model":
                self.model = _ALSO_CALLED.get(value, value)
                if self.model not in _MODELS:
                    mend = f"Its models are {listed(list(_MODELS))}."
                    raise InputError(f"PALMS has no model {quoted(value)}", place.of(value), mend)

    def set_for_phase(self, name: str, value: str, place: Place, group: str, stage: int) -> None:
        self._experiment.set(name, value, place, group=group, stage=str(stage))
        self._has_phase_beta |= name == "beta"
        if not float(value):
            self._experiment.warn(f"{name}=0 in a phase means 0 here; PALMS ignores it")

    def apply(self) -> None:
        """Give the experiment these settings, once every group is read."""
        experiment, (machine, own) = self._experiment, _MODELS[self.model]
        experiment.set("machine", machine)
        general = {name: self._number(name, *own[name]) for name in own}
        for name, (ours, _) in own.items():
            experiment.set(ours, general[name])
        cues = self._cues()
        for name, (ours, _) in own.items():
            if SETTINGS[ours].scope == "channel":
                self._set_by_cue(name, ours, general[name], cues)
        if machine == "hybrid":
            experiment.set("signed-error", True)
            experiment.warn("signed-error is on: in PALMS σ follows δ, and on its sheet |δ|")
        if self._has_phase_beta and "beta-absent" in MACHINES[machine].settings:
            experiment.set("beta-absent", general["beta"])
            experiment.warn("beta-absent is set: without F, PALMS ignores a phase's beta=")
        groups = experiment.groups.values()
        if any(group.shuffles for group in groups):
            experiment.set("orders", *self._given.get("num_trials", (100,)))
        if machine != "rescorla-wagner" and any(map(_learns_after_a_shuffle, groups)):
            experiment.warn(
                "PALMS averages its state after each shuffled phase; here each order is carried "
                "to the end, which gives the true mean and may differ"
            )

    def _number(self, name: str, ours: str, default: float) -> float:
        text, place = self._given.get(name, (default, None))
        try:
            return float(SETTINGS[ours].read(text))
        except ValueError as error:
            raise InputError(str(error).replace(ours, name, 1), place) from None

    def _cues(self) -> dict[str, str]:
        """Our name for each cue, configural ones too, by that of PALMS."""
        experiment, (text, _) = self._experiment, self._given.get("configural_cues", ("", None))
        is_on = text.lower() not in ("", "false", "0", "no", "off", "none")
        if is_on:
            experiment.set("unique-cues", True)
        elif text:
            experiment.warn(f"configural_cues={text} means off here; PALMS turns them on")
        cues: dict[str, str] = {}
        for name, group in experiment.groups.items():
            cues |= {cue: cue for cue in group.channels}
            if name in self.configural_groups and not is_on:
                experiment.set("unique-cues", True, group=name)
            if is_on or name in self.configural_groups:
                sets = (Channels(group.channels, {}).members(t[0].cues) for t in group.trials)
                cues |= {f"({''.join(sorted(s))})": unique_cue(s) for s in sets if len(s) > 1}
        return cues

    def _set_by_cue(self, name: str, ours: str, general: float, cues: dict[str, str]) -> None:
        """A cue with no value of its own gets a factor for each character of its name."""
        for theirs, channel in cues.items():
            is_own = f"{name}_{theirs}" in self._given
            factors = [theirs] if is_own else theirs.strip("()")
            value = prod(self._number(f"{name}_{each}", ours, general) for each in factors)
            if value != general:
                self._experiment.set(ours, float(f"{value:.15g}"), channel=channel)
            if value != general and not is_own and re.search(r"['^]", theirs):
                self._experiment.warn(
                    f"as in PALMS, each prime, caret or digit in a cue's name multiplies its "
                    f"{name} by {plainly(general)}"
                )


def _learns_after_a_shuffle(group: Group) -> bool:
    return any(start < stop < len(group.sequence) for start, stop, _ in group.shuffles)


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
            if not trial[3]:  # one of PALMS's published designs has such a trial, meant as -
                experiment.warn(f"{part} has no sign, and is read as -; some PALMS versions read +")
            if count := count_of(trial[1]):
                cues = builder.set_of(re.findall(_CUE, trial[2]), place)
                yield count, (Event(cues, Outcome(trial[3] == "+")),), place
