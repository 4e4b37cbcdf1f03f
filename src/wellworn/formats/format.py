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
    """The records of a file are one conversation, to which more may be appended."""

    name: str
    recognises: Callable[[Record], bool]
    reader: Callable[[], TranscriptReader]
    is_chat: bool = False
    """What the user wants may come out over several messages."""


@dataclass(frozen=True, slots=True)
class RunFormat:
    """Each record holds whole runs."""

    name: str
    recognises: Callable[[Record], bool]
    episodes: Callable[[Record], Iterable[Episode]]


Format = TranscriptFormat | RunFormat | TraceFormat
