"""The ids of erased items, which must never be learned again."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING
from uuid import UUID

from wellworn.model.scope import GLOBAL
from wellworn.store.dialect import Transaction, rows_in

if TYPE_CHECKING:  # a hook loads only the one that it needs
    from wellworn.model.fix import Fix
    from wellworn.model.procedure import Procedure
    from wellworn.model.rule import Rule

_ITEMS = ("procedures", "fixes", "rules", "episodes", "tasks")


def add(tx: Transaction, project: str, ids: Iterable[UUID]) -> None:
    tx.run_many(
        "INSERT INTO forgotten VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(project, str(item_id)) for item_id in ids],
    )


def contains(tx: Transaction, project: str, item_id: UUID) -> bool:
    sql = "SELECT 1 FROM forgotten WHERE project IN (?, ?) AND id = ?"
    return tx.row(sql, [project, GLOBAL, str(item_id)]) is not None


def among(tx: Transaction, project: str, ids: Iterable[UUID]) -> set[UUID]:
    """Those of the ids that were forgotten."""
    sql = "SELECT id FROM forgotten WHERE project IN (?, ?) AND id IN ({})"
    return {UUID(found) for (found,) in rows_in(tx, sql, [project, GLOBAL], ids)}


def covers_lesson(tx: Transaction, project: str, lesson: Procedure | Fix | Rule) -> bool:
    """Whether it was forgotten, or learned from forgotten episodes alone."""
    sources = lesson.source_episodes if lesson.origin == "learned" else ()
    return contains(tx, project, lesson.id) or (
        bool(sources) and all(contains(tx, project, source) for source in sources)
    )


def is_stored(tx: Transaction, project: str, item_id: UUID) -> bool:
    """Whether an item with this id is stored: it was saved again, or only others forgot it."""
    each = [f"SELECT 1 FROM {table} WHERE project IN (?, ?) AND id = ?" for table in _ITEMS]
    return bool(tx.rows(" UNION ALL ".join(each), [project, GLOBAL, str(item_id)] * len(each)))


def every(tx: Transaction, project: str) -> list[UUID]:
    rows = tx.rows(
        "SELECT DISTINCT id FROM forgotten WHERE project IN (?, ?) ORDER BY id", [project, GLOBAL]
    )
    return [UUID(item_id) for (item_id,) in rows]
