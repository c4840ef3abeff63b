"""Which settings a fit frees, and whether the data can tell them apart."""

from collections.abc import Sequence

import numpy as np

from condbench.design.errors import InputError, Place
from condbench.design.settings import Array, Number
from condbench.design.table import SettingKey, Source, Table
from condbench.design.text import listed
from condbench.fitting.responses import Model, Responses, fixed_value
from condbench.machines.machine import ChannelMachine, Machine
from condbench.reader.settings import scope_of, vocabulary_of

_MOST_FREE = 6
_SAMPLE, _POINTS, _STEP = 8, 3, 1e-5  # participants, points of the cube, and the step between two
_ALIKE = 1e-5  # the share of a setting's effect that must be its own


def usual_free(table: Table, kind: type[Machine]) -> list[SettingKey]:
    """Those that the machine declares or, if it declares none, its own. The caller's stay fixed."""
    own = [
        n
        for n, each in kind.settings.items()
        if isinstance(each, Number) and n not in ChannelMachine.settings
    ]
    names = own[:_MOST_FREE] if kind.free is None else kind.free
    keys = (SettingKey(kind.settings[name]) for name in names)
    return [key for key in keys if not _is_fixed_for_all(table, key)]


def _is_fixed_for_all(table: Table, key: SettingKey) -> bool:
    return all(fixed_value(table, name, key) is not None for name in table.groups)


def named_free(table: Table, kind: type[Machine], names: Sequence[str]) -> list[SettingKey]:
    """Those of the names that this machine has."""
    heads = []
    for name in names:
        head = vocabulary_of(kind).read_key(name.strip(), place := Place("--free", text=name))
        entry = scope_of(table, head, Source.CALLER, place)
        if not isinstance(head.setting, Number) or head.group or head.stage:
            raise InputError("a free setting is a number, for all channels or for one", place)
        if head.setting.name in kind.settings:
            heads.append(head._replace(channel=entry.channel))
            if _is_fixed_for_all(table, heads[-1]):
                mend = "Leave it out of --set, or out of --free."
                raise InputError(f"{heads[-1]} is both set and free", place, mend)
    if len(heads := list(dict.fromkeys(heads))) > _MOST_FREE:
        raise InputError(f"a fit frees up to {_MOST_FREE} settings")
    return heads


def identifiable(
    responses: Responses, kind: type[Machine], free: Sequence[SettingKey], must: bool
) -> list[SettingKey]:
    """Without each setting whose effect on v is that of earlier ones, or of the line itself."""
    if not free:
        return []
    effects, kept = _effects(Model(responses, kind, free)), list[int]()
    for at, head in enumerate(free):
        if np.median([_own_share(each, kept, at) for each in effects]) > _ALIKE:
            kept.append(at)
        elif must:
            is_idle = np.median([_own_share(each, [], at) for each in effects]) <= _ALIKE
            others = (
                "the intercept and the slope" if is_idle else listed([str(free[k]) for k in kept])
            )
            cause = f"under {kind.name}, these trials cannot tell {head} apart from {others}"
            raise InputError(cause, mend=f"Leave {head} out of --free.")
    return [free[at] for at in kept]


def _effects(model: Model) -> Array:
    """Points × trials × settings: how each moves v, beyond what a line could make up for.

    Each is a share of the setting's whole effect.
    """
    count, rows = len(model.free), np.arange(min(len(model.responses.names), _SAMPLE))
    centres = np.random.default_rng(0).uniform(0.3, 0.7, (_POINTS, 1, count))
    steps = _STEP * np.vstack([np.zeros(count), np.eye(count), -np.eye(count)])
    found = []
    for centre in centres:
        pieces, points = [], np.broadcast_to(centre + steps, (len(rows), *steps.shape))
        for _, _, v, _, _, scored in model.predictions(rows, points):
            for own, at in zip(np.nan_to_num(v), scored > 0, strict=True):
                line = np.c_[np.ones(at.sum()), own[at, 0]]
                moves = own[at, 1 : count + 1] - own[at, count + 1 :]
                pieces.append((moves - line @ np.linalg.lstsq(line, moves)[0], moves))
        beyond, whole = (np.vstack(each) for each in zip(*pieces, strict=True))
        found.append(beyond / np.maximum(np.linalg.norm(whole, axis=0), 1e-12))
    return np.array(found)


def _own_share(effects: Array, others: list[int], at: int) -> float:
    own, rest = effects[:, at], effects[:, others]
    return float(np.linalg.norm(own - rest @ np.linalg.lstsq(rest, own)[0] if others else own))
