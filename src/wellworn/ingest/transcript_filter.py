"""Passes on the part of a transcript that is one project's to learn."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wellworn import unwatched
from wellworn.formats.conversation.events import (
    Call,
    ConversationInfo,
    Correction,
    Event,
    Gap,
    Prompt,
    Result,
    Undone,
)
from wellworn.formats.records import Position
from wellworn.model.instant import sortable_time
from wellworn.project import Project
from wellworn.steps.locations import Location, Locator
from wellworn.unwatched import Pause

_UNIQUE_ID = 16
_MILLISECONDS = len("2026-01-01T00:00:00.000")


class TranscriptFilter:
    """Leaves out what was done while paused or switched off, and what ran in other projects.

    `elsewhere` gains those of the other projects that are watched, for a reading of their own.
    """

    def __init__(self, path: Path, where: Locator, spans: Sequence[Pause]) -> None:
        self.elsewhere: dict[Project, None] = {}
        self._where, self._spans, self._path = where, spans, os.path.realpath(path)
        self._has_offsets = path.suffix == ".jsonl"  # not one document, nor packed
        self._folder = self._conversation = ""
        self._of_turn: list[Pause] = []  # a turn that began unwatched is so to its end
        self._waiting: tuple[Prompt, Position] | None = None
        self._is_passing = True

    @classmethod
    def of(cls, path: Path, checkout: Project) -> "TranscriptFilter":
        """The filter for a hook's reading of one transcript."""
        return cls(path, Locator(checkout, by_folder=True), unwatched.every())

    def __call__(self, event: Event, position: Position) -> Iterator[tuple[Event, Position]]:
        if isinstance(event, ConversationInfo):
            self._folder = event.folder or self._folder
            self._conversation = event.conversation or self._conversation
            yield event, position
        elif isinstance(event, Prompt):
            yield from self._prompt(event, position)
        elif isinstance(event, Call):
            yield from self._call(event, position)
        elif self._is_passing or isinstance(event, Result | Correction | Undone):  # of past calls
            yield event, position

    def _prompt(self, prompt: Prompt, position: Position) -> Iterator[tuple[Event, Position]]:
        if not prompt.text:
            return
        place, spans = self._where.of_folder(self._folder), self._covering(prompt, position)
        self._of_turn = spans + (self._of_turn if prompt.starts_task is False else [])
        is_watched = _is_watched([place], self._of_turn)
        self._is_passing = is_watched and place.project == self._where.own
        # Said in a folder above the repositories, it is for the one in which the work begins.
        waits = is_watched and not (self._is_passing or place.is_repository)
        self._waiting = (prompt, position) if waits else None
        yield prompt if self._is_passing else Gap(ends_task=True), position

    def _call(self, call: Call, position: Position) -> Iterator[tuple[Event, Position]]:
        places = self._where.of_call(call.input, self._folder)
        is_watched = _is_watched(places, self._of_turn + self._covering(call, position))
        self._is_passing = is_watched and places[0].project == self._where.own
        if is_watched and not self._is_passing:
            self.elsewhere[places[0].project] = None
        if self._waiting and self._is_passing:
            yield self._waiting
        if self._is_passing and self._where.of_folder(self._folder).project != self._where.own:
            yield ConversationInfo(folder=str(self._where.own.root)), position
        if places[0].is_repository:
            self._waiting = None
        yield call if self._is_passing else Gap(), position

    def _covering(self, event: Prompt | Call, position: Position) -> list[Pause]:
        """The pauses during which the event happened."""
        return [span for span in self._spans if self._covers(span, event, position.offset)]

    def _covers(self, span: Pause, event: Prompt | Call, offset: int) -> bool:
        if span.transcript == self._path and self._has_offsets:
            return span.start <= offset < span.end
        if event.at is None or not span.since <= event.at.timestamp() < span.until:
            return False
        # A subagent's file has the conversation's name, and a fork has the same records.
        mark = event.id if len(event.id) >= _UNIQUE_ID else sortable_time(event.at)[:_MILLISECONDS]
        return not span.transcript or span.conversation == self._conversation or _holds(span, mark)


def _is_watched(places: Sequence[Location], spans: Sequence[Pause]) -> bool:
    if not all(place.is_watched for place in places):
        return False
    if not spans:
        return True
    # A project is named by its folder until it gains a remote.
    names = {"", *(p.project.name for p in places), *(p.project.root.as_posix() for p in places)}
    names.update(*(place.project.also for place in places))
    is_unsure = not places[0].is_repository  # the paused one may have been moved since
    return not any(span.project in names or (span.transcript and is_unsure) for span in spans)


def _holds(span: Pause, mark: str) -> bool:
    """Whether the paused part of a transcript contains this text."""
    with suppress(OSError), Path(span.transcript).open("rb") as file:
        length = min(span.end, os.fstat(file.fileno()).st_size) - file.seek(span.start)
        return mark.encode(errors="replace") in file.read(max(0, int(length)))
    return False
