"""The subjects of a project: the end users who have something stored."""

from datetime import datetime

from wellworn.model.instant import sortable_time
from wellworn.model.scope import Scope
from wellworn.store.dialect import Transaction
from wellworn.store.search import uses

_PRIVATE_TABLES = ("episodes", "facts", "tasks", "offers", "procedures", "fixes", "rules")
_NAMED = "project = ? AND subject <> ''"  # only such offers are indexed by subject


def names(tx: Transaction, project: str) -> list[str]:
    each = [f"SELECT subject FROM {table} WHERE {_NAMED}" for table in _PRIVATE_TABLES]
    rows = tx.rows(" UNION ".join(each), [project] * len(each))
    return sorted(subject for (subject,) in rows)


def with_work_before(tx: Transaction, project: str, moment: datetime) -> list[str]:
    """The subjects with an episode or an offer before then; "" stands for the project."""
    rows = tx.rows(
        """SELECT subject FROM episodes WHERE project = ? AND at < ?
        UNION SELECT subject FROM offers WHERE project = ? AND at < ?""",
        [project, sortable_time(moment)] * 2,
    )
    return sorted(subject for (subject,) in rows)


def erase_traces(tx: Transaction, scope: Scope) -> None:
    """Delete the offers made to a subject and how far its files were read.

    The shared lessons keep their counts, which name nobody.
    """
    uses.erase_of_subject(tx, scope)
    for table in ("offers", "cursors"):
        sql = f"DELETE FROM {table} WHERE {_NAMED} AND subject = ?"
        tx.run(sql, [scope.project, scope.subject])
