"""What a caller asks of a fit becomes models: which machines, and which of their settings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from condbench.design.errors import InputError, Place
from condbench.design.limits import Limit
from condbench.design.settings import Array, Number
from condbench.design.table import SettingKey, Source, Table
from condbench.design.text import listed, nearest, quoted
from condbench.engine.lattice import lattice_of
from condbench.engine.narrowing import Narrowing
from condbench.fitting.fit import Fitted, fit_models
from condbench.fitting.models import (
    HABITUATION,
    RIVALS,
    TAU,
    Baseline,
    MachineModel,
    Model,
    ObservedModel,
    callers_values,
    fixed_value,
)
from condbench.fitting.optimiser import candidates_tried
from condbench.fitting.responses import ObservedFigures, Responses, responses_of
from condbench.formats.checks import check_design, lacking
from condbench.formats.options import MachineSpec, OneOrMany, machine_from
from condbench.machines import MACHINES, USUAL_FITS
from condbench.machines.machine import ChannelMachine, Machine
from condbench.reader.settings import scope_of, vocabulary_of

_MOST_FREE = 6
_WORK = Limit(
    100_000_000_000,
    "updates in a fit",
    "Fit fewer participants or cues, or name other machines with --machine.",
)
_OF_ANY_MACHINE = ("v", "delta", HABITUATION)  # predictors
_POINTS, _STEP = 3, 1e-5  # points of the cube, and the step between two
_ALIKE = 1e-5  # the share of a setting's effect that must be its own


@dataclass(frozen=True)
class Request:
    """The same from the command line, from Python and from the bench."""

    machine_specs: Sequence[MachineSpec] | None = None  # by default the usual ones
    free: OneOrMany = None  # by default each machine's own
    predictors: OneOrMany = None  # by default v
    pooled: bool = False
    intervals: bool = False

    @cached_property
    def machines(self) -> list[type[Machine]]:
        machines = dict.fromkeys(map(machine_from, self.machine_specs or USUAL_FITS))
        names = {machine.name for machine in machines} - {rival.name for rival in RIVALS}
        if len(names) < len(machines):
            raise InputError("each machine in a fit needs a name of its own")
        return list(machines)

    def models(self, table: Table) -> tuple[list[Model], list[str]]:
        """The machines and the rivals, with warnings of whatever is left out."""
        check_design(table)
        if table.swept:
            raise InputError("a fit takes one value for a setting", table.swept[0].place)
        responses, predictors = responses_of(table), self._predictors()
        if table.observed and predictors != ["v"]:
            raise InputError("observed figures are fitted to v alone")
        free = None if self.free is None else self._free(table)
        machines, warnings = self._able_machines(responses, free, predictors)
        wanted = [_model(responses, machine, free, predictors) for machine in machines]
        for model in wanted:
            _check_work(model, self.intervals)
        models: list[Model] = []
        for model in wanted:
            models.append(kept := _identifiable(model, free is not None, self.pooled))
            fixed = (key for key in model.settings if key not in kept.settings)
            warnings += (
                f"these trials cannot fit {kept.name}'s {k}, so it is fixed" for k in fixed
            )
        warnings += _overruled(table, wanted)
        return [*models, *_rivals(responses)], [*table.warnings, *responses.warnings, *warnings]

    def fit(self, models: Sequence[Model]) -> Fitted:
        return fit_models(models, self.pooled, self.intervals)

    def _predictors(self) -> list[str]:
        machines = (*MACHINES.values(), *self.machines)
        known = [*dict.fromkeys([*_OF_ANY_MACHINE, *(t for m in machines for t in m.traces)])]
        names = _split(self.predictors) or ["v"]
        for name in names:
            if name not in known:
                guess = nearest(name, known)
                mend = f"Did you mean {guess}?" if guess else f"There are {listed(known)}."
                raise InputError(f"no such predictor as {quoted(name)}", mend=mend)
        if names == [HABITUATION]:
            raise InputError("habituation alone is always fitted, as a rival; add v or a trace")
        return names

    def _free(self, table: Table) -> list[SettingKey]:
        keys, vocabulary = [], vocabulary_of(*self.machines)
        for name in _split(self.free):
            key = vocabulary.read_key(name, place := Place("--free", text=name))
            entry = scope_of(table, key, Source.CALLER, place)
            if not isinstance(key.setting, Number) or key.group or key.stage:
                raise InputError("a free setting is a number, for all channels or for one", place)
            keys.append(key := key._replace(channel=entry.channel))
            if _is_fixed_for_all(table, key):
                mend = "Leave it out of --set, or out of --free."
                raise InputError(f"{key} is both set and free", place, mend)
        if len(keys := list(dict.fromkeys(keys))) > _MOST_FREE:
            raise InputError(f"a fit frees up to {_MOST_FREE} settings")
        return keys

    def _able_machines(
        self, responses: Responses, free: Sequence[SettingKey] | None, predictors: Sequence[str]
    ) -> tuple[list[type[Machine]], list[str]]:
        """Those that can do all that is asked, so that like is ranked with like; and warnings."""
        able, left_out = [], dict[str, list[str]]()
        for machine in self.machines:
            if not (reason := next(_objections(machine, responses, free, predictors), None)):
                able.append(machine)
            elif self.machine_specs:
                raise InputError(f"{machine.name} {reason}")
            else:
                left_out.setdefault(reason, []).append(machine.name)
        warnings = [f"left out ({reason}): {listed(names)}" for reason, names in left_out.items()]
        if not able:
            raise InputError("none of the usual machines is left", mend="\n".join(warnings))
        return able, warnings + [text for each in able for text in each.warnings(responses.table)]


def fit_in_view(table: Table, machine: type[Machine], group: str) -> Fitted:
    """One machine on one participant, or on a table's figures, as the bench asks."""
    responses = responses_of(table, [group])
    model = _model(responses, machine, None, ["v"])
    for reason in _too_few_figures(responses, model.settings):
        raise InputError(f"{machine.name} {reason}")
    _check_work(model, intervals=False)
    return fit_models([_identifiable(model, must=False), *_rivals(responses)])


