"""What one author has added to a project."""

from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.scope import GLOBAL
from wellworn.store.dialect import Transaction


def procedure_ids(tx: Transaction, project: str, author: str) -> list[UUID]:
    """Those that it added, marked or made a version of, global ones too; perhaps a few more."""
    name = to_json(author)
    rows = tx.rows(
        """SELECT id FROM procedures WHERE project IN (?, ?) AND body LIKE ?
        UNION SELECT procedure_id FROM procedure_versions WHERE project IN (?, ?) AND body LIKE ?
        ORDER BY 1""",
        [project, GLOBAL, f'%_by":{name}%', project, GLOBAL, f'%"author":{name}%'],
    )
    return [UUID(found) for (found,) in rows]


def episode_ids(tx: Transaction, project: str, author: str) -> list[tuple[str, UUID]]:
    """Each with its subject."""
    sql = "SELECT subject, id FROM episodes WHERE project = ? AND added_by = ? ORDER BY at, id"
    return [(subject, UUID(found)) for subject, found in tx.rows(sql, [project, author])]


def rated_offer_ids(tx: Transaction, project: str, author: str) -> list[tuple[str, UUID]]:
    """Each with its subject."""
    sql = """SELECT subject, id FROM offers
        WHERE project = ? AND rated_by = ? AND rated_at IS NOT NULL"""
    return [(subject, UUID(found)) for subject, found in tx.rows(sql, [project, author])]
