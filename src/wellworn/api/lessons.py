"""Keep the lessons in step with the episodes."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID

from wellworn.api import feedback, staleness
from wellworn.api.session import Session
from wellworn.learn.duplicates import restates
from wellworn.learn.evidence import FOLLOWED, Lessons
from wellworn.learn.learners import LEARNERS
from wellworn.learn.phrases import alike
from wellworn.model.content import Content
from wellworn.model.episode import Episode
from wellworn.model.fix import Fix
from wellworn.model.instant import now
from wellworn.model.procedure import Procedure
from wellworn.model.report import Learned
from wellworn.store import fixes, forgotten, procedures, sightings, tasks, versions
from wellworn.store.dialect import Transaction


def absorb(session: Session, tx: Transaction, episodes: Iterable[Episode]) -> Learned:
    """Follow episodes that were just stored or changed."""
    return conclude(session, tx, {key for each in episodes for key in sight(session, tx, each)})


def sight(session: Session, tx: Transaction, episode: Episode) -> set[str]:
    """Store what the learners see in an episode. Returns the keys for which that is news."""
    echoed = {
        key
        for steps in feedback.settle(session, tx, episode)
        for key in _observed(session, replace(episode, steps=steps))
    }
    seen = _observed(session, episode)
    for key in echoed & seen.keys():
        del seen[key]
        seen[FOLLOWED + key] = {}
    at = episode.at or now()
    return sightings.replace_of_episode(tx, session.project, episode.uuid, at, seen)


def _observed(session: Session, episode: Episode) -> dict[str, dict[str, Any]]:
    private = bool(session.scope.subject)
    return {key: seen for each in LEARNERS for key, seen in each.observe(episode, private)}


def retract(session: Session, tx: Transaction, episode_ids: Iterable[UUID]) -> None:
    """Follow episodes that were erased, leaving none of their text in a learned lesson."""
    keys: set[str] = set()
    for episode_id in episode_ids:
        keys |= sightings.replace_of_episode(tx, session.project, episode_id, now(), {})
    conclude(session, tx, keys, erasing=True)


def conclude(
    session: Session, tx: Transaction, keys: Collection[str], *, erasing: bool = False
) -> Learned:
    project, learned = session.project, Learned()
    evidence = sightings.StoredEvidence(tx, project)
    lessons: dict[str, Lessons] = {}
    keys = {key.removeprefix(FOLLOWED) for key in keys}
    for learner in LEARNERS:
        if own := sorted(key for key in keys if key.startswith(learner.prefix)):
            lessons |= {key: Lessons() for key in own} | learner.conclude(own, evidence)
    for found in lessons.values():
        for procedure in found.procedures:
            staleness.note_files(session, tx, procedure)
            if _save_procedure(session, tx, staleness.checked(session, tx, procedure), erasing):
                kind = learned.cautions if procedure.kind == "caution" else learned.procedures
                kind.add(procedure.id)
        for fix in found.fixes:
            staleness.note_files(session, tx, fix)
            if _save_fix(tx, project, replace(fix, added_by=session.scope.actor)):
                learned.fixes.add(fix.id)
    links = {
        key: [("procedure", p.id) for p in found.procedures] + [("fix", f.id) for f in found.fixes]
        for key, found in lessons.items()
    }
    for item_kind, item_id in sightings.relink(tx, project, links):
        learned.withdrawn.add(item_id)
        if item_kind == "fix":
            fixes.withdraw(tx, project, item_id)
        else:
            _withdraw_procedure(session, tx, item_id, erasing)
    return learned


def _save_fix(tx: Transaction, project: str, new: Fix) -> bool:
    if forgotten.holds(tx, project, new.id):
        return False
    known = fixes.get(tx, project, new.id)
    fixes.save_learned(tx, project, new)
    return fixes.get(tx, project, new.id) != known


def _save_procedure(session: Session, tx: Transaction, new: Procedure, erasing: bool) -> bool:
    if forgotten.holds(tx, session.project, new.id):
        return False
    known = procedures.stored(tx, session.project, new.id)
    if known is None:
        if _was_written_down(session, tx, new):
            return False
        versions.create(tx, session.scope, replace(new, origin="learned"), "learned")
        return True
    if known.is_global:
        return False
    updated = replace(
        known,
        support=new.support,
        cues=new.cues,
        source_episodes=new.source_episodes,
        source_patterns=new.source_patterns,
    )
    if known.origin == "learned":
        if known.status != "retired":
            updated = replace(updated, status=new.status, reason=new.reason)
        updated = versions.revise(
            tx, session.scope, updated, Content.of(new), "learned from further runs", learned=True
        )
    if updated.version == known.version and updated != known:
        procedures.put(tx, session.project, updated)
    if erasing:
        versions.delete_earlier_learned(tx, session.project, updated)
    return updated != known


def _was_written_down(session: Session, tx: Transaction, new: Procedure) -> bool:
    """Whether it comes from a task that was closed with a method, which already says as much."""
    oldest = new.source_episodes[-1:]
    task = next((tasks.stored(tx, session.scope, episode) for episode in oldest), None)
    if task is None:
        return False
    # A task that is still being closed does not yet name its method.
    ids = [task.method] if task.method else []
    if task.status != "closed":
        ids = [
            i for i, goal in procedures.goals(tx, session.project).items() if alike(goal, task.goal)
        ]
    return any(
        restates(new, each) for each in procedures.get_many(tx, session.project, ids).values()
    )


def _withdraw_procedure(session: Session, tx: Transaction, item_id: UUID, erasing: bool) -> None:
    known = procedures.stored(tx, session.project, item_id)
    if known is None or known.is_global:
        return
    somebody_wants_it = known.origin != "learned" or (known.pinned and not erasing)
    if somebody_wants_it:
        procedures.put(tx, session.project, replace(known, cues=[], source_episodes=[]))
        if erasing:
            versions.delete_earlier_learned(tx, session.project, known)
    elif erasing or known.status != "retired":
        versions.delete(tx, session.project, item_id)
