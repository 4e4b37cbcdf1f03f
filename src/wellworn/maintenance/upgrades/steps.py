"""What a migration does to stored rows in Python, inside its transaction.

A step is a function of a session and the transaction, and runs once for each project. The steps run
after the SQL of every missing migration, so they see today's schema and may call any of today's
code. They do not run for a new store.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import get_args

from wellworn.lessons.upgrading import upgraded, upgraded_version
from wellworn.maintenance.upgrades import ownership, relearning, stems
from wellworn.model.fact import fact_document
from wellworn.model.scope import GLOBAL, Scope
from wellworn.model.search import episode_document
from wellworn.model.standing import Status
from wellworn.project import Project
from wellworn.session import Resources, Session
from wellworn.store import (
    episodes,
    facts,
    fixes,
    procedures,
    projects,
    search,
    silent,
    subjects,
    tasks,
    versions,
)
from wellworn.store.dialect import Transaction
from wellworn.store.search import documents


def _reindex(session: Session, tx: Transaction) -> None:
    """The stemmer has changed."""
    for project in (session.project, GLOBAL):
        documents.reindex(tx, project)


def _upgrade_procedures(session: Session, tx: Transaction) -> None:
    project = session.project
    for procedure in map(upgraded, procedures.every(tx, project)):
        history = versions.stored(tx, project, procedure)
        editors = [each.author for each in history if each.number > 1 and not each.learned]
        procedures.put(tx, project, replace(procedure, edited_by="".join(editors[-1:])))
        for version in history:
            versions.delete_one(tx, project, procedure, version.number)
            versions.put(tx, project, procedure, upgraded_version(version))


def _link_global_copies(session: Session, tx: Transaction) -> None:
    """Each left its original behind, one of whose versions is the copy's first."""
    project = session.project
    known = procedures.listed(tx, project, kind=None, statuses=get_args(Status))
    for copy in (each for each in known if each.is_global):
        first = [version.content for version in versions.stored(tx, project, copy)[:1]]
        for own in (each for each in known if each.source_episodes and not each.is_global):
            if any(version.content in first for version in versions.stored(tx, project, own)):
                silent.add_copy(tx, project, own, copy.id)


def _upgrade_fixes(session: Session, tx: Transaction) -> None:
    for fix in map(upgraded, fixes.listed(tx, session.project)):
        fixes.put(tx, session.project, fix)
        first = versions.current_version(fix, fix.origin, fix.added_by)
        versions.put(tx, session.project, fix, replace(first, at=fix.created_at))


def _index_records(session: Session, tx: Transaction) -> None:
    """Facts and episodes are now searched by passage, and open tasks are searched at all."""
    project = session.project
    for scope in (Scope(project, subject) for subject in ("", *subjects.names(tx, project))):
        for fact in facts.current(tx, scope):
            search.put(tx, scope.of_person(fact.person), fact_document(fact))
        for episode in episodes.every(tx, scope):
            search.remove(tx, project, "episode", episode.uuid)
            adder = episodes.added_by(tx, project, episode.uuid)
            search.put(tx, scope.of_person(adder), episode_document(episode))
        for task in tasks.listed(tx, scope, status="open"):
            tasks.put(tx, scope, task)


STEPS: dict[str, list[Callable[[Session, Transaction], None]]] = {
    "0002_lessons": [
        _reindex,
        stems.link_former_ids,
        _upgrade_procedures,
        _link_global_copies,
        _upgrade_fixes,
        relearning.in_store,
        ownership.in_store,
        _index_records,
    ],
}
"""By the name of their migration, in the order in which they run."""


def run(resources: Resources, checkout: Project, applied: Sequence[str]) -> None:
    """Run the steps of the migrations that were just applied, in the write that is open."""
    nowhere = checkout._replace(name="")  # the result must not depend on who opens the store first
    with resources.store.write(None) as tx:
        # Global procedures come along with any project, even an empty one.
        names = [name for name in projects.names(tx) if name != GLOBAL] or ["none"]
        for step in (step for name in applied for step in STEPS.get(name, ())):
            for project in names:
                step(Session(resources, Scope(project), nowhere), tx)
