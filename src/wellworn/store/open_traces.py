"""The traces of which more spans may come."""

from datetime import datetime

from wellworn.model.instant import now, sortable_time
from wellworn.model.scope import Scope
from wellworn.store.dialect import Transaction
from wellworn.store.privacy import visible_rows


def get(tx: Transaction, project: str, key: str) -> str | None:
    row = tx.row("SELECT body FROM open_traces WHERE project = ? AND key = ?", [project, key])
    return str(row[0]) if row else None


def put(tx: Transaction, scope: Scope, key: str, body: str) -> None:
    tx.run(
        "INSERT INTO open_traces VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (project, key) DO UPDATE "
        "SET subject = excluded.subject, at = excluded.at, body = excluded.body",
        [scope.project, key, scope.subject, scope.actor, sortable_time(now()), body],
    )


def erase_before(tx: Transaction, cutoff: datetime) -> None:
    tx.run("DELETE FROM open_traces WHERE at < ?", [sortable_time(cutoff)])


def erase(tx: Transaction, scope: Scope) -> None:
    """Delete the scope's open traces: a subject's, a person's, or else the whole project's."""
    everyones = "project = ?", list[object]([scope.project])
    whose, values = visible_rows(scope, "open_traces") if scope.owner else everyones
    tx.run(f"DELETE FROM open_traces WHERE {whose}", values)
