"""The bodies of the JSON API's tasks and guided runs."""

from typing import Annotated, Any, Literal
from uuid import UUID

from msgspec import Meta, Struct

from wellworn.graph.guide.decision import DecisionKind
from wellworn.model.episode import Outcome
from wellworn.model.instant import Instant
from wellworn.team.wire.lessons import Body, Id, Label


class NewTask(Body):
    """While a task is open under `key`, that task is the answer and none is started."""

    goal: str
    key: Label = ""


class TaskCall(Body):
    """A tool call. A failure opens a blocker, which a later success at the same thing resolves."""

    name: str
    arguments: str | dict[str, Any] = ""
    result: str | dict[str, Any] | list[Any] = ""
    success: bool = True


class TaskNotes(Body):
    """All are stored, or none. `done` names the blockers, next actions and questions now over."""

    calls: list[TaskCall] = []
    findings: list[str] = []
    decisions: list[str] = []
    blockers: list[str] = []
    next: list[str] = []
    questions: list[str] = []
    done: list[str] = []


class TaskEnd(Body):
    """`ratings` says by offer id what helped. `method` is the steps to save as a procedure."""

    outcome: Outcome = "unknown"
    result: str = ""
    ratings: dict[str, bool] = {}
    method: list[str] | None = None


class TaskSummary(Struct):
    id: UUID
    goal: str
    key: str
    status: Literal["open", "closed"]
    outcome: Outcome
    opened_at: Instant
    updated_at: Instant


class TaskState(TaskSummary):
    """`handoff` is the brief from which a fresh agent can carry on."""

    handoff: str
    working: dict[str, Any]


class TaskList(Struct):
    """The latest changed first."""

    tasks: list[TaskSummary]


class Observation(Body, kw_only=True):
    """What the executor sees now. `state` has readings by "object.property".

    `did` is what was done instead of the advice, and `seconds` counts from the run's start.
    """

    observation: str = ""
    state: dict[str, Any] = {}
    ok: bool | None = None
    did: str = ""
    seconds: Annotated[float, Meta(ge=0, le=10**12)] | None = None


class NewRun(Observation, kw_only=True):
    """`procedure` is its id or name, or an offer's id. Its parameters are read from `goal`."""

    procedure: Id
    goal: str = ""
    parameters: dict[str, Any] = {}


class RunTurn(Struct):
    """What to do next. `name` is the action as the graph words it, the same in every run."""

    run: UUID
    offer: UUID
    kind: DecisionKind
    action: str
    name: str
    parameters: dict[str, Any]
    reason: str
    irreversible: bool
