"""What a format has to provide."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

from wellworn.formats.conversation.events import Event
from wellworn.formats.fields import Record
from wellworn.formats.traces.span import TraceFormat
from wellworn.model.episode import Episode


class TranscriptReader(Protocol):
    """Reads one file from its start or, if `resumable`, from any record that holds a prompt."""

    resumable: bool

    def events(self, record: Record) -> Iterable[Event]: ...


@dataclass(frozen=True, slots=True)
class TranscriptFormat:
    """A format in which a file is one conversation, and may grow."""

    name: str
    recognises: Callable[[Record], bool]
    reader: Callable[[], TranscriptReader]
    is_chat: bool = False
    """Whether the user's request may be spread over several messages."""


@dataclass(frozen=True, slots=True)
class RunFormat:
    """A format in which each record holds whole runs."""

    name: str
    recognises: Callable[[Record], bool]
    episodes: Callable[[Record], Iterable[Episode]]


Format = TranscriptFormat | RunFormat | TraceFormat
