"""Each lesson's record of helping in a project. Counters change in SQL, so none is lost."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any
from uuid import UUID

from wellworn.model.instant import Instant, sortable_time
from wellworn.model.standing import Standing
from wellworn.store.dialect import Transaction, placeholders, rows_in

COLUMNS = [column.name for column in fields(Standing)]


def of_row(row: Sequence[Any]) -> Standing:
    """From the values of `COLUMNS`."""
    values = dict(zip(COLUMNS, row, strict=True))
    values["last_used"] = values["last_used"] and Instant.parse(values["last_used"])
    values["failing"] = bool(values["failing"])
    return Standing(**values)


def get_many(tx: Transaction, project: str, ids: Iterable[UUID]) -> dict[UUID, Standing]:
    """The standings by id. A lesson that was never offered is left out."""
    sql = f"SELECT item_id, {', '.join(COLUMNS)} FROM standings WHERE project = ? AND item_id IN"
    rows = rows_in(tx, sql + " ({})", [project], ids)
    return {UUID(item_id): of_row(row) for item_id, *row in rows}


def get(tx: Transaction, project: str, item_id: UUID) -> Standing:
    return get_many(tx, project, [item_id]).get(item_id, Standing())


def ids(tx: Transaction, project: str) -> list[UUID]:
    rows = tx.rows("SELECT item_id FROM standings WHERE project = ?", [project])
    return [UUID(item_id) for (item_id,) in rows]


def reasons(tx: Transaction, project: str) -> dict[UUID, str]:
    sql = "SELECT item_id, reason FROM standings WHERE project = ? AND reason <> ''"
    return {UUID(item_id): reason for item_id, reason in tx.rows(sql, [project])}


def increment(tx: Transaction, project: str, item_id: UUID, **changes: float) -> None:
    """Add to the named counters."""
    _upsert(tx, project, item_id, changes, "standings.{0} + excluded.{0}")


def assign(tx: Transaction, project: str, item_id: UUID, **values: object) -> None:
    stored = {
        column: sortable_time(value) if isinstance(value, Instant) else value
        for column, value in values.items()
    }
    _upsert(tx, project, item_id, stored, "excluded.{0}")


def put(tx: Transaction, project: str, item_id: UUID, standing: Standing) -> None:
    assign(tx, project, item_id, **{column: getattr(standing, column) for column in COLUMNS})


def judged_from_version(tx: Transaction, project: str, item_id: UUID) -> int:
    """The first version whose ratings count: earlier ones were rewritten since."""
    return basis_of_trust(tx, project, item_id)[0]


def basis_of_trust(tx: Transaction, project: str, item_id: UUID) -> tuple[int, int]:
    """`judged_from_version`, and how often it was saved again."""
    sql = "SELECT judged_from_version, saved_again FROM standings WHERE project = ? AND item_id = ?"
    since, saved_again = tx.row(sql, [project, str(item_id)]) or (0, 0)
    return since, saved_again


def _upsert(
    tx: Transaction, project: str, item_id: UUID, values: Mapping[str, object], new_value: str
) -> None:
    updates = ", ".join(f"{column} = {new_value.format(column)}" for column in values)
    numbers = [int(value) if isinstance(value, bool) else value for value in values.values()]
    tx.run(
        f"INSERT INTO standings (project, item_id, {', '.join(values)}) "
        f"VALUES (?, ?, {placeholders(numbers)}) "
        f"ON CONFLICT (project, item_id) DO UPDATE SET {updates}",
        [project, str(item_id), *numbers],
    )
