"""Procedures.

A row holds a procedure as it was saved. `get` and its kin add what offers have shown since;
`stored` does not, and only its result may be changed and given back to `put`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from uuid import UUID

from wellworn.errors import NotFoundError
from wellworn.model.codec import to_json
from wellworn.model.instant import sortable_time
from wellworn.model.lesson import is_held
from wellworn.model.procedure import Kind, Procedure, fingerprint, with_standing
from wellworn.model.scope import GLOBAL, Scope
from wellworn.model.search import procedure_document
from wellworn.model.standing import IN_USE, Standing, Status
from wellworn.store import search, standings
from wellworn.store.bodies import read_body
from wellworn.store.dialect import NO_LIMIT, Transaction, placeholders, rows_in
from wellworn.store.lookup import find_id
from wellworn.store.privacy import own_version_id, visible_lessons

_WITH_STANDINGS = f"""SELECT body, {", ".join(standings.COLUMNS)} FROM procedures AS p
    LEFT JOIN standings AS s ON s.project = ? AND item_id = p.id WHERE p.project IN (?, ?)"""


def home_of(project: str, procedure: Procedure) -> str:
    """The project that the procedure is stored under: `GLOBAL` for a global one."""
    return GLOBAL if procedure.is_global else project


def put(tx: Transaction, project: str, procedure: Procedure) -> None:
    """Insert or replace it, and keep the search index in step."""
    home = home_of(project, procedure)
    columns = {
        "name": procedure.name,
        "goal": procedure.goal[:500],
        "kind": procedure.kind,
        "status": procedure.status,
        "origin": procedure.origin,
        "pinned": int(procedure.pinned),
        "held": int(is_held(procedure)),
        "runs": procedure.support.runs,
        "fingerprint": fingerprint(procedure),
        "added_by": procedure.added_by,
        "subject": procedure.subject,
        "replaces": str(procedure.replaces or ""),
        "created_at": sortable_time(procedure.created_at),
        "updated_at": sortable_time(procedure.updated_at),
        "body": to_json(replace(procedure, standing=Standing())),
    }
    tx.run(
        f"INSERT INTO procedures (project, id, {', '.join(columns)}) "
        f"VALUES (?, ?, {placeholders(list(columns))}) ON CONFLICT (project, id) DO UPDATE SET "
        + ", ".join(f"{column} = excluded.{column}" for column in columns),
        [home, str(procedure.id), *columns.values()],
    )
    if procedure.status not in IN_USE:
        search.remove(tx, home, "procedure", procedure.id)
    else:
        search.put(tx, Scope(home, procedure.subject), procedure_document(procedure))


def delete(tx: Transaction, home: str, procedure_id: UUID) -> None:
    tx.run("DELETE FROM procedures WHERE project = ? AND id = ?", [home, str(procedure_id)])
    search.remove(tx, home, "procedure", procedure_id)


def _select(
    tx: Transaction, project: str, where: str, parameters: Sequence[object]
) -> list[Procedure]:
    sql = f"SELECT body FROM procedures AS p WHERE project IN (?, ?) AND {where}"
    rows = tx.rows(sql, [project, GLOBAL, *parameters])
    return [read_body(Procedure, body, "a stored procedure") for (body,) in rows]


def _own_first(procedures: list[Procedure]) -> Procedure | None:
    return min(procedures, key=lambda each: (each.is_global, not each.subject), default=None)


def stored(tx: Transaction, project: str, procedure_id: UUID) -> Procedure | None:
    return _own_first(_select(tx, project, "id = ?", [str(procedure_id)]))


def every(tx: Transaction, project: str, *, only_taught: bool = False) -> list[Procedure]:
    """All that the project sees, as stored, oldest first; or only those that episodes teach."""
    taught = "id IN (SELECT item_id FROM lesson_keys WHERE project = ?)"
    where, values = (taught, [project]) if only_taught else ("1 = 1", [])
    found: dict[UUID, Procedure] = {}
    for each in _select(tx, project, f"{where} ORDER BY created_at, id", values):
        if not (each.is_global and each.id in found):  # the project's own wins
            found[each.id] = each
    return [*found.values()]


def stored_by_name(tx: Transaction, project: str, name: str, subject: str = "") -> Procedure | None:
    whose, values = visible_lessons(project, subject, "procedures")
    where = f"name = ? AND name <> '' AND {whose} ORDER BY updated_at DESC"
    return _own_first(_select(tx, project, where, [name, *values]))


def stored_duplicate(tx: Transaction, project: str, procedure: Procedure) -> Procedure | None:
    """The project's own procedure that is the same method, if there is one."""
    whose, values = visible_lessons(project, procedure.subject, "procedures")
    where = f"project = ? AND fingerprint = ? AND kind = ? AND {whose} ORDER BY created_at"
    same = [project, fingerprint(procedure), procedure.kind]
    return _own_first(_select(tx, project, where, [*same, *values]))


