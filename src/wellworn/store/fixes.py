"""Fixes. A row holds one as it was saved; its standing is added on reading."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from uuid import UUID

from wellworn.errors import NotFoundError
from wellworn.lessons.fixes.triggers import keys_of_fix
from wellworn.model.codec import to_json
from wellworn.model.fix import Fix
from wellworn.model.ids import derived_id
from wellworn.model.lesson import is_held
from wellworn.model.scope import Scope
from wellworn.model.standing import IN_USE, Standing, Status
from wellworn.store import standings
from wellworn.store.bodies import read_body
from wellworn.store.dialect import NO_LIMIT, Transaction, batches, placeholders
from wellworn.store.lookup import find_id
from wellworn.store.privacy import own_version_id, visible_lessons

MAX_CANDIDATES = 2_000
"""So many fixes are considered for one failure."""


def put(tx: Transaction, project: str, fix: Fix) -> None:
    body, held = to_json(replace(fix, standing=Standing())), int(is_held(fix))
    tx.run(
        """INSERT INTO fixes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (project, id) DO UPDATE SET
        status = excluded.status, origin = excluded.origin, runs = excluded.runs,
        body = excluded.body, held = excluded.held""",
        [
            project,
            str(fix.id),
            fix.status,
            fix.origin,
            fix.support.verified,
            body,
            held,
            fix.subject,
            str(fix.replaces or ""),
        ],
    )
    _delete_keys(tx, project, fix.id)
    rows = [(project, _key(key, fix.subject), str(fix.id)) for key in sorted(keys_of_fix(fix))]
    tx.run_many("INSERT INTO fix_keys VALUES (?, ?, ?)", rows)


def delete(tx: Transaction, project: str, fix_id: UUID) -> None:
    tx.run("DELETE FROM fixes WHERE project = ? AND id = ?", [project, str(fix_id)])
    _delete_keys(tx, project, fix_id)


def _key(key: str, subject: str) -> str:
    """The key, made unique to a subject, so that subjects' fixes cannot crowd out shared ones."""
    return derived_id(subject, key).hex if subject else key


def _delete_keys(tx: Transaction, project: str, fix_id: UUID) -> None:
    tx.run("DELETE FROM fix_keys WHERE project = ? AND fix_id = ?", [project, str(fix_id)])


def _select(tx: Transaction, project: str, where: str, parameters: Sequence[object]) -> list[Fix]:
    rows = tx.rows(f"SELECT body FROM fixes WHERE project = ? AND {where}", [project, *parameters])
    found = [read_body(Fix, body, "a stored fix") for (body,) in rows]
    known = standings.get_many(tx, project, (fix.id for fix in found))
    return [replace(fix, standing=known[fix.id]) if fix.id in known else fix for fix in found]


def get(tx: Transaction, project: str, fix_id: UUID) -> Fix | None:
    return next(iter(_select(tx, project, "id = ?", [str(fix_id)])), None)


def find(tx: Transaction, project: str, wanted: UUID | str) -> Fix:
    """The fix with this id, or an id that begins so."""
    fix_id = find_id(tx, "fixes", "fix", Scope(project), wanted, private=False)
    return _select(tx, project, "id = ?", [str(fix_id)])[0]


def find_visible(tx: Transaction, scope: Scope, wanted: UUID | str) -> Fix:
    """As `find`, for a caller: never another subject's, and a subject's own version if any."""
    if (fix := get_visible(tx, scope, find(tx, scope.project, wanted).id)) is None:
        raise NotFoundError(f"no fix has the id {wanted}")
    return fix


def get_visible(tx: Transaction, scope: Scope, fix_id: UUID) -> Fix | None:
    """The fix as this scope sees it: a subject's own version first, never another subject's."""
    fix = get(tx, scope.project, own_version_id(tx, scope, "fixes", fix_id))
    return fix if fix and fix.subject in ("", scope.subject) else None


def by_keys(tx: Transaction, project: str, keys: Collection[str], subject: str = "") -> list[Fix]:
    """The fixes indexed under any of these keys, whatever their status."""
    keys = [_key(key, whose) for whose in {"", subject} for key in keys]
    sql = "SELECT fix_id FROM fix_keys WHERE project = ? AND key IN ({}) LIMIT ?"
    ids = {
        fix_id
        for batch in batches(keys)
        for (fix_id,) in tx.rows(
            sql.format(placeholders(batch)),
            [project, *batch, MAX_CANDIDATES],
        )
    }
    whose, values = visible_lessons(project, subject, "fixes")
    found = (
        _select(tx, project, f"id IN ({placeholders(batch)}) AND {whose}", [*batch, *values])
        for batch in batches(sorted(ids))
    )
    return [fix for batch in found for fix in batch]


def in_use(tx: Transaction, project: str, keys: Collection[str], subject: str = "") -> list[Fix]:
    return [fix for fix in by_keys(tx, project, keys, subject) if fix.status in IN_USE]


def every(tx: Transaction, project: str) -> list[Fix]:
    """The shared ones and every subject's, best supported first."""
    return _select(tx, project, "1 = 1 ORDER BY runs DESC, id", [])


def held(tx: Transaction, project: str) -> list[Fix]:
    return _select(tx, project, "held = 1", [])


def listed(
    tx: Transaction,
    project: str,
    *,
    statuses: Sequence[Status] = ("live", "stale", "held", "retired"),
    limit: int | None = None,
    offset: int = 0,
    subject: str = "",
) -> list[Fix]:
    """Best supported first."""
    whose, values = visible_lessons(project, subject, "fixes")
    where = (
        f"status IN ({placeholders(statuses)}) AND {whose} ORDER BY runs DESC, id LIMIT ? OFFSET ?"
    )
    return _select(
        tx, project, where, [*statuses, *values, NO_LIMIT if limit is None else limit, offset]
    )
