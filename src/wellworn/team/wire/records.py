"""The bodies of the JSON API's facts, episodes, named instructions and subjects."""

from typing import Any
from uuid import UUID

from msgspec import Struct

from wellworn.model.episode import Episode, Outcome
from wellworn.model.fact import Fact
from wellworn.team.wire.lessons import Body, Label, Limit


class NewFact(Body):
    """The value that the key had before moves to its history."""

    key: str
    value: Any
    source: str = ""
    pinned: bool | None = None
    shared: bool | None = None


class FactChange(Body):
    """A pinned fact comes with every recall, and a shared one is seen by every subject."""

    pinned: bool | None = None
    shared: bool | None = None


class Search(Body):
    text: str
    limit: Limit = 5


class EpisodeSearch(Search):
    """`since` is inclusive and `until` is not."""

    outcome: Outcome | None = None
    since: Label | None = None
    until: Label | None = None


class EpisodeChange(Body):
    """`result` says how it ended, in words."""

    outcome: Outcome
    result: str | None = None


class Refinement(Body):
    """`instructions` is a text, or a list of steps. What is left out stays."""

    instructions: str | list[str]
    goal: str | None = None
    note: str = ""
    pinned: bool | None = None


class Instructions(Struct):
    text: str
    id: UUID
    version: int


class FactList(Struct):
    facts: list[Fact]


class EpisodeList(Struct):
    episodes: list[Episode]


class SubjectList(Struct):
    subjects: list[str]


class Counts(Struct):
    """How many items there were, by kind."""

    erased: dict[str, int]
