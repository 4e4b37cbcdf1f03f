"""Which of a table's private rows a scope may see.

A subject's rows are that subject's. Of the others, a person on a team's server sees their own, and
whoever has opened the store itself sees all.
"""

from uuid import UUID

from wellworn.model.scope import Scope
from wellworn.store.dialect import Transaction


def visible_rows(scope: Scope, table: str) -> tuple[str, list[object]]:
    """The SQL condition for the rows that the scope may see, and its parameters."""
    where, values = "project = ? AND subject = ?", list[object]((scope.project, scope.subject))
    if not scope.person:
        return where, values
    if table == "facts":  # one that was stated is for the whole team
        return f"{where} AND person IN ('', ?)", [*values, scope.person]
    # The second test names the index.
    column = "added_by" if table == "episodes" else "person"
    return f"{where} AND {column} = ? AND {column} <> ''", [
        *values,
        scope.person,
    ]


def visible_lessons(project: str, subject: str, table: str) -> tuple[str, list[object]]:
    """The SQL condition for shared lessons plus the subject's own, which may replace some."""
    if not subject:
        return "subject = ''", []
    own = f"SELECT replaces FROM {table} WHERE project = ? AND subject = ? AND subject <> ''"
    replaced = f"EXISTS (SELECT 1 FROM ({own}) AS own WHERE own.replaces = id)"
    return f"subject IN ('', ?) AND NOT {replaced}", [subject, project, subject]


def own_version_id(tx: Transaction, scope: Scope, table: str, lesson_id: UUID) -> UUID:
    """The id of the subject's own version of a shared lesson, or else that lesson's."""
    row = scope.subject and tx.row(
        f"SELECT id FROM {table} WHERE project = ? AND subject = ? AND subject <> '' "
        "AND replaces = ?",
        [scope.project, scope.subject, str(lesson_id)],
    )
    return UUID(row[0]) if row else lesson_id
