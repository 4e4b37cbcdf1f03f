"""The offers that every recall starts with, and the records of those that it makes."""

from __future__ import annotations

from collections.abc import Iterator
from uuid import uuid4

from wellworn.model.advice import Advice, Offer
from wellworn.model.instant import now
from wellworn.model.offer import Level, OfferRecord
from wellworn.model.scope import Scope
from wellworn.recall.composing import is_pinned_instructions
from wellworn.recall.options import Options
from wellworn.store import facts, procedures
from wellworn.store.dialect import Transaction


def pinned_offers(
    tx: Transaction, scope: Scope, options: Options, *, has_facts: bool = True
) -> Advice:
    """The advice that every recall starts from. A bare ranking has none."""
    advice = Advice()
    if not options.abstain:
        return advice
    if has_facts:
        advice.facts.extend(f for f in facts.pinned(tx, scope) if not options.is_left_out(f))
    for procedure in procedures.pinned(tx, scope.project, scope.subject):
        if not options.is_left_out(procedure):
            place = advice.procedures if procedure.kind == "method" else advice.cautions
            place.append(Offer(uuid4(), procedure, "it is pinned"))
    return advice


def offer_records(advice: Advice, asked: str, conversation: str) -> Iterator[OfferRecord]:
    """What is stored of each offer in the advice. `asked` is the text that was searched for."""
    at = now()
    levels: dict[Level, list[Offer]] = {
        "offer": advice.procedures,
        "hint": advice.hints,
        "caution": advice.cautions,
    }
    for level, made in levels.items():
        for offer in made:
            yield OfferRecord(
                id=offer.id,
                kind="procedure",
                item_id=offer.procedure.id,
                version=offer.procedure.version,
                level="caution" if offer.procedure.kind == "caution" else level,
                query=""
                if is_pinned_instructions(offer.procedure)
                else asked,  # it answered nothing
                conversation=conversation,
                at=at,
            )
    for fix in advice.fixes:
        yield OfferRecord(
            id=fix.id,
            kind="fix",
            item_id=fix.fix.id,
            version=fix.fix.version,
            query=asked,
            conversation=conversation,
            at=at,
        )
