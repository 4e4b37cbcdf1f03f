"""The part of a procedure or a fix that can be edited, and its versions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from wellworn.errors import InputError
from wellworn.model.arguments import checked_names, invalid_argument
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.context import TaskContext
from wellworn.model.fix import Change, Fix
from wellworn.model.instant import Instant, now
from wellworn.model.procedure import Kind, Procedure, ProcedureStep

MAX_STEPS = 2_000
MAX_CHARACTERS = 1_000_000
MAX_NAME_CHARACTERS = 200
_NAME = f"one line of at most {MAX_NAME_CHARACTERS} characters"


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    goal: str
    name: str = ""
    situation: str = ""
    steps: list[ProcedureStep] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    context: TaskContext = field(default_factory=TaskContext)
    kind: Kind = "method"
    graph: dict[str, Any] | None = None

    @classmethod
    def of(cls, procedure: Procedure) -> Content:
        return cls(**{part.name: getattr(procedure, part.name) for part in fields(cls)})

    @classmethod
    def parse(cls, given: Mapping[str, object], what: str = "the procedure") -> Content:
        """Build and check content from a caller's mapping, where a step may be a bare string."""
        checked_names(given, what, cls)
        data = to_builtins(dict(given))
        checked_names(data.get("context"), f"the context of {what}", TaskContext)
        if isinstance(steps := data.get("steps"), list | tuple):
            data["steps"] = [_with_order(step, order, what) for order, step in enumerate(steps, 1)]
        content = from_data(cls, data, what)
        warnings = list(dict.fromkeys(filter(str.strip, content.warnings)))
        return replace(content, name=content.name.strip(), warnings=warnings).checked(what)

    def applied_to(self, procedure: Procedure) -> Procedure:
        return replace(procedure, **{part.name: getattr(self, part.name) for part in fields(self)})

    def completed_by(self, other: Content) -> Content:
        """This content, with empty fields filled from `other` and the warnings of both."""
        return replace(
            self,
            name=self.name or other.name,
            situation=self.situation or other.situation,
            warnings=list(dict.fromkeys([*self.warnings, *other.warnings])),
            context=other.context if self.context == TaskContext() else self.context,
            graph=self.graph or other.graph,
        )

    def outline(self) -> list[str]:
        """The content as lines, without its graph, for comparing two versions."""
        lines = [f"goal: {self.goal}", f"kind: {self.kind}"]
        lines += [f"name: {self.name}"] if self.name else []
        lines += [f"situation: {self.situation}"] if self.situation else []
        for step in self.steps:
            lines.append(f"{'optional step' if step.optional else 'step'}: {step.action}")
            lines += [f"  tool: {step.tool_hint}"] if step.tool_hint else []
            lines += [f"  expect: {step.expected_result}"] if step.expected_result else []
        lines += [f"warning: {warning}" for warning in self.warnings]
        lines += [f"{key}: {value}" for key, value in to_builtins(self.context).items() if value]
        return "\n".join(lines).splitlines()

    def checked(self, what: str) -> Content:
        if not self.goal.strip():
            raise InputError(f"{what} needs a goal")
        if len(self.steps) > MAX_STEPS:
            raise InputError(f"{what} has {len(self.steps):,} steps; the most is {MAX_STEPS:,}")
        if empty := [step.order for step in self.steps if not step.action.strip()]:
            raise InputError(f"step {empty[0]} of {what} is empty")
        if len(self.name) > MAX_NAME_CHARACTERS or not self.name.isprintable():
            raise invalid_argument(f"the name of {what}", _NAME, self.name)
        if sum(map(len, self._texts())) > MAX_CHARACTERS:
            raise InputError(f"{what} is longer than {MAX_CHARACTERS:,} characters")
        if self.graph is not None:
            from wellworn.graph.model import Graph

            Graph.from_document(self.graph)
        return self

    def _texts(self) -> Iterator[str]:
        context = self.context
        yield from (self.goal, self.situation, *self.warnings, *context.tags, context.domain)
        yield from filter(None, [context.language, context.framework])
        for step in self.steps:
            yield from filter(None, [step.action, step.tool_hint, step.expected_result])


def _with_order(step: object, order: int, what: str) -> object:
    if isinstance(step, str):
        return {"order": order, "action": step}
    checked_names(step, f"step {order} of {what}", ProcedureStep)
    return step | {"order": order} if isinstance(step, dict) else step


@dataclass(frozen=True, slots=True)
class _Version:
    number: int
    content: object
    note: str = ""
    """Why it was made."""
    author: str = ""
    learned: bool = False
    """Whether learning made it."""
    at: Instant = field(default_factory=now)
    helped: int = 0
    failed: int = 0
    """The outcomes of the offers of this version, stated or inferred."""


@dataclass(frozen=True, slots=True)
class Version(_Version):
    content: Content


@dataclass(frozen=True, slots=True, kw_only=True)
class FixContent:
    error: str
    changes: tuple[Change, ...]
    note: str = ""
    remark: str = ""

    @classmethod
    def of(cls, fix: Fix) -> FixContent:
        return cls(**{part.name: getattr(fix, part.name) for part in fields(cls)})

    def applied_to(self, fix: Fix) -> Fix:
        """The fix with this content. A new error clears what was learned about the old one."""
        fix = fix if self.error == fix.error else replace(fix, seen_with=(), triggers=(), signs=())
        fix = fix if self.changes == fix.changes else replace(fix, varies=(), echoes=())
        return replace(fix, **{part.name: getattr(self, part.name) for part in fields(self)})

    def outline(self) -> list[str]:
        """The content as lines, for comparing two versions."""
        lines = [f"error: {self.error}"]
        for change in self.changes:
            lines.append(f"{change.kind}: {change.new}")
            lines += [f"  instead of: {change.old}"] if change.old else []
            lines += [f"  in: {change.target}"] if change.target else []
        lines += [f"note: {self.note}"] if self.note else []
        lines += [f"remark: {self.remark}"] if self.remark else []
        return "\n".join(lines).splitlines()


@dataclass(frozen=True, slots=True)
class FixVersion(_Version):
    content: FixContent
