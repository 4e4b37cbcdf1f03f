"""Finished tasks, kept while a rewind or a background command can still change them."""

from collections import deque
from collections.abc import Iterator

from wellworn.formats import limits
from wellworn.formats.conversation.task import EpisodeBuilder
from wellworn.model.episode import Episode

_STEP_CHARACTERS = 500  # what a step takes in memory beside its text


class TaskBuffer:
    def __init__(self, source: str) -> None:
        self.is_overfull = False
        self._source, self._size = source, 0
        self._queue: deque[tuple[EpisodeBuilder | Episode, int]] = deque()

    def __len__(self) -> int:
        return len(self._queue)

    def add(self, done: EpisodeBuilder | Episode) -> None:
        size = 0 if isinstance(done, Episode) else done.size + _STEP_CHARACTERS * len(done.steps)
        self._queue.append((done, size))
        self._count(size)

    def tasks(self) -> Iterator[EpisodeBuilder]:
        return (each for each, _ in self._queue if isinstance(each, EpisodeBuilder))

    def release(self) -> Episode:
        """Remove the oldest task, and return its episode."""
        done, size = self._queue.popleft()
        self._count(-size)
        return done.episode(self._source) if isinstance(done, EpisodeBuilder) else done

    def _count(self, change: int) -> None:
        self._size += change
        self.is_overfull = self._size > limits.MAX_BUFFERED_CHARACTERS and len(self._queue) > 1
