"""What a replay found."""

from dataclasses import dataclass, field
from datetime import datetime

from wellworn.model.report import Skipped


@dataclass(slots=True)
class Repeats:
    """Failures that an earlier conversation had met and solved."""

    count: int = 0
    steps: int = 0
    seconds: int = 0
    """These two are what they cost."""
    helped: int = 0
    """The first fix held the remedy that the agent then used."""
    unconfirmed: int = 0
    """It held a remedy that had worked before, but this time the agent went another way."""
    other_advice: int = 0
    no_advice: int = 0
    foreseen: int = 0
    """Of those helped, how many were stopped or warned of before the command ran."""


@dataclass(slots=True)
class Mistake:
    """A repeated mistake, shown by its clearest occurrence."""

    error: str
    failed: str
    worked: list[str]
    """The try that got past it, after the step that prepared it if there was one."""
    fix: str
    """What wellworn would have said; empty if nothing."""
    conversations: int = 0
    repeats: Repeats = field(default_factory=Repeats)


@dataclass(slots=True)
class Verdicts:
    """Counts of the fixes offered after a failure, repeated or not, by how they turned out."""

    given: int = 0
    right: int = 0
    wrong: int = 0
    """The agent got past the failure in another way, or did as the fix says and failed again."""
    unknown: int = 0


@dataclass(slots=True)
class Alarms:
    """Stops and warnings before commands. One is needless if the command did not fail so."""

    commands: int = 0
    stops: int = 0
    needless_stops: int = 0
    warnings: int = 0
    needless_warnings: int = 0


@dataclass(slots=True)
class Tokens:
    """The advice that would have been injected, in all and by its occasion."""

    total: int = 0
    briefs: int = 0
    prompts: int = 0
    commands: int = 0
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Point:
    """One conversation."""

    at: datetime | None
    repeats: int
    helped: int


@dataclass(slots=True)
class ReplayReport:
    name: str = ""
    """The last name of the folder in which most of the conversations began."""
    conversations: int = 0
    steps: int = 0
    failures: int = 0
    repeats: Repeats = field(default_factory=Repeats)
    fixes: Verdicts = field(default_factory=Verdicts)
    alarms: Alarms = field(default_factory=Alarms)
    tokens: Tokens = field(default_factory=Tokens)
    mistakes: list[Mistake] = field(default_factory=list)
    """Costliest first."""
    timeline: list[Point] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    """What the replay cannot know."""
    skipped: list[Skipped] = field(default_factory=list)
