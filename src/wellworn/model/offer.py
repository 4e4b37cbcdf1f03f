"""The record of an offer, with its rating."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID, uuid4

from wellworn.model.instant import Instant, now

Level = Literal["offer", "hint", "caution", "direct"]
"""How the lesson was put forward. "direct" is a rating given with no offer before it."""


BRIEF = "(the project's brief)"
"""The `query` recorded for an offer that was made in the brief."""


@dataclass(frozen=True, slots=True, kw_only=True)
class OfferRecord:
    id: UUID = field(default_factory=uuid4)
    kind: Literal["procedure", "fix"]
    item_id: UUID
    version: int = 1
    level: Level = "offer"
    query: str = ""
    """The prompt or the error that it answered."""
    conversation: str = ""
    at: Instant = field(default_factory=now)
    opened: bool = False
    stated: bool | None = None
    """Whether it helped, by an explicit rating."""
    inferred: bool | None = None
    """Whether it worked, by what the agent did next; None if it was not seen to be followed."""
    reason: str = ""
    reward: float = 0.0
    rated_at: Instant | None = None
    rated_by: str = ""
    person: str = ""
    """On a team's server, the token to which it was made. No other sees it."""

    @property
    def helped(self) -> bool | None:
        """The offer's one vote: the stated rating, or else the inferred one."""
        return self.inferred if self.stated is None else self.stated

    @property
    def counts_for_trust(self) -> bool:
        """Whether the vote bears on the lesson. A caution's or an unread hint's does not."""
        unread_hint = self.level == "hint" and not self.opened and self.stated is False
        return self.helped is not None and self.level != "caution" and not unread_hint
