"""The subjects of a project: the end users who have something stored."""

from wellworn.model.scope import Scope
from wellworn.store.dialect import Transaction
from wellworn.store.search import uses

_PRIVATE_TABLES = ("episodes", "facts", "tasks", "offers")


def names(tx: Transaction, project: str) -> list[str]:
    each = [f"SELECT subject FROM {table} WHERE project = ?" for table in _PRIVATE_TABLES]
    rows = tx.rows(" UNION ".join(each), [project] * len(each))
    return sorted(subject for (subject,) in rows if subject)


def erase_traces(tx: Transaction, scope: Scope) -> None:
    """Delete the offers made to a subject and how far its files were read.

    The shared lessons keep their counts, which name nobody.
    """
    uses.erase_of_subject(tx, scope)
    for table in ("offers", "cursors"):
        sql = f"DELETE FROM {table} WHERE project = ? AND subject = ?"
        tx.run(sql, [scope.project, scope.subject])
