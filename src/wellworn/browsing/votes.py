"""A person's vote on a lesson's page: one a day for each version, which they can change."""

from uuid import UUID

from wellworn.curation import ratings
from wellworn.errors import NotFoundError
from wellworn.model.fix import Fix
from wellworn.model.ids import derived_id
from wellworn.model.instant import now
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.store import lessons, offers


def cast(session: Session, lesson: Procedure | Fix, helped: bool, reason: str) -> None:
    """Give today's vote, or change it."""
    vote = OfferRecord(
        id=_id(session, lesson),
        kind=lessons.kind_of(lesson),
        item_id=lesson.id,
        version=lesson.version,
        level="direct",
    )
    with session.write() as tx:
        offers.record(tx, session.scope, [vote])
        ratings.rate(session, vote.id, helped, reason)


def todays(session: Session, lesson: Procedure | Fix) -> OfferRecord | None:
    """The caller's vote of today, if there is one."""
    with session.read() as tx:
        try:
            return offers.get(tx, session.scope, _id(session, lesson))
        except NotFoundError:
            return None


def _id(session: Session, lesson: Procedure | Fix) -> UUID:
    voter = session.scope.actor, session.scope.subject
    return derived_id("vote", *map(str, (lesson.id, lesson.version, now().date(), *voter)))
