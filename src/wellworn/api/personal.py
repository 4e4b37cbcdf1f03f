"""What is written on a subject's behalf and shared with all holds none of their values."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

from wellworn.api.session import Session
from wellworn.model.codec import to_builtins
from wellworn.model.episode import Episode
from wellworn.model.personal import PersonalValues
from wellworn.model.task import TaskRecord
from wellworn.store import episodes, facts, tasks

T = TypeVar("T")

_RECENT = 10  # what an agent writes is about the work in hand or just done
_NOT_PROSE = ("name", "kind", "complexity", "tool_hint")


def shareable(session: Session, data: T, *in_hand: Episode) -> T:
    """JSON data with placeholders for the subject's values; with no subject, the data itself."""
    scope = session.scope
    if not scope.subject:
        return data
    with session.read() as tx:
        working_on = tasks.listed(tx, scope, status="open", limit=_RECENT)
        recent = episodes.select(tx, scope, "1 = 1 ORDER BY at DESC LIMIT ?", [_RECENT])
        known = [*in_hand, *_as_episodes(working_on), *recent]
        values = PersonalValues(scope.subject, facts.current(tx, scope), known)
    # Secrets first: a placeholder in the middle of one would hide the rest of it from redaction.
    return cast("T", _without(values, session.resources.redactor.data(to_builtins(data))))


def _as_episodes(records: Sequence[TaskRecord]) -> list[Episode]:
    return [Episode(record.goal, ()) for record in records]


def _without(values: PersonalValues, data: Any) -> Any:
    if isinstance(data, dict):
        return {k: item if k in _NOT_PROSE else _without(values, item) for k, item in data.items()}
    if isinstance(data, list):
        return [_without(values, item) for item in data]
    return values.removed_from(data) if isinstance(data, str) else data
