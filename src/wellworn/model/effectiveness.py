"""The usage counters of do-memory-core's JSON (the wire format), and the scores from them."""

import math
from dataclasses import dataclass, field

from wellworn.model.float32 import exact_float32, to_float32
from wellworn.model.instant import Instant, now
from wellworn.model.standing import Standing


@dataclass(slots=True)
class Effectiveness:
    times_retrieved: int = 0
    times_applied: int = 0
    success_when_applied: int = 0
    failure_when_applied: int = 0
    avg_reward_delta: float = 0.0
    last_used: Instant = field(default_factory=now)
    created_at: Instant = field(default_factory=now)

    def record_application(self, success: bool, reward_delta: float) -> None:
        reward = exact_float32(to_float32(reward_delta, "the reward"))
        earlier = exact_float32(self.times_applied * exact_float32(self.avg_reward_delta))
        # The mean comes first: if it overflows, no counter has changed yet.
        self.avg_reward_delta = to_float32(
            exact_float32(earlier + reward) / (self.times_applied + 1)
        )
        self.times_applied += 1
        self.success_when_applied += bool(success)
        self.failure_when_applied += not success
        self.last_used = now()

    def application_success_rate(self) -> float:
        return self.success_when_applied / self.times_applied if self.times_applied else 0.5

    def usage_rate(self) -> float:
        return self.times_applied / self.times_retrieved if self.times_retrieved else 0.0

    def effectiveness_score(self) -> float:
        """The wire format's score. Recall ranks on `Standing.trust`, which weighs evidence."""
        use = min(3.0, math.log(self.times_applied)) if self.times_applied else 0.0
        return self.application_success_rate() * (1 + use / 3) * max(0.0, 1 + self.avg_reward_delta)


def with_offers(stored: Effectiveness, standing: Standing) -> Effectiveness:
    """The stored counters plus those of the offers made since."""
    applied = stored.times_applied + standing.successes + standing.failures
    rewards = stored.times_applied * stored.avg_reward_delta + standing.reward
    return Effectiveness(
        stored.times_retrieved + standing.offered,
        applied,
        stored.success_when_applied + standing.successes,
        stored.failure_when_applied + standing.failures,
        to_float32(rewards / applied) if applied else stored.avg_reward_delta,
        standing.last_used or stored.last_used,
        stored.created_at,
    )
