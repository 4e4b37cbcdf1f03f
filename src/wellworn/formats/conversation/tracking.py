"""Tracks the turns and calls read so far, to resolve rewinds and to drop repeated records."""

from collections import deque
from typing import NamedTuple

from wellworn.formats.conversation.events import (
    Call,
    Event,
    Prompt,
    Result,
    Rewind,
    Undone,
    UnreadableCall,
)
from wellworn.model.instant import Instant

_MAX_TURNS = 1000


class BeforeCursorError(Exception):
    """A record changes something before the cursor, so the file must be read from its start."""


class _Turn(NamedTuple):
    prompt: Prompt
    calls: list[str]


class EventTracker:
    """The turns and calls of one reading. One that `is_resumed` begins at the time `since`."""

    def __init__(self, *, is_resumed: bool = False, since: Instant | None = None) -> None:
        self.unread: dict[object, int] = {}
        """The line of each tool call that could not be read."""
        self._is_resumed, self._since = is_resumed, since
        self._is_repeat = False
        self._turns: deque[_Turn] = deque(maxlen=_MAX_TURNS)
        self._calls = SeenIds()

    def resolve(self, event: Event, line: int) -> Event | None:
        """The event to pass on: `Undone` for a `Rewind`; None for a repeat or an unread call."""
        if self._since and isinstance(event, Prompt | Call) and event.at:
            self._is_repeat = event.at < self._since  # some clients write old records again
        if self._is_repeat:
            return None
        if type(event) is Call:
            self._calls.first_time(event.id)
            self.unread.pop(event.id, None)
            if self._turns:
                self._turns[-1].calls.append(event.id)
        elif type(event) is Result and event.call_id not in self._calls:
            self._note_stray(event, line)
        elif type(event) is Prompt:
            self._turns.append(_Turn(event, []))
        elif type(event) is Rewind:
            return self._rewound(event)
        elif type(event) is UnreadableCall:
            self.unread[object()] = line
            return None
        return event

    def _note_stray(self, result: Result, line: int) -> None:
        """Count a result with no known call as unread, unless the call may lie earlier."""
        if self._is_resumed and result.is_late and result.ok is False:
            raise BeforeCursorError
        # A conversation that goes on from another may open with a result.
        if line > 1 and not (self._is_resumed or result.is_late):
            self.unread.setdefault(result.call_id, line)

    def _rewound(self, rewind: Rewind) -> Undone:
        count = rewind.turns
        if rewind.to:
            latest_first = enumerate(reversed(self._turns), 1)
            count = next((n for n, turn in latest_first if turn.prompt.id == rewind.to), 0)
        if self._is_resumed and not 0 < count <= len(self._turns):
            raise BeforeCursorError
        turns = [self._turns.pop() for _ in range(min(count, len(self._turns)))]
        calls = {call for turn in turns for call in turn.calls}
        return Undone(calls, [turn.prompt.text for turn in turns])


class SeenIds:
    """The latest ids that a reader has met, for clients that write a record more than once."""

    _GENERATION = 100_000

    def __init__(self) -> None:
        self._older: set[int] = set()
        self._newer: set[int] = set()

    def __contains__(self, key: str) -> bool:
        return hash(key) in self._newer or hash(key) in self._older

    def first_time(self, key: str) -> bool:
        """Whether the id is new, and remember it. An empty id is always new."""
        if ((mark := hash(key)) in self._newer or mark in self._older) and key:
            return False
        if len(self._newer) >= self._GENERATION:
            self._older, self._newer = self._newer, set()
        self._newer.add(mark)
        return True
