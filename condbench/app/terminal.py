"""Textual's driver for Unix, made to survive what a real link sends."""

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

# Over a slow link, Esc can arrive together with the next key, and Textual would lose one of them.
_ESCAPE_AND_A_KEY = re.compile("\x1b(?=[^\\[O])")
_ESCAPE = "\x1b[27u"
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
        if select.select([terminal], [], [], 0.05)[0]:
            data = b""
            with suppress(OSError):
                data = os.read(terminal, 4096)
            if not data:
                os._exit(128 + signal.SIGHUP)  # there is no terminal left to restore
            with suppress(BrokenPipeError):
                os.write(pipe, _ESCAPE_AND_A_KEY.sub(_ESCAPE, decode(data)).encode())
