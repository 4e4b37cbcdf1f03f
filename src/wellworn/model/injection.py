"""Text that a hook puts before an agent, and the conversation that it goes to."""

from typing import Literal, NamedTuple
from uuid import UUID

from wellworn.model.instant import Instant

Measure = Literal["warning", "stop", "correction"]
"""What a hook does about a command that is known to fail, before it runs."""
Occasion = Literal["brief", "handoff", "prompt", "failure", Measure]

ItemRole = Literal["whole", "hint", "source"]
"""How a text includes an item: in full, by title, or as the source of a lesson."""
Items = dict[UUID, ItemRole | UUID]
"""The items in a text, by id. A source maps to the id of the lesson learned from it."""


class Conversation(NamedTuple):
    client: str
    id: str
    agent: str = ""
    """Names a subagent, which does not see what its parent was told."""


class Injection(NamedTuple):
    id: UUID
    at: Instant
    conversation: Conversation
    occasion: Occasion
    text: str
    shadow: bool
    """True if it was only logged, and never given."""
