"""`memory.tasks`"""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, Literal, cast
from uuid import UUID

from wellworn.api.recalling import recall
from wellworn.api.tasks import stored_working
from wellworn.api.tasks.closing import close
from wellworn.errors import InputError
from wellworn.maintenance.erasing import erase_episodes
from wellworn.model.advice import Advice
from wellworn.model.advice import Handoff as Handoff
from wellworn.model.arguments import checked_choice, checked_limit, invalid_argument
from wellworn.model.episode import Outcome
from wellworn.model.episode import Step as Step
from wellworn.model.ids import short_id
from wellworn.model.instant import now
from wellworn.model.scope import MAX_NAME_CHARACTERS
from wellworn.model.scope import Scope as Scope
from wellworn.model.task import MAX_GOAL_CHARACTERS, Closing, TaskRecord
from wellworn.model.working import WorkingMemory
from wellworn.model.working.handoff import DEFAULT_BUDGET
from wellworn.model.working.handoff import SMALLEST_BUDGET as SMALLEST_BUDGET
from wellworn.model.working.handoff import handoff as handoff
from wellworn.recall.handoffs import task_handoff
from wellworn.session import Session
from wellworn.store import tasks
from wellworn.store.dialect import Transaction as Transaction
from wellworn.text.frame import without_advice
from wellworn.text.plain import head_and_tail, one_line

ABANDONED_AFTER = timedelta(hours=1)


class Task:
    """A handle on a stored task. Any number of threads and processes may hold one at once."""

    id: UUID
    goal: str
    key: str
    opened_at: datetime

    def __init__(self, session: Session, record: TaskRecord) -> None:
        self._session = session
        self._advice: Advice | None = None
        self.id, self.goal, self.key = record.id, record.goal, record.key
        self.opened_at = record.opened_at

    def __repr__(self) -> str:
        return f"<Task {short_id(self.id)} {one_line(self.goal, 60)!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def status(self) -> Literal["open", "closed"]:
        return self._record().status

    @property
    def outcome(self) -> Outcome:
        return self._record().outcome

    @property
    def updated_at(self) -> datetime:
        return self._record().updated_at

    @property
    def offer_ids(self) -> list[UUID]:
        """The ids of the offers made for this task, which `close` takes ratings for."""
        return self._record().offers

    @property
    def advice(self) -> Advice:
        """What memory holds for the goal. A resumed task recalls it when it is first read."""
        return self._recall() if self._advice is None else self._advice

    @property
    def working(self) -> WorkingMemory:
        """Reads show what is stored now; a change by a method is stored when the call returns."""
        return cast("WorkingMemory", stored_working.View(self._session, self.id))

    @contextmanager
    def editing(self) -> Iterator[WorkingMemory]:
        """Make several changes in one transaction: all are stored at the block's end, or none."""
        with stored_working.editing(self._session, self.id, freely=True) as working:
            yield working

    def handoff(self, *, budget: int = DEFAULT_BUDGET) -> str:
        """A brief of at most `budget` tokens, from which a fresh agent can carry on."""
        with self._session.read() as tx:
            record = tasks.get(tx, self._session.scope, self.id)
            return task_handoff(tx, self._session.project, record, budget)

    def close(
        self,
        outcome: Outcome = "unknown",
        *,
        result: str = "",
        ratings: Mapping[Any, bool] | None = None,
        method: Sequence[str] | Mapping[str, Any] | None = None,
    ) -> Closing:
        """Record the episode, learn from it, and promote the decisions and stated findings.

        `ratings` says by offer id what helped. `method` is a list of steps, or the arguments of
        `procedures.add`; after a failure it is saved as a caution.
        """
        return close(self._session, self.id, outcome, result, ratings or {}, method)

    def _record(self) -> TaskRecord:
        with self._session.read() as tx:
            return tasks.get(tx, self._session.scope, self.id)

    def _recall(self) -> Advice:
        advice = self._advice = recall(self._session, self.goal, leave_out=[self.id])
        if offered := [offer.id for offer in advice.offers]:
            with self._session.write() as tx:
                record = tasks.get(tx, self._session.scope, self.id)
                record.offers += offered
                tasks.put(tx, self._session.scope, record)
        return advice


class Tasks:
    """The work in hand. An `id` is a whole id or the start of one."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def open(self, goal: str, *, key: str = "", recall: bool = True) -> Task:
        """Start a task, and recall the advice for it.

        `key` is your own name for it, such as a conversation's id: while a task is open under that
        key, that task is returned and none is started.
        """
        goal = without_advice(self._session.clean(goal, "a task's goal")).strip()
        key = self._key(key)
        if not goal:
            raise InputError("a task needs a goal")
        with self._session.write() as tx:
            record = tasks.open_by_key(tx, self._session.scope, key)
            if record is None:
                kept = head_and_tail(goal, MAX_GOAL_CHARACTERS)
                record = TaskRecord(goal=kept, key=key, added_by=self._session.scope.actor)
                record.working.active_task_id = str(record.id)
                record.working.remember_user_goal(goal)
                tasks.put(tx, self._session.scope, record)
        task = Task(self._session, record)
        if recall:
            task._recall()
        return task

    def get(self, id: UUID | str) -> Task:
        """A task by its id, in any process: this is how one is resumed."""
        with self._session.read() as tx:
            return Task(self._session, tasks.get(tx, self._session.scope, id))

    def by_key(self, key: str) -> Task | None:
        """The task that is open under this key, if there is one."""
        with self._session.read() as tx:
            record = tasks.open_by_key(tx, self._session.scope, self._key(key))
        return Task(self._session, record) if record else None

    def list(
        self, *, status: Literal["open", "closed"] | None = "open", limit: int | None = None
    ) -> builtins.list[Task]:
        """The latest changed first. `status=None` gives both kinds."""
        checked_choice(status, "status", ("open", "closed", None))
        return self._listed(status=status, limit=checked_limit(limit))

    def abandoned(self, *, idle: timedelta = ABANDONED_AFTER) -> builtins.list[Task]:
        """The open tasks that nobody has changed for so long."""
        if not isinstance(idle, timedelta) or not timedelta(0) <= idle <= timedelta(days=36_500):
            raise invalid_argument("idle", "a timedelta between 0 and 100 years", idle)
        return self._listed(status="open", unchanged_since=now() - idle)

    def forget(self, id: UUID | str) -> None:
        """Erase a task for good, with its episode and what was learned or promoted from it."""
        with self._session.write(embed=True, erase=True, own=True) as tx:
            erase_episodes(self._session, tx, [tasks.get(tx, self._session.scope, id).id])

    def _listed(self, **filters: Any) -> builtins.list[Task]:
        with self._session.read() as tx:
            records = tasks.listed(tx, self._session.scope, **filters)
        return [Task(self._session, record) for record in records]

    def _key(self, key: str) -> str:
        # Not redacted: two keys that looked like secrets would become one.
        if not isinstance(key, str) or not key.isprintable() or len(key) > MAX_NAME_CHARACTERS:
            raise InputError(
                f"a task's key is one line of at most {MAX_NAME_CHARACTERS} characters"
            )
        return key
