"""A token: who calls a server, and what they may do there."""

from dataclasses import dataclass, field
from typing import Literal

from wellworn.model.access import Access, Role
from wellworn.model.instant import Instant, now

PREFIX, SECRET_BYTES = "wwt_", 24
SHAPE = rf"{PREFIX}[0-9a-f]{{{2 * SECRET_BYTES}}}"


@dataclass(frozen=True, slots=True)
class Token:
    """All that is known of a token. Its secret is shown once, and not kept."""

    name: str
    """Recorded with everything that it adds, and never given to another token."""
    role: Role
    projects: tuple[str, ...] | None
    """None for every project."""
    created_at: Instant = field(default_factory=now)
    expires_at: Instant | None = None
    revoked_at: Instant | None = None

    @property
    def status(self) -> Literal["live", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now() else "live"

    @property
    def access(self) -> Access:
        return Access(self.role, None if self.projects is None else frozenset(self.projects))
