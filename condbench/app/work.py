"""Long work on a Textual worker's thread, which says how far it has come and can be stopped."""

from collections.abc import Callable

from textual.dom import DOMNode
from textual.worker import get_current_worker

from condbench.design.errors import InputError
from condbench.engine import progress


class StoppedError(Exception):
    """The work is no longer wanted."""


class Work:
    """`then` is called on the app's thread: with nothing, or with the error that ended it."""

    def __init__(
        self, node: DOMNode, job: Callable[[], object], then: Callable[[InputError | None], object]
    ) -> None:
        self.done, self._is_wanted = 0.0, True
        self._node, self._job, self._then = node, job, then
        node.run_worker(self._run, thread=True)

    def stop(self) -> None:
        self._is_wanted = False

    def _run(self) -> None:
        failure = None
        try:
            with progress.listening(self._hear):
                self._job()
        except StoppedError:
            pass
        except InputError as error:
            failure = error
        self._node.call_later(self._then, failure)

    def _hear(self, done: float) -> None:
        self.done = done
        if not self._is_wanted or get_current_worker().is_cancelled:
            raise StoppedError
