"""Idempotency records: the answer to each write that a client may send again."""

from datetime import datetime
from typing import NamedTuple

from wellworn.model.instant import now, sortable_time
from wellworn.store.dialect import Transaction


class Receipt(NamedTuple):
    request: str
    """A hash."""
    answer: str


def get(tx: Transaction, project: str, key: str) -> Receipt | None:
    sql = "SELECT request, answer FROM receipts WHERE project = ? AND key = ?"
    row = tx.row(sql, [project, key])
    return Receipt(*row) if row else None


def put(tx: Transaction, project: str, key: str, receipt: Receipt) -> None:
    tx.run(
        "INSERT INTO receipts VALUES (?, ?, ?, ?, ?)",
        [project, key, *receipt, sortable_time(now())],
    )


def erase_before(tx: Transaction, project: str, cutoff: datetime) -> None:
    tx.run("DELETE FROM receipts WHERE project = ? AND at < ?", [project, sortable_time(cutoff)])
