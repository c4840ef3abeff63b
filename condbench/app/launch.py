"""Runs the app on a real terminal, and gives the exit status."""

import asyncio
import gc
import os
import signal
import sys
from importlib import import_module

from condbench.app.app import BenchApp
from condbench.app.document import Document
from condbench.app.terminal import Terminal
from condbench.scenes.view import View


def launch(document: Document, view: View) -> int:
    for name in ("COLUMNS", "LINES"):  # Textual would take these over the terminal's real size
        os.environ.pop(name, None)
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]  # it draws there, which may be a log
    import_module("plotext")  # now, or the first frame would take it for slow work
    gc.freeze()  # or a full collection, over all of Textual, would now and then delay a step
    sys.setswitchinterval(0.001)  # so that keys do not wait long behind a worker
    app = BenchApp(document, view, Terminal)
    asyncio.run(_run(app))
    return 1 if Terminal.has_failed else app.return_code or 0


async def _run(app: BenchApp) -> None:
    def end(number: int, _: object) -> None:
        signal.alarm(2)  # in case the terminal is gone, and restoring it blocks
        loop.call_soon_threadsafe(lambda: app.exit(return_code=128 + number))

    loop = asyncio.get_running_loop()
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, end)
    await app.run_async()
