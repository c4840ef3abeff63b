"""Slow work: it never holds up the keys, and no two threads share a run."""

import asyncio
import threading
from pathlib import Path

import pytest

import condbench
from tests.app.driving import Bench, piloted


class Gate:
    """A machine whose runs stop at their first step while the gate is shut."""

    def __init__(self):
        self.is_open, self.waiting = threading.Event(), []
        self.is_open.set()
        gate = self

        class Gated(condbench.Machine):
            speed = condbench.Number(0.5, "how fast")

            def step(self, state, column):
                if not gate.is_open.is_set():
                    gate.waiting.append(threading.current_thread())
                    gate.is_open.wait(10)
                v = self.predict(state, column)
                w = state["w"] + self.speed * column.lit / 16
                return {"w": w}, {"v": v, "delta": column.f - v}

        self.machine = Gated

    async def stop_a_run(self, bench):
        self.is_open.clear()
        bench.send("sspeed=0.25<enter><escape>")
        async with asyncio.timeout(15):
            while not self.waiting:
                await asyncio.sleep(0.01)


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.is_open.set()


@piloted
async def test_exports_of_the_screen_wait_for_a_long_run_and_the_keys_do_not(gate):
    async with Bench(machine=gate.machine) as bench:
        await gate.stop_a_run(bench)
        bench.send("llxtext<enter><enter>xsvg<enter><enter>xfigure<enter><enter>j<tab>:")
        await bench.until("go to a column")
        await asyncio.sleep(0.1)  # time for any other thread to reach the gate
        assert len(gate.waiting) == 1
        assert gate.waiting[0] is not threading.main_thread()
        gate.is_open.set()
        await bench.until("column 3 of")
        await bench.app.workers.wait_for_complete()
    (saved,) = Path().glob("*.txt")
    assert saved.read_text() == condbench.render(
        "kamin", machine=gate.machine, column=3, speed=0.25
    )


@piloted
async def test_a_run_that_was_given_up_is_shown_when_it_is_wanted_again(gate):
    async with Bench(machine=gate.machine) as bench:
        await gate.stop_a_run(bench)
        bench.send("gG:")
        await bench.until("go to a column")
        gate.is_open.set()
        await bench.until("speed = 0.25")


@piloted
async def test_the_pilot_waits_for_a_slow_picture(gate):
    """`snap_compare` takes its picture as soon as the pilot has pressed the keys."""
    async with Bench(machine=gate.machine) as bench:
        await gate.stop_a_run(bench)
        asyncio.get_running_loop().call_later(0.3, gate.is_open.set)
        await bench.pilot.press("right")
        assert "column 2 of" in bench.text
