"""The test results of a group: its mean v at each kind of probe."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from condbench.design.settings import Array
from condbench.design.table import Event
from condbench.engine.measures import mean_of
from condbench.engine.traces import Traces

_found: WeakKeyDictionary[Traces, dict[tuple[int, Event], Array]] = WeakKeyDictionary()


class Probe(NamedTuple):
    """The probes of one kind in one stage. In a sweep its figures are arrays."""

    event: Event
    stage: int
    count: int  # type: ignore[assignment]
    v: Array  # the mean over those probes, and then over the orders
    spread: Array  # across the orders

    @property
    def cues(self) -> int:
        return self.event.cues


def probes(traces: Traces) -> list[Probe]:
    """Stage by stage, in the order in which they are written. With none, nothing is simulated."""
    return [
        Probe(event, stage, v.shape[-1], *traces.averaged(mean_of(v)))
        for (stage, event), v in _v_at_probes(traces).items()
    ]


def probe_reading(traces: Traces, cues: int, stage: int | None) -> list[Array]:
    """The mean v at the probes of just this set, in one stage or in all, and its spread."""
    found = _v_at_probes(traces).items()
    own = [v for (at, event), v in found if event.cues == cues and stage in (None, at)]
    return traces.averaged(mean_of(np.concatenate(own, axis=-1)))


def _v_at_probes(traces: Traces) -> dict[tuple[int, Event], Array]:
    """By stage and kind of probe: v as values × orders × probes. It costs a run, so it is kept."""
    if traces not in _found:
        _found[traces] = _find(traces)
    return _found[traces]


def _find(traces: Traces) -> dict[tuple[int, Event], Array]:
    columns, count = traces.columns, len(traces.columns.events)
    is_probe = np.array([event.is_probe for event in columns.events])
    places = np.nonzero(is_probe[columns.orders.T])[1].reshape(columns.order_count, -1)
    if not places.size:
        return {}
    # Every order has the same probes in each stage, so sorting lines them up.
    events = np.take_along_axis(columns.orders.T, places, axis=1)
    keys = columns.ends.searchsorted(places + 1) * count + events
    places = np.take_along_axis(places, keys.argsort(axis=1, kind="stable"), axis=1)
    v = traces.each("v").reshape(-1, *columns.orders.T.shape)
    v = np.take_along_axis(v, places[np.newaxis], axis=-1)
    kinds, starts = np.unique(np.sort(keys[0]), return_index=True)
    return {
        (key // count, columns.events[key % count]): own
        for key, own in zip(kinds.tolist(), np.split(v, starts[1:], axis=-1), strict=True)
    }
