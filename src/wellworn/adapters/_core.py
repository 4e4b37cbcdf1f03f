"""What the adapters share: choosing the subject, and never stalling or failing the agent."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import iscoroutinefunction
from typing import Any, ClassVar

from wellworn.api.memory import Memory
from wellworn.api.threads import submit
from wellworn.conversation import agent_runs
from wellworn.conversation.agent_runs import REQUEST, AgentRun, Notes
from wellworn.errors import InputError
from wellworn.log import log
from wellworn.model.arguments import (
    checked_function,
    checked_kind,
    checked_seconds,
    invalid_argument,
)
from wellworn.model.episode import Outcome, checked_outcome

Subject = str | Callable[[Any], object] | None
Judge = Callable[[Any], Outcome | bool | None] | None

DEADLINE = 5.0
"""Seconds. Enough to load the embedding model, which the first call does."""
_GAVE_UP = "wellworn: gave up"  # a key among the notes: one failure is enough waiting for a run


@dataclass(frozen=True, slots=True)
class RunState:
    """What an adapter knows at one moment of a run."""

    context: Any
    """What the user's `subject` function is given."""
    messages: Callable[[], Sequence[Mapping[str, Any]]]
    """Converts the messages. It runs in a worker, where a failure does the run no harm."""
    notes: Notes
    conversation: str | None = None
    user: str | None = None
    """The end user according to the framework: the subject, unless one was given."""
    instructions: str = ""
    output_tools: Collection[str] = ()


class Adviser:
    def __init__(
        self, framework: str, memory: Memory, subject: Subject, outcome: Judge, deadline: float
    ) -> None:
        if not (subject is None or callable(subject) or (isinstance(subject, str) and subject)):
            raise invalid_argument(
                "subject", "a name, or a function that gives the request's", subject
            )
        for name, function in (("subject", subject), ("outcome", outcome)):
            if iscoroutinefunction(function):
                raise InputError(f"{name} must not be an async function; it runs in a thread")
        if not checked_seconds(deadline, "deadline"):
            raise invalid_argument("deadline", "above 0", deadline)
        self._framework, self._memory = framework, checked_kind(memory, "memory", Memory)
        self._subject, self._outcome = subject, checked_function(outcome, "outcome")
        self._deadline = deadline

    def notes(self, turn: RunState) -> Notes:
        """The run's notes, with any that are due now."""
        if _GAVE_UP in turn.notes:
            return turn.notes
        with self._logging_errors("advise"):
            work = submit("call", self._advise, turn)
            try:
                return turn.notes | work.result(self._deadline)
            finally:
                work.cancel()
        return turn.notes | {_GAVE_UP: ""}

    async def notes_async(self, turn: RunState) -> Notes:
        if _GAVE_UP in turn.notes:
            return turn.notes
        with self._logging_errors("advise"):
            work = asyncio.wrap_future(submit("call", self._advise, turn))
            return turn.notes | await asyncio.wait_for(work, self._deadline)
        return turn.notes | {_GAVE_UP: ""}

    def record(self, turn: RunState, result: object) -> None:
        """Record a finished run. Past the deadline, the recording goes on in the background."""
        with self._logging_errors("record the run"):
            submit("learn", self._record, turn, result).result(self._deadline)

    async def record_async(self, turn: RunState, result: object) -> None:
        with self._logging_errors("record the run"):
            work = asyncio.wrap_future(submit("learn", self._record, turn, result))
            await asyncio.wait_for(asyncio.shield(work), self._deadline)

    def _advise(self, turn: RunState) -> Notes:
        return agent_runs.advise(self._view(turn), self._run(turn))

    def _record(self, turn: RunState, result: object) -> None:
        with self._logging_errors("record the run"):  # nobody may be waiting to hear of it any more
            verdict = self._outcome(result) if self._outcome else None
            if isinstance(verdict, bool):
                verdict = "success" if verdict else "failure"
            outcome = None if verdict is None else checked_outcome(verdict)
            agent_runs.record(self._view(turn), self._run(turn), outcome)

    def _run(self, turn: RunState) -> AgentRun:
        said = (turn.messages(), turn.notes, str(turn.conversation or ""))
        return AgentRun(self._framework, *said, turn.instructions, turn.output_tools)

    def _view(self, turn: RunState) -> Memory:
        if self._subject is None:
            return self._memory.scope(subject=turn.user or None)
        subject = self._subject(turn.context) if callable(self._subject) else self._subject
        # None, False or an object's address would file different users' runs under one name.
        if (
            subject is None
            or isinstance(subject, bool)
            or subject == ""
            or " at 0x" in str(subject)
        ):
            raise InputError(f"the subject function gave no subject, but {type(subject).__name__}")
        return self._memory.scope(subject=str(subject))

    @contextmanager
    def _logging_errors(self, doing: str) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            log.warning("The memory took over %g s to %s.", self._deadline, doing)
        except Exception:  # noqa: BLE001 (the edge between the memory and the agent)
            log.warning("The memory failed to %s; the agent goes on.", doing, exc_info=True)


class Adapter:
    """The constructor of every adapter. Each one says what its two functions are given.

    Args:
        subject: The end user, or a function that gives each request's.
        outcome: A function from a run's end to whether it succeeded.
        deadline: The most seconds that the agent waits for the memory at a time.
    """

    _framework: ClassVar[str]

    def __init__(
        self,
        memory: Memory,
        *,
        subject: Subject = None,
        outcome: Judge = None,
        deadline: float = DEADLINE,
    ) -> None:
        self._adviser = Adviser(self._framework, memory, subject, outcome, deadline)


def advice_in(notes: Notes) -> str:
    return notes.get(REQUEST, "")


def with_note(text: str | None, note: str) -> str:
    return f"{text}\n\n{note}" if text else note
