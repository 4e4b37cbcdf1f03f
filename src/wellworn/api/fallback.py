"""Take back a refinement that does clearly worse than what it replaced."""

from dataclasses import replace
from uuid import UUID

from wellworn.api.session import Session
from wellworn.model.content import Content
from wellworn.model.fallback import better_version, explanation
from wellworn.store import procedures, standings, versions
from wellworn.store.dialect import Transaction


def fall_back(session: Session, tx: Transaction, procedure_id: UUID) -> None:
    """After an outcome: restore a named procedure's earlier steps if they did clearly better."""
    procedure = procedures.stored(tx, session.project, procedure_id)
    # Outcomes are one project's, so they may not change what every project is offered.
    if procedure is None or not procedure.name or procedure.is_global or procedure.version == 1:
        return
    history = versions.history(tx, session.project, procedure)
    failing = standings.get(tx, session.project, procedure_id).failing
    if better := better_version(history, failing=failing):
        old = better.content
        content = replace(Content.of(procedure), steps=old.steps, graph=old.graph)
        by_wellworn = replace(session.scope, actor="wellworn")
        versions.revise(tx, by_wellworn, procedure, content, explanation(history[-1], better))
