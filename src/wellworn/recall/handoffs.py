"""The handoffs of stored tasks."""

from __future__ import annotations

from collections.abc import Sequence
from uuid import UUID

from wellworn.model.advice import Handoff
from wellworn.model.episode import Step
from wellworn.model.scope import Scope
from wellworn.model.task import TaskRecord
from wellworn.model.working.handoff import DEFAULT_BUDGET, SMALLEST_BUDGET, handoff
from wellworn.steps.files import did_edit, edited_files
from wellworn.store import tasks
from wellworn.store.dialect import Transaction


def handoffs(
    tx: Transaction, scope: Scope, ids: Sequence[UUID], budget: int
) -> dict[UUID, Handoff]:
    """The handoff of each of these tasks that the scope may see, by id."""
    budget = min(max(budget, SMALLEST_BUDGET), DEFAULT_BUDGET)
    return {
        task.id: Handoff(
            task.id, task.goal, task_handoff(tx, scope.project, task, budget), task.updated_at
        )
        for task in filter(None, (tasks.stored(tx, scope, each) for each in ids))
    }


def task_handoff(tx: Transaction, project: str, task: TaskRecord, budget: int) -> str:
    steps = tasks.journal(tx, project, task.id, Step)
    changed = [path for step in steps if did_edit(step) for path in edited_files(step)]
    return handoff(task.working, task.goal, budget, tasks.evicted(tx, project, task.id), changed)
