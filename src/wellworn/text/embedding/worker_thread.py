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
    """Start it, and return what to call, once, for its result. If busy, that call does it."""
    return _worker(os.getpid()).begin(work)


class _Worker:
    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], SimpleQueue[Any]]] = SimpleQueue()
        self._busy = threading.Lock()
        self._process = os.getpid()
        try:
            threading.Thread(target=self._serve, name="wellworn-model", daemon=True).start()
        except RuntimeError:  # no thread may be started, so callers do their own work
            self._busy.acquire()
            return
        # Inside the model's native code, an exit would abort, and a fork would copy held locks.
        atexit.register(self._wait_until_idle)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._wait_until_idle)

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

    def _wait_until_idle(self) -> None:
        if self._process == os.getpid() and self._busy.acquire(timeout=1):
            self._busy.release()


@cache
def _worker(process: int) -> _Worker:
    """One for each process: a forked child does not have its parent's thread."""
    return _Worker()
