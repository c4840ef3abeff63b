"""The user's choices. Those that a table cannot honour are kept for one that can."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Page(Enum):
    """The first six fill the lower part of the bench, and the last two the whole of it."""

    PLOTS = "plots"
    WORKING = "working"
    CLAIMS = "claims"
    STEPS = "steps"
    TESTS = "tests"
    ABOUT = "about"
    GROUPS = "groups"
    MACHINES = "machines"


TABS = (Page.PLOTS, Page.WORKING, Page.CLAIMS, Page.STEPS, Page.TESTS, Page.ABOUT)
SCROLLING_PAGES = (Page.CLAIMS, Page.TESTS, Page.ABOUT)
COMPARISONS = (Page.GROUPS, Page.MACHINES)
FIGURE_VIEWS = (Page.PLOTS.value, Page.GROUPS.value, Page.TESTS.value)
VIEWS = tuple(page.value for page in Page)
PANELS = ("table", "column", "units", "lattice", "working", "v", "w", "claims", "bench")


@dataclass(frozen=True)
class View:
    machine: str | None = None
    group: str | None = None
    column: int = 1
    unit: tuple[str, ...] = ()  # its channels
    every_unit: bool = False
    plot: str | None = None  # one to show besides v and w, or in a small screen in place of w
    page: Page = Page.PLOTS
    scroll: int = 0  # of a page of text
    explained: str | None = None  # the figure whose meaning is shown


class Capacity(NamedTuple):
    """How many of each a screen can show. No more are worked out."""

    units: int
    plots: int
    cards: int  # of a comparison
    steps: int = 0  # lines of the worksheet


def window(count: int, capacity: int, at: int) -> range:
    """The page of a list that holds item `at`. Turning whole pages keeps the screen still."""
    capacity = max(capacity, 1)
    start = max(0, min(at // capacity * capacity, count - capacity))
    return range(start, min(start + capacity, count))


def page_holding(items: Sequence[T], item: T, capacity: int) -> list[T]:
    """The items on the same page as one of them, or on the first if it is not among them."""
    at = items.index(item) if item in items else 0
    return [items[each] for each in window(len(items), capacity, at)]
