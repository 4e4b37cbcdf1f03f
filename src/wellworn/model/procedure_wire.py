"""The JSON of do-memory-core's `ProceduralMemory`, of which a procedure is a superset."""

from dataclasses import dataclass
from typing import Annotated, Any
from uuid import UUID

from msgspec import Meta

from wellworn.model.codec import from_data, to_data
from wellworn.model.context import Complexity, TaskContext
from wellworn.model.effectiveness import Effectiveness
from wellworn.model.float32 import to_float32
from wellworn.model.instant import Instant

Count = Annotated[int, Meta(ge=0)]


# These mirror our own types, but here a key with no default is required.
@dataclass(kw_only=True)
class _Context:
    language: str | None = None
    framework: str | None = None
    complexity: Complexity
    domain: str
    tags: list[str]


@dataclass
class _Step:
    order: Count
    action: str
    tool_hint: str | None = None
    expected_result: str | None = None


@dataclass
class _Effectiveness:
    times_retrieved: Count
    times_applied: Count
    success_when_applied: Count
    failure_when_applied: Count
    avg_reward_delta: float
    last_used: Instant
    created_at: Instant

    def __post_init__(self) -> None:
        self.avg_reward_delta = to_float32(self.avg_reward_delta, "avg_reward_delta")


@dataclass
class _Document:
    id: UUID
    name: str
    description: str
    context: _Context
    steps: list[_Step]
    effectiveness: _Effectiveness
    source_episodes: list[UUID]
    source_patterns: list[UUID]
    created_at: Instant
    updated_at: Instant


def read(document: object) -> dict[str, Any]:
    """Parse a document into `Procedure` arguments, with each step as `ProcedureStep` arguments."""
    wire = from_data(_Document, document, "not a ProceduralMemory document")
    arguments = vars(wire) | {
        "context": TaskContext(**vars(wire.context)),
        "steps": [vars(step) for step in wire.steps],
        "effectiveness": Effectiveness(**vars(wire.effectiveness)),
    }
    arguments["goal"] = arguments.pop("description")
    return arguments


def write(procedure: object) -> dict[str, Any]:
    ours = to_data(procedure)
    ours["description"] = ours["goal"]
    document: dict[str, Any] = to_data(from_data(_Document, ours, "the procedure"))
    return document
