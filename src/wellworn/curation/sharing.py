"""Giving a subject's own lesson to the whole project, without the subject's values."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from wellworn.learn.calls import scalars
from wellworn.lessons.content import Content, FixContent
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.lesson import require_unheld
from wellworn.model.personal import PersonalValues
from wellworn.model.procedure import Procedure
from wellworn.model.task import TaskRecord, goal_from_steps, goal_from_task
from wellworn.session import Session
from wellworn.steps.errors.lines import MAX_LINE
from wellworn.store import episodes, facts, fixes, procedures, tasks, versions
from wellworn.store.dialect import Transaction

T = TypeVar("T")

_RECENT = 10  # what an agent writes is about the work in hand or just done
_NOT_PROSE = ("name", "kind", "complexity", "tool_hint")


def shareable(session: Session, data: T, *in_hand: Episode, public: object = None) -> T:
    """JSON data with placeholders for the subject's values, but in texts that `public` has."""
    scope, shared = (
        session.scope,
        {each for each in scalars(to_builtins(public)) if isinstance(each, str)},
    )
    with session.read() as tx:
        working_on = tasks.listed(tx, scope, status="open", limit=_RECENT)
        recent = episodes.select(tx, scope, "1 = 1 ORDER BY at DESC LIMIT ?", [_RECENT])
        known = [*in_hand, *_as_episodes(working_on), *recent]
        values = PersonalValues(scope.subject, facts.current(tx, scope), known)
    return cast("T", _without(values, shared, to_builtins(data)))


def _as_episodes(records: Sequence[TaskRecord]) -> list[Episode]:
    return [Episode(record.goal, ()) for record in records]


def _without(values: PersonalValues, shared: set[str], data: Any) -> Any:
    if isinstance(data, dict):
        return {
            k: item if k in _NOT_PROSE else _without(values, shared, item)
            for k, item in data.items()
        }
    if isinstance(data, list | tuple):
        return [_without(values, shared, item) for item in data]
    return values.removed_from(data) if isinstance(data, str) and data not in shared else data


def share_procedure(
    session: Session, tx: Transaction, own: Procedure, add: Callable[[Procedure], Procedure]
) -> Procedure:
    """The shared one: a new version of the one that `own` stood in for, or what `add` saved."""
    project = session.project
    require_unheld(own)
    original = own.replaces and procedures.stored(tx, project, own.replaces)
    original = original or procedures.stored_by_name(tx, project, own.name)
    content = Content.of(own)
    for task in filter(None, (tasks.stored(tx, session.scope, e) for e in own.source_episodes)):
        if own.goal == goal_from_task(task):
            content = replace(content, goal=goal_from_steps([s.action for s in own.steps]))
    runs = episodes.get_many(tx, session.scope, own.source_episodes).values()
    public = Content.of(original) if original else None
    told = shareable(session, to_builtins(content), *runs, public=public)
    content = from_data(Content, told, "the procedure").checked("the procedure")
    versions.delete(tx, project, own)
    if original and not original.is_global:
        return versions.revise(tx, session.for_subject("").scope, original, content, "shared")
    new = Procedure(id=own.id, goal=content.goal, source_episodes=own.source_episodes)
    return add(content.applied_to(new))


def share_fix(session: Session, tx: Transaction, own: Fix, add: Callable[..., Fix]) -> Fix:
    """The shared one, as for a procedure. `add` takes the arguments of `Fixes.add`."""
    require_unheld(own)
    original = own.replaces and fixes.get(tx, session.project, own.replaces)
    public = FixContent.of(original) if original else None
    told = shareable(session, to_builtins(FixContent.of(own)), public=public)
    content = from_data(FixContent, told, "the fix")
    versions.delete(tx, session.project, own)
    if original:
        return versions.revise(tx, session.for_subject("").scope, original, content, "shared")
    command, tool = shareable(session, [own.command, own.tool])
    error = content.error[:MAX_LINE]  # a placeholder can be longer than its value
    return add(error, content.changes[0].new, command=command, tool=tool)
