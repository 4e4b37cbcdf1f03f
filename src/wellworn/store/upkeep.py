"""What upkeep needs: the files that a project was seen to have, and the record of its tidying."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING
from uuid import UUID

from wellworn.model.codec import from_json, to_json
from wellworn.model.instant import now, sortable
from wellworn.store.dialect import Transaction

if TYPE_CHECKING:  # hooks load this module, and have no use for reports
    from wellworn.model.report import Tidied


def note_files(tx: Transaction, project: str, references: Iterable[UUID]) -> None:
    tx.run_many(
        "INSERT INTO project_files VALUES (?, ?) ON CONFLICT DO NOTHING",
        [(project, str(reference)) for reference in references],
    )


def had_file(tx: Transaction, project: str, reference: UUID) -> bool:
    sql = "SELECT 1 FROM project_files WHERE project = ? AND reference = ?"
    return tx.row(sql, [project, str(reference)]) is not None


def push_tidying(tx: Transaction, project: str, changes: Sequence[Tidied]) -> None:
    tx.run("INSERT INTO tidyings VALUES (?, ?, ?)", [project, sortable(now()), to_json(changes)])


def pop_tidying(tx: Transaction, project: str) -> list[Tidied]:
    """The latest round, taken off the record; empty if there is none."""
    from wellworn.model.report import Tidied

    sql = "SELECT at, body FROM tidyings WHERE project = ? ORDER BY at DESC LIMIT 1"
    if (row := tx.row(sql, [project])) is None:
        return []
    tx.run("DELETE FROM tidyings WHERE project = ? AND at = ?", [project, row[0]])
    return from_json(list[Tidied], row[1], "a record of tidying")


def most_run(tx: Transaction, project: str, at_least: int, limit: int) -> list[UUID]:
    """The procedures with the most runs behind them, less the retired."""
    rows = tx.rows(
        """SELECT id FROM procedures WHERE project = ? AND runs >= ? AND status <> 'retired'
        ORDER BY runs DESC, id LIMIT ?""",
        [project, at_least, limit],
    )
    return [UUID(found) for (found,) in rows]
