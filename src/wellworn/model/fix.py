"""A fix: an error, and what got past it."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from wellworn.model.instant import Instant, now
from wellworn.model.standing import Origin, Standing, Status, Support

ChangeKind = Literal[
    "run",
    "set",
    "replace",
    "folder",
    "quote",
    "file",
    "edit",
    "call",
    "argument",
    "reword",
    "wait",
    "advice",
]


@dataclass(frozen=True, slots=True)
class Change:
    """One thing to do. A learned command is one that really ran, with "…" where it was cut.

    | kind | `new` | `old` | `target` |
    |---|---|---|---|
    | run | a command to run first | | |
    | set | `NAME=value` | | |
    | replace | the command or tool that worked | the one before | what the error named |
    | folder | the command as it worked | as it failed | the `cd` that had moved the shell |
    | quote | the command with a word quoted | as it failed | that word |
    | file | the command that read its text from a file | the one given it inline | |
    | edit | the lines added | the lines removed | the file, or nothing for a one-off script |
    | call | a tool to call first, or a step in words | | |
    | argument | the value that was accepted, or nothing | the one refused, or nothing | its name |
    | reword | the words that were accepted | those refused | the argument that holds them |
    | wait | for how long, if that is known | | |
    | advice | what to do, in someone's words | | |
    """

    kind: ChangeKind
    new: str = ""
    old: str = ""
    target: str = ""


@dataclass(frozen=True, slots=True)
class Trigger:
    """A failure that a learned fix answers: one with this error, or else with this cause."""

    error: str = ""
    """`<name>` stands for any value."""
    cause: str = ""
    command: str = ""
    """The name of the command that must have failed, if the error alone is too vague."""


@dataclass(frozen=True, slots=True)
class Sign:
    """A pattern that predicts a failure before the command runs: its start, or a word in it.

    With a `word`, `start` is the program or subcommand that is given it, behind any wrapper.
    """

    start: str = ""
    word: str = ""
    failed: int = 0
    """In how many conversations such a command failed."""
    worked: int = 0
    """How often one has worked of late."""
    certain: bool = False
    """It has failed in three conversations since one last worked."""


@dataclass(frozen=True, slots=True)
class Fix:
    id: UUID
    error: str
    """The line that it answers. In a written fix, `<name>` stands for any value."""
    changes: tuple[Change, ...]
    command: str = ""
    """The name of the command that failed this way, such as "git push"."""
    tool: str = ""
    """The tool that failed, when it was not the shell."""
    note: str = ""
    """What the agent said of the remedy."""
    seen_with: tuple[str, ...] = ()
    """The exact signatures of the errors that it was seen to get past."""
    failed: str = ""
    """The command line that failed, in the run that the fix quotes."""
    triggers: tuple[Trigger, ...] = ()
    """The failures that it answers. With none, it answers `error`."""
    signs: tuple[Sign, ...] = ()
    met: int = 0
    """In how many runs the error was met, whatever was done about it."""
    origin: Origin = "written"
    version: int = 1
    """One more whenever its error or its changes differ."""
    status: Status = "live"
    reason: str = ""
    """Why it is stale, or held."""
    missing_file: str = ""
    """The file or task whose absence from the project makes it stale."""
    hold: str = ""
    """Why it needs a person's release, or needed one."""
    released: bool = False
    """A person released exactly these changes: offer them with nothing filled in or rewritten."""
    support: Support = field(default_factory=Support)
    standing: Standing = field(default_factory=Standing)
    source_episodes: tuple[UUID, ...] = ()
    added_by: str = ""
    retired_by: str = ""
    created_at: Instant = field(default_factory=now)
    edited_by: str = ""
    """The token that last changed its text."""
    subject: str = ""
    """The end user for whom it was written. Nobody else is given it."""
    replaces: UUID | None = None
    """The shared fix that it replaces for that subject."""
    remark: str = ""
    """What a person added to a learned remedy."""
    varies: tuple[str, ...] = ()
    """The values in its command that differed between runs."""
    echoes: tuple[str, ...] = ()
    """The values in its last change that came from the error, or from the command that failed."""

    @property
    def commands(self) -> tuple[str, ...]:
        """The command lines that it recommends."""
        kinds = () if self.tool else ("run", "replace", "folder", "quote")
        runs = [change.new for change in self.changes if change.kind in kinds]
        advice = " ".join(change.new for change in self.changes if change.kind == "advice")
        return (*runs, *advice.split("`")[1::2])


@dataclass(frozen=True, slots=True)
class FixOffer:
    id: UUID
    """Rate the offer by this id."""
    fix: Fix
    text: str
    """The fix in a few lines, with its slots filled from the failure in hand."""
