"""What became of an offer: opened, rated, or seen to be followed."""

from dataclasses import replace
from uuid import UUID

from wellworn.lessons.content import Content
from wellworn.lessons.fallback import better_version, fallback_note, is_on_trial
from wellworn.model.arguments import checked_flag
from wellworn.model.float32 import to_float32
from wellworn.model.instant import now
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import is_instructions
from wellworn.model.scope import OUR_OWN_NAME, Scope
from wellworn.session import Session
from wellworn.store import offers, procedures, standings, versions
from wellworn.store.dialect import Transaction
from wellworn.text.plain import one_line

_REASON_CHARACTERS = 500


def rate(
    session: Session, offer_id: UUID | str, helped: bool, reason: str = "", reward: float = 0.0
) -> OfferRecord:
    """State whether an offer helped. Rating it again replaces the earlier rating."""
    helped, reward = checked_flag(helped, "helped"), to_float32(reward, "the reward")
    reason = one_line(session.clean(reason, "the reason"), _REASON_CHARACTERS)
    with session.write() as tx:
        offer = offers.get(tx, session.scope, offer_id)
        rated = replace(offer, stated=helped, reason=reason, reward=reward)
        return _save(session, tx, offer, replace(rated, rated_at=offer.rated_at or now()))


def infer(session: Session, tx: Transaction, offer: OfferRecord, worked: bool | None) -> None:
    """Record that an offer was followed, and whether that worked. None takes the record back."""
    unrated = worked is None and offer.stated is None
    rated_at = None if unrated else offer.rated_at or now()
    _save(session, tx, offer, replace(offer, inferred=worked, rated_at=rated_at))


def mark_opened(session: Session, offer_id: UUID | str) -> OfferRecord:
    with session.store.write(session.project) as tx:  # a reader may open what it was offered
        offer = offers.get(tx, session.scope, offer_id)
        return _save(session, tx, offer, replace(offer, opened=True))


def _save(session: Session, tx: Transaction, old: OfferRecord, new: OfferRecord) -> OfferRecord:
    if (new.helped, new.reason) != (old.helped, old.reason):
        new = replace(new, rated_by=session.scope.actor or old.rated_by)
    if new != old:
        offers.revise(tx, session.scope, old, new)
        if new.kind == "procedure" and new.helped != old.helped:
            _review(session, tx, new)
    return new


def _review(session: Session, tx: Transaction, rated: OfferRecord) -> None:
    """After an outcome of instructions: restore their earlier steps if those did better."""
    procedure = procedures.stored(tx, session.project, rated.item_id)
    if procedure is None or not is_instructions(procedure):
        return
    failing = standings.get(tx, session.project, procedure.id).failing
    is_news = failing or rated.helped is False or rated.version != procedure.version
    # Outcomes are one project's, so they may not change what every project is offered.
    may_change = procedure.name and procedure.version > 1 and not procedure.is_global
    history = versions.history(tx, session.project, procedure) if is_news and may_change else []
    if history and (better := better_version(history)):
        old = better.content
        content = replace(Content.of(procedure), steps=old.steps, graph=old.graph)
        by_wellworn = Scope(session.project, procedure.subject, OUR_OWN_NAME)
        versions.revise(tx, by_wellworn, procedure, content, fallback_note(history[-1], better))
    elif failing and (procedure.pinned or (history and is_on_trial(history))):
        # Any prompt meets three failures in a row, and a caution would gather no more outcomes.
        standings.assign(tx, session.project, procedure.id, failing=False)
