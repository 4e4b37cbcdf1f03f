"""The versions of each procedure, and the changes that make one."""

from dataclasses import replace
from uuid import UUID

from wellworn.model.codec import to_json
from wellworn.model.content import Content, Version
from wellworn.model.instant import now
from wellworn.model.procedure import Procedure
from wellworn.model.scope import Scope
from wellworn.store import offers, procedures
from wellworn.store.bodies import read_body
from wellworn.store.dialect import Transaction


def put(tx: Transaction, home: str, procedure_id: UUID, version: Version) -> None:
    tx.run(
        "INSERT INTO procedure_versions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        [home, str(procedure_id), version.number, int(version.learned), to_json(version)],
    )


def stored(tx: Transaction, home: str, procedure_id: UUID) -> list[Version]:
    rows = tx.rows(
        "SELECT body FROM procedure_versions WHERE project = ? AND procedure_id = ? "
        "ORDER BY number",
        [home, str(procedure_id)],
    )
    return [read_body(Version, body, "a stored version") for (body,) in rows]


def history(tx: Transaction, project: str, procedure: Procedure) -> list[Version]:
    """Oldest first, each with the outcomes of its offers in this project."""
    outcomes = offers.outcomes_by_version(tx, project, procedure.id)
    return [
        replace(each, helped=outcomes[each.number, True], failed=outcomes[each.number, False])
        for each in stored(tx, procedures.home_of(project, procedure), procedure.id)
    ]


def create(tx: Transaction, scope: Scope, procedure: Procedure, note: str) -> Procedure:
    """Store a procedure that is new here, with its first version."""
    added = replace(procedure, added_by=scope.actor)
    _save(tx, scope, added, note, learned=added.origin == "learned")
    return added


def revise(
    tx: Transaction,
    scope: Scope,
    procedure: Procedure,
    content: Content,
    note: str,
    *,
    learned: bool = False,
) -> Procedure:
    """Give a stored procedure new content, as its next version. The same content makes none."""
    if content == Content.of(procedure):
        return procedure
    revised = replace(
        content.applied_to(procedure), version=procedure.version + 1, updated_at=now()
    )
    if not learned and procedure.origin == "learned":
        revised.origin = "edited"
    _save(tx, scope, revised, note, learned=learned)
    if not learned and (revised.steps, revised.graph) != (procedure.steps, procedure.graph):
        offers.judge_afresh(tx, scope.project, revised.id, revised.version)
    return revised


def _save(tx: Transaction, scope: Scope, procedure: Procedure, note: str, *, learned: bool) -> None:
    procedures.put(tx, scope.project, procedure)
    version = Version(procedure.version, Content.of(procedure), note, scope.actor, learned)
    put(tx, procedures.home_of(scope.project, procedure), procedure.id, version)


def delete(tx: Transaction, home: str, procedure_id: UUID) -> None:
    """Delete a procedure with its versions. Its offers stay, in case it is learned again."""
    procedures.delete(tx, home, procedure_id)
    sql = "DELETE FROM procedure_versions WHERE project = ? AND procedure_id = ?"
    tx.run(sql, [home, str(procedure_id)])


def delete_one(tx: Transaction, home: str, procedure_id: UUID, number: int) -> None:
    sql = "DELETE FROM procedure_versions WHERE project = ? AND procedure_id = ? AND number = ?"
    tx.run(sql, [home, str(procedure_id), number])


def delete_earlier_learned(tx: Transaction, home: str, procedure: Procedure) -> None:
    """They may quote an episode that has been forgotten."""
    tx.run(
        "DELETE FROM procedure_versions "
        "WHERE project = ? AND procedure_id = ? AND learned = 1 AND number < ?",
        [home, str(procedure.id), procedure.version],
    )
