"""What an executor needs of a world, simulated or real."""

from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass(frozen=True)
class Sight:
    observation: str = ""
    state: dict[str, Any] = field(default_factory=dict)
    ok: bool | None = None


class World(Protocol):
    seconds: int
    """The simulated clock."""

    def look(self) -> Sight: ...

    def do(self, action: str) -> Sight: ...

    def succeeded(self) -> bool:
        """The world's own verdict, which the guide never sees."""
