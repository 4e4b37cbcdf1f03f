"""The bodies of the JSON API. Their names, fields and docstrings are its OpenAPI document."""

from typing import Annotated, Any, Literal
from uuid import UUID

from msgspec import Meta, Struct

from wellworn.model.context import TaskContext
from wellworn.model.episode import Episode
from wellworn.model.procedure import Kind, ProcedureStep

MAX_BODY_BYTES = 4_000_000
MAX_EPISODES = 500

Id = Annotated[str, Meta(min_length=1, max_length=500)]
Label = Annotated[str, Meta(max_length=500)]
Tokens = Annotated[int, Meta(ge=0, le=10**9)]
Limit = Annotated[int, Meta(ge=1, le=100)]
Steps = list[str | ProcedureStep]


class Body(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class RecallRequest(Body):
    """A task in the user's words. `budget` is the most tokens that the advice may take."""

    text: str
    limit: Annotated[int, Meta(ge=0, le=100)] = 3
    abstain: bool = True
    budget: Tokens | None = None
    context: TaskContext | None = None
    earlier: str = ""
    conversation: Label = ""
    leave_out: list[Id] = []
    record: bool = True
    explain: bool = False


class FixRequest(Body):
    """What a failed step printed, and its command line or else its tool and input."""

    output: str
    command: str | None = None
    tool: Label | None = None
    input: dict[str, Any] | None = None
    failed: bool = True
    limit: Limit = 3
    conversation: Label = ""


class EpisodeBatch(Body):
    """Runs, each as a line of an episode file holds it."""

    episodes: Annotated[list[Episode], Meta(max_length=MAX_EPISODES)]


class Rating(Body):
    """An offer has one vote. Each rating of a procedure or a fix by its own id is a new one."""

    id: Id
    helped: bool
    of: Literal["offer", "procedure", "fix"] = "offer"
    reason: str = ""
    reward: float = 0.0
    prompt: str = ""


class NewProcedure(Body):
    """Saving one that exists strengthens it."""

    goal: str
    steps: Steps = []
    warnings: list[str] = []
    situation: str = ""
    name: Label = ""
    context: TaskContext | None = None
    kind: Kind = "method"


class ProcedureChange(Body):
    """What is left out stays. With `if_version`, a procedure at another version is a conflict."""

    goal: str | None = None
    steps: Steps | None = None
    warnings: list[str] | None = None
    situation: str | None = None
    name: Label | None = None
    context: TaskContext | None = None
    retired: bool | None = None
    note: str = ""
    if_version: int | None = None


class NewFix(Body):
    """A `<name>` in both `error` and `remedy` stands for any value."""

    error: str
    remedy: str
    command: str = ""
    tool: Label = ""


class NewFact(Body):
    """The value that the key had before moves to its history."""

    key: str
    value: Any
    source: str = ""


class Saved(Struct):
    """The item that was written or rated."""

    id: UUID


class Problem(Struct):
    """Why a request was refused, or failed."""

    error: str
