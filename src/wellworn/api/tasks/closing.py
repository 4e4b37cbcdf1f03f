"""Closing a task: its episode, its ratings, its method, and what it promotes to facts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from wellworn.api.procedures import Procedures
from wellworn.api.tasks.stored_working import still_open
from wellworn.curation import ratings
from wellworn.curation.facts import set_current
from wellworn.curation.task_outcomes import FAILED_REASON
from wellworn.errors import InputError
from wellworn.ingest import updating
from wellworn.ingest.admission import redact_and_trim
from wellworn.lessons.content import Content
from wellworn.model.episode import Episode, Outcome, Step, checked_outcome, with_stated_outcome
from wellworn.model.instant import now
from wellworn.model.procedure import Procedure
from wellworn.model.task import Closing, TaskRecord, goal_from_steps, goal_from_task, promoted_facts
from wellworn.session import Session
from wellworn.store import episodes, procedures, tasks
from wellworn.store.dialect import Transaction


def close(
    session: Session,
    task_id: UUID,
    outcome: Outcome,
    result: str,
    rated: Mapping[Any, bool],
    method: Sequence[str] | Mapping[str, Any] | None,
) -> Closing:
    """All of it is stored, or none of it and the task stays open."""
    scope, result = session.scope, session.clean(result, "the result")
    if not isinstance(rated, Mapping):
        raise InputError("ratings must map the ids of offers to True or False")
    with session.write(embed=True) as tx:
        task = still_open(session, tx, task_id)
        task.status, task.outcome, task.updated_at = "closed", checked_outcome(outcome), now()
        task.run = None
        for offer_id, helped in rated.items():
            ratings.rate(session, offer_id, helped)
        whole = _episode(task, tasks.journal(tx, scope.project, task.id, Step), result)
        procedure = _save_method(session, tx, task, method) if method else None
        episode = episodes.put(tx, scope, replace(redact_and_trim(session, whole), uuid=task.id))
        updating.learn_from(session, tx, [episode])
        earlier = tasks.evicted(tx, scope.project, task.id)
        kept = [set_current(tx, scope, f) for f in promoted_facts(task, earlier, scope)]
        tasks.put(tx, scope, task)
        tasks.delete_steps(tx, scope.project, task.id)
    return Closing(episode, procedure, kept)


def _episode(task: TaskRecord, steps: list[Step], result: str) -> Episode:
    if steps:
        steps[0] = replace(steps[0], offers=tuple(map(str, task.offers)))
    summaries = [e.summary for e in task.working.timeline if e.kind == "assistant_summary"]
    episode = Episode(
        task.goal,
        tuple(steps),
        id=str(task.id),
        at=task.opened_at,
        result=result or next(reversed(summaries), ""),
        conversation=task.key,
        source="task",
    )
    return with_stated_outcome(episode, task.outcome)


def _save_method(
    session: Session,
    tx: Transaction,
    task: TaskRecord,
    method: Sequence[str] | Mapping[str, Any],
) -> Procedure:
    steps = [*filter(str.strip, method.splitlines())] if isinstance(method, str) else method
    given = dict(steps) if isinstance(steps, Mapping) else {"steps": steps}
    if session.scope.person and not given.get("goal"):  # the task's is in the person's words
        told = Content.parse({**given, "goal": "-"}, "the method").steps
        given["goal"] = goal_from_steps([step.action for step in told])
    given.setdefault("goal", goal_from_task(task))
    if task.outcome == "failure":
        given["kind"] = "caution"
    group = Procedures(session)
    saved_at = now()
    [saved] = group.add_many([given])
    if saved.created_at >= saved_at:  # else it was known already, and is not this task's own
        task.method = saved.id
        stored = procedures.find(tx, session.project, saved.id)
        reason = FAILED_REASON if task.outcome == "failure" else ""
        procedures.put(
            tx, session.project, replace(stored, source_episodes=[task.id], reason=reason)
        )
    return group.get(saved.id)
