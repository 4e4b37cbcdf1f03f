"""Where a lesson came from, whether it is in use, and how well it has done."""

from dataclasses import dataclass
from typing import Literal

from wellworn.model.instant import Instant
from wellworn.text.plain import counted

Origin = Literal["written", "learned", "edited"]
"""An edited lesson was learned, then changed by someone: learning leaves its text alone."""
Status = Literal["live", "stale", "held", "retired"]
"""A stale lesson is still offered, after the others and marked. A retired one is not, nor is a held
one, which could do harm and waits for a person to release it."""
IN_USE: tuple[Status, ...] = ("live", "stale")


def statuses_listed(*, retired: bool, held: bool) -> tuple[Status, ...]:
    """The statuses that a listing's flags ask for; with neither flag, those in use."""
    asked: dict[Status, bool] = {"held": held, "retired": retired}
    return tuple(status for status, is_asked in asked.items() if is_asked) or IN_USE


@dataclass(frozen=True, slots=True)
class Support:
    """The runs behind a learned lesson."""

    runs: int = 0
    verified: int = 0
    """The runs in which it was seen to work; the others ended with no verdict."""
    last_seen: Instant | None = None

    def describe(self) -> str:
        if not self.runs:
            return ""
        if not self.verified:
            return f"seen in {counted(self.runs, 'run')}, unverified"
        return "seen once" if self.runs == 1 else f"held in {self.verified} of {self.runs} runs"


@dataclass(frozen=True, slots=True)
class Standing:
    """How a lesson has done in this project when it was offered."""

    offered: int = 0
    helped: int = 0
    failed: int = 0
    """`helped` and `failed` count stated ratings."""
    followed_and_worked: int = 0
    followed_and_failed: int = 0
    """These two are inferred from what the agent did next."""
    saved_again: int = 0
    reward: float = 0.0
    """The sum of the rewards that came with the ratings."""
    last_used: Instant | None = None
    trust: float = 0.5
    """The smoothed share of good outcomes, recent ones weighing most; 0.5 before any."""
    failing: bool = False
    reason: str = ""
    """What the latest bad rating said."""

    @property
    def successes(self) -> int:
        return self.helped + self.followed_and_worked

    @property
    def failures(self) -> int:
        return self.failed + self.followed_and_failed
