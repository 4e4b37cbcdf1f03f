"""Where a lesson came from and where it went, and what became of an episode's steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from wellworn.browsing import lists
from wellworn.browsing.lists import EPISODES, FIXES, PROCEDURES
from wellworn.learn.fixes.attempts import attempt
from wellworn.learn.fixes.cases import cases
from wellworn.learn.following import carrying_out
from wellworn.lessons.fixes.matching import matches
from wellworn.model.episode import Episode, Step
from wellworn.model.fix import Fix
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.store import episodes, offers, tallies, versions
from wellworn.store import procedures as stored
from wellworn.store.sections import WholeProcedure

SHOWN = 20


@dataclass(frozen=True, slots=True)
class LearnedFrom:
    """What was learned from an episode."""

    procedures: list[Procedure]
    fixes: list[Fix]
    kept: list[list[Procedure | Fix]]
    """For each step, the lessons that hold it."""


def latest_offers(session: Session, lesson: Procedure | Fix) -> list[OfferRecord]:
    with session.read() as tx:
        return offers.of_item(tx, session.scope, lesson.id, SHOWN)


def sources(session: Session, lesson: Procedure | Fix) -> list[Episode]:
    """The lesson's episodes that the caller may see."""
    with session.read() as tx:
        return lists.loaded(session, tx, EPISODES, lesson.source_episodes[:SHOWN])


def added_by(session: Session, episode: Episode) -> str:
    with session.read() as tx:
        return episodes.added_by(tx, session.project, episode.uuid)


def whole(session: Session, id: UUID) -> WholeProcedure:
    """A procedure with its versions, as an export holds it."""
    with session.read() as tx:
        procedure = stored.find(tx, session.project, id)
        return WholeProcedure(procedure, versions.stored(tx, session.project, procedure))


def learned_from(session: Session, episode: Episode) -> LearnedFrom:
    with session.read() as tx:
        ids = tallies.lessons_of_episode(tx, session.project, episode.uuid)
        procedures = lists.loaded(session, tx, PROCEDURES, ids)
        fixes = lists.loaded(session, tx, FIXES, ids)
    holders: list[tuple[Procedure | Fix, Sequence[Step]]] = [
        (procedure, _steps_of(procedure, episode)) for procedure in procedures
    ]
    attempts = [attempt(i, step) for i, step in enumerate(episode.steps)] if fixes else []
    for _, case in cases(episode, attempts, private=False):
        cured = (step for remedy in case.remedies for step in (case.step, *remedy.steps))
        steps = [episode.steps[step] for step in cured]
        holders += [(match.fix, steps) for match in matches(fixes, attempts[case.step].failure)]
    kept = [
        list({x.id: x for x, steps in holders if any(step is s for s in steps)}.values())
        for step in episode.steps
    ]
    return LearnedFrom(procedures, fixes, kept)


def _steps_of(procedure: Procedure, episode: Episode) -> list[Step]:
    worked = [step for step in episode.steps if not step.declined and step.ok is not False]
    tried = episode.steps if procedure.kind == "caution" else worked
    return [step for told in procedure.steps for step in carrying_out(told, tried)]
