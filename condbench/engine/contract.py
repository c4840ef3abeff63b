"""Tries a rule out on a small table, so that a mistake in it is an error and never a figure."""

from collections.abc import Mapping
from weakref import WeakSet

import numpy as np

from condbench.design.errors import InputError
from condbench.design.settings import Array, Number, Setting, Switch
from condbench.design.table import Event, Outcome
from condbench.design.text import listed
from condbench.engine.encoder import Encoder
from condbench.engine.measures import ANSWERS, Measure
from condbench.engine.scan import quietly
from condbench.machines.column import Column, Learners, Sets
from condbench.machines.machine import BY_LEARNER, FIELD, LEARNER, Axes, Machine, State

# Channels X, A and B are the bits 1, 2 and 4. No two axes are equally long.
_EVENTS = [
    Event(cues, Outcome(f)) for cues, f in ((3, 0), (7, 1), (0, 0), (1, 1), (5, 0), (7, 0), (3, 1))
]
_SETS = {
    Learners.CHANNELS: [1, 2, 4],
    Learners.UNITS: [1, 2, 4, 3, 5, 6, 7],
    Learners.COUNTERS: [0, 1, 2, 4, 3, 5, 6, 7],
    Learners.PATTERNS: [1, 3, 5, 7],
}
_ASKED = (1, 3, 5, 7, 2, 0)
_BATCH, _LENGTH = (2, 5), 9
_sound: WeakSet[type[Machine]] = WeakSet()


class ContractError(InputError):
    """A rule that does not do as it declares."""


@quietly
def check_contract(rule: type[Machine]) -> None:
    if rule in _sound:
        return
    encoder = Encoder(rule.learners, Sets(_SETS[rule.learners], 1, 1), 3, _EVENTS)
    sequences = np.arange(_LENGTH * 10).reshape(_LENGTH, *_BATCH) ** 2 // 7 % len(_EVENTS)
    for flipped in (False, True):
        alone = _figures(_bound(rule, encoder, (-1, -1), flipped), encoder, sequences[:, -1, -1])
        together = _figures(_bound(rule, encoder, (...,), flipped), encoder, sequences)
        for name, figures in alone.items():
            if not np.allclose(together[name][..., -1, -1], figures, equal_nan=True):
                cause = f"{rule.name} gives another {name} among other runs than it does alone"
                mend = "Sum over the learners with column.total or axis=0."
                raise ContractError(cause, mend=mend)
    _sound.add(rule)


def _bound(
    rule: type[Machine], encoder: Encoder, runs: tuple[object, ...], flipped: bool
) -> Machine:
    """With numbers that differ a little from run to run, and perhaps every switch `flipped`.

    None of the numbers is 0, which would hide a part of the rule.
    """
    values, by_learner = {}, {}
    for setting in rule.settings.values():
        value = default = setting.default
        while isinstance(value, Setting):
            value = default = value.default
        if isinstance(setting, Number):
            by_run = np.linspace(0.9, 1, 10).reshape(_BATCH)[runs]  # type: ignore[index]
            value = np.clip((default or 0.1) * by_run, *setting.within)
        elif isinstance(setting, Switch):
            value = bool(default) != flipped
        if setting.scope == "channel":
            by_learner[setting.attribute] = np.array([value] * len(encoder.sets))
        else:
            values[setting.attribute] = value
    return rule(encoder.sets, values, by_learner)


def _figures(machine: Machine, encoder: Encoder, sequences: Array) -> dict[str, Array]:
    """All that the engine would read from a short run, each part checked for its shape."""
    batch = sequences.shape[1:]
    state = _checked(machine, "blank", machine.state, machine.blank(machine.zeros(batch)), batch)
    for column in encoder.columns(sequences):
        for name in Column.__annotations__:
            if isinstance(field := getattr(column, name), np.ndarray):
                field.flags.writeable = False
        result, again = (machine.step(dict(state), column) for _ in range(2))
        if not isinstance(result, tuple) or len(result) != 2:
            raise ContractError(f"{machine.name}'s step must return its state and its terms")
        state = _checked(machine, "step", machine.state, result[0], batch)
        terms = _checked(machine, "step", {"v": (), "delta": (), **machine.terms}, result[1], batch)
        if not all(np.array_equal(result[0][n], again[0][n], equal_nan=True) for n in state):
            cause = f"{machine.name}'s step gives another state when it is called again"
            raise ContractError(cause, mend="Keep all that changes in the state, and not on self.")
    if "w" not in state and type(machine).trace is Machine.trace:
        raise ContractError(f"{machine.name} keeps no w, so it needs its own trace and predict")
    _check_templates(machine)
    axes = {
        name: BY_LEARNER if machine.is_by_learner(name) else () for name in ("w", *machine.traces)
    }
    for name in axes.keys() - state.keys() if type(machine).trace is Machine.trace else ():
        raise ContractError(f"{machine.name}'s trace {name} is no part of its state")
    traces = {name: machine.trace(name, state, slice(None)) for name in axes}
    readers = [Measure(name, sets=_ASKED).reader(encoder, len(batch)) for name in ANSWERS]
    try:
        answers = {"p̂": readers[0](machine, state, {}), "credit": readers[1](machine, state, {})}
    except ValueError as error:
        raise ContractError(f"{machine.name}'s predict has the wrong shape: {error}") from error
    answers = _checked(machine, "predict", dict.fromkeys(answers, (len(_ASKED),)), answers, batch)
    return state | terms | _checked(machine, "trace", axes, traces, batch) | answers


def _checked(
    machine: Machine,
    method: str,
    declared: Mapping[str, Axes],
    given: object,
    batch: tuple[int, ...],
) -> State:
    """Read-only, so that a rule that writes into its state is caught at its own line."""
    whose, checked = f"{machine.name}'s {method}", {}
    if not isinstance(given, Mapping) or given.keys() != declared.keys():
        has = listed([*map(str, given)]) if isinstance(given, Mapping) else type(given).__name__
        cause = f"{whose} gives {has or 'nothing'}, where {listed(list(declared))} are declared"
        raise ContractError(cause, mend="List every part in `state`, and every term in `terms`.")
    for name, axes in declared.items():
        own, shape = machine.lengths(axes), np.shape(given[name])
        fits = shape[: len(own)] == own and len(shape) in (len(own) + len(batch), 0)
        if not fits or any(a not in (1, b) for a, b in zip(shape[len(own) :], batch, strict=False)):
            wanted = " × ".join(f"{axis}s" if axis == LEARNER else str(axis) for axis in axes)
            runs = f", in a batch of shape {batch}" if batch else ""
            cause = f"{whose} gives {name} the shape {shape}, where {(*own, *batch)} is wanted"
            raise ContractError(cause, mend=f"It is declared as {wanted or 'one number'}{runs}.")
        checked[name] = np.broadcast_to(np.array(given[name], float), (*own, *batch))
    return checked


def _check_templates(machine: Machine) -> None:
    axes = {
        **dict.fromkeys(("learner", "lit", "target", "v", "delta", "by_level", "times_level"), ()),
        **machine.state,
        **machine.terms,
    }
    known = {name for name, own in axes.items() if own in ((), BY_LEARNER)}
    known |= {setting.attribute for setting in machine.settings.values()}
    if isinstance(machine.working, str):
        raise ContractError(f"{machine.name}'s working is a tuple of lines, with a comma after one")
    for template in machine.templates:
        for name, primed, _ in FIELD.findall(template):
            if name not in known or (primed and name not in machine.state):
                cause = f"{machine.name}'s working names {name}{primed}, which is not declared"
                raise ContractError(cause, mend="It must be one number, or one for each learner.")
