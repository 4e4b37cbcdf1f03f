"""What a round of learning read, learned and skipped."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from wellworn.model.standing import Origin, Status

NO_CALLS = "nothing to learn from: no tool call was found"


@dataclass(slots=True)
class Learned:
    """The lessons that were made or changed, and those that the evidence no longer supports."""

    procedures: set[UUID] = field(default_factory=set)
    cautions: set[UUID] = field(default_factory=set)
    fixes: set[UUID] = field(default_factory=set)
    withdrawn: set[UUID] = field(default_factory=set)

    def update(self, later: "Learned") -> None:
        """Add a later round's result to this one."""
        gone = later.withdrawn | later.procedures | later.cautions | later.fixes
        self.procedures = self.procedures - gone | later.procedures
        self.cautions = self.cautions - gone | later.cautions
        self.fixes = self.fixes - gone | later.fixes
        self.withdrawn = self.withdrawn - gone | later.withdrawn


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, or a line of one, that was not learned."""

    path: str
    line: int | None
    reason: str
    damaged: bool
    """False for what was never meant to be learned, such as a README in a folder of runs."""

    def __str__(self) -> str:
        return f"{self.path}{f':{self.line}' if self.line else ''}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Tidied:
    """One lesson that tidying retires, as dead or as the duplicate of another."""

    kind: Literal["procedure", "fix"]
    id: UUID
    title: str
    reason: str = ""
    merged_into: UUID | None = None


@dataclass(frozen=True, slots=True)
class Retirement:
    """The record for undoing a retirement. It has no lesson text, so `forget` can skip it."""

    kind: Literal["procedure", "fix"]
    id: UUID
    status: Status = "live"
    """What it was before."""
    merged_into: UUID | None = None
    version_before: int = 0
    origin_before: Origin = "written"
    version_after: int = 0
    """The version and origin of the procedure that it was merged into, before and after."""
    offered: int = 0
    """How many of its offers were added to that procedure's count."""


@dataclass(slots=True)
class LearnReport:
    files: dict[str, int] = field(default_factory=dict)
    """How many files were read, by format."""
    episodes: int = 0
    """How many episodes were new, or had grown."""
    steps: int = 0
    already_known: int = 0
    procedures: int = 0
    cautions: int = 0
    fixes: int = 0
    """These three count the lessons that were made or changed."""
    skipped: list[Skipped] = field(default_factory=list)
