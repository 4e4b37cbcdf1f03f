"""`memory.subjects`"""

from __future__ import annotations

import builtins
from typing import Any

from wellworn.api.episodes import erase
from wellworn.api.session import Session
from wellworn.errors import InputError, NotFoundError
from wellworn.model.codec import to_data
from wellworn.store import episodes, facts, offers, subjects, tasks


class Subjects:
    """The project's end users. A view of one subject sees that subject alone."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def list(self) -> builtins.list[str]:
        with self._session.read() as tx:
            names = subjects.names(tx, self._session.project)
        return [name for name in names if self._session.scope.subject in ("", name)]

    def export(self, subject: str) -> dict[str, Any]:
        """All that is held of one subject, as JSON data: facts, episodes, tasks and offers."""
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
            }
        document: dict[str, Any] = to_data(held)
        return document

    def forget(self, subject: str) -> dict[str, int]:
        """Erase all of it for good, with what was learned from this subject's episodes alone.

        Returns how many facts, episodes and tasks there were. Erasing twice is no error.
        """
        session = self._about(subject)
        scope = session.scope
        with session.write(embed=True, erase=True) as tx:
            known = facts.current(tx, scope)
            episode_ids = episodes.ids(tx, scope)
            task_ids = [task.id for task in tasks.listed(tx, scope)]
            for fact in known:
                facts.delete(tx, scope, fact.id)
            erase(session, tx, {*episode_ids, *task_ids})
            subjects.erase_traces(tx, scope)
        return {"facts": len(known), "episodes": len(episode_ids), "tasks": len(task_ids)}

    def _about(self, subject: str) -> Session:
        if not subject:
            raise InputError("name the subject")
        if self._session.scope.subject not in ("", subject):
            raise NotFoundError("a view of one subject cannot reach another")
        return self._session.about(subject)
