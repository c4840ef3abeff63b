"""The bench at 120×40 through a pseudo-terminal, from a key to the last byte that it causes."""

import sys
import time
from pathlib import Path
from statistics import median, quantiles

from tests.benchmarks.timing import WIDE_PALMS_FILE, against, at_most, best, command, random_rows
from tests.terminal import CONDBENCH, Terminal

SIZE = (120, 40)
LINKS = {"1 Mbit/s": (125_000, 100), "256 kbit/s": (32_000, 300)}  # bytes a second, and a target


def opened(*arguments):
    terminal = Terminal([*CONDBENCH, *arguments], SIZE)
    terminal.wait_for("strength")
    terminal.drain()
    return terminal


def timed(terminal, keys, quiet=0.03):
    """Milliseconds and bytes, for keys that come no faster than a hand taps them."""
    time.sleep(0.08)
    start = time.perf_counter()
    terminal.send(keys)
    data, end = terminal.receive(30), time.perf_counter()
    while more := terminal.receive(quiet):
        data, end = data + more, time.perf_counter()
    terminal.feed(data)
    return 1e3 * (end - start), len(data)


def steps(terminal):
    times, sizes = zip(*(timed(terminal, key) for key in ("l" * 15 + "h" * 15) * 2), strict=True)
    return median(times), quantiles(times, n=20)[-1], median(sizes)


def step_rows(terminal, where):
    typical, slow, size = steps(terminal)
    yield at_most(f"a step {where}, median", typical, 10, " ms")
    yield f"a step {where}, 95th percentile", f"{slow:.1f} ms", "", None
    yield at_most(f"a step {where}, median size", size, 3_000, " B")


def measure(folder):
    with opened("kamin") as terminal:
        yield from step_rows(terminal, "on Kamin's table")
        yield at_most("opening the : prompt", timed(terminal, ":", 0.3)[1], 15_000, " B")
        yield at_most("closing it", timed(terminal, "\x7f", 0.3)[1], 15_000, " B")
        terminal.send("".join(f"\x1b[<35;{3 * y};{y}M" for y in range(1, 41)))
        yield at_most(
            "output in a second, while the mouse moves", len(terminal.receive(1)), 0, " B"
        )
        if (status := Path(f"/proc/{terminal.process.pid}/status")).exists():
            peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
            yield at_most("memory on Kamin's table", peak, 100, " MB")

    (path := folder / "long.txt").write_text("machine: surprise\n" + random_rows(1_000_000, "XAB"))
    with opened(path, "--column", "900000") as terminal:
        yield from step_rows(terminal, "at column 900,000")
        targets = (f":{column}\r" for column in (999_999, 3, 500_123, 77_777, 250_249))
        yield at_most(
            "the slowest of 5 jumps, by the : prompt",
            max(timed(terminal, t)[0] for t in targets),
            150,
            " ms",
        )
        yield from (held_key(terminal, link) for link in LINKS)
        yield from (switch_machine(terminal, name) for name in ("depth", "rescorla-wagner"))

    (path := folder / "wide.rw").write_text(WIDE_PALMS_FILE)
    with opened(path, "--column", "100") as terminal:
        yield from step_rows(terminal, "on a PALMS file of 338 cues")

    yield first_frame()
    yield reload(folder / "live.txt")


def switch_machine(terminal, name):
    start = time.perf_counter()
    terminal.send("m")
    terminal.wait_until(lambda: name in terminal.screen.display[0])
    milliseconds = 1e3 * (time.perf_counter() - start)
    return f"switch to {name}, 1,000,000 columns", f"{milliseconds:,.0f} ms", "", None


def held_key(terminal, link):
    """Sixty steps in two seconds, read no faster than the link allows."""
    rate, target = LINKS[link]
    timed(terminal, ":1000\r", 0.3)
    start, sent, data, last = time.perf_counter(), 0, b"", 0
    while sent < 60 or time.perf_counter() < last + 0.5:
        if sent < 60 and time.perf_counter() >= start + sent / 30:
            terminal.send("l")
            sent, released = sent + 1, time.perf_counter()
        if more := terminal.receive(0.001, 256):
            time.sleep(len(more) / rate)
            data, last = data + more, time.perf_counter()
    terminal.feed(data)
    assert "column 1,060 of" in terminal.text, "a step was lost"
    return at_most(f"at rest after a held key, at {link}", 1e3 * (last - released), target, " ms")


def first_frame():
    def start():
        with Terminal([*CONDBENCH, "kamin"], SIZE) as terminal:
            begun, data = time.perf_counter(), b""
            while b"strength" not in data:
                data += terminal.receive(30)
            return time.perf_counter() - begun

    ours = min(start() for _ in range(7))
    theirs = best(command(sys.executable, "-c", "import textual.app, numpy, plotext"), 7)
    job = "first frame, against importing Textual, NumPy and plotext"
    return at_most(job, ours / theirs, 1.3, "×", against(ours, theirs))


def reload(path):
    path.write_text("Before | 10XA+ | 10XAB+\n")
    with opened(path) as terminal:
        times = []
        for name in ("First", "Second", "Third"):
            path.write_text(f"{name} | 10XA+ | 10XAB+\n")
            start = time.perf_counter()
            terminal.wait_for(name)
            times.append(1e3 * (time.perf_counter() - start))
    return at_most("a save shows, slowest of 3", max(times), 300, " ms")
