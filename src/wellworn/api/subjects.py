"""`memory.subjects`"""

from __future__ import annotations

import builtins
from typing import Any

from wellworn.curation import actions
from wellworn.errors import InputError, NotFoundError
from wellworn.maintenance.erasing import erase_episodes
from wellworn.model.codec import to_data
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.model.scope import Scope
from wellworn.session import Session
from wellworn.store import episodes, facts, lessons, offers, rules, subjects, tasks
from wellworn.store.dialect import Transaction


class Subjects:
    """The project's end users. A view of one subject sees that subject alone."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def list(self) -> builtins.list[str]:
        with self._session.read() as tx:
            names = subjects.names(tx, self._session.project)
        return [name for name in names if self._session.scope.subject in ("", name)]

    def export(self, subject: str) -> dict[str, Any]:
        """A subject's facts, episodes, tasks, offers and any lessons of its own, as JSON data."""
        scope = self._about(subject).scope
        with self._session.read() as tx:
            held = {
                "project": scope.project,
                "subject": subject,
                "facts": [
                    value
                    for fact in facts.current(tx, scope)
                    for value in facts.history(tx, scope, fact.id)
                ],
                "episodes": [*episodes.every(tx, scope)],
                "tasks": [*tasks.every(tx, scope)],
                "offers": offers.of_subject(tx, scope),
                **_by_kind(_lessons_of(tx, scope)),
            }
        document: dict[str, Any] = to_data(held)
        return document

    def forget(self, subject: str) -> dict[str, int]:
        """Erase all of it for good, with what was learned from this subject's episodes alone.

        Returns how many facts, episodes and tasks there were, and procedures, fixes and rules of
        their own if there were any. Erasing twice is no error.
        """
        session = self._about(subject)
        scope = session.scope
        with session.write(embed=True, erase=True) as tx:
            known = facts.current(tx, scope)
            episode_ids = episodes.ids(tx, scope)
            task_ids = [task.id for task in tasks.listed(tx, scope)]
            own = _lessons_of(tx, scope)
            for lesson in own:
                actions.forget(session, tx, lesson)
            for fact in known:
                facts.delete(tx, scope, fact.id)
            erase_episodes(session, tx, {*episode_ids, *task_ids})
            subjects.erase_traces(tx, scope)
        counts = {"facts": len(known), "episodes": len(episode_ids), "tasks": len(task_ids)}
        return counts | {kind: len(found) for kind, found in _by_kind(own).items()}

    def _about(self, subject: str) -> Session:
        if not subject:
            raise InputError("name the subject")
        if self._session.scope.subject not in ("", subject):
            raise NotFoundError("a view of one subject cannot reach another")
        return self._session.for_subject(subject)


def _lessons_of(tx: Transaction, scope: Scope) -> list[Procedure | Fix | Rule]:
    return [*lessons.of_subject(tx, scope), *(r for r in rules.applying_to(tx, scope) if r.subject)]


def _by_kind(own: list[Procedure | Fix | Rule]) -> dict[str, list[Procedure | Fix | Rule]]:
    kinds = {"procedures": Procedure, "fixes": Fix, "rules": Rule}
    found = {name: [each for each in own if isinstance(each, kind)] for name, kind in kinds.items()}
    return {name: some for name, some in found.items() if some}
