"""The tools for the work in hand: a task's working memory, and a guided run."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, ClassVar

from wellworn.api.memory import Memory
from wellworn.errors import InputError, NotFoundError
from wellworn.interfaces.mcp.tool import Answer, Tool
from wellworn.interfaces.notes import take_notes
from wellworn.model.episode import Outcome
from wellworn.model.ids import short_id
from wellworn.text.frame import frame, offer_tag
from wellworn.text.plain import counted, one_line

if TYPE_CHECKING:
    from wellworn.api import guiding

_LISTED_TASKS = 10
_LIST_TASKS = "wellworn_task with no arguments lists the open tasks."


class Task(Tool):
    """Notes that outlast the context. goal opens a task, id resumes one, neither lists them.
    done: finished blockers or next actions."""

    if_not_found: ClassVar[str] = _LIST_TASKS

    id: str = ""
    goal: str = ""
    findings: list[str] | None = None
    decisions: list[str] | None = None
    blockers: list[str] | None = None
    next: list[str] | None = None
    done: list[str] | None = None

    def call(self, memory: Memory) -> Answer:
        kinds = ("findings", "decisions", "blockers", "next", "done")
        notes = {kind: getattr(self, kind) for kind in kinds}
        has_notes = any(notes.values())
        if not (self.id or self.goal):
            if has_notes:
                raise InputError(f"give the task's id, or a goal to open one. {_LIST_TASKS}")
            return _open_tasks(memory)
        tasks = memory.tasks
        with memory.transaction() if has_notes else nullcontext():  # all of it, or none
            task = tasks.get(self.id) if self.id else tasks.open(self.goal, recall=False)
            if has_notes:
                with task.editing() as working:
                    take_notes(working, **notes)
        text = f"Task {short_id(task.id)} is {task.status}.\n{frame(task.handoff())}"
        return {"text": text, "task": short_id(task.id)}


def _open_tasks(memory: Memory) -> Answer:
    found = memory.tasks.list(limit=_LISTED_TASKS)
    lines = "\n".join(f"{short_id(task.id)}: {one_line(task.goal, 200)}" for task in found)
    return {"text": frame(lines) or "No task is open.", "tasks": [short_id(t.id) for t in found]}


class Close(Tool):
    """Close a task. Its findings and decisions become facts."""

    if_not_found: ClassVar[str] = _LIST_TASKS

    id: str
    outcome: Outcome
    result: str = ""

    def call(self, memory: Memory) -> Answer:
        # No steps come this way. They are in the transcript, which stays their only source.
        left = memory.tasks.get(self.id).close(self.outcome, result=self.result)
        text = f"Closed; {counted(len(left.facts), 'fact')} kept."
        return {"text": text, "facts": len(left.facts)}


class Guide(Tool):
    """Follow a procedure. Start with its id; after each step pass run and what you
    see. state: readings by "object.property". did: what you did instead. seconds: since start."""

    if_not_found: ClassVar[str] = "To start a run, pass as id an offer's id from wellworn_recall."

    id: str = ""
    goal: str = ""
    run: str = ""
    observation: str = ""
    state: dict[str, Any] | None = None
    ok: bool | None = None
    did: str = ""
    seconds: float | None = None
    parameters: dict[str, Any] | None = None

    def call(self, memory: Memory) -> Answer:
        from wellworn.api import guiding  # late, so that the tools are listed quickly

        if not (self.id or self.run):
            raise NotFoundError("give id to start a run, or run to go on with one")
        if self.seconds is not None and not 0 <= self.seconds < float("inf"):
            raise InputError(f"seconds must be 0 or more, not {self.seconds}")
        report = guiding.Report(
            observation=self.observation,
            state=self.state or {},
            ok=self.ok,
            did=self.did,
            seconds=self.seconds,
        )
        if self.run:
            return _answer_for(guiding.advance(memory, self.run, report))
        return _answer_for(guiding.start(memory, self.id, self.goal, self.parameters or {}, report))


def _answer_for(turn: guiding.GuidedTurn) -> Answer:
    decision, run = turn.decision, short_id(turn.run)
    step = {
        "act": f"Next: {decision.action}",
        "verify": f"Answer with observation: {decision.action} {decision.reason}"
        if decision.parameters
        else f"Check, and answer with ok or state: {decision.action}",
        "done": "Done.",
        "lost": f"Lost. {decision.reason} Report more of what you see, or close the run as a task.",
    }[decision.kind]
    lines = [f"Run {run} {offer_tag(turn.offer)}", step]
    if decision.kind == "act":
        lines += _details(turn)
    answer = {"text": frame("\n".join(lines)), "run": run, "kind": decision.kind}
    return answer | {"action": decision.action, "parameters": decision.parameters}


def _details(turn: guiding.GuidedTurn) -> list[str]:
    from wellworn.graph.guide.explaining import what_to_look_for

    decision, lines = turn.decision, []
    for action in turn.graph.actions():
        if action.id == decision.node:
            lines += ["This cannot be undone."] if action.irreversible else []
            lines += [action.note] if action.note else []
    return [*lines, what_to_look_for(decision.awaiting)] if decision.awaiting else lines
