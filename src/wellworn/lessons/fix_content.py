"""The part of a fix that can be edited, and its versions."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace

from wellworn.model.fix import Change, Fix
from wellworn.model.instant import Instant, now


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
        """The fix with this content. What was seen of one error says nothing of another."""
        fix = fix if self.error == fix.error else replace(fix, seen_with=(), triggers=(), signs=())
        return replace(fix, **{part.name: getattr(self, part.name) for part in fields(self)})

    def outline(self) -> list[str]:
        """One line for each thing that it says: what two versions are compared by."""
        lines = [f"error: {self.error}"]
        for change in self.changes:
            lines.append(f"{change.kind}: {change.new}")
            lines += [f"  instead of: {change.old}"] if change.old else []
            lines += [f"  in: {change.target}"] if change.target else []
        lines += [f"note: {self.note}"] if self.note else []
        lines += [f"remark: {self.remark}"] if self.remark else []
        return "\n".join(lines).splitlines()


@dataclass(frozen=True, slots=True)
class FixVersion:
    """Its fields are those of a procedure's `Version`."""

    number: int
    content: FixContent
    note: str = ""
    author: str = ""
    learned: bool = False
    at: Instant = field(default_factory=now)
    helped: int = 0
    failed: int = 0
