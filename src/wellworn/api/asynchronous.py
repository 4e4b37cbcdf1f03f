"""Memory for async code: each call runs the ordinary method in a thread, against a deadline."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from wellworn.api.threads import Lane, submit
from wellworn.errors import DeadlineError
from wellworn.model.arguments import checked_seconds, invalid_argument

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.ingest.intake import Source
    from wellworn.model.advice import Advice
    from wellworn.model.fix import FixOffer
    from wellworn.model.report import LearnReport

T = TypeVar("T")


class AsyncMemory:
    """Takes the arguments of `Memory`'s methods, and a `deadline` in seconds.

    A call that passes its deadline raises `DeadlineError`. If it had begun it still runs to its
    end, so a write is never left half done; if it had not, it never begins.
    """

    def __init__(self, memory: Memory, deadline: float | None = None) -> None:
        self._memory, self._deadline = memory, _checked(deadline)

    @property
    def fixes(self) -> AsyncFixes:
        return AsyncFixes(self)

    def scope(self, *, subject: str | None = None, project: str | None = None) -> AsyncMemory:
        return AsyncMemory(self._memory.scope(subject=subject, project=project), self._deadline)

    async def recall(self, text: str, *, deadline: float | None = None, **options: Any) -> Advice:
        return await self.run(lambda memory: memory.recall(text, **options), deadline=deadline)

    async def rate(
        self, offer_id: UUID | str, helped: bool, *, deadline: float | None = None, **options: Any
    ) -> None:
        await self.run(lambda m: m.rate(offer_id, helped, **options), deadline=deadline)

    async def learn(
        self,
        sources: Source | Iterable[Source] | None = None,
        *,
        deadline: float | None = None,
        **options: Any,
    ) -> LearnReport:
        return await self._run("learn", lambda memory: memory.learn(sources, **options), deadline)

    async def run(self, work: Callable[[Memory], T], *, deadline: float | None = None) -> T:
        """Anything else: `await view.run(lambda memory: memory.learn_fact("plan", "pro"))`."""
        if not callable(work):
            raise invalid_argument("work", "a function of the memory", work)
        return await self._run("call", work, deadline)

    async def _run(self, lane: Lane, work: Callable[[Memory], T], deadline: float | None) -> T:
        seconds = _checked(deadline) if deadline is not None else self._deadline
        try:
            async with asyncio.timeout(seconds) as timeout:
                return await asyncio.wrap_future(submit(lane, work, self._memory))
        except TimeoutError:
            if not timeout.expired():
                raise
            raise DeadlineError(f"the memory did not answer within {seconds:g} s") from None


class AsyncFixes:
    def __init__(self, view: AsyncMemory) -> None:
        self._view = view

    async def find(
        self, output: str = "", *, deadline: float | None = None, **options: Any
    ) -> list[FixOffer]:
        return await self._view.run(lambda m: m.fixes.find(output, **options), deadline=deadline)

    async def foresee(
        self, command: str, *, deadline: float | None = None, **options: Any
    ) -> list[FixOffer]:
        return await self._view.run(
            lambda memory: memory.fixes.foresee(command, **options), deadline=deadline
        )


def _checked(deadline: float | None) -> float | None:
    return None if deadline is None else checked_seconds(deadline, "deadline")
