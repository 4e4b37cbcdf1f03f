"""Ratings that nobody gave: what an episode shows of the advice that was offered in it."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from wellworn.curation import ratings
from wellworn.learn.fixes import followed
from wellworn.learn.following import following
from wellworn.model.episode import Episode, Step
from wellworn.model.offer import BRIEF, OfferRecord
from wellworn.model.procedure import Procedure, is_instructions
from wellworn.session import Session
from wellworn.store import fixes, offers, procedures
from wellworn.store.dialect import Transaction
from wellworn.text.plain import one_line

MAX_OFFERS = 100
"""Of a conversation's offers, only the latest so many are still in the agent's mind."""
_COMPARED = 60  # characters of a request by which its offers are known


def infer_ratings(session: Session, tx: Transaction, episode: Episode) -> list[tuple[Step, ...]]:
    """Rate the offers that the episode followed, and return the steps that each dictated."""
    echoes = []
    for offer, start, its_own in _offers_in_view(session, tx, episode):
        worked = None
        if offer.kind == "fix":
            fix = fixes.get(tx, session.project, offer.item_id)
            worked = followed(fix, episode.steps[start:]) if fix else None
        elif procedure := procedures.stored(tx, session.project, offer.item_id):
            outcome = following(procedure, episode, start)
            worked = outcome.worked if outcome else None
            # A coding agent's tasks say too little of the instructions that stood by.
            is_stated = its_own and episode.basis == "stated" and not episode.folder
            is_judged = was_guided(episode) or (is_stated and _instructed(offer, procedure))
            if is_judged and episode.outcome != "unknown":
                worked = episode.outcome == "success"
            echoes += [outcome.echoes] if outcome and outcome.echoes else []
        if its_own or (worked is not None and offer.inferred is None):
            ratings.infer(session, tx, offer, worked)
    return echoes


def rate_instructions(session: Session, prefixes: Sequence[str], *, worked: bool) -> None:
    """Give a run's outcome to the instructions among its offers, where it left no episode."""
    with session.write() as tx:
        for offer in offers.of_prefixes(tx, session.scope, prefixes):
            procedure = procedures.stored(tx, session.project, offer.item_id)
            if procedure and _instructed(offer, procedure):
                ratings.infer(session, tx, offer, worked)


def _instructed(offer: OfferRecord, procedure: Procedure) -> bool:
    return offer.level == "offer" and is_instructions(procedure)


def was_guided(episode: Episode) -> bool:
    """Whether a stored procedure dictated every step of it."""
    return episode.source == "guide" and any(step.offers for step in episode.steps[:1])


def _offers_in_view(
    session: Session, tx: Transaction, episode: Episode
) -> Iterator[tuple[OfferRecord, int, bool]]:
    """Each offer, the step before which it came, and whether it was made for this very task."""
    named: set[UUID] = set()
    for start, step in enumerate(episode.steps):
        for offer in offers.of_prefixes(tx, session.scope, step.offers):
            if offer.id not in named and _was_read(offer):
                named.add(offer.id)
                yield offer, start, offer.query != BRIEF
    if not episode.conversation:
        return
    for offer in offers.of_conversation(tx, session.scope, episode.conversation)[-MAX_OFFERS:]:
        if offer.id in named or not _was_read(offer):
            continue
        if (start_at := _answered(offer, episode)) is not None:
            yield offer, start_at, True
        elif offer.kind == "procedure" and _came_before(offer, episode):
            yield offer, 0, False


def _was_read(offer: OfferRecord) -> bool:
    """Whether the agent was shown steps to follow: an offer, or a hint that it opened."""
    return offer.level == "offer" or (offer.level == "hint" and offer.opened)


def _came_before(offer: OfferRecord, episode: Episode) -> bool:
    return offer.query == BRIEF or (episode.at is not None and offer.at < episode.at)


def _answered(offer: OfferRecord, episode: Episode) -> int | None:
    """Where the request or the error that the offer answered is in the episode, if it is."""
    asked = one_line(offer.query)[:_COMPARED]
    if not asked or offer.query == BRIEF:
        return None
    if offer.kind == "fix":
        failed = (i for i, step in enumerate(episode.steps) if asked in one_line(step.observation))
        return next((i + 1 for i in failed), None)
    if asked in one_line(episode.goal):
        return 0
    return next((i for i, s in enumerate(episode.steps) if asked in one_line(s.prompt)), None)
