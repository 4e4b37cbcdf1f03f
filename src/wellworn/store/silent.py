"""The source episodes of lessons that no sighting key leads to.

A lesson that has lost its evidence may keep its retirement or ratings, in case it is learned again.
A global or a subject's copy names no sources. Erasing an episode finds both kinds here.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import cast
from uuid import UUID

from wellworn.model.fix import Fix
from wellworn.model.lesson import LessonKind
from wellworn.model.procedure import Procedure
from wellworn.model.scope import Scope
from wellworn.store import forgotten, lessons
from wellworn.store.dialect import Transaction, batches, placeholders, rows_in


@dataclass(frozen=True, slots=True)
class Source:
    kind: LessonKind
    item_id: UUID
    episode_id: UUID


def add(tx: Transaction, project: str, source: Source) -> bool:
    """False if it is on record already."""
    sql = "INSERT INTO silent_lessons VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
    return bool(tx.run(sql, [project, str(source.item_id), str(source.episode_id), source.kind]))


def add_copy(tx: Transaction, project: str, original: Procedure | Fix, copy_id: UUID) -> None:
    for episode_id in sources_of(tx, project, original):
        add(tx, project, Source(lessons.kind_of(original), copy_id, episode_id))


def sources_of(tx: Transaction, project: str, lesson: Procedure | Fix) -> set[UUID]:
    """The episodes whose words learning may have put into it."""
    sql = "SELECT episode_id FROM silent_lessons WHERE project = ? AND item_id = ?"
    rows = tx.rows(sql, [project, str(lesson.id)])
    named = () if lesson.origin == "written" else lesson.source_episodes
    return {*named, *(UUID(id) for (id,) in rows)}


def remove_episodes(tx: Transaction, project: str, ids: Iterable[UUID]) -> None:
    sql = "DELETE FROM silent_lessons WHERE project = ? AND episode_id IN ({})"
    for batch in batches(map(str, ids)):
        tx.run(sql.format(placeholders(batch)), [project, *batch])


def remove(tx: Transaction, project: str, item_id: UUID) -> None:
    tx.run("DELETE FROM silent_lessons WHERE project = ? AND item_id = ?", [project, str(item_id)])


def of_episodes(tx: Transaction, project: str, ids: Iterable[UUID]) -> set[tuple[LessonKind, UUID]]:
    sql = "SELECT kind, item_id FROM silent_lessons WHERE project = ? AND episode_id IN ({})"
    return {
        (cast("LessonKind", kind), UUID(item_id))
        for kind, item_id in rows_in(tx, sql, [project], ids)
    }


def every(tx: Transaction, scope: Scope) -> Iterator[Source]:
    sql = "SELECT kind, item_id, episode_id FROM silent_lessons WHERE project = ? ORDER BY 2, 3"
    return (Source(row[0], UUID(row[1]), UUID(row[2])) for row in tx.rows(sql, [scope.project]))


def restore(tx: Transaction, scope: Scope, source: Source) -> bool:
    return not forgotten.contains(tx, scope.project, source.item_id) and add(
        tx, scope.project, source
    )
