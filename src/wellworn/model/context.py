"""The situation in which a task is done."""

from dataclasses import dataclass, field
from typing import Literal

Complexity = Literal["Simple", "Moderate", "Complex"]


@dataclass(slots=True)
class TaskContext:
    language: str | None = None
    framework: str | None = None
    complexity: Complexity = "Moderate"
    domain: str = "general"
    tags: list[str] = field(default_factory=list)

    def overlaps(self, other: "TaskContext") -> bool:
        """Whether the two share their domain, their language or a tag."""
        return (
            self.domain == other.domain
            or (self.language is not None and self.language == other.language)
            or not set(self.tags).isdisjoint(other.tags)
        )
