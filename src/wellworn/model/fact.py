"""A fact: something that is true, under a key, with the values that it had before."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import UUID

from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant, now
from wellworn.model.search import Document
from wellworn.text.plain import one_line
from wellworn.text.words import spaced

MAX_KEY_CHARACTERS = 300
MAX_VALUE_CHARACTERS = 10_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    id: UUID
    """The same for every value that the key has had."""
    key: str
    value: Any
    """Text, or any other JSON data."""
    kind: Literal["stated", "finding", "decision"] = "stated"
    source: str = ""
    """Where it comes from, in words."""
    task_id: UUID | None = None
    """The task that a finding or a decision was promoted from."""
    added_by: str = ""
    person: str = ""
    """On a team's server, the token from whose task it came. No other sees it."""
    since: Instant = field(default_factory=now)
    until: Instant | None = None
    """When another value took its place."""
    pinned: bool = False
    """It is given with every recall."""
    shared: bool = False
    """It is the project's, and every subject sees it."""

    @property
    def text(self) -> str:
        """One line, for a prompt."""
        if self.kind == "stated":
            return one_line(f"{self.key}: {value_text(self.value)}")
        return one_line(f"{self.kind.title()}: {value_text(self.value)} (from {self.source})")


def is_blank(value: object) -> bool:
    """Whether it is a text without visible characters."""
    return isinstance(value, str) and not any(sign.isprintable() and sign != " " for sign in value)


def value_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def fact_id(subject: str, key: str) -> UUID:
    """The id for a key, ignoring case and underscores: "Plan name" is "plan_name"."""
    return derived_id("fact", subject, one_line(key.replace("_", " ")).casefold())


def fact_document(fact: Fact) -> Document:
    if fact.kind != "stated":
        return Document("fact", fact.id, value_text(fact.value), fact.source)
    return Document("fact", fact.id, spaced(fact.key), value_text(fact.value), shared=fact.shared)
