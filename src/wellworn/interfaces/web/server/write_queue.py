"""The queue of a server's writes: each project's go one at a time, on threads of their own."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, Lock, to_thread

T = TypeVar("T")


class WriteQueue:
    """A project's writers would wait for its lock anyway. Here they hold no thread meanwhile, so
    a busy project holds up no other, and several servers get the lock in turn.
    """

    def __init__(self, threads: int) -> None:
        self._threads = CapacityLimiter(threads)
        self._turns = WeakValueDictionary[str, Lock]()

    async def run(self, project: str, write: Callable[[], T]) -> T:
        async with self._turns.setdefault(project, Lock()):
            return await to_thread.run_sync(write, limiter=self._threads)
