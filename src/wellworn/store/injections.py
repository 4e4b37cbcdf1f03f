"""The log of injected text. It belongs to the project's own scope: hooks serve no subject.

A text may draw on hundreds of episodes, and mostly on the same as the last one. So an item's
sources are kept once, with the span of time in which it was told, and not with each text.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING
from uuid import UUID

from wellworn.model.injection import Conversation, Injection, ItemRole
from wellworn.model.instant import Instant, sortable_time
from wellworn.model.scope import GLOBAL, Scope
from wellworn.store.dialect import NO_LIMIT, Transaction, batches, placeholders

if TYPE_CHECKING:
    from wellworn.model.selection import Selection

_SOURCED = (
    "q.item_id = s.item_id AND q.project = s.project AND i.project = q.project "
    "AND i.id = q.injection_id AND i.at BETWEEN s.first_at AND s.last_at"
)


def add(
    tx: Transaction,
    project: str,
    injection: Injection,
    items: Mapping[UUID, ItemRole | UUID],
    *,
    is_in_view: bool = True,
    person: str = "",
) -> bool:
    """Log a text with its items. False if it is in the log already."""
    id, at, conversation, occasion, text, shadow = injection
    flags = int(shadow), int(is_in_view)
    added = tx.run(
        "INSERT INTO injections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [project, str(id), sortable_time(at), *conversation, occasion, *flags, text, person],
    )
    if not added:
        return False
    held = [(project, str(id), str(item), how) for item, how in items.items() if type(how) is str]
    tx.run_many("INSERT INTO injected_items VALUES (?, ?, ?, ?)", held)
    drawn: dict[UUID, list[UUID]] = {}
    for source, how in items.items():
        if isinstance(how, UUID):
            drawn.setdefault(how, []).append(source)
    add_sources(tx, project, at, drawn)
    return True


def add_sources(
    tx: Transaction, project: str, at: datetime, drawn: Mapping[UUID, Sequence[UUID]]
) -> None:
    """Record the sources of each item of a text that was injected `at` that time."""
    # Sorted, so that two writers take their locks in one order.
    sources = sorted((str(item), str(source)) for item, own in drawn.items() for source in own)
    moment = sortable_time(at)
    tx.run_many(
        "INSERT INTO injected_sources AS s VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (project, item_id, source_id) DO UPDATE SET "
        "first_at = CASE WHEN excluded.first_at < s.first_at THEN excluded.first_at "
        "ELSE s.first_at END, "
        "last_at = CASE WHEN excluded.last_at > s.last_at THEN excluded.last_at ELSE s.last_at END",
        [(project, *pair, moment, moment) for pair in sources],
    )


def items_of(tx: Transaction, project: str, injection_id: UUID) -> dict[UUID, ItemRole]:
    sql = "SELECT item_id, role FROM injected_items WHERE project = ? AND injection_id = ?"
    rows = tx.rows(f"{sql} ORDER BY item_id", [project, str(injection_id)])
    return {UUID(item_id): role for item_id, role in rows}


def sources_of(tx: Transaction, project: str, injection_id: UUID) -> dict[UUID, list[UUID]]:
    """For each item of the text, what it was drawn from."""
    drawn: dict[UUID, list[UUID]] = {}
    for item_id, source_id in tx.rows(
        "SELECT s.item_id, source_id FROM injections i CROSS JOIN injected_items q CROSS JOIN "
        f"injected_sources s WHERE {_SOURCED} AND i.project = ? AND i.id = ? ORDER BY 1, 2",
        [project, str(injection_id)],
    ):
        drawn.setdefault(UUID(item_id), []).append(UUID(source_id))
    return drawn


def out_of_view(tx: Transaction, project: str) -> set[UUID]:
    rows = tx.rows("SELECT id FROM injections WHERE project = ? AND in_view = 0", [project])
    return {UUID(id) for (id,) in rows}


def people(tx: Transaction, project: str) -> dict[UUID, str]:
    """The token that each entry was given to, by entry id, where there was one."""
    sql = "SELECT id, person FROM injections WHERE project = ? AND person <> ''"
    return {UUID(id): person for id, person in tx.rows(sql, [project])}


def latest(
    tx: Transaction, project: str, conversation: str = "", limit: int = NO_LIMIT, person: str = ""
) -> list[Injection]:
    """Newest first; only of the conversations whose id starts so, and of `person` if named."""
    rows = tx.rows(
        "SELECT id, at, client, conversation, agent, occasion, text, shadow FROM injections "
        "WHERE project = ? AND substr(conversation, 1, ?) = ? AND ? IN ('', person) "
        "ORDER BY at DESC, id LIMIT ?",
        [project, len(conversation), conversation, person, limit],
    )
    return [
        Injection(UUID(id), Instant.parse(at), Conversation(*whose), occasion, text, bool(shadow))
        for id, at, *whose, occasion, text, shadow in rows
    ]


def in_view(
    tx: Transaction, scope: Scope, conversation: Conversation, *, shadow: bool, ever: bool = False
) -> set[tuple[UUID, ItemRole]]:
    """The items given to this agent since its context was last emptied, or else `ever`."""
    rows = tx.rows(
        # Only with CROSS does SQLite begin at the conversation, and not read the whole log.
        "SELECT item_id, role FROM injections i CROSS JOIN injected_items q "
        "WHERE q.project = i.project AND q.injection_id = i.id AND i.project = ? "
        "AND conversation = ? AND conversation <> '' AND agent = ? AND shadow = ? AND in_view >= ? "
        "AND person = ?",
        [scope.project, conversation.id, conversation.agent, int(shadow), 1 - ever, scope.person],
    )
    return {(UUID(item_id), role) for item_id, role in rows}


def drop_from_view(tx: Transaction, scope: Scope, conversation: Conversation) -> None:
    tx.run(
        "UPDATE injections SET in_view = 0 "
        "WHERE project = ? AND conversation = ? AND agent = ? AND person = ?",
        [scope.project, conversation.id, conversation.agent, scope.person],
    )


def erase_of_item(tx: Transaction, project: str, item_id: UUID) -> None:
    """Erase every text that quotes the item; a global item's in every project."""
    here, key = ("", []) if project == GLOBAL else (" AND q.project = ?", [project])
    rows = tx.rows(
        f"SELECT project, injection_id FROM injected_items q WHERE item_id = ?{here} UNION "
        "SELECT i.project, i.id FROM injected_sources s CROSS JOIN injected_items q "
        f"CROSS JOIN injections i WHERE {_SOURCED} AND source_id = ?{here}",
        [str(item_id), *key] * 2,
    )
    for holder in sorted({holder for holder, _ in rows}):
        _erase(tx, holder, [id for own, id in rows if own == holder])
        _erase_sources(tx, holder, "source_id = ?", str(item_id))


