"""What one author has added to a project."""

from collections.abc import Iterable
from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.lesson import LessonKind
from wellworn.model.scope import GLOBAL
from wellworn.store.dialect import Transaction


def lesson_ids(tx: Transaction, project: str, kind: LessonKind, author: str) -> list[UUID]:
    """The lessons that the author added, marked or edited, global ones too; may over-match."""
    name, table = to_json(author), "fixes" if kind == "fix" else "procedures"
    rows = tx.rows(
        f"""SELECT id FROM {table} WHERE project IN (?, ?) AND body LIKE ?
        UNION SELECT {kind}_id FROM {kind}_versions WHERE project IN (?, ?) AND body LIKE ?
        ORDER BY 1""",
        [project, GLOBAL, f'%_by":{name}%', project, GLOBAL, f'%"author":{name}%'],
    )
    return [UUID(found) for (found,) in rows]


def episode_ids(tx: Transaction, project: str, author: str) -> list[tuple[str, UUID]]:
    """The subject and id of each episode that the author added."""
    sql = "SELECT subject, id FROM episodes WHERE project = ? AND added_by = ? ORDER BY at, id"
    return [(subject, UUID(found)) for subject, found in tx.rows(sql, [project, author])]


def rated_offer_ids(tx: Transaction, project: str, author: str) -> list[tuple[str, UUID]]:
    """The subject and id of each offer that the author rated."""
    sql = """SELECT subject, id FROM offers
        WHERE project = ? AND rated_by = ? AND rated_at IS NOT NULL"""
    return [(subject, UUID(found)) for subject, found in tx.rows(sql, [project, author])]


def people(tx: Transaction, project: str) -> list[str]:
    """The tokens that have episodes of their own."""
    sql = """SELECT DISTINCT added_by FROM episodes
        WHERE project = ? AND subject = '' AND added_by <> '' ORDER BY 1"""
    return [name for (name,) in tx.rows(sql, [project])]


def attribute_offers(tx: Transaction, project: str, ids: Iterable[UUID | str], person: str) -> None:
    sql = "UPDATE offers SET person = ? WHERE project = ? AND id = ?"
    tx.run_many(sql, [(person, project, str(id)) for id in ids])


def attribute_by_conversation(tx: Transaction, project: str) -> None:
    """Assign each ownerless offer and logged text to the person who had its conversation."""
    for table, tests in (("offers", " AND subject = ''"), ("injections", "")):
        otherwise = "rated_by" if table == "offers" else "''"
        tx.run(
            f"""UPDATE {table} SET person = COALESCE((
                SELECT MIN(added_by) FROM episodes AS e WHERE e.project = {table}.project
                AND e.subject = '' AND e.conversation = {table}.conversation
                AND e.conversation <> '' HAVING MIN(added_by) = MAX(added_by)), {otherwise})
            WHERE project = ? AND person = ''{tests}""",
            [project],
        )