def settings_in_view(fitted: Fitted) -> dict[SettingKey, float]:
    """What the bench lays over the table to show such a fit.

    A change in the bench beats --set at every scope, so what the fit yielded to goes with it.
    """
    solution, responses = fitted.machines[0], fitted.responses
    values = {key: float(f"{value:.4g}") for key, value in solution.settings().items()}
    for group in responses.table.groups if responses.table.observed else responses.names:
        for key, value in callers_values(responses.table, group, solution.model.free).items():
            values[responses.key_for(0, key)] = value
    return values


def _check_work(model: MachineModel, intervals: bool) -> None:
    searches = 1 + 2 * len(model.free) * intervals
    limit = _WORK._replace(of=f"updates in a fit of {model.name}")
    updates = sum(len(each) * each.size * Narrowing(each).share for each in model.batches())
    limit.check(updates * candidates_tried(len(model.free)) * searches, None)


def _split(names: OneOrMany) -> list[str]:
    each = names.split(",") if isinstance(names, str) else map(str, names or ())
    return [*dict.fromkeys(filter(None, map(str.strip, each)))]


def _objections(
    machine: type[Machine],
    responses: Responses,
    free: Sequence[SettingKey] | None,
    predictors: Sequence[str],
) -> Iterator[str]:
    """Why a machine cannot be fitted as is asked, as in "has no alpha to set"."""
    table = responses.table
    given = {entry.name for entry in table.entries if entry.source == Source.CALLER}
    yield from (f"has no {e.name} to set" for e in lacking(table, machine) if e.name in given)
    yield from (f"has no {k} to free" for k in free or () if k.setting.name not in machine.settings)
    known = (*_OF_ANY_MACHINE, *machine.traces)
    yield from (f"has no trace {name}" for name in predictors if name not in known)
    if HABITUATION in predictors and TAU.setting.name in machine.settings:
        yield "has a tau of its own, beside that of habituation"
    try:
        for name in table.groups:
            lattice_of(table, name).check(machine)
    except InputError as error:
        yield error.problems[0].cause.removeprefix(f"{machine.name} ")
    yield from _too_few_figures(responses, _usual_free(table, machine) if free is None else free)


def _too_few_figures(responses: Responses, free: Sequence[SettingKey]) -> Iterator[str]:
    """A line and the settings could pass through them all, which would show nothing."""
    if isinstance(responses, ObservedFigures) and responses.counts[0] <= 2 + len(free):
        yield f"needs more than {2 + len(free)} figures, or fewer free settings"


def _overruled(table: Table, models: Sequence[MachineModel]) -> Iterator[str]:
    """A warning for each of the file's settings by channel, stage or group that a fit replaces."""
    free = {key.setting.name for model in models for key in model.settings if not key.channel}
    for entry in table.entries:
        is_narrow = entry.channel or entry.group or entry.stages
        if entry.source < Source.CALLER and entry.name in free and is_narrow:
            yield f"the fit overrules the file's {table.key_of(entry)}; give it by --set to keep it"


