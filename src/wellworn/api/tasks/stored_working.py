"""A task's working memory in the store: each change loads, applies and saves in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from uuid import UUID

from wellworn.errors import ConflictError
from wellworn.learn import excerpts
from wellworn.model.episode import Episode, Step
from wellworn.model.ids import short_id
from wellworn.model.instant import now
from wellworn.model.task import TaskRecord, step_of
from wellworn.model.working import ToolCall, WorkingMemory
from wellworn.model.working.memory import JournalEntry, Recorder
from wellworn.session import Session
from wellworn.steps import files
from wellworn.store import tasks
from wellworn.store.dialect import Transaction

_CHANGES = ("remember_", "resolve_", "add_", "complete_")


def still_open(session: Session, tx: Transaction, task_id: UUID) -> TaskRecord:
    record = tasks.get(tx, session.scope, task_id)
    if record.status != "open":
        raise ConflictError(
            f"the task {short_id(task_id)} is closed; only its outcome can still be set"
        )
    return record


@contextmanager
def editing(session: Session, task_id: UUID, *, freely: bool) -> Iterator[WorkingMemory]:
    """`freely` says that fields may be assigned, which bypasses the redaction in the methods."""
    with session.write() as tx:
        record = still_open(session, tx, task_id)
        journal: list[JournalEntry] = []
        record.working._recorder = Recorder(session.resources.redactor, journal)
        try:
            yield record.working
        finally:
            del record.working._recorder
        if still_open(session, tx, task_id).updated_at != record.updated_at:
            raise ConflictError(
                "inside `editing()`, change the value that it gives, not `.working`"
            )
        if freely:
            record.working = session.clean_value(record.working)
        record.updated_at = now()
        tasks.put(tx, session.scope, record)
        notes = [_kept(note) if isinstance(note, ToolCall) else note for note in journal]
        tasks.append(tx, session.project, task_id, notes)


def _kept(call: ToolCall) -> Step:
    step = step_of(call)
    kept = excerpts.trimmed(Episode("", (step,), id=call.id)).steps[0]
    # Which values of a tool's answer later calls will use is not known until the task closes.
    is_data = step.observation.startswith(("{", "[")) and len(step.observation) <= excerpts.MAX_JSON
    if is_data and not (files.is_shell(step) or files.is_file_tool(step)):
        return Step(kept.action, kept.input, kept.ok, step.observation)
    return kept


class View:
    """Stands in for the `WorkingMemory` of a task, and holds no copy that could go stale."""

    _session: Session
    _task_id: UUID

    def __init__(self, session: Session, task_id: UUID) -> None:
        vars(self).update(_session=session, _task_id=task_id)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if not name.startswith(_CHANGES):
            return getattr(self._loaded(), name)
        method = getattr(WorkingMemory, name)

        @wraps(method)
        def stored(*arguments: object, **options: object) -> object:
            with editing(self._session, self._task_id, freely=False) as working:
                return method(working, *arguments, **options)

        return stored

    def __setattr__(self, name: str, value: object) -> None:
        if name not in WorkingMemory.__dataclass_fields__:
            raise AttributeError(f"a working memory has no field {name!r}")
        with editing(self._session, self._task_id, freely=True) as working:
            setattr(working, name, value)

    def __dir__(self) -> list[str]:
        return dir(WorkingMemory())

    def __eq__(self, other: object) -> bool:
        return self._loaded() == (other._loaded() if isinstance(other, View) else other)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain value."""
        return WorkingMemory.from_wire, (self._loaded().to_wire(),)

    def __repr__(self) -> str:
        return repr(self._loaded())

    def _loaded(self) -> WorkingMemory:
        with self._session.read() as tx:
            return tasks.get(tx, self._session.scope, self._task_id).working
