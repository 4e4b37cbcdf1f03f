"""A rule: what a person wants done, or never done."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from uuid import UUID

from wellworn.model.instant import Instant, now
from wellworn.model.standing import Origin, Status, Support


@dataclass(frozen=True, slots=True)
class Rule:
    id: UUID
    text: str
    """In the person's words."""
    command: str = ""
    """The command that it forbids, if any."""
    origin: Origin = "written"
    """A mined rule is "learned" until a person confirms or edits it, and "edited" after."""
    version: int = 1
    status: Status = "live"
    by_agent: bool = False
    """An agent wrote it down, and no person has confirmed it."""
    person: str = ""
    """On a team's server, the token whose rule it is."""
    subject: str = ""
    """The end user for whom it was written. It holds for nobody else."""
    shared: bool = False
    """It holds for the whole team."""
    is_global: bool = False
    """It holds in every project."""
    support: Support = field(default_factory=Support)
    """Of a mined rule: `runs` counts the conversations in which it was said."""
    weight: int = 0
    """Its rank among the mined rules."""
    source_episodes: tuple[UUID, ...] = ()
    wording: UUID | None = None
    """A hash of the mined words, by which learning recognises the rule after an edit."""
    added_by: str = ""
    edited_by: str = ""
    retired_by: str = ""
    created_at: Instant = field(default_factory=now)

    @property
    def confirmed(self) -> bool:
        """Whether a person wrote, edited or confirmed it."""
        return self.origin != "learned" and not self.by_agent

    @property
    def stops(self) -> bool:
        """Whether a hook stops its command. A mined rule only reminds."""
        return bool(self.command) and self.status == "live" and self.origin != "learned"


@dataclass(frozen=True, slots=True)
class RuleContent:
    text: str
    command: str = ""

    @classmethod
    def of(cls, rule: Rule) -> RuleContent:
        return cls(rule.text, rule.command)

    def applied_to(self, rule: Rule) -> Rule:
        return replace(rule, text=self.text, command=self.command)


@dataclass(frozen=True, slots=True)
class RuleVersion:
    number: int
    content: RuleContent
    note: str = ""
    author: str = ""
    learned: bool = False
    at: Instant = field(default_factory=now)