def _rivals(responses: Responses) -> list[Model]:
    """Observed figures have no trials of their own, for habituation or the cues' means."""
    rivals = [Baseline] if isinstance(responses, ObservedFigures) else RIVALS
    return [rival(responses) for rival in rivals]


def _model(
    responses: Responses,
    machine: type[Machine],
    free: Sequence[SettingKey] | None,
    predictors: Sequence[str],
) -> MachineModel:
    if free is None:
        keys = _usual_free(responses.table, machine)
    else:  # each machine has its own range for a setting
        keys = [key._replace(setting=machine.settings[key.setting.name]) for key in free]
    model = ObservedModel if isinstance(responses, ObservedFigures) else MachineModel
    return model(responses, machine, keys, predictors)


def _usual_free(table: Table, machine: type[Machine]) -> list[SettingKey]:
    """Those that the machine declares or, if it declares none, its own. The caller's stay fixed."""
    own = [
        name
        for name, setting in machine.settings.items()
        if isinstance(setting, Number) and name not in ChannelMachine.settings
    ]
    names = own[:_MOST_FREE] if machine.free is None else machine.free
    keys = (SettingKey(machine.settings[name]) for name in names)
    return [key for key in keys if not _is_fixed_for_all(table, key)]


def _is_fixed_for_all(table: Table, key: SettingKey) -> bool:
    return all(fixed_value(table, name, key) is not None for name in table.groups)


# Whether the trials can tell the settings apart


def _identifiable(model: MachineModel, must: bool, pooled: bool = False) -> MachineModel:
    """Without each setting whose effect is that of earlier ones, or of the line itself.

    One that only some participants' trials can fit is kept, and is held for the others.
    """
    if not model.settings:
        return model
    can_fit, kept = _own_shares(model, pooled) > _ALIKE, list[SettingKey]()
    for key, by_participant in zip(model.settings, can_fit.T, strict=False):
        if by_participant.any():
            kept.append(key)
        elif must:
            others = listed([*map(str, kept), "the intercept", "the slope"])
            cause = f"under {model.name}, these trials cannot tell {key} apart from {others}"
            raise InputError(cause, mend=f"Leave {key} out of --free.")
    pairs = () if pooled else np.argwhere(~can_fit[:, : len(model.settings)]).tolist()
    held = {(model.responses.names[row], model.settings[at]) for row, at in pairs}
    return replace(model, settings=kept, held=held)


def _own_shares(model: MachineModel, pooled: bool) -> Array:
    """Participants × settings: the share of each one's effect that those before it cannot have.

    The effect is how it moves the predictors, at a few points. If pooled, there is one participant.
    """
    count, responses = len(model.free), model.responses
    centres = np.random.default_rng(0).uniform(0.3, 0.7, (_POINTS, 1, count))
    steps = _STEP * np.vstack([np.zeros(count), np.eye(count), -np.eye(count)])
    candidates = np.tile((centres + steps).reshape(-1, count), (len(responses), 1, 1))
    of_line = 1 + len(model.predictors)
    slopes = np.sqrt(np.arange(1, of_line))  # any that do not cancel
    triangles = []
    for own, y in zip(model.by_trial(candidates), responses.values, strict=True):
        around = own[:, np.isfinite(y)].T.reshape(_POINTS, len(steps), -1, len(slopes))
        around = np.where(np.isfinite(around), around, 0)
        # Rows of zeros come first, so that a column with nothing of its own uses up no trial.
        columns = np.zeros((_POINTS, of_line + count + around.shape[2], of_line + count))
        trials = columns[:, of_line + count :]
        trials[..., 0], trials[..., 1:of_line] = 1, around[:, 0]
        trials[..., of_line:] = ((around[:, 1 : count + 1] - around[:, count + 1 :]) @ slopes).mT
        triangles.append(np.asarray(np.linalg.qr(columns, mode="r"))[..., of_line:])
    # In such a triangle a column keeps its length, and the diagonal is the part that is its own.
    lengths, beyond = np.linalg.norm(triangles, axis=2), np.array(triangles)[:, :, of_line:]
    if pooled:
        lengths = np.linalg.norm(lengths, axis=0, keepdims=True)
        beyond = np.array([np.linalg.qr(np.hstack([*beyond]), mode="r")])
    shares = abs(beyond.diagonal(axis1=2, axis2=3)) / np.maximum(lengths, 1e-12)
    medians: Array = np.median(shares, axis=1)
    return medians
