"""What every learner has in common.

A learner works in two passes. `observe` reads one episode alone and says what it saw, under keys
of its choosing. `conclude` is told which keys gained or lost sightings, and builds their lessons
afresh from the evidence. So a lesson depends on what happened and when, not on the order of
learning, and one more episode costs the same however many are stored.

Stores hold the keys, the details, and ratings and edits under ids derived from the keys. So a
released key keeps its meaning, and a detail only gains fields that have defaults.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol
from uuid import UUID

import msgspec

from wellworn.model.episode import Episode
from wellworn.model.ids import derived_id
from wellworn.model.procedure import Procedure
from wellworn.model.sighting import Detail, Sighting
from wellworn.model.standing import Support

if TYPE_CHECKING:
    from wellworn.model.fix import Fix

FOLLOWED = "followed:"
"""A run that only did as it was advised is sighted with this before the key, and no detail."""


MAX_CUES, MAX_WARNINGS = 24, 3
"""Of a learned procedure."""


class Evidence(Protocol):
    """A project's sightings, for reading."""

    def sightings(self, key: str, kind: type[Detail], limit: int) -> list[Sighting[Detail]]:
        """The latest under this key, newest first, with their details read as `kind`."""

    def counts(self, keys: Collection[str]) -> dict[str, int]:
        """In how many episodes each key was sighted; a key never sighted is left out."""

    def summaries(self, keys: Collection[str], kind: type[Detail]) -> dict[str, Detail]:
        """The `Lessons.summary` last given for each key that has one."""

    def commonest_summaries(
        self, prefix: str, kind: type[Detail], limit: int, but: Collection[str] = ()
    ) -> list[Detail]:
        """Those of the keys with this prefix, those most often sighted first."""

    def episodes(self, ids: Sequence[UUID]) -> list[Episode]:
        """These episodes, in this order, less any that are a subject's."""

    def fixes(self, keys: Collection[str]) -> Sequence["Fix"]:
        """The stored fixes that are looked up under these keys, whatever their status."""

    def sources(self, ids: Collection[UUID]) -> dict[UUID, list[UUID]]:
        """The source episodes of those of these procedures that are stored."""


@dataclass(slots=True)
class Lessons:
    """Everything that one key supports now. What it supported before, and not now, is withdrawn.

    A lesson may come with the status "stale" or "held", and a reason.
    """

    procedures: list[Procedure] = field(default_factory=list)
    fixes: list["Fix"] = field(default_factory=list)
    aliases: dict[UUID, tuple[UUID, ...]] = field(default_factory=dict)
    """By a lesson's id, other ids under which it may have been stored or forgotten, best first.

    A forgotten one suppresses the lesson. A stored one becomes its id, unless another lesson has
    it: one of those concluded together, or one of a key that was not concluded this time.
    """
    summary: object = None
    """Kept while the key has sightings, to spare reading them. It may quote only those."""


class Learner(Protocol):
    prefix: str
    """Every key of this learner begins with it."""

    def observe(
        self, episode: Episode, private: bool, quoted: bool = True
    ) -> Iterable[tuple[str, dict[str, Any]]]:
        """Keys, each once, with their details as JSON data.

        A private episode is a subject's: none of its values or words may reach a lesson. One that
        is not `quoted` is a teammate's: what was done may, but nothing that anybody said.
        """

    def conclude(self, keys: Collection[str], evidence: Evidence) -> dict[str, Lessons]:
        """The lessons of these keys, and of any other key whose lessons change with them.

        A lesson's id comes from `derived_id`, so that learning it again finds it again.
        """


def as_detail(value: object) -> dict[str, Any]:
    detail: dict[str, Any] = msgspec.to_builtins(value)
    return detail


def pattern_id(key: str) -> UUID:
    """How a procedure names, in `source_patterns`, the keys that it was learned under."""
    return derived_id("pattern", key)


def support_of(runs: Sequence[Sighting[Any]], verified: int, scale: float = 1) -> Support:
    """`scale` extends the counts from the latest runs, which were read, to all that are stored."""
    return Support(round(len(runs) * scale), round(verified * scale), runs[0].at)
