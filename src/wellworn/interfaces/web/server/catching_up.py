"""What needs the model after a write, done once for all the writes that wait for it."""

from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, Lock, to_thread

from wellworn.session import Session


@dataclass
class _Project:
    turn: Lock = field(default_factory=Lock)
    begun: int = 0
    done: int = 0
    """How many rounds have begun, and which was the last to succeed."""


class CatchingUp:
    """A request that waits here holds no thread, so others write meanwhile, and then join it."""

    def __init__(self, threads: int) -> None:
        self._threads = CapacityLimiter(threads)
        self._projects = WeakValueDictionary[str, _Project]()

    async def after_write(self, session: Session) -> None:
        """Returns when a round that began after this call has ended."""
        project = self._projects.setdefault(session.project, _Project())
        too_early = project.begun
        with session.store.counted_as_writing(session.project):
            async with project.turn:
                if project.done <= too_early:
                    project.begun += 1
                    await to_thread.run_sync(session.catch_up, limiter=self._threads)
                    project.done = project.begun