def find(tx: Transaction, project: str, wanted: UUID | str) -> Procedure:
    """The stored procedure with this name, this id, or an id that begins so."""
    if not isinstance(wanted, UUID):
        if str(wanted).isprintable() and (named := stored_by_name(tx, project, str(wanted))):
            return named
        wanted = find_id(tx, "procedures", "procedure", Scope(project), wanted, private=False)
    if (procedure := stored(tx, project, wanted)) is None:
        raise NotFoundError(f"no procedure has the id {wanted}")
    return procedure


def find_visible(tx: Transaction, scope: Scope, wanted: UUID | str) -> Procedure:
    """As `find`, for a caller: never another subject's, and a subject's own version if any."""
    name = str(wanted)
    if not scope.subject:  # then `find` has made every query
        if (found := find(tx, scope.project, wanted)).subject:
            raise NotFoundError(f"no procedure has the id {name}")
        return found
    if name.isprintable() and (named := stored_by_name(tx, scope.project, name, scope.subject)):
        return named
    if (procedure := stored_visible(tx, scope, find(tx, scope.project, wanted).id)) is None:
        raise NotFoundError(f"no procedure has the id {name}")
    return procedure


def stored_visible(tx: Transaction, scope: Scope, procedure_id: UUID) -> Procedure | None:
    """As `stored`, for a scope: a subject's own version first, never another subject's."""
    procedure = stored(tx, scope.project, own_version_id(tx, scope, "procedures", procedure_id))
    return procedure if procedure and procedure.subject in ("", scope.subject) else None


def get_visible(tx: Transaction, scope: Scope, ids: Iterable[UUID]) -> dict[UUID, Procedure]:
    """As `get_many`, without other subjects' and those that this subject has a version of."""
    return {
        id: each
        for id, each in get_many(tx, scope.project, ids).items()
        if each.subject in ("", scope.subject) and own_version_id(tx, scope, "procedures", id) == id
    }


def with_standings(tx: Transaction, project: str, procedures: list[Procedure]) -> list[Procedure]:
    known = standings.get_many(tx, project, (procedure.id for procedure in procedures))
    return [with_standing(p, known[p.id]) if p.id in known else p for p in procedures]


def get_many(tx: Transaction, project: str, ids: Iterable[UUID]) -> dict[UUID, Procedure]:
    found: dict[UUID, Procedure] = {}
    sql = _WITH_STANDINGS + " AND id IN ({})"
    for body, *standing in rows_in(tx, sql, [project, project, GLOBAL], ids):
        procedure = read_body(Procedure, body, "a stored procedure")
        if standing[0] is not None:
            procedure = with_standing(procedure, standings.of_row(standing))
        if not (procedure.is_global and procedure.id in found):  # the project's own wins
            found[procedure.id] = procedure
    return found


def pinned(tx: Transaction, project: str, subject: str = "") -> list[Procedure]:
    whose, values = visible_lessons(project, subject, "procedures")
    where = f"pinned = 1 AND status IN ('live', 'stale') AND {whose} ORDER BY created_at"
    return with_standings(tx, project, _select(tx, project, where, values))


def held(tx: Transaction, project: str) -> list[Procedure]:
    return _select(tx, project, "held = 1", [])


def listed(
    tx: Transaction,
    project: str,
    *,
    kind: Kind | None,
    statuses: Sequence[Status],
    limit: int | None = None,
    offset: int = 0,
    subject: str = "",
) -> list[Procedure]:
    """Oldest first. A method that keeps failing counts as a caution."""
    whose, values = visible_lessons(project, subject, "procedures")
    where, parameters = f"status IN ({placeholders(statuses)}) AND {whose}", [*statuses, *values]
    if kind is not None:
        where += f""" AND {"" if kind == "caution" else "NOT"} (kind = 'caution' OR EXISTS (
            SELECT 1 FROM standings AS s WHERE s.project = ? AND item_id = p.id AND failing = 1))"""
        parameters.append(project)
    where += " ORDER BY created_at, id LIMIT ? OFFSET ?"
    parameters += [NO_LIMIT if limit is None else limit, offset]
    return with_standings(tx, project, _select(tx, project, where, parameters))


def goals(tx: Transaction, project: str) -> dict[UUID, str]:
    """The goal of every procedure that the project sees, by id, oldest first."""
    sql = "SELECT id, goal FROM procedures WHERE project IN (?, ?) ORDER BY created_at, id"
    return {UUID(found): goal for found, goal in tx.rows(sql, [project, GLOBAL])}
