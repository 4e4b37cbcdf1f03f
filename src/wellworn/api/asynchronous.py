"""Memory for async code: each call runs the ordinary method in a thread, against a deadline."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from wellworn.errors import DeadlineError, InputError

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.model.advice import Advice
    from wellworn.model.fix import FixOffer
    from wellworn.model.report import LearnReport

T = TypeVar("T")

_THREADS = 8


@cache
def _threads(process: int, work: str) -> ThreadPoolExecutor:
    """Our own, so that a locked store cannot use up the event loop's; a fork gets new ones."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix=f"wellworn-{work}")


class AsyncMemory:
    """Takes the arguments of `Memory`'s methods, and a `deadline` in seconds.

    A call that passes its deadline raises `DeadlineError`. If it had begun it still runs to its
    end, so a write is never left half done; if it had not, it never begins.
    """

    def __init__(self, memory: Memory, deadline: float | None = None) -> None:
        self._memory, self._deadline = memory, _checked(deadline)
        self.fixes = AsyncFixes(self)

    def scope(self, **scope: Any) -> AsyncMemory:
        return AsyncMemory(self._memory.scope(**scope), self._deadline)

    async def recall(self, text: str, *, deadline: float | None = None, **options: Any) -> Advice:
        return await self.run(lambda memory: memory.recall(text, **options), deadline=deadline)

    async def rate(
        self, offer_id: Any, helped: bool, *, deadline: float | None = None, **options: Any
    ) -> None:
        await self.run(lambda m: m.rate(offer_id, helped, **options), deadline=deadline)

    async def learn(
        self, sources: Any, *, deadline: float | None = None, **options: Any
    ) -> LearnReport:
        # On threads apart, so that no recall queues behind long runs of learning.
        return await self._run("learn", lambda memory: memory.learn(sources, **options), deadline)

    async def run(self, work: Callable[[Memory], T], *, deadline: float | None = None) -> T:
        """Anything else: `await view.run(lambda memory: memory.learn_fact("plan", "pro"))`."""
        return await self._run("call", work, deadline)

    async def _run(self, kind: str, work: Callable[[Memory], T], deadline: float | None) -> T:
        seconds = _checked(deadline) if deadline is not None else self._deadline
        call = partial(copy_context().run, work, self._memory)
        try:
            async with asyncio.timeout(seconds) as timeout:
                return await asyncio.wrap_future(_threads(os.getpid(), kind).submit(call))
        except TimeoutError:
            if not timeout.expired():
                raise
            raise DeadlineError(f"the memory did not answer within {seconds:g} s") from None


class AsyncFixes:
    def __init__(self, view: AsyncMemory) -> None:
        self._view = view

    async def find(self, *, deadline: float | None = None, **failure: Any) -> list[FixOffer]:
        return await self._view.run(lambda memory: memory.fixes.find(**failure), deadline=deadline)


def _checked(deadline: float | None) -> float | None:
    if deadline is not None and not (isinstance(deadline, int | float) and deadline >= 0):
        raise InputError(f"a deadline is a number of seconds, 0 or more, not {deadline!r}")
    return deadline
