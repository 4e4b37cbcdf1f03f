"""The bodies of the JSON API. Their names, fields and docstrings are its OpenAPI document."""

from typing import Annotated, Any, Literal
from uuid import UUID

from msgspec import Meta, Struct

from wellworn.lessons.content import Version
from wellworn.model.context import Complexity
from wellworn.model.episode import Episode, Outcome
from wellworn.model.fix import Fix, FixOffer
from wellworn.model.procedure import Kind, Procedure, StepKind
from wellworn.model.rule import Rule, RuleVersion
from wellworn.model.selection import Erased

PATH_HEADER = "Wellworn-Former-Project"
"""A header, which an earlier server passes over; it would refuse a parameter."""
MAX_BODY_BYTES = 4_000_000
MAX_EPISODES = 500
MAX_PAGE = 500

Id = Annotated[str, Meta(min_length=1, max_length=500)]
Label = Annotated[str, Meta(max_length=500)]
Tokens = Annotated[int, Meta(ge=0, le=10**9)]
Limit = Annotated[int, Meta(ge=1, le=100)]
Page = Annotated[int, Meta(ge=1, le=MAX_PAGE)]


class Body(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """An unknown field is refused: a misspelt one would otherwise be lost in silence."""


class Context(Body):
    """The work in hand."""

    language: str | None = None
    framework: str | None = None
    complexity: Complexity = "Moderate"
    domain: str = "general"
    tags: list[str] = []


class NewStep(Body):
    """Its place in the list counts. The last three fields are taken so that it can be sent back."""

    action: str
    tool_hint: str | None = None
    expected_result: str | None = None
    optional: bool = False
    order: int = 0
    kind: StepKind = "text"
    command: str = ""


Steps = list[str | NewStep]


class RecallRequest(Body):
    """A task in the user's words. `budget` is the most tokens that the advice may take."""

    text: str
    limit: Annotated[int, Meta(ge=0, le=100)] = 3
    abstain: bool = True
    budget: Tokens | None = None
    context: Context | None = None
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


class CommandRequest(Body):
    """A shell's command line that is yet to run."""

    command: str
    limit: Limit = 3
    conversation: Label = ""


class EpisodeBatch(Body):
    """Runs, each as a line of an episode file holds it, or as an object with `messages`."""

    episodes: Annotated[list[Episode], Meta(max_length=MAX_EPISODES)]


class Conversation(Body):
    """Messages as OpenAI, Anthropic, LangChain, Pydantic AI or OpenTelemetry write them.

    `outcome` is that of the last task in them.
    """

    messages: list[dict[str, Any]]
    outcome: Outcome | None = None


class BriefRequest(Body):
    budget: Annotated[int, Meta(ge=1, le=10**9)] = 450
    conversation: Label = ""


class Brief(Struct):
    text: str


class Rating(Body):
    """An offer has one vote. Each rating of a procedure or a fix by its own id is a new one.

    An `id` that is no offer's may be a procedure's name. Two fields go with a procedure only:
    `prompt`, the request that it was used for, and `version`, the one that was used.
    """

    id: Id
    helped: bool
    of: Literal["offer", "procedure", "fix"] = "offer"
    reason: str = ""
    reward: float = 0.0
    prompt: str = ""
    version: Annotated[int, Meta(ge=1, le=10**9)] | None = None


class NewProcedure(Body):
    """Saving one that exists strengthens it."""

    goal: str
    steps: Steps = []
    warnings: list[str] = []
    situation: str = ""
    name: Label = ""
    context: Context | None = None
    kind: Kind = "method"


class ProcedureChange(Body):
    """What is left out stays. With `if_version`, a procedure at another version is a conflict."""

    goal: str | None = None
    steps: Steps | None = None
    warnings: list[str] | None = None
    situation: str | None = None
    name: Label | None = None
    context: Context | None = None
    retired: bool | None = None
    pinned: bool | None = None
    note: str = ""
    if_version: int | None = None


class NewFix(Body):
    """A `<name>` in both `error` and `remedy` stands for any value."""

    error: str
    remedy: str
    command: str = ""
    tool: Label = ""


class FixChange(Body):
    """What is left out stays. With `if_version`, a fix at another version is a conflict."""

    error: str | None = None
    remedy: str | None = None
    retired: bool | None = None
    note: str = ""
    if_version: int | None = None


class NewRule(Body):
    """The hooks stop `command`. `by_agent` says that an agent passes on what it heard."""

    text: str
    command: str | None = None
    shared: bool = False
    everywhere: bool = False
    by_agent: bool = False


class RuleChange(Body):
    """What is left out stays. Any change but retiring and reviving confirms the rule."""

    text: str | None = None
    command: str | None = None
    confirmed: bool = False
    shared: bool | None = None
    everywhere: bool | None = None
    retired: bool | None = None
    note: str = ""
    if_version: int | None = None


class RuleRequest(Body):
    """A shell's command line that is yet to run."""

    command: str


class RuleList(Struct):
    rules: list[Rule]


class RuleHistory(Struct):
    """Oldest first."""

    versions: list[RuleVersion]


class Release(Body):
    """A held lesson that a person has read. `if_version` is the version that they read."""

    id: Id
    of: Literal["procedure", "fix"]
    if_version: int | None = None


class Forgetting(Body):
    """The `id` of an episode, a task or a rule, or else conditions that must all hold."""

    id: Id | None = None
    text: str | None = None
    conversation: Label | None = None
    since: Label | None = None
    until: Label | None = None
    everything: bool = False
    dry_run: bool = False


class Forgotten(Struct):
    """What was erased, or would be."""

    erased: list[Erased]


class NewProcedures(Body):
    procedures: Annotated[list[NewProcedure], Meta(max_length=MAX_PAGE)]


class SavedList(Struct):
    ids: list[UUID]


class Saved(Struct):
    """The item that was written or rated. No text: an answer is kept, out of reach of `forget`."""

    id: UUID


class ProcedureList(Struct):
    """One page. A page shorter than its limit is the last."""

    procedures: list[Procedure]


class ProcedureHistory(Struct):
    """Oldest first."""

    versions: list[Version]


class FixList(Struct):
    """One page. A page shorter than its limit is the last."""

    fixes: list[Fix]


class FixAdvice(Struct):
    """Best first; empty when nothing fits."""

    fixes: list[FixOffer]


class Problem(Struct):
    """Why a request was refused, or failed."""

    error: str
