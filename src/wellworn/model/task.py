"""What is stored of a task, and what closing it leaves behind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import UUID, uuid4

from wellworn.model.codec import json_or_text
from wellworn.model.episode import Episode, Outcome, Step
from wellworn.model.fact import Fact, fact_id
from wellworn.model.instant import Instant, now
from wellworn.model.procedure import Procedure
from wellworn.model.scope import Scope
from wellworn.model.working import ToolCall, WorkingMemory
from wellworn.model.working.handoff import decision_text, statements
from wellworn.model.working.items import Decision, Finding
from wellworn.text.plain import one_line

MAX_GOAL_CHARACTERS = 4_000
_SOURCE_CHARACTERS = 80
PROMOTED_CONFIDENCE = 0.5
"""A finding that its own author thinks less likely than not does not become a fact."""


_GOAL_CHARACTERS = 200


@dataclass(slots=True, kw_only=True)
class TaskRecord:
    id: UUID = field(default_factory=uuid4)
    goal: str
    key: str = ""
    """The caller's own name for it, such as the id of a conversation."""
    status: Literal["open", "closed"] = "open"
    outcome: Outcome = "unknown"
    offers: list[UUID] = field(default_factory=list)
    method: UUID | None = None
    """The procedure that was first saved when this task closed."""
    run: dict[str, Any] | None = None
    """The guided run that this task is, for as long as it lasts."""
    working: WorkingMemory = field(default_factory=WorkingMemory)
    added_by: str = ""
    opened_at: Instant = field(default_factory=now)
    updated_at: Instant = field(default_factory=now)


@dataclass(frozen=True, slots=True)
class WholeTask:
    """A task with its journal, as it is exported."""

    task: TaskRecord
    steps: list[Step] = field(default_factory=list)
    earlier_decisions: list[Decision] = field(default_factory=list)
    earlier_findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Closing:
    """What closing a task left in long-term memory."""

    episode: Episode
    procedure: Procedure | None
    """The method that was given, as it was saved."""
    facts: list[Fact]


def step_of(call: ToolCall) -> Step:
    arguments = json_or_text(call.arguments) or {}
    if not isinstance(arguments, dict):
        arguments = {"input": arguments}
    if isinstance(arguments.get("cmd"), str) and "command" not in arguments:
        arguments["command"] = arguments.pop("cmd")
    return Step(call.name, arguments, call.success, call.result)


def source_of(task: TaskRecord) -> str:
    failed = "failed " if task.outcome == "failure" else ""
    return f'the {failed}task "{one_line(task.goal, _SOURCE_CHARACTERS)}"'


def promoted_facts(
    task: TaskRecord, earlier: Sequence[Decision | Finding], scope: Scope
) -> Iterator[Fact]:
    """The task's decisions and stated findings as facts, without evidence: it may quote a tool."""

    def fact(kind: Literal["finding", "decision"], summary: str, value: str) -> Fact:
        key = f"{kind}: {one_line(summary)}"
        return Fact(
            id=fact_id(scope.owner, key),
            key=key,
            value=value,
            kind=kind,
            source=source_of(task),
            task_id=task.id,
            added_by=scope.actor,
            person=scope.person,
        )

    decisions, findings = statements(task.working, earlier)
    yield from (fact("decision", each.summary, decision_text(each)) for each in decisions)
    sure = (finding for finding in findings if finding.confidence >= PROMOTED_CONFIDENCE)
    yield from (fact("finding", each.claim, each.claim) for each in sure)


def goal_from_task(task: TaskRecord) -> str:
    return one_line(task.goal, _GOAL_CHARACTERS)


def goal_from_steps(actions: Sequence[str]) -> str:
    return one_line("; ".join(each.rstrip(".") for each in actions), _GOAL_CHARACTERS) or "Untitled"
