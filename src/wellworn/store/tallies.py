"""Counts for the overview, and the links between episodes and lessons. None quotes anybody."""

from collections import Counter
from datetime import date, datetime
from uuid import UUID

from wellworn.model.instant import Instant, sortable
from wellworn.store.dialect import Transaction

_KEYS_OF_ITEM = "SELECT key FROM lesson_keys WHERE project = ? AND item_id = ?"


def offers_by_day(
    tx: Transaction, project: str, since: datetime
) -> Counter[tuple[date, bool | None]]:
    """By UTC day, and by whether they helped."""
    rows = tx.rows(
        "SELECT substr(at, 1, 10), COALESCE(stated, inferred), COUNT(*) FROM offers "
        "WHERE project = ? AND at >= ? AND level <> 'direct' GROUP BY 1, 2",
        [project, sortable(since)],
    )
    return Counter(
        {
            (date.fromisoformat(day), None if vote is None else bool(vote)): n
            for day, vote, n in rows
        }
    )


def first_offered(tx: Transaction, project: str, item_id: UUID) -> Instant | None:
    row = tx.row(
        "SELECT at FROM offers WHERE project = ? AND item_id = ? AND level <> 'direct' "
        "ORDER BY at LIMIT 1",
        [project, str(item_id)],
    )
    return Instant.parse(row[0]) if row else None


def runs_around(tx: Transaction, project: str, moment: datetime) -> tuple[int, int]:
    """How many episodes began before the moment, and how many since."""
    sql = "SELECT COUNT(*), COUNT(CASE WHEN at < ? THEN 1 END) FROM episodes WHERE project = ?"
    ((total, before),) = tx.rows(sql, [sortable(moment), project])
    return before, total - before


def sighted_around(
    tx: Transaction, project: str, item_id: UUID, moment: datetime
) -> tuple[int, int]:
    """How many of the episodes behind a lesson began before the moment, and how many since."""
    ((total, before),) = tx.rows(
        "SELECT COUNT(*), COUNT(CASE WHEN at < ? THEN 1 END) FROM sightings "
        f"WHERE project = ? AND key IN ({_KEYS_OF_ITEM})",
        [sortable(moment), project, project, str(item_id)],
    )
    return before, total - before


def times_called_for(tx: Transaction, project: str, item_id: UUID, unasked: str) -> int:
    """How often a lesson was offered in answer to something, `unasked` being the query if not."""
    sql = """SELECT COUNT(*) FROM offers
        WHERE project = ? AND item_id = ? AND level <> 'direct' AND query <> ?"""
    return int(tx.rows(sql, [project, str(item_id), unasked])[0][0])


def lessons_of_episode(tx: Transaction, project: str, episode_id: UUID) -> list[UUID]:
    """The procedures and fixes that it is evidence for."""
    rows = tx.rows(
        "SELECT DISTINCT item_id FROM lesson_keys WHERE project = ? AND key IN "
        "(SELECT key FROM sightings WHERE project = ? AND episode_id = ?) ORDER BY 1",
        [project, project, str(episode_id)],
    )
    return [UUID(item_id) for (item_id,) in rows]


def subjects(tx: Transaction, project: str, most: int) -> list[str]:
    """The first few by name, found without reading the rows between them."""
    found: set[str] = set()
    for table in ("episodes", "facts", "tasks"):
        sql = f"SELECT subject FROM {table} WHERE project = ? AND subject > ? ORDER BY 1 LIMIT 1"
        names = [""]
        while len(names) <= most and (row := tx.row(sql, [project, names[-1]])):
            names.append(row[0])
        found.update(names[1:])
    return sorted(found)[:most]
