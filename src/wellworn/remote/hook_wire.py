"""What a hook tells a server of a conversation, and what it is answered."""

from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID

from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.remote.wire import Body, Label, Tokens

Moment = Literal["brief", "handoff", "emptied", "prompt", "failure"]


class Preferences(Body):
    """The settings of the caller's machine that shape its advice."""

    budget: Tokens = 800
    hints: bool = True
    unverified: bool = True
    shadow: bool = False


class HookEvent(Body):
    """`text` is the prompt, or the failed command's output.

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


@dataclass(frozen=True, slots=True)
class HookAnswer:
    """A text for the agent and a summary for the user; or lessons to vet; or nothing."""

    text: str = ""
    summary: str = ""
    procedures: list[Procedure] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
