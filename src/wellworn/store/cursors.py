"""How far each file has been read."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from wellworn.model.ids import derived_id
from wellworn.model.scope import Scope
from wellworn.store.dialect import Transaction


def _key(scope: Scope, path: Path) -> list[str]:
    return [scope.project, scope.subject, derived_id(os.path.realpath(path)).hex]


def get(tx: Transaction, scope: Scope, path: Path) -> str | None:
    sql = "SELECT position FROM cursors WHERE project = ? AND subject = ? AND source = ?"
    row = tx.row(sql, _key(scope, path))
    return str(row[0]) if row else None


def put(tx: Transaction, scope: Scope, path: Path, position: str) -> None:
    tx.run(
        """INSERT INTO cursors VALUES (?, ?, ?, ?)
        ON CONFLICT (project, subject, source) DO UPDATE SET position = excluded.position""",
        [*_key(scope, path), position],
    )


def erase_where(tx: Transaction, scope: Scope, test: Callable[[object], bool]) -> None:
    """Delete the cursors whose position passes `test`. Their files are then read from the start."""
    whose, where = [scope.project, scope.subject], "WHERE project = ? AND subject = ?"
    rows = tx.rows(f"SELECT source, position FROM cursors {where}", whose)
    tx.run_many(
        f"DELETE FROM cursors {where} AND source = ?",
        [(*whose, source) for source, position in rows if test(json.loads(position))],
    )
