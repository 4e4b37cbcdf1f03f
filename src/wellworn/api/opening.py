"""What an agent asks for by itself: advice, or a procedure by an id or a name."""

from contextlib import suppress

from wellworn.api.memory import Memory, session_of
from wellworn.api.procedures import Procedures
from wellworn.api.recalling import recall
from wellworn.curation import ratings
from wellworn.errors import NotFoundError
from wellworn.model.advice import Advice, Offer
from wellworn.model.lesson import require_unheld
from wellworn.model.offer import OfferRecord
from wellworn.model.procedure import Procedure
from wellworn.recall.composing import compose
from wellworn.recall.wording import OPENER
from wellworn.session import Session
from wellworn.store import offers

_WHOLE_TOKENS = 8_000  # more than fits in the most characters that a client passes on


def find(memory: Memory, wanted: str) -> Procedure:
    """The procedure, by its id, its name or an offer's id. No offer is recorded."""
    return _found(session_of(memory), wanted)[0]


def open_offer(memory: Memory, wanted: str) -> Offer:
    """An offer of the procedure, marked as opened, so that following it is no new evidence."""
    session = session_of(memory)
    procedure, offer = _found(session, wanted)
    if procedure.status == "retired":
        raise NotFoundError(f"the procedure {procedure.goal!r} has been retired")
    require_unheld(procedure)
    if offer is None:
        offer = OfferRecord(
            kind="procedure",
            item_id=procedure.id,
            version=procedure.version,
            level="caution" if procedure.kind == "caution" else "offer",
        )
        with session.append_only_write() as tx:
            offers.record(tx, session.scope, [offer])
    else:
        ratings.mark_opened(session, offer.id)
    return Offer(offer.id, procedure, "it was asked for")


def in_full(offer: Offer) -> str:
    """The offer as advice, without the budget of a recall."""
    failed = offer.procedure.kind == "caution"
    chosen = Advice(cautions=[offer]) if failed else Advice(procedures=[offer])
    return compose(chosen, _WHOLE_TOKENS, OPENER).text


def _found(session: Session, wanted: str) -> tuple[Procedure, OfferRecord | None]:
    procedures = Procedures(session)
    with suppress(NotFoundError):
        return procedures.get(wanted), None
    with suppress(NotFoundError):
        with session.read() as tx:
            offer = offers.get(tx, session.scope, wanted)
        return procedures.get(offer.item_id), offer
    raise NotFoundError(f"no procedure, or offer of one, has the id or name {wanted[:80]!r}")


def advice_for(memory: Memory, text: str, command: str, opener: str) -> Advice:
    """For a task, or with `command` for its output. `opener` tells the agent how to open a hint."""
    session = session_of(memory)
    if not command:
        return recall(session, text, opener=opener)
    fixes = memory.fixes.find(text, command=command)
    return compose(Advice(fixes=fixes), session.settings.budget, opener)
