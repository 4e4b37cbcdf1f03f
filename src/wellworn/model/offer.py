"""The record of an offer, and what its ratings say of the lesson that was offered."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID, uuid4

from wellworn.model.instant import Instant, now

Level = Literal["offer", "hint", "caution", "direct"]
"""How the lesson was put forward. "direct" is a rating given with no offer before it."""

JUDGED_RATINGS = 30  # older ones weigh next to nothing
_FADING = 0.8  # what each rating weighs against the next newer one
_INFERRED_WEIGHT = 0.5
_SAVE_WEIGHT, _MOST_SAVES = 0.25, 4  # saying so again is a claim: at most one rating's worth
_FAILING_WEIGHT = 2.4  # three bad ratings in a row
_FAILING_TRUST = 0.4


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
    """Whether it helped, by somebody's word."""
    inferred: bool | None = None
    """Whether it worked, by what the agent did next; None if it was not seen to be followed."""
    reason: str = ""
    reward: float = 0.0
    rated_at: Instant | None = None
    rated_by: str = ""

    @property
    def helped(self) -> bool | None:
        """An offer has one vote, and a stated one outranks an inferred one."""
        return self.inferred if self.stated is None else self.stated

    @property
    def judges_the_lesson(self) -> bool:
        """A useful caution does not mend a method, nor does a hint that missed condemn one."""
        unread_hint = self.level == "hint" and not self.opened and self.stated is False
        return self.helped is not None and self.level != "caution" and not unread_hint


def judge(offers: Sequence[OfferRecord], saved_again: int) -> tuple[float, bool]:
    """The trust in a lesson, and whether it keeps failing. `offers` come last rated first."""
    good = bad = 0.0
    for age, offer in enumerate(offer for offer in offers if offer.judges_the_lesson):
        weight = _FADING**age * (_INFERRED_WEIGHT if offer.stated is None else 1.0)
        good, bad = (good + weight, bad) if offer.helped else (good, bad + weight)
    good += _SAVE_WEIGHT * min(saved_again, _MOST_SAVES)
    trust = (1 + good) / (2 + good + bad)
    return trust, bad >= _FAILING_WEIGHT and trust < _FAILING_TRUST
