"""The ids of erased items, which must never be learned again."""

from collections.abc import Iterable
from uuid import UUID

from wellworn.model.scope import GLOBAL
from wellworn.store.dialect import Transaction

_ITEMS = ("procedures", "fixes", "episodes", "tasks")


def add(tx: Transaction, project: str, ids: Iterable[UUID]) -> None:
    tx.run_many(
        "INSERT INTO forgotten VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(project, str(item_id)) for item_id in ids],
    )


def holds(tx: Transaction, project: str, item_id: UUID) -> bool:
    sql = "SELECT 1 FROM forgotten WHERE project IN (?, ?) AND id = ?"
    return tx.row(sql, [project, GLOBAL, str(item_id)]) is not None


def is_held(tx: Transaction, project: str, item_id: UUID) -> bool:
    """Whether an item has this id after all: it was saved again, or only others forgot it."""
    each = [f"SELECT 1 FROM {table} WHERE project IN (?, ?) AND id = ?" for table in _ITEMS]
    return bool(tx.rows(" UNION ALL ".join(each), [project, GLOBAL, str(item_id)] * len(each)))


def every(tx: Transaction, project: str) -> list[UUID]:
    rows = tx.rows(
        "SELECT DISTINCT id FROM forgotten WHERE project IN (?, ?) ORDER BY id", [project, GLOBAL]
    )
    return [UUID(item_id) for (item_id,) in rows]
