"""The sizes past which input is refused, before the time or the memory is taken."""

from typing import NamedTuple

from condbench.design.errors import InputError, Place


class LimitError(InputError):
    """Input that is too large."""


class Limit(NamedTuple):
    most: int
    of: str
    mend: str = ""

    def check(self, size: float, place: Place | None) -> None:
        if size > self.most:
            raise LimitError(f"past the limit of {self.most:,} {self.of}", place, self.mend)


_NARROW = "Keep only the smaller sets, as with span: 2."
_FEWER = "Ask for fewer orders, values or columns."

BYTES = Limit(64 * 2**20, "bytes (64 MB) in a file")
LINES = Limit(100_000, "lines in a file")
COLUMNS = Limit(1_000_000, "columns in a file")
CHANNELS = Limit(1_024, "channels")
UNITS = Limit(65_536, "units in a group", _NARROW)
TRACE = Limit(25_000_000, "values in a trace (columns × orders × swept values)", _FEWER)
STATE = Limit(25_000_000, "numbers in a machine's state, over all orders and values", _FEWER)
WORK = Limit(20_000_000_000, "updates in a run", f"{_FEWER} {_NARROW}")
EXPORT = Limit(200_000_000, "values in an export (columns × traces)", _NARROW)
HORIZON = Limit(
    1_000,
    "columns from a cue's onset to its F, which td tells apart",
    "Put idle columns between the trials, or set horizon.",
)

# The engine's budget, in numbers: what it keeps of a batch, and what it works on at once.
KEPT = 2**24
AT_ONCE = KEPT // 16
