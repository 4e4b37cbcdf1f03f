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
