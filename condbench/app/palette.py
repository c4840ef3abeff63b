"""What the command palette finds: the keys' actions, and tables, machines, groups and settings."""

from collections.abc import Callable, Iterator
from functools import partial

from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from condbench.app import pickers
from condbench.app.bench import BenchScreen
from condbench.app.keys import KEYS, shown
from condbench.app.question import Choice
from condbench.app.settings import settings
from condbench.design.text import harmless

_MOST_HITS = 40


class Palette(CommandPalette):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual's list crashes if it is paged before it has been laid out."""
        return parameters not in (("page_down",), ("page_up",))


class Everything(Provider):
    async def discover(self) -> Hits:
        for name, keys, action in self._actions():
            yield DiscoveryHit(Content.assemble(name, (f"  {keys}", "dim")), action, text=name)

    async def search(self, query: str) -> Hits:
        match = self.matcher(query).match
        scored = ((match(each[0]), each) for each in (*self._actions(), *self._names()))
        for score, (name, kind, action) in sorted(scored, key=lambda pair: -pair[0])[:_MOST_HITS]:
            if score > 0:  # `Content` is never taken for markup
                yield Hit(score, Content.assemble(name, (f"  {kind}", "dim")), action, text=name)

    @property
    def _bench(self) -> BenchScreen:
        bench = self.app.screen_stack[0]
        assert isinstance(bench, BenchScreen)
        return bench

    def _actions(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        return (
            (key.tooltip, shown(key), partial(self._bench.run_action, key.action)) for key in KEYS
        )

    def _names(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        asks = {
            "machine": pickers.machine,
            "group": pickers.group,
            "table": pickers.table,
            "setting": settings,
        }
        for kind, ask in asks.items():
            for choice in ask(self._bench.desk).choices():
                yield harmless(choice.name), kind, partial(self._take, choice)

    async def _take(self, choice: Choice) -> None:
        with self._bench.reporting():
            if question := choice.take():
                await self._bench.ask(question)
