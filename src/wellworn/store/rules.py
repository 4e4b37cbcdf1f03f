"""Rules. A global one is kept under the project `GLOBAL`."""

from collections.abc import Sequence
from uuid import UUID

from wellworn.errors import NotFoundError
from wellworn.model.codec import to_json
from wellworn.model.rule import Rule
from wellworn.model.scope import GLOBAL, Scope
from wellworn.store.bodies import read_body
from wellworn.store.dialect import Transaction
from wellworn.store.lookup import find_id


def home_of(project: str, rule: Rule) -> str:
    return GLOBAL if rule.is_global else project


def put(tx: Transaction, project: str, rule: Rule) -> None:
    whose = [rule.subject, rule.person, int(rule.shared)]
    tx.run(
        """INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (project, id) DO UPDATE SET
        shared = excluded.shared, body = excluded.body""",
        [home_of(project, rule), str(rule.id), *whose, to_json(rule)],
    )


def delete(tx: Transaction, project: str, rule_id: UUID) -> None:
    tx.run("DELETE FROM rules WHERE project = ? AND id = ?", [project, str(rule_id)])


def _select(tx: Transaction, project: str, where: str, parameters: Sequence[object]) -> list[Rule]:
    sql = f"SELECT body FROM rules WHERE project IN (?, ?) AND {where}"
    rows = tx.rows(sql, [project, GLOBAL, *parameters])
    found = (read_body(Rule, body, "a stored rule") for (body,) in rows)
    return sorted(found, key=lambda rule: (rule.created_at, rule.id))


def every(tx: Transaction, project: str) -> list[Rule]:
    """Everybody's, and the global ones; oldest first."""
    return _select(tx, project, "1 = 1", [])


def exists(tx: Transaction, project: str, rule_id: UUID) -> bool:
    return bool(_select(tx, project, "id = ?", [str(rule_id)]))


def applying_to(tx: Transaction, scope: Scope) -> list[Rule]:
    """The caller's own, the subject's and the shared rules, retired or not, oldest first."""
    own = "subject = '' AND (shared = 1 OR person = ?)"
    where = f"({own} OR subject = ? AND subject <> '')"
    return _select(tx, scope.project, where, [scope.actor, scope.subject])


def visible_to(tx: Transaction, scope: Scope) -> list[Rule]:
    """As `applying_to`, but a caller without a token sees every person's rules."""
    if scope.actor or scope.subject:
        return applying_to(tx, scope)
    return _select(tx, scope.project, "subject = ''", [])


def find_visible(tx: Transaction, scope: Scope, wanted: UUID | str) -> Rule:
    """The one that the caller may see with this id, or an id that begins so."""
    rule_id = find_id(tx, "rules", "rule", scope, wanted, private=False)
    if rule := next((each for each in visible_to(tx, scope) if each.id == rule_id), None):
        return rule
    raise NotFoundError(f"no rule has the id {str(wanted).strip().lower()}")
