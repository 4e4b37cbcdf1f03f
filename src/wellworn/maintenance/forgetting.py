"""Forget by text, conversation or date, and reach everything that was derived."""

from collections.abc import Iterator
from functools import partial

from wellworn.curation import actions
from wellworn.maintenance.erasing import erase_episodes, run_erasure
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule
from wellworn.model.selection import Erased, Selection, casefolded
from wellworn.session import Session
from wellworn.store import (
    cursors,
    episodes,
    facts,
    injections,
    lessons,
    offers,
    projects,
    rules,
    standings,
    subjects,
    tasks,
    versions,
)
from wellworn.store.dialect import Transaction


def forget(session: Session, wanted: Selection, *, dry_run: bool = False) -> list[Erased]:
    """Erase what the selection matches, and return all that went."""
    return run_erasure(session, partial(_erase, session, wanted), dry_run=dry_run)


def _erase(session: Session, wanted: Selection, tx: Transaction) -> Iterator[Erased]:
    only = session.scope.owner
    for subject in [session.scope.subject] if only else ["", *subjects.names(tx, session.project)]:
        yield from _erase_private(session.for_subject(subject), tx, wanted)
    if wanted.reaches_written_lessons and not session.scope.person:
        _erase_shared(session, tx, wanted)
    if wanted.reaches_written_lessons:
        for rule in rules.every(tx, session.project):
            is_own = (rule.person, rule.subject) == (session.scope.person, session.scope.subject)
            if (is_own or not only) and not rule.is_global:
                _erase_lesson(session, tx, wanted, rule)
    if wanted == Selection() and not only:
        projects.erase_rest(tx, session.project)


def _erase_private(session: Session, tx: Transaction, wanted: Selection) -> list[Erased]:
    scope = session.scope
    work = [
        Erased("episode", episode.uuid, episode.goal)
        for episode in episodes.every(tx, scope)
        if wanted.holds(episode, episode.at, episode.conversation)
    ] + [
        Erased("task", whole.task.id, whole.task.goal)
        for whole in tasks.every(tx, scope)
        if wanted.holds(whole, whole.task.opened_at, whole.task.key)
    ]
    made = [o for o in offers.of_subject(tx, scope) if wanted.holds(o, o.at, o.conversation)]
    offers.erase(tx, scope.project, made)
    shown = injections.erase_selected(tx, scope, wanted)
    cursors.erase_where(tx, scope, lambda position: _names(wanted, position))
    facts_before = facts.current(tx, scope)
    erase_episodes(session, tx, {item.id for item in work})
    if wanted.reaches_written_lessons:
        values = facts.every(tx, scope)
        others = {f.id for f in values if scope.person not in ("", f.added_by)}
        for fact_id in {f.id for f in values if wanted.holds(f, f.since)} - others:
            facts.delete(tx, scope, fact_id)
    left = {fact.id for fact in facts.current(tx, scope)}
    gone = [Erased("fact", fact.id, fact.key) for fact in facts_before if fact.id not in left]
    return [
        *work,
        *gone,
        *(Erased("offer", offer.id, offer.query) for offer in made),
        *(Erased("injection", each.id, each.occasion) for each in shown),
    ]


def _names(wanted: Selection, position: object) -> bool:
    """Whether a cursor holds what is forgotten. Erasing one too many costs only a reading."""
    named = wanted.text or wanted.conversation
    return Selection(text=casefolded(named)).quoted_in(position) if named else wanted == Selection()


def _erase_shared(session: Session, tx: Transaction, wanted: Selection) -> None:
    """Erase whatever lessons and versions still meet the selection."""
    project = session.project
    only = session.scope.subject
    for item_id, reason in () if only else standings.reasons(tx, project).items():
        if wanted.quoted_in(reason):
            standings.assign(tx, project, item_id, reason="")
    # Other projects rely on a global one: it goes by id.
    for lesson in lessons.of_subject(tx, session.scope) if only else lessons.own(tx, project):
        _erase_lesson(session, tx, wanted, lesson)


def _erase_lesson(
    session: Session, tx: Transaction, wanted: Selection, lesson: Procedure | Fix | Rule
) -> None:
    history = versions.stored(tx, session.project, lesson)
    if wanted.holds([lesson, history[-1:]], lesson.created_at):
        actions.forget(session, tx, lesson)
        return
    for version in history[:-1]:
        if wanted.holds(version, version.at):
            versions.delete_one(tx, session.project, lesson, version.number)
