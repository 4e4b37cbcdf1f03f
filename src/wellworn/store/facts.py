"""Facts with their earlier values, each private to its subject. Only the current is searched."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.fact import Fact, fact_document, fact_id
from wellworn.model.instant import sortable_time
from wellworn.model.scope import Scope
from wellworn.store import forgotten, injections, search
from wellworn.store.bodies import read_body
from wellworn.store.dialect import Transaction, batches, placeholders
from wellworn.store.privacy import visible_rows


def _select(tx: Transaction, scope: Scope, where: str, parameters: Sequence[object]) -> list[Fact]:
    whose, values = visible_rows(scope, "facts")
    return matching(tx, f"{whose} AND {where}", [*values, *parameters])


def matching(tx: Transaction, where: str, parameters: Sequence[object]) -> list[Fact]:
    """The values that meet the condition, which must say whose they are."""
    rows = tx.rows(f"SELECT body FROM facts WHERE {where}", parameters)
    return [read_body(Fact, body, "a stored fact") for (body,) in rows]


def get_many(tx: Transaction, scope: Scope, ids: Iterable[UUID]) -> dict[UUID, Fact]:
    """The current values."""
    return {
        fact.id: fact
        for batch in batches(map(str, ids))
        for fact in _select(tx, scope, f"is_current = 1 AND id IN ({placeholders(batch)})", batch)
    }


def current(tx: Transaction, scope: Scope) -> list[Fact]:
    """Oldest first."""
    return _select(tx, scope, "is_current = 1 ORDER BY since, id", [])


def personal(tx: Transaction, scope: Scope) -> list[Fact]:
    """The current values that came from a person's tasks."""
    return _select(tx, scope, "is_current = 1 AND person <> '' ORDER BY since, id", [])


def history(tx: Transaction, scope: Scope, id: UUID) -> list[Fact]:
    """Oldest first, each with the time at which the next took its place."""
    values = _select(tx, scope, "id = ? ORDER BY since", [str(id)])
    pairs = zip_longest(values, values[1:])
    return [replace(fact, until=after.since if after else None) for fact, after in pairs]


def every(tx: Transaction, scope: Scope) -> list[Fact]:
    """Each value that each fact has had, oldest first."""
    return _select(tx, scope, "1 = 1 ORDER BY since, id", [])


def put(tx: Transaction, scope: Scope, fact: Fact) -> bool:
    """Add a value at its place in time. False if the fact already has one from that moment."""
    added = tx.run(
        "INSERT INTO facts VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [
            *(scope.project, str(fact.id), sortable_time(fact.since), scope.subject),
            *(str(fact.task_id or ""), to_json(replace(fact, until=None)), fact.person),
            *(int(fact.pinned), int(fact.shared)),
        ],
    )
    if added:
        _mark_current(tx, scope, fact.id)
    return bool(added)


def restore(tx: Transaction, scope: Scope, fact: Fact) -> bool:
    """Import a value, which may have been another subject's. False if nothing was added."""
    if fact.task_id and forgotten.contains(tx, scope.project, fact.task_id):
        return False
    whose = scope.of_person(fact.person or (fact.added_by if fact.task_id else ""))
    fact = replace(fact, id=fact_id(whose.owner, fact.key), person=whose.person)
    return put(tx, scope, replace(fact, shared=fact.shared and not whose.owner))


def delete(tx: Transaction, scope: Scope, id: UUID) -> None:
    sql = "DELETE FROM facts WHERE project = ? AND subject = ? AND id = ?"
    if tx.run(sql, [scope.project, scope.subject, str(id)]):
        search.remove(tx, scope.project, "fact", id)
        injections.erase_of_item(tx, scope.project, id)


def delete_of_task(tx: Transaction, scope: Scope, task_id: UUID) -> None:
    """Delete the values promoted from a task. What they had superseded holds again."""
    touched = {fact.id for fact in _select(tx, scope, "task_id = ?", [str(task_id)])}
    sql = "DELETE FROM facts WHERE project = ? AND subject = ? AND task_id = ?"
    tx.run(sql, [scope.project, scope.subject, str(task_id)])
    for id in touched:
        injections.erase_of_item(tx, scope.project, id)
        _mark_current(tx, scope, id)


def _mark_current(tx: Transaction, scope: Scope, id: UUID) -> None:
    latest = _select(tx, scope, "id = ? ORDER BY since DESC LIMIT 1", [str(id)])
    if not latest:
        search.remove(tx, scope.project, "fact", id)
        return
    mark = "UPDATE facts SET is_current = ? WHERE project = ? AND subject = ? AND id = ? AND"
    own = [scope.project, scope.subject, str(id)]
    tx.run(f"{mark} is_current = 1", [0, *own])
    tx.run(f"{mark} since = ?", [1, *own, sortable_time(latest[0].since)])
    search.put(tx, scope.of_person(latest[0].person), fact_document(latest[0]))


def visible_by_id(tx: Transaction, scope: Scope, ids: Iterable[UUID]) -> dict[UUID, Fact]:
    """The current facts with these ids that the scope sees, including shared ones."""
    return {
        fact.id: fact
        for batch in batches(map(str, ids))
        for fact in _select_visible(tx, scope, f"id IN ({placeholders(batch)})", batch)
    }


def all_visible(tx: Transaction, scope: Scope) -> list[Fact]:
    """The current facts that the scope sees, including shared ones, oldest first."""
    return _select_visible(tx, scope, "1 = 1", [])


def pinned(tx: Transaction, scope: Scope) -> list[Fact]:
    """Oldest first."""
    return _select_visible(tx, scope, "pinned = 1", [])


def _select_visible(
    tx: Transaction, scope: Scope, where: str, parameters: Sequence[object]
) -> list[Fact]:
    """The matching facts, oldest first. A subject's own replaces a shared one with its key."""
    whose, values = visible_rows(scope, "facts")
    where = f"is_current = 1 AND {where}"
    found = matching(tx, f"{whose} AND {where}", [*values, *parameters])
    if scope.subject:
        everyones = "project = ? AND subject = '' AND shared = 1"
        shared = matching(tx, f"{everyones} AND {where}", [scope.project, *parameters])
        rivals = {fact_id(scope.subject, fact.key): fact for fact in shared}
        for own in get_many(tx, scope, rivals):
            del rivals[own]
        found += rivals.values()
    return sorted(found, key=lambda fact: (fact.since, fact.id))
