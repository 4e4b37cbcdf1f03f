"""The criteria of `forget`, and the record of what it erased."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from wellworn.errors import InputError
from wellworn.model.arguments import checked_flag, checked_kind
from wellworn.model.codec import to_builtins
from wellworn.model.instant import When, parse_time

_SHORTEST_TEXT = 3  # anything shorter is in nearly every item


@dataclass(frozen=True, slots=True)
class Selection:
    text: str | None = None
    conversation: str | None = None
    since: datetime | None = None
    until: datetime | None = None

    @classmethod
    def of(
        cls,
        text: str | None,
        conversation: str | None,
        since: When | None,
        until: When | None,
        *,
        everything: bool,
    ) -> Selection:
        is_narrowed = any(given is not None for given in (text, conversation, since, until))
        if checked_flag(everything, "everything") == is_narrowed:
            raise InputError("give a text, a conversation or a date to forget, or else everything")
        if text is not None and (not isinstance(text, str) or len(text.strip()) < _SHORTEST_TEXT):
            raise InputError(f"the text to forget needs {_SHORTEST_TEXT} characters or more")
        if conversation is not None and not checked_kind(conversation, "conversation", str):
            raise InputError("the conversation to forget needs an id")
        return cls(
            text and casefolded(text.strip()),
            conversation,
            None if since is None else parse_time(since, "since"),
            None if until is None else parse_time(until, "until"),
        )

    def holds(self, item: object, at: datetime | None, conversation: str = "") -> bool:
        return (
            self.conversation in (None, conversation)
            and (self.since is None or (at is not None and at >= self.since))
            and (self.until is None or (at is not None and at < self.until))
            and (self.text is None or self.quoted_in(item))
        )

    def quoted_in(self, item: object) -> bool:
        text = self.text
        return text is not None and any(text in casefolded(each) for each in texts_in(item))

    @property
    def reaches_written_lessons(self) -> bool:
        """Whether hand-written lessons are included. A date selects only the work done then."""
        return self.text is not None or self == Selection()


# Fields that hold enumerations, and are not searched: forgetting "live" must not erase everything.
_BOOKKEEPING = frozenset({"basis", "complexity", "kind", "level", "origin", "outcome", "status"})
# Fields whose keys are user data too, and are searched.
_FREE_FORM = frozenset({"input", "state", "value"})


def casefolded(text: str) -> str:
    """The text in a form that ignores case and Unicode composition."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def texts_in(item: object) -> Iterator[str]:
    """Every user-supplied string in a model value, without enumerations such as `status`."""
    return _texts(to_builtins(item))


def _texts(data: object, free_form: bool = False) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            if free_form:
                yield key
            if free_form or key not in _BOOKKEEPING:
                yield from _texts(value, free_form or key in _FREE_FORM)
    elif isinstance(data, list | tuple):
        for value in data:
            yield from _texts(value, free_form)
    elif isinstance(data, str) or (free_form and isinstance(data, int | float)):
        yield str(data)


@dataclass(frozen=True, slots=True)
class Erased:
    kind: Literal[
        "episode", "task", "fact", "offer", "injection", "procedure", "version", "fix", "rule"
    ]
    id: UUID
    title: str
