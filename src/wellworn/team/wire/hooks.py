"""What a hook tells a server of a conversation, and what it is answered."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from wellworn.model.episode import Episode
from wellworn.model.fix import Fix, Sign
from wellworn.model.injection import Measure
from wellworn.model.procedure import Procedure
from wellworn.team.wire.lessons import Body, Label, Tokens

Moment = Literal["brief", "handoff", "emptied", "prompt", "failure", "signs", "command"]


class Preferences(Body):
    """The settings of the caller's machine that shape its advice."""

    budget: Tokens = 800
    hints: bool = True
    unverified: bool = True
    shadow: bool = False


class HookEvent(Body):
    """`text` is the prompt, or the failed command's output.

    At the moment "command" a shell's command is about to run, and `measures` says what the caller
    can do about it. "signs" asks what gives such commands away, so that no other need be sent.

    A project's instructions to its agents stay with the caller. So it may send `vet`, get the
    lessons in question, and send the event again with those that pass as `allowed`.
    """

    moment: Moment
    client: Label
    conversation: Label
    agent: Label = ""
    text: str = ""
    command: str = ""
    tool: Label = ""
    failed: bool = True
    opener: Label = ""
    task: Episode | None = None
    preferences: Preferences | None = None
    vet: bool = False
    allowed: list[UUID] | None = None
    measures: list[Measure] | None = None


@dataclass(frozen=True, slots=True)
class HookAnswer:
    """A text for the agent and a summary for the user; or lessons to vet; or signs; or nothing.

    With `stops` the command is not to run, and with `corrected` that line is to run in its place.
    """

    text: str = ""
    summary: str = ""
    procedures: list[Procedure] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    stops: bool = False
    corrected: str = ""
