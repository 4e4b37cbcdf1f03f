"""Tasks with their working memories and journals, each private to its subject or person."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from wellworn.errors import ConflictError
from wellworn.model.codec import to_json
from wellworn.model.episode import Step
from wellworn.model.instant import sortable_time
from wellworn.model.scope import Scope
from wellworn.model.search import Document
from wellworn.model.task import TaskRecord, WholeTask
from wellworn.model.working.items import Decision, Finding
from wellworn.store import forgotten, search
from wellworn.store.bodies import read_body
from wellworn.store.dialect import NO_LIMIT, Transaction
from wellworn.store.lookup import find_id
from wellworn.store.privacy import visible_rows
from wellworn.store.search import uses

Noted = TypeVar("Noted", Step, Decision, Finding)
_KINDS = {Step: "step", Decision: "decision", Finding: "finding"}


def _select(
    tx: Transaction, scope: Scope, where: str, parameters: Sequence[object]
) -> list[TaskRecord]:
    whose, values = visible_rows(scope, "tasks")
    rows = tx.rows(f"SELECT body FROM tasks WHERE {whose} AND {where}", [*values, *parameters])
    return [read_body(TaskRecord, body, "a stored task") for (body,) in rows]


def get(tx: Transaction, scope: Scope, wanted: UUID | str) -> TaskRecord:
    task_id = find_id(tx, "tasks", "task", scope, wanted, private=True)
    return _select(tx, scope, "id = ?", [str(task_id)])[0]


def stored(tx: Transaction, scope: Scope, task_id: UUID) -> TaskRecord | None:
    return next(iter(_select(tx, scope, "id = ?", [str(task_id)])), None)


def open_by_key(tx: Transaction, scope: Scope, key: str) -> TaskRecord | None:
    where = "status = 'open' AND key <> '' AND key = ? AND person = ?"
    return next(iter(_select(tx, scope, where, [key, scope.person])), None)


def listed(
    tx: Transaction,
    scope: Scope,
    *,
    status: str | None = None,
    unchanged_since: datetime | None = None,
    limit: int | None = None,
) -> list[TaskRecord]:
    """The latest changed first."""
    tests = {
        "status = ?": status,
        "updated_at <= ?": unchanged_since and sortable_time(unchanged_since),
    }
    given = {test: value for test, value in tests.items() if value}
    where = f"{' AND '.join(given) or '1 = 1'} ORDER BY updated_at DESC, id LIMIT ?"
    return _select(tx, scope, where, [*given.values(), NO_LIMIT if limit is None else limit])


def put(tx: Transaction, scope: Scope, task: TaskRecord) -> None:
    written = tx.run(
        """INSERT INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (project, id) DO UPDATE
        SET key = excluded.key, status = excluded.status, updated_at = excluded.updated_at,
            body = excluded.body, person = excluded.person
        WHERE tasks.subject = excluded.subject""",
        [
            *(scope.project, str(task.id), scope.subject, task.key, task.status),
            *(sortable_time(task.updated_at), to_json(task), scope.of_person(task.added_by).person),
        ],
    )
    if not written:
        raise ConflictError(f"the task {task.id} belongs to another subject")
    if task.status == "open" and task.run is None:
        search.put(tx, scope.of_person(task.added_by), Document("task", task.id, task.goal))
    else:
        search.remove(tx, scope.project, "task", task.id)


def delete(tx: Transaction, project: str, task: TaskRecord) -> None:
    tx.run("DELETE FROM tasks WHERE project = ? AND id = ?", [project, str(task.id)])
    tx.run("DELETE FROM task_journal WHERE project = ? AND task_id = ?", [project, str(task.id)])
    search.remove(tx, project, "task", task.id)
    # Its offers keep their votes, but not the goal that they answered.
    uses.erase_of_offers(tx, project, task.offers)
    made = [(project, str(offer_id)) for offer_id in task.offers]
    tx.run_many(
        """UPDATE standings SET reason = '' WHERE (project, item_id, reason) IN
        (SELECT project, item_id, reason FROM offers WHERE project = ? AND id = ?)""",
        made,
    )
    tx.run_many("UPDATE offers SET query = '', reason = '' WHERE project = ? AND id = ?", made)


def append(
    tx: Transaction, project: str, task_id: UUID, notes: Iterable[Step | Decision | Finding]
) -> None:
    tx.run_many(
        """INSERT INTO task_journal SELECT ?, ?, ?, COALESCE(MAX(number), 0) + 1, ?
        FROM task_journal WHERE project = ? AND task_id = ? AND kind = ?""",
        [
            (*(key := (project, str(task_id), _KINDS[type(note)])), to_json(note), *key)
            for note in notes
        ],
    )


def journal(tx: Transaction, project: str, task_id: UUID, kind: type[Noted]) -> list[Noted]:
    rows = tx.rows(
        "SELECT body FROM task_journal WHERE project = ? AND task_id = ? AND kind = ? "
        "ORDER BY number",
        [project, str(task_id), _KINDS[kind]],
    )
    return [read_body(kind, body, "a task's journal") for (body,) in rows]


def evicted(tx: Transaction, project: str, task_id: UUID) -> list[Decision | Finding]:
    """The decisions and findings that were evicted from the task's working memory."""
    return [*journal(tx, project, task_id, Decision), *journal(tx, project, task_id, Finding)]


def delete_steps(tx: Transaction, project: str, task_id: UUID) -> None:
    sql = "DELETE FROM task_journal WHERE project = ? AND task_id = ? AND kind = ?"
    tx.run(sql, [project, str(task_id), _KINDS[Step]])


def every(tx: Transaction, scope: Scope) -> Iterator[WholeTask]:
    """The longest unchanged first."""
    for task in reversed(listed(tx, scope)):
        whose = (tx, scope.project, task.id)
        yield WholeTask(
            task, journal(*whose, Step), journal(*whose, Decision), journal(*whose, Finding)
        )


def restore(tx: Transaction, scope: Scope, whole: WholeTask) -> bool:
    """Import a task, unless it was forgotten or the stored one is closed or newer."""
    task, known = whole.task, stored(tx, scope, whole.task.id)
    if forgotten.contains(tx, scope.project, task.id):
        return False
    if known and (known.status == "closed" or known.updated_at >= task.updated_at):
        return False
    holder = open_by_key(tx, scope.of_person(task.added_by), task.key)
    taken = task.status == "open" and holder is not None and holder.id != task.id
    put(tx, scope, replace(task, key="") if taken else task)
    tx.run(
        "DELETE FROM task_journal WHERE project = ? AND task_id = ?", [scope.project, str(task.id)]
    )
    notes: list[Step | Decision | Finding] = [
        *whole.steps,
        *whole.earlier_decisions,
        *whole.earlier_findings,
    ]
    append(tx, scope.project, task.id, notes)
    return True
