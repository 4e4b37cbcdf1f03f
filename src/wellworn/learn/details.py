"""A sighting's detail as a typed value, and the support that sightings give a lesson."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import msgspec

from wellworn.learn.evidence import Evidence
from wellworn.model.ids import derived_id
from wellworn.model.sighting import Detail, Sighting
from wellworn.model.standing import Support

MAX_CUES, MAX_WARNINGS = 24, 3
"""Of a learned procedure."""

Seen = Sighting


def as_detail(value: object) -> dict[str, Any]:
    detail: dict[str, Any] = msgspec.to_builtins(value)
    return detail


def latest(evidence: Evidence, key: str, kind: type[Detail], limit: int) -> list[Seen[Detail]]:
    """Newest first."""
    return evidence.sightings(key, kind, limit)


def pattern_id(key: str) -> UUID:
    """How a procedure names, in `source_patterns`, the keys that it was learned under."""
    return derived_id("pattern", key)


def support_of(runs: Sequence[Seen[Any]], verified: int, scale: float = 1) -> Support:
    """`scale` extends the counts from the latest runs, which were read, to all that are stored."""
    return Support(round(len(runs) * scale), round(verified * scale), runs[0].at)
