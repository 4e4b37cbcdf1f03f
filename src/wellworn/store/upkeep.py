"""The files that a project was seen to have, and the undo log of `tidy`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.instant import Instant, now, sortable_time
from wellworn.store.bodies import read_body
from wellworn.store.dialect import NO_LIMIT, Transaction

if TYPE_CHECKING:  # hooks load this module, and have no use for reports
    from wellworn.model.report import Retirement


def files(tx: Transaction, project: str) -> list[UUID]:
    sql = "SELECT reference FROM project_files WHERE project = ? ORDER BY reference"
    return [UUID(reference) for (reference,) in tx.rows(sql, [project])]


def note_files(tx: Transaction, project: str, references: Iterable[UUID]) -> None:
    tx.run_many(
        "INSERT INTO project_files VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(project, str(reference)) for reference in references],
    )


def had_file(tx: Transaction, project: str, reference: UUID) -> bool:
    sql = "SELECT 1 FROM project_files WHERE project = ? AND reference = ?"
    return tx.row(sql, [project, str(reference)]) is not None


def push_tidying(
    tx: Transaction, project: str, changes: Sequence[Retirement], at: Instant | None = None
) -> bool:
    """Record a round of tidying. False if one at that moment is on record already."""
    sql = "INSERT INTO tidyings VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    return bool(tx.run(sql, [project, sortable_time(at or now()), to_json(changes)]))


def tidyings(
    tx: Transaction, project: str, limit: int = NO_LIMIT
) -> list[tuple[Instant, list[Retirement]]]:
    """The rounds of tidying, latest first."""
    from wellworn.model.report import Retirement

    sql = "SELECT at, body FROM tidyings WHERE project = ? ORDER BY at DESC LIMIT ?"
    return [
        (Instant.parse(at), read_body(list[Retirement], body, "a record of tidying"))
        for at, body in tx.rows(sql, [project, limit])
    ]


def pop_tidying(tx: Transaction, project: str) -> list[Retirement]:
    """The latest round, taken off the record; empty if there is none."""
    for at, changes in tidyings(tx, project, 1):
        tx.run("DELETE FROM tidyings WHERE project = ? AND at = ?", [project, sortable_time(at)])
        return changes
    return []


def most_run(tx: Transaction, project: str, at_least: int, limit: int) -> list[UUID]:
    """The procedures with the most runs behind them, of those in use."""
    rows = tx.rows(
        """SELECT id FROM procedures WHERE project = ? AND runs >= ?
        AND status IN ('live', 'stale') ORDER BY runs DESC, id LIMIT ?""",
        [project, at_least, limit],
    )
    return [UUID(found) for (found,) in rows]
