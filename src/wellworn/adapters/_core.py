"""What the adapters share: whose memory it is, and that the agent never waits long or fails."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from wellworn.api import agent_runs
from wellworn.api.agent_runs import REQUEST, Notes, Run
from wellworn.api.memory import Memory, session_of
from wellworn.api.session import Session
from wellworn.errors import InputError
from wellworn.model.episode import Outcome
from wellworn.model.task import checked_outcome

T = TypeVar("T")
Subject = str | Callable[[Any], object] | None
Judge = Callable[[Any], Outcome | bool | None] | None

DEADLINE = 5.0
"""Seconds. Enough to load the embedding model, which the first call does."""
_THREADS = 8
_GAVE_UP = "wellworn: gave up"  # a key among the notes: one failure is enough waiting for a run

_log = logging.getLogger("wellworn")
_log.addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class Turn:
    """What an adapter knows at one moment of a run."""

    context: Any
    """What the user's `subject` function is given."""
    messages: Callable[[], Sequence[Mapping[str, Any]]]
    """Called in a worker, where a message that cannot be converted does the run no harm."""
    notes: Notes
    conversation: str | None = None
    user: str | None = None
    """The end user by the framework's own account: the subject, if none was asked for."""


class Adviser:
    def __init__(
        self, framework: str, memory: Memory, subject: Subject, outcome: Judge, deadline: float
    ) -> None:
        if not isinstance(memory, Memory):
            raise InputError(f"memory must be a Memory, not {type(memory).__name__}")
        if not (subject is None or callable(subject) or (isinstance(subject, str) and subject)):
            raise InputError("subject must be a name, or a function that gives the request's")
        if not (outcome is None or callable(outcome)):
            raise InputError("outcome must be a function of the run's result")
        if not (isinstance(deadline, int | float) and 0 < deadline < float("inf")):
            raise InputError(f"deadline must be a number of seconds above 0, not {deadline!r}")
        self._framework, self._memory = framework, memory
        self._subject, self._outcome, self._deadline = subject, outcome, deadline

    def notes(self, turn: Turn) -> Notes:
        """The run's notes, with any that are due now."""
        if _GAVE_UP in turn.notes:
            return turn.notes
        with self._going_on("advise"):
            work = _submit("advise", self._advise, turn)
            try:
                return turn.notes | work.result(self._deadline)
            finally:
                work.cancel()
        return turn.notes | {_GAVE_UP: ""}

    async def notes_async(self, turn: Turn) -> Notes:
        if _GAVE_UP in turn.notes:
            return turn.notes
        with self._going_on("advise"):
            work = asyncio.wrap_future(_submit("advise", self._advise, turn))
            return turn.notes | await asyncio.wait_for(work, self._deadline)
        return turn.notes | {_GAVE_UP: ""}

    def record(self, turn: Turn, result: object) -> None:
        """Past the deadline the agent goes on, and so does the recording."""
        with self._going_on("record the run"):
            _submit("record", self._record, turn, result).result(self._deadline)

    async def record_async(self, turn: Turn, result: object) -> None:
        with self._going_on("record the run"):
            work = asyncio.wrap_future(_submit("record", self._record, turn, result))
            await asyncio.wait_for(asyncio.shield(work), self._deadline)

    def _advise(self, turn: Turn) -> Notes:
        return agent_runs.advise(self._session(turn), self._run(turn))

    def _record(self, turn: Turn, result: object) -> None:
        with self._going_on("record the run"):  # nobody may be waiting to hear of it any more
            verdict = self._outcome(result) if self._outcome else None
            if isinstance(verdict, bool):
                verdict = "success" if verdict else "failure"
            outcome = None if verdict is None else checked_outcome(verdict)
            agent_runs.record(self._session(turn), self._run(turn), outcome)

    def _run(self, turn: Turn) -> Run:
        return Run(self._framework, turn.messages(), turn.notes, str(turn.conversation or ""))

    def _session(self, turn: Turn) -> Session:
        if self._subject is None:
            return session_of(self._memory.scope(subject=turn.user or None))
        subject = self._subject(turn.context) if callable(self._subject) else self._subject
        if subject is None or subject == "":  # or this user's run would be everybody's
            raise InputError("the subject function gave no subject")
        return session_of(self._memory.scope(subject=str(subject)))

    @contextmanager
    def _going_on(self, doing: str) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            _log.warning("The memory took over %g s to %s.", self._deadline, doing)
        except Exception:  # noqa: BLE001 (the edge between the memory and the agent)
            _log.warning("The memory failed to %s; the agent goes on.", doing, exc_info=True)


def advice_in(notes: Notes) -> str:
    return notes.get(REQUEST, "")


def joined(text: str | None, note: str) -> str:
    return f"{text}\n\n{note}" if text else note


def _submit(kind: str, work: Callable[..., T], *arguments: object) -> Future[T]:
    context = copy_context()
    return _threads(os.getpid(), kind).submit(lambda: context.run(work, *arguments))


@cache
def _threads(process: int, kind: str) -> ThreadPoolExecutor:
    """Apart for each kind, so that no advice queues behind learning; a fork gets new ones."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix=f"wellworn-{kind}")
