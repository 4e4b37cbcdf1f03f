"""Each lesson's record of helping in a project. Counters change in SQL, so none is lost."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any
from uuid import UUID

from wellworn.model.instant import Instant, sortable
from wellworn.model.standing import Standing
from wellworn.store.dialect import Transaction, batches, marks

COLUMNS = [column.name for column in fields(Standing)]


def of_row(row: Sequence[Any]) -> Standing:
    """From the values of `COLUMNS`."""
    values = dict(zip(COLUMNS, row, strict=True))
    values["last_used"] = values["last_used"] and Instant.parse(values["last_used"])
    values["failing"] = bool(values["failing"])
    return Standing(**values)


def get_many(tx: Transaction, project: str, ids: Iterable[UUID]) -> dict[UUID, Standing]:
    """A lesson that was never offered is left out."""
    found = {}
    for batch in batches(map(str, ids)):
        for item_id, *row in tx.rows(
            f"SELECT item_id, {', '.join(COLUMNS)} FROM standings "
            f"WHERE project = ? AND item_id IN ({marks(batch)})",
            [project, *batch],
        ):
            found[UUID(item_id)] = of_row(row)
    return found


def get(tx: Transaction, project: str, item_id: UUID) -> Standing:
    return get_many(tx, project, [item_id]).get(item_id, Standing())


def ids(tx: Transaction, project: str) -> list[UUID]:
    rows = tx.rows("SELECT item_id FROM standings WHERE project = ?", [project])
    return [UUID(item_id) for (item_id,) in rows]


def reasons(tx: Transaction, project: str) -> dict[UUID, str]:
    sql = "SELECT item_id, reason FROM standings WHERE project = ? AND reason <> ''"
    return {UUID(item_id): reason for item_id, reason in tx.rows(sql, [project])}


def count(tx: Transaction, project: str, item_id: UUID, **changes: float) -> None:
    """Add to the named counters."""
    _upsert(tx, project, item_id, changes, "standings.{0} + excluded.{0}")


def assign(tx: Transaction, project: str, item_id: UUID, **values: object) -> None:
    stored = {
        column: sortable(value) if isinstance(value, Instant) else value
        for column, value in values.items()
    }
    _upsert(tx, project, item_id, stored, "excluded.{0}")


def put(tx: Transaction, project: str, item_id: UUID, standing: Standing) -> None:
    assign(tx, project, item_id, **{column: getattr(standing, column) for column in COLUMNS})


def judged_from_version(tx: Transaction, project: str, item_id: UUID) -> int:
    """Ratings of earlier versions say nothing of this one: somebody has rewritten it since."""
    sql = "SELECT judged_from_version FROM standings WHERE project = ? AND item_id = ?"
    row = tx.row(sql, [project, str(item_id)])
    return int(row[0]) if row else 0


def _upsert(
    tx: Transaction, project: str, item_id: UUID, values: Mapping[str, object], new_value: str
) -> None:
    updates = ", ".join(f"{column} = {new_value.format(column)}" for column in values)
    numbers = [int(value) if isinstance(value, bool) else value for value in values.values()]
    tx.run(
        f"INSERT INTO standings (project, item_id, {', '.join(values)}) "
        f"VALUES (?, ?, {marks(numbers)}) ON CONFLICT (project, item_id) DO UPDATE SET {updates}",
        [project, str(item_id), *numbers],
    )
