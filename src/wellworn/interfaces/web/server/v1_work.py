"""The JSON API's work in hand: tasks and guided runs."""

from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from wellworn.api import guiding
from wellworn.api.memory import Memory
from wellworn.interfaces.notes import take_notes
from wellworn.interfaces.web.server.operation import Operation, Query
from wellworn.model.advice import Advice
from wellworn.model.working.handoff import DEFAULT_BUDGET
from wellworn.team.wire import work as wire
from wellworn.team.wire.lessons import Page, Saved


class TaskQuery(Query):
    status: Literal["open", "closed", "any"] = "open"
    limit: Page = 100


class HandoffQuery(Query):
    budget: Annotated[int, Meta(ge=1, le=10**9)] = DEFAULT_BUDGET


def list_tasks(memory: Memory, query: TaskQuery) -> wire.TaskList:
    """The tasks, the latest changed first."""
    found = memory.tasks.list(
        status=None if query.status == "any" else query.status, limit=query.limit
    )
    return wire.TaskList([wire.TaskSummary(**_fields(wire.TaskSummary, each)) for each in found])


def open_task(memory: Memory, body: wire.NewTask) -> Saved:
    """Start a task, or find the one that is open under the key."""
    return Saved(memory.tasks.open(body.goal, key=body.key, recall=False).id)


def get_task(memory: Memory, id: str, query: HandoffQuery) -> wire.TaskState:
    """A task with its working memory, and a handoff of at most `budget` tokens."""
    task = memory.tasks.get(id)
    handoff, working = task.handoff(budget=query.budget), task.working.to_wire()
    return wire.TaskState(**_fields(wire.TaskSummary, task), handoff=handoff, working=working)


def advise_task(memory: Memory, id: str) -> Advice:
    """The advice for a task's goal. Closing the task credits what its calls followed."""
    return memory.tasks.get(id).advice


def note_task(memory: Memory, id: str, body: wire.TaskNotes) -> Saved:
    """Add to a task's working memory."""
    task, notes = memory.tasks.get(id), structs.asdict(body)
    with task.editing() as working:
        for call in notes.pop("calls"):
            working.remember_tool_call(structs.asdict(call))
        take_notes(working, **notes)
    return Saved(task.id)


def close_task(memory: Memory, id: str, body: wire.TaskEnd) -> Saved:
    """Record the task's episode, learn from it, and keep its findings and decisions as facts."""
    return Saved(memory.tasks.get(id).close(**structs.asdict(body)).episode.uuid)


def start_run(memory: Memory, body: wire.NewRun) -> wire.RunTurn:
    """Begin to follow a procedure step by step. The run is a task, and can be closed as one."""
    report = guiding.Report(**_fields(wire.Observation, body))
    return _told(guiding.start(memory, body.procedure, body.goal, body.parameters, report))


def take_turn(memory: Memory, id: str, body: wire.Observation) -> wire.RunTurn:
    """Report what came of the last step of a guided run, and get the next."""
    return _told(guiding.advance(memory, id, guiding.Report(**structs.asdict(body))))


def _told(turn: guiding.GuidedTurn) -> wire.RunTurn:
    decision = turn.decision
    due = [each for each in turn.graph.actions() if each.id == decision.node]
    return wire.RunTurn(
        *(turn.run, turn.offer, decision.kind, decision.action, decision.name),
        *(decision.parameters, decision.reason),
        irreversible=decision.kind == "act" and any(each.irreversible for each in due),
    )


def _fields(kind: type[Any], value: object) -> dict[str, Any]:
    return {name: getattr(value, name) for name in kind.__struct_fields__}


OPERATIONS = [
    Operation("GET", "/v1/tasks", list_tasks),
    Operation("POST", "/v1/tasks", open_task, "write", keyed=True),
    Operation("GET", "/v1/tasks/{id}", get_task),
    Operation("PATCH", "/v1/tasks/{id}", note_task, "write", keyed=True),
    Operation("POST", "/v1/tasks/{id}/advice", advise_task, "write"),
    Operation("POST", "/v1/tasks/{id}/close", close_task, "write", keyed=True),
    # Not keyed: their answers hold text, which a receipt may not.
    Operation("POST", "/v1/runs", start_run, "write"),
    Operation("POST", "/v1/runs/{id}/turns", take_turn, "write"),
]
