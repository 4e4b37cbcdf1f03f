"""How often a token may call. Each server counts for itself: a shared count would cost a write."""

import math
import time


class Rates:
    """A token may spend a minute's allowance at once, and gets it back evenly."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._refilled_at: dict[str, float] = {}

    def wait(self, name: str) -> int:
        """Counts a request and returns 0, or else the seconds until one will be let in."""
        now = time.monotonic()
        refilled_at = max(self._refilled_at.get(name, now), now) + 60 / self.per_minute
        if (early := refilled_at - now - 60) > 1e-6:
            return math.ceil(early)
        self._refilled_at[name] = refilled_at
        return 0
