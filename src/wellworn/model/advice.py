"""What a recall returns."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.model.fix import FixOffer
from wellworn.model.instant import Instant
from wellworn.model.procedure import Procedure

Decision = Literal["offer", "hint", "caution", "none"]


@dataclass(frozen=True, slots=True)
class Offer:
    id: UUID
    """Rate or open the offer by this id."""
    procedure: Procedure
    why: str
    """Why it was put forward, in a few words."""


@dataclass(frozen=True, slots=True)
class Handoff:
    """Where an open task stands."""

    id: UUID
    """The task's id."""
    goal: str
    text: str
    updated_at: Instant


@dataclass(frozen=True, slots=True)
class Candidate:
    """An item that recall weighed. For people to read: the signals may change between releases."""

    kind: str
    id: UUID
    title: str
    decision: Decision
    why: str
    signals: dict[str, float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Advice:
    """The lists hold what `text` names, best first. It is false when it has nothing to say."""

    text: str = ""
    """For the prompt; empty when nothing fits."""
    procedures: list[Offer] = field(default_factory=list)
    """Clear fits, after any that are pinned."""
    hints: list[Offer] = field(default_factory=list)
    """Possible fits, named in one line each."""
    cautions: list[Offer] = field(default_factory=list)
    """Ways that fit the task and have failed."""
    fixes: list[FixOffer] = field(default_factory=list)
    """For an error that the prompt quotes."""
    facts: list[Fact] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)
    tasks: list[Handoff] = field(default_factory=list)
    """An open task that the request is about."""
    passages: dict[UUID, str] = field(default_factory=dict)
    """Of each long fact or episode, by its id or uuid, the part that bears on the request."""
    candidates: list[Candidate] = field(default_factory=list)
    """Filled when the recall was asked to explain itself."""

    @property
    def offers(self) -> list[Offer | FixOffer]:
        """Everything here that can be rated."""
        return [*self.procedures, *self.cautions, *self.hints, *self.fixes]

    def __bool__(self) -> bool:
        return bool(self.text)

    def __str__(self) -> str:
        return self.text
