"""PALMS's settings, the defaults of its window and its oddities, as settings of a table."""

import re
from math import prod

from condbench.design.channels import Channels, unique_cue
from condbench.design.errors import InputError, Place
from condbench.design.settings import plainly
from condbench.design.table import Group
from condbench.design.text import listed, nearest, quoted
from condbench.machines import MACHINES, SETTINGS
from condbench.peers.experiment import Experiment
from condbench.reader.lines import split_at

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
            self._experiment.remark(f"{name}=0 in a phase means 0 here; PALMS ignores it")

    def apply(self) -> None:
        """Once every group is read."""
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
            experiment.remark("signed-error is on: in PALMS σ follows δ, and on its sheet |δ|")
        if self._has_phase_beta and "beta-absent" in MACHINES[machine].settings:
            experiment.set("beta-absent", general["beta"])
            experiment.remark("beta-absent is set: without F, PALMS ignores a phase's beta=")
        groups = experiment.groups.values()
        if any(group.shuffles for group in groups):
            experiment.set("orders", *self._given.get("num_trials", (100,)))
        if machine != "rescorla-wagner" and any(map(_learns_after_a_shuffle, groups)):
            experiment.remark(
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
            experiment.remark(f"configural_cues={text} means off here; PALMS turns them on")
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
                self._experiment.remark(
                    f"as in PALMS, each prime, caret or digit in a cue's name multiplies its "
                    f"{name} by {plainly(general)}"
                )


def _learns_after_a_shuffle(group: Group) -> bool:
    return any(start < stop < len(group.sequence) for start, stop, _ in group.shuffles)
