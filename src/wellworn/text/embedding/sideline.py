"""One thread that runs the model while its caller searches by words.

Not an executor: its futures would cost a good part of the half millisecond that this saves.
"""

import atexit
import os
import threading
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


def begin(work: Callable[[], T]) -> Callable[[], T]:
    """Start it, and return what waits for its result, once. If the thread is busy, that does it."""
    return _sideline(os.getpid()).begin(work)


class _Sideline:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], SimpleQueue[Any]]] = SimpleQueue()
        self._busy = threading.Lock()
        try:
            threading.Thread(target=self._serve, name="wellworn-model", daemon=True).start()
        except RuntimeError:  # no thread may be started, so it stays busy
            self._busy.acquire()
        else:
            # Python would end the thread inside the model's native code, and abort.
            atexit.register(self._finish, os.getpid())

    def begin(self, work: Callable[[], T]) -> Callable[[], T]:
        if not self._busy.acquire(blocking=False):
            return work
        answer: SimpleQueue[T | None] = SimpleQueue()
        self._jobs.put((work, answer))
        # Work that failed is done again by the caller, who then sees the error.
        return lambda: work() if (result := answer.get()) is None else result

    def _serve(self) -> None:
        while True:
            self._run(*self._jobs.get())

    def _run(self, work: Callable[[], Any], answer: SimpleQueue[Any]) -> None:
        try:
            result = work()
        except Exception:  # noqa: BLE001 (raised anew in the caller)
            result = None
        self._busy.release()
        answer.put(result)

    def _finish(self, process: int) -> None:
        if process == os.getpid():
            self._busy.acquire(timeout=1)


@cache
def _sideline(process: int) -> _Sideline:
    """One for each process: a forked child does not have its parent's thread."""
    return _Sideline()
