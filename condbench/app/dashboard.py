"""The panels of the bench, which follow the open document and the user's view of it."""

import asyncio
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.reactive import var
from textual.worker import WorkerCancelled

from condbench.app.document import Document
from condbench.app.screen import BaseScreen
from condbench.app.widgets import Panel
from condbench.design.errors import InputError
from condbench.design.table import SettingKey
from condbench.formats.options import Options
from condbench.machines import MACHINES
from condbench.panels.bench import ROWS, arranged, capacity_of
from condbench.panels.boxes import Size
from condbench.panels.text import Line
from condbench.scenes.builder import SceneBuilder
from condbench.scenes.scene import Selection
from condbench.scenes.view import Capacity, Page, View

T = TypeVar("T")

# The link cannot be measured from here, so frames are spaced to fit one of 256 kbit/s.
_SECONDS_A_CELL, _LONGEST_WAIT = 1 / 15_000, 0.075


class SceneRequest(NamedTuple):
    """All that decides what the panels show."""

    builder: SceneBuilder
    view: View
    size: Size
    error: InputError | None  # in the latest save

    @property
    def runs(self) -> Hashable:
        """Requests that are equal in this need the same simulations."""
        return self.builder, self.view.machine, self.view.group, self.view.page


class Drawing(NamedTuple):
    panels: dict[str, tuple[Size, list[Line]]]  # those in view, by name
    scroll_limit: int  # of the open page


class Dashboard(Vertical):
    """Set `view` or `document`, and the panels follow."""

    BLANK = True  # only its panels are drawn

    document: var[Document] = var(None, init=False)  # type: ignore[arg-type]
    view = var(View(), init=False)

    def __init__(self, document: Document, view: View) -> None:
        super().__init__()
        self.set_reactive(Dashboard.document, document)
        self.set_reactive(Dashboard.view, view)
        self._options = {document.path: document.options}  # they hold whenever their table is open
        self._panels = {name: Panel(name) for row in ROWS for name in row}
        self._shown: SceneRequest | None = None
        self._under_way: SceneRequest | None = None
        self._next_frame_at = 0.0
        self._scene_lock = threading.Lock()

    def compose(self) -> ComposeResult:
        for row in ROWS:
            yield Row(*(self._panels[name] for name in row))

    # What is shown

    @property
    def builder(self) -> SceneBuilder:
        """A fit holds for its own machine, and machines are compared without any."""
        unfitted = self.document.builder()
        if self.view.page == Page.MACHINES or not self.document.fits:
            return unfitted
        return self.document.builder(unfitted.select(self.view).machine.name)

    @property
    def selection(self) -> Selection:
        """The table, group, machine and column in view. Finding them takes no simulation."""
        return self.builder.select(self.view, self.document.error)

    @property
    def request(self) -> SceneRequest:
        size = self.query_ancestor(BaseScreen).body_size
        return SceneRequest(self.builder, self.view, size, self.document.error)

    @property
    def capacity(self) -> Capacity:
        return capacity_of(self.selection, self.request.size)

    @property
    def is_behind(self) -> bool:
        """Whether the panels still show another table, group, machine or page."""
        return self._shown is None or self._shown.runs != self.request.runs

    def update_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def change_setting(self, key: SettingKey, value: object) -> None:
        self.document.change(key, value)
        self.mutate_reactive(Dashboard.document)

    def open(self, path: Path) -> None:
        """Show another table. A rule of the user's own goes along to it."""
        if path != self.document.path:
            options = self.document.options
            rule = None if options.machine_class in MACHINES.values() else options.machine
            self.document = Document(path, self._options.get(path, Options(rule)))
            self.view = View()

    def reload(self) -> list[str]:
        """Show the latest save. Return the changes of settings that no longer fit it."""
        old = self.selection
        dropped = self.document.reload()
        group, groups = old.group, self.selection.table.group_names
        if group not in groups:  # most likely renamed
            group = groups[min(old.table.group_names.index(group), len(groups) - 1)]
        self.update_view(group=group, scroll=0)
        self.mutate_reactive(Dashboard.document)
        return dropped

    async def with_scene(self, request: SceneRequest, use: Callable[[Selection, Size], T]) -> T:
        """Return what `use` makes of a request's scene. Call this from a worker.

        A scene shares its runs' caches, and plotext has one figure. So scenes are built and read
        only here: off the thread that takes the keys, and one at a time.
        """

        def build_and_use() -> T:
            builder, view, size, error = request
            with self._scene_lock:
                capacity = capacity_of(builder.select(view, error), size)
                return use(builder.scene(view, capacity, error), size)

        return await self.query_ancestor(BaseScreen).run_in_thread(build_and_use)

    # Painting

    def on_mount(self) -> None:
        self.watch(self, "document", self.repaint, init=False)
        self.watch(self, "view", self.repaint)

    def repaint(self) -> None:
        if self._under_way and self._under_way.runs != self.request.runs:
            self.workers.cancel_node(self)
        self.call_later(self._paint)

    async def _paint(self) -> None:
        """Bring the panels up to date.

        This waits for its worker in the dashboard's own queue of messages. So keys go on being
        taken, all those of one wait cost one frame, and Textual's pilot waits for the picture.
        """
        if self.request == self._shown or not self.app.is_running:
            return
        await asyncio.sleep(self._next_frame_at - time.monotonic())
        self._under_way = self.request
        with suppress(WorkerCancelled):
            await self._draw_and_show(self._under_way).wait()
        self._under_way = None

    @work
    async def _draw_and_show(self, request: SceneRequest) -> None:
        with self.query_ancestor(BaseScreen).reporting_errors():  # in the user's own rule
            self._show(request, await self.with_scene(request, _draw))

    def _show(self, request: SceneRequest, drawing: Drawing) -> None:
        panels = self._panels.items()
        cells = sum(panel.show(*drawing.panels.get(name, ())) for name, panel in panels)
        self._next_frame_at = time.monotonic() + min(cells * _SECONDS_A_CELL, _LONGEST_WAIT)
        self._shown = request
        if request.view.scroll and self.view.page == request.view.page:
            self.update_view(scroll=min(self.view.scroll, drawing.scroll_limit))


def _draw(scene: Selection, size: Size) -> Drawing:
    slots = arranged(scene, size)
    panels = {name: (slot.size, slot.lines()) for name, slot in slots.items()}
    return Drawing(panels, max(slot.hidden_lines for slot in slots.values()))


class Row(Horizontal):
    BLANK = True