def erase_before(tx: Transaction, project: str, moment: datetime) -> None:
    sql = "SELECT id FROM injections WHERE project = ? AND at < ?"
    _erase(tx, project, [id for (id,) in tx.rows(sql, [project, sortable_time(moment)])])
    _erase_sources(tx, project, "last_at < ?", sortable_time(moment))


def erase_selected(tx: Transaction, scope: Scope, wanted: Selection) -> list[Injection]:
    logged: Sequence[Injection] = (
        ()
        if scope.subject
        else latest(tx, scope.project, wanted.conversation or "", person=scope.person)
    )
    chosen = [each for each in logged if wanted.holds(each.text, each.at, each.conversation.id)]
    _erase(tx, scope.project, [str(each.id) for each in chosen])
    return chosen


def _erase(tx: Transaction, project: str, ids: Sequence[str]) -> None:
    for batch in batches(ids):
        for table, column in (("injections", "id"), ("injected_items", "injection_id")):
            sql = f"DELETE FROM {table} WHERE project = ? AND {column} IN ({placeholders(batch)})"
            tx.run(sql, [project, *batch])
    if ids:
        told = "SELECT 1 FROM injected_items q WHERE q.item_id = s.item_id AND q.project = ?"
        _erase_sources(tx, project, f"NOT EXISTS ({told})", project)


def _erase_sources(tx: Transaction, project: str, where: str, value: str) -> None:
    """Delete the matching sources, except one that was injected again meanwhile."""
    spare = tx.rows(
        "SELECT project, item_id, source_id, last_at FROM injected_sources s "
        f"WHERE project = ? AND {where} ORDER BY item_id, source_id",
        [project, value],
    )
    tx.run_many(
        "DELETE FROM injected_sources "
        "WHERE project = ? AND item_id = ? AND source_id = ? AND last_at = ?",
        spare,
    )
