"""The stored data about a project's shell commands that recall and the brief read."""

from functools import lru_cache
from uuid import UUID

from msgspec import Struct

from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant

PREFIX = "routine:"
"""A command's sighting key is this, followed by the command's head."""
TURNS = PREFIX
"""The sighting key of every episode's `Turns`."""
MAX_HABITS = 1_000
"""Only the commonest of the commands that recur are made into routines."""

ROUTINE = "routine"
"""The tag of a procedure whose commands recur."""
COMMON = "common-knowledge"
"""The tag of a routine that any agent could guess, and that is kept because people ask for it."""


class Usage(Struct, kw_only=True):
    """How much a command is used: the part of a stored `Habit` that the brief reads."""

    head: str
    name: str
    """The command as typed, without arguments. Empty if it is trivial or unsafe."""
    episodes: tuple[UUID, ...]
    """The episodes that ran it, newest first."""
    occasions: int
    last_seen: Instant
    family: tuple[str, ...] = ()
    """The commands of its routine when that was last written, the leading one first."""


class Turn(Struct, frozen=True, array_like=True):
    """A request, and what was run for it."""

    terms: list[str]
    ran: list[str]
    """For each command, the `mark_of` its pattern."""


class Turns(Struct, frozen=True):
    conversation: str
    turns: list[Turn]


@lru_cache(maxsize=4096)
def routine_id(head: str) -> UUID:
    return derived_id("procedure", PREFIX + head)


def mark_of(pattern: UUID) -> str:
    return pattern.hex[:8]
