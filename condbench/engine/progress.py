"""How long work says how far it has come, to whoever is listening.

A listener may raise, which stops the work. What was worked out so far stays valid.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class _Meter:
    def __init__(self, listener: Callable[[float], None]) -> None:
        self.listener = listener
        self.start, self.share = 0.0, 1.0  # the part of the whole that is being worked on
        self.done = 0.0


_meter: ContextVar[_Meter | None] = ContextVar("meter", default=None)


@contextmanager
def listening(listener: Callable[[float], None]) -> Iterator[None]:
    token = _meter.set(_Meter(listener))
    try:
        yield
    finally:
        _meter.reset(token)


def report(fraction: float) -> None:
    """Say how much of the current part is done."""
    if meter := _meter.get():
        meter.done = max(meter.done, meter.start + meter.share * fraction)
        meter.listener(meter.done)


@contextmanager
def part(start: float, stop: float) -> Iterator[None]:
    """Make the work inside this stretch of the current part, given as fractions of it."""
    meter = _meter.get() or _Meter(lambda done: None)
    whole = meter.start, meter.share
    meter.start, meter.share = meter.start + meter.share * start, meter.share * (stop - start)
    try:
        yield
    finally:
        meter.start, meter.share = whole


def track(items: Collection[T]) -> Iterator[T]:
    """Yield the items, giving each an equal share of the current part."""
    if not (meter := _meter.get()):
        yield from items
        return
    start, share, count = meter.start, meter.share, len(items)
    try:
        for index, item in enumerate(items):
            meter.start, meter.share = start + share * index / count, share / count
            report(0)
            yield item
    finally:
        meter.start, meter.share = start, share
