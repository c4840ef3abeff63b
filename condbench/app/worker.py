"""Runs the session on a thread of its own, so that the terminal never waits for it.

Keys queue up as jobs. The thread does all that are waiting and then draws once, so a held key
loses no step and builds no backlog. It is also the one thread that calls plotext.
"""

import time
from collections.abc import Callable
from contextvars import copy_context
from queue import Queue
from threading import Thread

from condbench.app.session import Session
from condbench.engine import progress
from condbench.panels.text import Line

Job = Callable[[Session], object]

SLOW = 0.1  # seconds, after which work shows its progress and drawing gives way to new keys


class _OvertakenError(Exception):
    """The work is no longer wanted."""


class Worker:
    def __init__(
        self,
        session: Session,
        show: Callable[[list[Line]], object],
        request: Callable[[str], object],
        fail: Callable[[Exception], object],
    ) -> None:
        self._session, self._show, self._request, self._fail = session, show, request, fail
        self._jobs: Queue[Job] = Queue()
        self._since: float | None = None
        self._drawing = self._stopping = False
        self.done = 0.0  # the share of the present work
        self._thread = Thread(target=copy_context().run, args=(self._work,), daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Long work ends at its next report, which lets an export remove its half-made file."""
        self._stopping = True
        self.send(lambda session: None)
        if self._thread.is_alive():
            self._thread.join(0.5)

    def send(self, job: Job) -> None:
        self._jobs.put(job)

    @property
    def is_idle(self) -> bool:
        return not self._jobs.unfinished_tasks

    @property
    def is_slow(self) -> bool:
        since = self._since
        return since is not None and time.monotonic() - since > SLOW

    @property
    def is_stuck(self) -> bool:
        """In a slow job, which unlike drawing does not give way, with no key waiting behind it."""
        return self.is_slow and not self._drawing and self._jobs.empty()

    def _work(self) -> None:
        try:
            while not self._stopping:
                self._round()
        except Exception as error:
            self._fail(error)

    def _round(self) -> None:
        jobs = [self._jobs.get()]
        jobs += [self._jobs.get() for _ in range(self._jobs.qsize())]
        self._since, self.done = self._since or time.monotonic(), 0.0
        try:
            with progress.listening(self._hear):
                self._drawing = False
                for job in jobs:
                    job(self._session)
                if request := self._session.request:
                    self._session.request = None
                    self._request(request)
                self._drawing = True
                self._hear(0)
                lines = self._session.lines()
            self._since = None
            self._show(lines)
        except _OvertakenError:
            pass
        for _ in jobs:
            self._jobs.task_done()

    def _hear(self, done: float) -> None:
        self.done = done
        if self._stopping or (self._drawing and self.is_slow and not self._jobs.empty()):
            raise _OvertakenError
