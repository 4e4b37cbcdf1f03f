"""What a working memory holds. The fields are in wire order."""

import re
from dataclasses import dataclass, field
from typing import Literal, TypedDict
from uuid import uuid4

from wellworn.model.float32 import to_float32
from wellworn.model.instant import Instant, now

ResourceKind = Literal[
    "message", "tool_call", "file", "command", "web", "task", "knowledge", "other"
]
EntryKind = Literal["user_goal", "assistant_summary", "narration", "tool_insight", "handoff"]
CandidateSource = Literal["resource", "finding", "decision", "blocker", "timeline", "next_action"]

# The wire format does not mark the items made from tool calls, so their wording must tell.
_TOOL_FAILURE = re.compile(r"Tool '.*' failed", re.DOTALL)
OBSERVED_FOCUS = "Observed focus: "
OBSERVED_RESULT = "Observed result excerpt: "


def new_id() -> str:
    return str(uuid4())


class NewItemFields(TypedDict):
    id: str
    created_at: Instant
    updated_at: Instant


def new_item_fields(id: str | None = None) -> NewItemFields:
    """A new item's id and times. They have no defaults, since a document must hold them."""
    moment = now()
    return NewItemFields(id=id or new_id(), created_at=moment, updated_at=moment)


@dataclass(slots=True, kw_only=True)
class Resource:
    id: str
    kind: ResourceKind
    label: str
    value: str
    source: str
    tool_call_id: str | None = None
    created_at: Instant
    updated_at: Instant

    @property
    def stated(self) -> bool:
        """Whether someone noted it, as opposed to a tool call leaving it behind."""
        return self.kind != "tool_call"


@dataclass(slots=True, kw_only=True)
class Finding:
    id: str
    claim: str
    evidence: list[str] = field(default_factory=list)
    source: str
    confidence: float
    tool_call_id: str | None = None
    created_at: Instant
    updated_at: Instant

    def __post_init__(self) -> None:
        self.confidence = to_float32(self.confidence, "confidence")

    @property
    def stated(self) -> bool:
        """Whether someone claimed it, as opposed to a tool call leaving it behind."""
        observed = all(item.startswith((OBSERVED_FOCUS, OBSERVED_RESULT)) for item in self.evidence)
        return not (self.tool_call_id is not None and self.evidence and observed)


@dataclass(slots=True, kw_only=True)
class Decision:
    id: str
    reference_id: str | None = None
    summary: str
    rationale: str | None = None
    tags: list[str] = field(default_factory=list)
    created_at: Instant
    updated_at: Instant


@dataclass(slots=True, kw_only=True)
class Blocker:
    id: str
    summary: str
    detail: str | None = None
    status: Literal["open", "resolved"]
    created_at: Instant
    updated_at: Instant

    @property
    def stated(self) -> bool:
        """Whether someone reported it, as opposed to a failed tool call opening it."""
        return not _TOOL_FAILURE.fullmatch(self.summary)


@dataclass(slots=True, kw_only=True)
class Entry:
    id: str
    kind: EntryKind
    summary: str
    detail: str | None = None
    tool_call_id: str | None = None
    created_at: Instant


@dataclass(frozen=True, slots=True, kw_only=True)
class PromotionCandidate:
    source: CandidateSource
    summary: str
    detail: str | None = None
    tags: list[str] = field(default_factory=list)
    score: float


@dataclass(kw_only=True)
class Contents:
    """The fields of a working memory."""

    directive_id: str | None = None
    active_task_id: str | None = None
    summary: str | None = None
    next_actions: list[str] = field(default_factory=list)
    open_questions: list[str] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    blockers: list[Blocker] = field(default_factory=list)
    timeline: list[Entry] = field(default_factory=list)
