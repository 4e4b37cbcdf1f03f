"""Give what a server of release 0.1.0 stored to the people whose it is, as far as it names them."""

import re
from collections.abc import Container
from dataclasses import replace
from uuid import UUID

from wellworn.ingest import updating
from wellworn.lessons.content import Content, FixVersion, Version
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.model.scope import Scope
from wellworn.model.task import goal_from_steps, goal_from_task
from wellworn.session import Session
from wellworn.store import authors, episodes, facts, offers, sightings, tasks, versions
from wellworn.store import lessons as stored_lessons
from wellworn.store import procedures as stored
from wellworn.store.dialect import Transaction
from wellworn.store.search import uses

# How that release quoted requests, corrections and reasons in a procedure.
_EXAMPLES = re.compile(r' ?(?:Asked for as|Used for requests such as) "[^"]*"(?: or "[^"]*")*\.')
_QUOTING = ("The user said", "A run ")


def in_store(session: Session, tx: Transaction, among: Container[UUID] | None = None) -> None:
    """Whatever names nobody is left to whoever opens the store itself.

    `among` names the episodes that an import has added, where the store has others.
    """
    scope = session.scope
    _tasks(session, tx)
    for fact_id in {each.id for each in facts.every(tx, scope) if each.task_id and each.added_by}:
        values = facts.history(tx, scope, fact_id)
        facts.delete(tx, scope, fact_id)
        for value in values:
            facts.restore(tx, scope, value)
    authors.attribute_by_conversation(tx, scope.project)
    for offer in offers.of_subject(tx, scope):
        if offer.person:
            if uses.erase_of_offers(tx, scope.project, [offer.id]):
                uses.note(tx, scope, offer)
            if offer.reason:
                offers.update_trust(tx, scope.project, offer.item_id)
    _learn_again(session, tx, among)


def _learn_again(session: Session, tx: Transaction, among: Container[UUID] | None) -> None:
    """Learn people's episodes again, and take what they said out of what was learned before."""
    project, keys, theirs = session.project, set[str](), set[UUID]()
    for person in authors.people(tx, project):
        scope = Scope(project, actor=person)
        for episode in episodes.every(tx, scope):
            if among is not None and episode.uuid not in among:
                continue
            set_later = episodes.outcome_was_set_later(tx, scope, episode.uuid)
            episodes.put(tx, scope, episode, outcome_set_later=set_later)  # onto their partition
            keys |= updating.record_observations(session, tx, episode)
            keys |= sightings.keys_of_episode(tx, project, episode.uuid)
            theirs.add(episode.uuid)
    if not theirs:
        return
    for lesson in stored_lessons.own(tx, project):
        if lesson.origin != "written" and not theirs.isdisjoint(lesson.source_episodes):
            _unquote(tx, project, lesson)
    updating.conclude(session, tx, keys, erasing=True)


def _unquote(tx: Transaction, project: str, lesson: Procedure | Fix) -> None:
    """For what learning will not rewrite: an edited lesson, and one that it no longer finds."""
    if isinstance(lesson, Fix):
        stored_lessons.put(tx, project, replace(lesson, note=""))
        for old in versions.stored(tx, project, lesson):
            _rewrite(tx, project, lesson, replace(old, content=replace(old.content, note="")))
        return
    history = versions.stored(tx, project, lesson)
    learned = [version.content for version in history if version.learned]

    def unquoted(content: Content) -> Content:
        """What an editor wrote stays."""
        if any(content.goal == each.goal for each in learned):
            title = goal_from_steps([step.action for step in content.steps])
            content = replace(content, goal=title)
        quotes = {w for each in learned for w in each.warnings if w.startswith(_QUOTING)}
        warnings = [warning for warning in content.warnings if warning not in quotes]
        return replace(content, situation=_EXAMPLES.sub("", content.situation), warnings=warnings)

    reason = "" if lesson.kind == "caution" and not lesson.hold else lesson.reason
    changed = unquoted(Content.of(lesson)).applied_to(lesson)
    stored_lessons.put(tx, project, replace(changed, cues=[], reason=reason))
    for version in history:
        _rewrite(tx, project, lesson, replace(version, content=unquoted(version.content)))


def _rewrite(
    tx: Transaction, project: str, lesson: Procedure | Fix, version: Version | FixVersion
) -> None:
    versions.delete_one(tx, project, lesson, version.number)
    versions.put(tx, project, lesson, version)


def _tasks(session: Session, tx: Transaction) -> None:
    scope = session.scope
    for task in (each for each in tasks.listed(tx, scope) if each.added_by):
        tasks.put(tx, scope, task)
        authors.attribute_offers(tx, scope.project, task.offers, task.added_by)
        method = task.method and stored.stored(tx, scope.project, task.method)
        if not method:
            continue
        borrowed = goal_from_task(task)
        title = goal_from_steps([step.action for step in method.steps])
        if method.goal == borrowed:
            stored.put(tx, scope.project, replace(method, goal=title))
        for version in versions.stored(tx, scope.project, method):
            if version.content.goal == borrowed:
                retitled = replace(version, content=replace(version.content, goal=title))
                _rewrite(tx, scope.project, method, retitled)
