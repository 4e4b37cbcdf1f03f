"""Counts for the overview, and the links between episodes and lessons. None quotes anybody."""

from collections import Counter
from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID

from wellworn.model.instant import Instant, sortable_time
from wellworn.store.dialect import Transaction

_END_OF_TIME = "9999-99"
_KEYS_OF_ITEM = "SELECT key FROM lesson_keys WHERE project = ? AND item_id = ?"


def offers_by_day(
    tx: Transaction, project: str, since: datetime
) -> Counter[tuple[date, bool | None]]:
    """Counts of offers by UTC day and whether they helped. A direct vote counts as one."""
    rows = tx.rows(
        "SELECT substr(at, 1, 10), COALESCE(stated, inferred), COUNT(*) FROM offers "
        "WHERE project = ? AND at >= ? GROUP BY 1, 2",
        [project, sortable_time(since)],
    )
    return Counter(
        {
            (date.fromisoformat(day), None if vote is None else bool(vote)): n
            for day, vote, n in rows
        }
    )


def direct_votes(tx: Transaction, project: str, since: datetime) -> int:
    """How many ratings were given with no offer."""
    span = Period(sortable_time(since), _END_OF_TIME)
    return _count(tx, "COUNT(*) FROM offers", project, span, "AND level = 'direct'")


def first_offered(tx: Transaction, project: str, item_id: UUID) -> Instant | None:
    row = tx.row(
        "SELECT at FROM offers WHERE project = ? AND item_id = ? AND level <> 'direct' "
        "ORDER BY at LIMIT 1",
        [project, str(item_id)],
    )
    return Instant.parse(row[0]) if row else None


class Period(NamedTuple):
    """From `start` until just before `end`, as stored times."""

    start: str
    end: str


def spans_around(tx: Transaction, project: str, moment: datetime, runs: int) -> list[Period]:
    """Two periods: of the last `runs` runs before the moment, and of the latest since."""
    sql = "SELECT at FROM episodes WHERE project = ? AND at >= ? AND at < ? ORDER BY at DESC"
    spans = []
    for whole in (Period("", sortable_time(moment)), Period(sortable_time(moment), _END_OF_TIME)):
        first = tx.row(f"{sql} LIMIT 1 OFFSET ?", [project, *whole, runs - 1])
        spans.append(Period(first[0], whole.end) if first else whole)
    return spans


def runs(tx: Transaction, project: str, span: Period) -> int:
    return _count(tx, "COUNT(*) FROM episodes", project, span)


def runs_behind(tx: Transaction, project: str, item_id: UUID, span: Period) -> int:
    """How many runs in the period are evidence for a lesson."""
    what, keys = "COUNT(DISTINCT episode_id) FROM sightings", f"AND key IN ({_KEYS_OF_ITEM})"
    return _count(tx, what, project, span, keys, project, str(item_id))


def times_called_for(
    tx: Transaction, project: str, item_id: UUID, span: Period, unasked: str
) -> int:
    """How often a lesson was offered for a query other than `unasked`."""
    answers = "AND item_id = ? AND level <> 'direct' AND query <> ?"
    return _count(tx, "COUNT(*) FROM offers", project, span, answers, str(item_id), unasked)


def _count(
    tx: Transaction, what: str, project: str, span: Period, tests: str = "", *values: str
) -> int:
    sql = f"SELECT {what} WHERE project = ? AND at >= ? AND at < ? {tests}"
    return int(tx.rows(sql, [project, *span, *values])[0][0])


def lessons_of_episode(tx: Transaction, project: str, episode_id: UUID) -> list[UUID]:
    """The procedures and fixes that it is evidence for."""
    rows = tx.rows(
        "SELECT item_id FROM sightings AS s CROSS JOIN lesson_keys AS k "
        "WHERE s.project = ? AND episode_id = ? AND k.project = ? AND k.key = s.key",
        [project, str(episode_id), project],
    )
    return sorted({UUID(lesson) for (lesson,) in rows})


def subjects(tx: Transaction, project: str, most: int) -> list[str]:
    """The first `most` subjects by name, found without reading the rows between them."""
    found: set[str] = set()
    for table in ("episodes", "facts", "tasks", "procedures", "fixes"):
        sql = f"""SELECT subject FROM {table}
            WHERE project = ? AND subject > ? AND subject <> '' ORDER BY 1 LIMIT 1"""
        names = [""]
        while len(names) <= most and (row := tx.row(sql, [project, names[-1]])):
            names.append(row[0])
        found.update(names[1:])
    return sorted(found)[:most]
