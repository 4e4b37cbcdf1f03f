"""Keep the lessons in step with the episodes."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID

from wellworn.curation import staleness
from wellworn.ingest import feedback, protests, rule_mining, saving
from wellworn.learn.evidence import FOLLOWED, Lessons
from wellworn.learn.learners import LEARNERS
from wellworn.learn.teammate_privacy import without_personal_words
from wellworn.lessons.routines import TURNS
from wellworn.model.episode import Episode
from wellworn.model.instant import now
from wellworn.model.report import Learned, LearnReport
from wellworn.session import Session
from wellworn.store import bans, episodes, sightings, silent
from wellworn.store.dialect import Transaction
from wellworn.store.episodes import added_by
from wellworn.store.search import text_vectors


def learn_from(session: Session, tx: Transaction, episodes: Iterable[Episode]) -> Learned:
    """Update the lessons for episodes that were just stored or changed."""
    return conclude(
        session, tx, {key for each in episodes for key in record_observations(session, tx, each)}
    )


def record_observations(session: Session, tx: Transaction, episode: Episode) -> set[str]:
    """Store what the learners see in an episode, and return the keys that changed."""
    private = bool(session.scope.subject)
    person = "" if private else added_by(tx, session.project, episode.uuid)
    quoted = not person
    echoed = {
        key
        for steps in feedback.infer_ratings(session, tx, episode)
        for key in _observed(replace(episode, steps=steps), private, quoted)
    }
    seen = {} if feedback.was_guided(episode) else _observed(episode, private, quoted)
    for key in (echoed & seen.keys()) - {TURNS}:  # steps that we dictated are no new evidence
        del seen[key]
        seen[FOLLOWED + key] = {}
    if not private:  # one end user does not decide for the others
        seen |= protests.observed(episode) | rule_mining.observed(episode, person)
    at = episode.at or now()
    return sightings.replace_of_episode(tx, session.project, episode.uuid, at, seen)


def _observed(episode: Episode, private: bool, quoted: bool) -> dict[str, dict[str, Any]]:
    told = episode if quoted else without_personal_words(episode)
    return {key: seen for each in LEARNERS for key, seen in each.observe(told, private, quoted)}


def retract(session: Session, tx: Transaction, episode_ids: Collection[UUID]) -> None:
    """Update the lessons for episodes that were erased, leaving none of their text."""
    keys: set[str] = set()
    for episode_id in episode_ids:
        keys |= sightings.replace_of_episode(tx, session.project, episode_id, now(), {})
    conclude(session, tx, keys, erasing=True)
    for kind, item_id in silent.of_episodes(tx, session.project, episode_ids):
        saving.withdraw(session, tx, kind, item_id, erasing=True)
    silent.remove_episodes(tx, session.project, episode_ids)
    text_vectors.erase_spare(tx, session.project)


def conclude(
    session: Session, tx: Transaction, keys: Collection[str], *, erasing: bool = False
) -> Learned:
    """Build the lessons of these keys afresh, store them, and return what changed."""
    evidence = sightings.StoredEvidence(tx, session.project)
    lessons: dict[str, Lessons] = {}
    keys = {key.removeprefix(FOLLOWED) for key in keys}
    if bans.PROTESTS_KEY in keys:
        keys |= protests.keys_concerned(tx, session.project)
    rule_mining.conclude(session, tx, keys, erasing=erasing)
    for learner in LEARNERS:
        if own := sorted(key for key in keys if key.startswith(learner.prefix)):
            lessons |= {key: Lessons() for key in own} | learner.conclude(own, evidence)
    sightings.save_summaries(tx, session.project, {k: each.summary for k, each in lessons.items()})
    return saving.save(session, tx, lessons, erasing=erasing)


def relearn(session: Session) -> LearnReport:
    """Build the lessons again from the stored episodes of every subject."""
    report = LearnReport()
    with session.write(embed=True) as tx:
        keys = sightings.keys(tx, session.project)
        for subject in episodes.subjects(tx, session.project):
            theirs = session.for_subject(subject)
            for episode in episodes.every(tx, theirs.scope):
                keys |= record_observations(theirs, tx, episode)
                report.episodes += 1
                report.steps += len(episode.steps)
        learned = conclude(session.for_subject(""), tx, keys)
        staleness.refresh(session, tx)
    counts = map(len, (learned.procedures, learned.cautions, learned.fixes))
    report.procedures, report.cautions, report.fixes = counts
    return report
