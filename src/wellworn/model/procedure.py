"""A procedure: how a kind of task is done."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from uuid import UUID, uuid4

from wellworn.model.arguments import checked_kind, checked_list
from wellworn.model.codec import from_data
from wellworn.model.context import TaskContext
from wellworn.model.effectiveness import Effectiveness, with_offers
from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant, now
from wellworn.model.standing import Origin, Standing, Status, Support
from wellworn.text.plain import counted, one_line

Kind = Literal["method", "caution"]
StepKind = Literal["run", "call", "edit", "read", "text"]
"""A step runs shell commands, calls tools, edits or reads a file, or is only told in words."""


@dataclass(frozen=True, slots=True)
class ProcedureStep:
    order: int
    action: str
    """What to do, readably."""
    tool_hint: str | None = None
    expected_result: str | None = None
    optional: bool = False
    # `kind` and `command` repeat `action` as data, so they are not compared.
    kind: StepKind = field(default="text", compare=False)
    command: str = field(default="", compare=False)
    """The command lines to run, or the calls as `tool(arguments)`, one to a line."""

    @classmethod
    def new(cls, order: int, action: str) -> ProcedureStep:
        return cls(order, action)

    def with_tool_hint(self, text: str) -> ProcedureStep:
        return replace(self, tool_hint=text)

    def with_expected_result(self, text: str) -> ProcedureStep:
        return replace(self, expected_result=text)


@dataclass(slots=True, kw_only=True)
class Procedure:
    """A plain value: its methods change this copy, never the store."""

    id: UUID = field(default_factory=uuid4)
    name: str = ""
    """The key by which it is looked up and refined. Most procedures have none."""
    goal: str
    situation: str = ""
    """When it applies, in words."""
    steps: list[ProcedureStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    context: TaskContext = field(default_factory=TaskContext)
    graph: dict[str, Any] | None = None
    """Its graph, as the document that a graph file holds."""
    kind: Kind = "method"
    reason: str = ""
    """Why it is a caution, stale or held."""
    cues: list[str] = field(default_factory=list)
    """Requests that led to it in the runs that it was learned from."""
    origin: Origin = "written"
    status: Status = "live"
    missing_file: str = ""
    """The file or task whose absence from the project makes it stale."""
    hold: str = ""
    """Why it needs a person's release, or needed one."""
    released: bool = False
    """A person released exactly these commands."""
    pinned: bool = False
    is_global: bool = False
    version: int = 1
    added_by: str = ""
    pinned_by: str = ""
    retired_by: str = ""
    """These three name a server's token, and are empty for what was done on the store itself."""
    edited_by: str = ""
    """The token that last changed its text."""
    subject: str = ""
    """The end user for whom it was written. Nobody else is given it."""
    replaces: UUID | None = None
    """The shared procedure that it replaces for that subject."""
    support: Support = field(default_factory=Support)
    standing: Standing = field(default_factory=Standing)
    effectiveness: Effectiveness = field(default_factory=Effectiveness)
    source_episodes: list[UUID] = field(default_factory=list)
    source_patterns: list[UUID] = field(default_factory=list)
    created_at: Instant = field(default_factory=now)
    updated_at: Instant = field(default_factory=now)

    @classmethod
    def new(
        cls, name: str, description: str, context: TaskContext, steps: Iterable[ProcedureStep]
    ) -> Procedure:
        moment = now()
        return cls(
            name=name,
            goal=description,
            context=context,
            steps=checked_list(steps, "steps"),
            effectiveness=Effectiveness(last_used=moment, created_at=moment),
            created_at=moment,
            updated_at=moment,
        )

    @classmethod
    def from_wire(cls, document: Mapping[str, Any]) -> Procedure:
        """Read the JSON of do-memory-core's `ProceduralMemory`."""
        from wellworn.model.procedure_wire import read

        fields = read(document)
        fields["steps"] = [ProcedureStep(**step) for step in fields["steps"]]
        return cls(**fields)

    def to_wire(self) -> dict[str, Any]:
        """Write that JSON, dropping what it cannot hold."""
        from wellworn.model.procedure_wire import write

        return write(self)

    @property
    def description(self) -> str:
        """The wire format's name for the goal."""
        return self.goal

    @description.setter
    def description(self, text: str) -> None:
        self.goal = text

    @property
    def instructions(self) -> str:
        """The steps as one text, for a system prompt."""
        return "\n".join(step.action for step in self.steps)

    def is_relevant_to(self, query_context: TaskContext) -> bool:
        """Whether the two contexts share their domain, their language or a tag."""
        own, other = self.context, checked_kind(query_context, "query_context", TaskContext)
        return (
            own.domain == other.domain
            or (own.language is not None and own.language == other.language)
            or not set(own.tags).isdisjoint(other.tags)
        )

    def record_retrieval(self) -> None:
        self.effectiveness.times_retrieved += 1
        self.updated_at = now()

    def record_application(self, success: bool, reward_delta: float) -> None:
        self.effectiveness.record_application(success, reward_delta)
        self.updated_at = now()

    def add_source_episode(self, id: UUID | str) -> None:
        self._add_source(self.source_episodes, id)

    def add_source_pattern(self, id: UUID | str) -> None:
        self._add_source(self.source_patterns, id)

    def _add_source(self, sources: list[UUID], source: UUID | str) -> None:
        if (parsed := from_data(UUID, source, "the source's id")) not in sources:
            sources.append(parsed)
            self.updated_at = now()


def fingerprint(procedure: Procedure) -> str:
    """A hash of goal and steps, equal for duplicates. The case of commands counts."""
    goal = one_line(procedure.goal).casefold().rstrip(".")
    return derived_id(goal, *(one_line(step.action) for step in procedure.steps)).hex


def is_instructions(procedure: Procedure) -> bool:
    """Whether it is a hand-written method meant for a prompt: named or pinned."""
    is_written = procedure.origin != "learned" and procedure.kind == "method"
    return is_written and (procedure.pinned or bool(procedure.name))


def with_standing(procedure: Procedure, standing: Standing) -> Procedure:
    """A copy with its ratings applied. A method that keeps failing becomes a caution."""
    effectiveness = with_offers(procedure.effectiveness, standing)
    copy = replace(procedure, standing=standing, effectiveness=effectiveness)
    if standing.failing:
        copy.kind = "caution"
        copy.reason = standing.reason or f"it failed {counted(standing.failures, 'time')}"
    return copy
