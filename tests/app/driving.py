"""The app under Textual's pilot, for tests that type at it, click on it and read it."""

import asyncio
import re
import time
from functools import wraps

from textual import events
from textual.geometry import Region

import condbench

PATIENCE = 15  # seconds; only a failure waits this long


def keys_in(typed):
    """Characters, with named keys in angle brackets: `ll<tab>`."""
    return [
        name or key for name, key in re.findall(r"<([\w+]+)>|(.)", typed.replace(" ", "<space>"))
    ]


def piloted(test):
    """Lets a test be a coroutine."""

    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Bench:
    def __init__(self, table="kamin", size=(80, 24), **settings):
        self.app = condbench.bench(table, **settings)
        self._running = self.app.run_test(size=size)

    async def __aenter__(self):
        self.pilot = await self._running.__aenter__()
        await self.settled()
        return self

    async def __aexit__(self, *failure):
        self.app.exit()  # which stops any long run
        await self._running.__aexit__(*failure)

    @property
    def dashboard(self):
        return self.app.bench.dashboard

    @property
    def text(self):
        screen = self.app.screen
        rows = [[" "] * screen.size.width for _ in range(screen.size.height)]
        for widget in screen.query("*"):  # those drawn later lie on top
            region = widget.region.intersection(screen.region)
            if (
                region
                and all(node.display for node in widget.ancestors_with_self)
                and not widget.children
            ):
                crop = Region(0, 0, *widget.region.size)
                for y, strip in enumerate(widget.render_lines(crop)[: region.height], region.y):
                    rows[y][region.x : region.right] = [strip.crop(0, region.width).text] + [""] * (
                        region.width - 1
                    )
        return "".join("".join(row).rstrip() + "\n" for row in rows)

    async def settled(self):
        for _ in ("input", "action", "painting", "layout"):
            await self.pilot.pause(0)
        return self.text

    def send(self, typed):
        """All at once, and with no wait for the screen."""
        for key in keys_in(typed):
            character = key if len(key) == 1 else " " if key == "space" else None
            self.app.post_message(events.Key(NAMES.get(key, key), character))

    async def type(self, typed):
        self.send(typed)
        return await self.settled()

    async def click(self, words, nth=0, after=0):
        """On the first cell of some words on the screen."""
        places = [
            (m.start(), y)
            for y, row in enumerate(self.text.replace("\u0302", "").splitlines())
            for m in re.finditer(re.escape(words), row)
        ]
        self.send_click(places[nth][0] + after, places[nth][1])
        return await self.settled()

    def send_click(self, x, y):
        for event in (events.MouseDown, events.MouseUp):
            self.app.post_message(event(None, x, y, 0, 0, 1, False, False, False))

    async def until(self, words):
        deadline = time.monotonic() + PATIENCE
        while words not in (text := self.text):
            assert time.monotonic() < deadline, f"still waiting, with this screen:\n{text}"
            await asyncio.sleep(0.02)
        return text


NAMES = {
    "]": "right_square_bracket",
    "[": "left_square_bracket",
    ":": "colon",
    "+": "plus",
    "-": "minus",
    "?": "question_mark",
    "/": "slash",
    "<": "less_than_sign",
    ">": "greater_than_sign",
}
