"""All of the bench that needs POSIX: signals, and a driver that survives what a link sends.

Where this cannot be imported, as on Windows, the bench runs on the driver that Textual chooses.
"""

import asyncio
import os
import re
import select
import signal
from codecs import getincrementaldecoder
from contextlib import suppress
from threading import Event, Thread

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

# Many terminals send Alt, or Option, as Esc before a key, and Textual may take that for the key.
_REWRITES = (
    (r"\x1b\x1b[\[O]([A-D])", "\x1b[1;3\\1"),  # with an arrow: as xterm sends it
    (r"\x1b\x1b\[[\d;]*[~A-Z]", ""),  # with another key that has a sequence of its own
    (r"\x1b[\[O](?=\x1b|\Z)", ""),  # with a [ or an O that starts no sequence
    (r"\x1b[^\[O\x1bbf\x7f\t]", ""),  # with any key but those that edit by word, and Shift+Tab
    (r"\x1b\Z", "\x1b[27u"),  # Esc alone: in a form that the next key cannot join
)
_UNFINISHED = (b"\x1b", b"\x1b[", b"\x1bO")
_PATIENCE = 0.05  # seconds, for the rest of a sequence and between looks at whether to stop
_CLICKS_AND_DRAGS_ONLY = "\x1b[?1003l\x1b[?1002h"  # so that a moving mouse sends nothing


def run(app: App[None]) -> int:
    """Run an app until it quits or a signal ends it. Return the exit status."""

    async def run_until_signalled() -> None:
        def end(number: int, _: object) -> None:
            signal.alarm(2)  # in case the terminal is gone, and restoring it blocks
            loop.call_soon_threadsafe(lambda: app.exit(return_code=128 + number))

        loop = asyncio.get_running_loop()
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
            signal.signal(number, end)
        await app.run_async()

    app.driver_class = Terminal
    asyncio.run(run_until_signalled())
    return 1 if Terminal.has_failed else app.return_code or 0


class Terminal(LinuxDriver):
    has_failed = False

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        self.write(_CLICKS_AND_DRAGS_ONLY)

    def stop_application_mode(self) -> None:
        self.write("\x1b[?1002l")
        super().stop_application_mode()

    def run_input_thread(self) -> None:
        """Textual's loop dies of a byte that is not UTF-8, so it reads a pipe of clean text."""
        terminal, (self.fileno, pipe), is_over = self.fileno, os.pipe(), Event()
        relay = Thread(target=_relay, args=(terminal, pipe, is_over), daemon=True)
        relay.start()
        try:
            super().run_input_thread()
        except BaseException:
            Terminal.has_failed = True
            raise
        finally:
            is_over.set()
            os.close(self.fileno)
            relay.join()
            os.close(pipe)
            self.fileno = terminal


def _relay(terminal: int, pipe: int, is_over: Event) -> None:
    decode = getincrementaldecoder("utf-8")("ignore").decode
    while not is_over.is_set():
        data = _read(terminal)
        while data.endswith(_UNFINISHED) and (more := _read(terminal)):
            data += more
        text = decode(data)
        for pattern, replacement in _REWRITES:
            text = re.sub(pattern, replacement, text)
        with suppress(BrokenPipeError):
            os.write(pipe, text.encode())


def _read(terminal: int) -> bytes:
    """Return what the terminal sends within a moment, which may be nothing."""
    if not select.select([terminal], [], [], _PATIENCE)[0]:
        return b""
    with suppress(OSError):
        if data := os.read(terminal, 4096):
            return data
    os._exit(128 + signal.SIGHUP)  # there is no terminal left to restore
