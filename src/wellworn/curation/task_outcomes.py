"""What a closed task left behind, and how that follows a later outcome."""

from dataclasses import replace
from uuid import UUID

from wellworn.curation.facts import set_current
from wellworn.lessons.content import Content
from wellworn.model.episode import Outcome
from wellworn.model.procedure import Procedure
from wellworn.model.task import TaskRecord, source_of
from wellworn.session import Session
from wellworn.store import facts, procedures, standings, tasks, versions
from wellworn.store.dialect import Transaction

FAILED_REASON = "the task in which it was used failed"


def follow_outcome(session: Session, tx: Transaction, task_id: UUID, outcome: Outcome) -> None:
    """Bring what a closed task left behind into line with an outcome that was set later."""
    scope = session.scope
    task = tasks.stored(tx, scope, task_id)
    if task is None or task.outcome == outcome:
        return
    failed_before, task.outcome = task.outcome == "failure", outcome
    tasks.put(tx, scope, task)
    if failed_before == (outcome == "failure"):
        return
    for fact in facts.current(tx, scope):
        if fact.task_id == task.id:
            set_current(tx, scope, replace(fact, source=source_of(task)))
    if method := own_method(session, tx, task):
        marked = replace(method, reason="" if failed_before else FAILED_REASON)
        content = replace(Content.of(method), kind="method" if failed_before else "caution")
        versions.revise(
            tx,
            session.for_subject(method.subject).scope,
            marked,
            content,
            f"its task's outcome was set to {outcome}",
        )


def own_method(session: Session, tx: Transaction, task: TaskRecord) -> Procedure | None:
    """The method that a task left, until someone rewrites it, saves it again or gains by it."""
    method = task.method and procedures.stored(tx, session.project, task.method)
    if not method or method.is_global:
        return None
    standing = standings.get(tx, session.project, method.id)
    first = versions.stored(tx, session.project, method)[0].content
    untouched = (first.goal, first.steps) == (method.goal, method.steps)
    return method if untouched and not (standing.saved_again or standing.successes) else None
