"""A sighting: what a learner saw in one episode."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from wellworn.model.instant import Instant


@dataclass(frozen=True, slots=True)
class Sighting:
    key: str
    episode: UUID
    at: Instant
    """When the episode began, or else when it was first learned."""
    detail: dict[str, Any]
