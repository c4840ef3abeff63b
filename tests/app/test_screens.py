"""Whole screens, reached by key presses: as text, and as Textual draws them."""

import re

import pytest
from condbench.app.patch import patch
from condbench.app.screen import BenchApp
from condbench.panels.output import style_of

from tests.conftest import keys_in

TOUR = {"rescorla": "<end>", "kamin": "]l", "pavlov": "]]]l"}
SIZES = {"80x24": (80, 24), "120x40": (120, 40)}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("table", TOUR)
def test_in_colour(bench, snap_compare, table, size):
    async def press(pilot):
        await pilot.press(*keys_in(TOUR[table]))
        while not pilot.app.worker.is_idle:
            await pilot.pause()

    assert snap_compare(BenchApp(bench(table)), terminal_size=SIZES[size], run_before=press)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("table", TOUR)
def test_bench(bench, text_snapshot, table, size):
    assert bench(table, SIZES[size]).type(TOUR[table]) == text_snapshot


SCREENS = {
    "every unit": "]lu",
    "working": "]l<tab>",
    "claims": "<tab><tab>",
    "about": "<shift+tab>",
    "compare groups": "<end>c",
    "compare machines": "<end>cc",
    "attention": "<end>mmm",
    "scoreboard": "b",
    "settings": "]ls<right>",
    "open": "oblock",
    "export": "x",
    "palette": "<ctrl+p>group",
    "keys": "?",
}


@pytest.mark.parametrize("screen", SCREENS)
def test_kamin(bench, text_snapshot, screen):
    assert bench().type(SCREENS[screen]) == text_snapshot


@pytest.mark.parametrize("size", [(20, 5), (50, 16)], ids=["20x5", "50x16"])
def test_small(bench, text_snapshot, size):
    assert bench(size=size).type("]l") == text_snapshot


def test_the_bytes_of_a_step(bench, text_snapshot):
    session = bench(size=(120, 40))
    session.type("]")
    before = session.lines()
    session.type("l")
    sent = patch(before, session.lines(), lambda text, style: style_of(style).render(text))
    assert len(sent.encode()) < 2_000
    assert re.sub(r"(?=ESC\[\d+;\d+H)", "\n", sent.replace("\x1b", "ESC")) == text_snapshot


def test_a_broken_save(bench, write, text_snapshot):
    session = bench(write("G | 4XA+"))
    write("alhpa: 0.3\nG | 4XA")
    session.reload()
    assert session.text == text_snapshot
