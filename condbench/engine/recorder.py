"""Works traces out on request, keeping only as much as fits.

A wide lattice never holds columns × units: its traces come a page of learners at a time.
"""

from condbench.design.settings import Array
from condbench.design.text import listed
from condbench.engine.driver import Driver, Watch
from condbench.engine.question import Question

_PAGE_CELLS = 2**24  # the most numbers that one pass keeps of a trace
_ASKED = ("p_hat", "credit")


class Recorder:
    """Its arrays are raw: columns × batch, after any rows."""

    def __init__(self, driver: Driver) -> None:
        self._driver, self._learners = driver, driver.encoder
        self._columns = driver.encoder.lattice.columns
        cells = len(self._columns) * driver.batch.runs
        self._page = max(1, min(max(64, 2**20 // cells), _PAGE_CELLS // cells))
        self._pages: dict[str, tuple[int, Array]] = {}  # the last one of each trace
        self._v: Array | None = None

    def warm(self) -> None:
        """Make the first pass now. w comes almost free with v, if it fits in a page."""
        if len(self._learners.sets) <= self._page:
            self._page_of("w", 0)
        self.trace("v")

    def follow(self, watch: Watch, rows: int) -> Array:
        """Whatever `watch` reads from the state after each column."""
        self._v, seen = self._driver.record(watch, rows)
        self._v.flags.writeable = False
        return seen

    def rows(self, name: str, own: Array | slice) -> Array:
        """A trace of some learners. It is not kept."""
        bases = self._learners.bases[own]
        return self.follow(lambda machine, now: machine.trace(name, now, own, bases), len(bases))

    def trace(self, name: str, unit: str | None = None) -> Array:
        extras = self._driver.machine(0).extras
        if name == "v":
            return self._prediction()
        if name not in (known := ["v", "w", *_ASKED, *extras]):
            raise KeyError(f"no trace {name}; there are {listed(known)}")
        if name in extras and not extras[name].by_learner:
            return self.rows(name, slice(1)).squeeze(axis=0)
        members = self._columns.channels.find(unit or "")
        if name in _ASKED:
            question = Question(self._learners, [members])
            return self.follow(lambda *at: question(*at)[_ASKED.index(name)], 1).squeeze(axis=0)
        if members not in self._learners.index:
            raise KeyError(f"this machine keeps no {name} for {unit} in this group")
        page, row = divmod(self._learners.index[members], self._page)
        raw: Array = self._page_of(name, page)[row]
        return raw if len(self._learners.sets) <= self._page else raw.copy()

    def _prediction(self) -> Array:
        if self._v is None:
            self.rows("w", slice(0))
        assert self._v is not None
        return self._v

    def _page_of(self, name: str, page: int) -> Array:
        if self._pages.get(name, (None,))[0] != page:
            self._pages.pop(name, None)
            rows = self.rows(name, slice(page * self._page, (page + 1) * self._page))
            rows.flags.writeable = False
            self._pages[name] = page, rows
        return self._pages[name][1]
