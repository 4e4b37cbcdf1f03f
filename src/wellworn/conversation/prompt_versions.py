"""Which versions of the named instructions stand in an agent's own system prompt."""

from collections.abc import Collection
from uuid import UUID

from wellworn.model.offer import OfferRecord
from wellworn.session import Session
from wellworn.store import offers, versions

_TELLING = 40  # characters; a shorter text may be in any prompt, unless it is a line of its own


def offers_in_prompt(
    session: Session, prompt: str, conversation: str, offered: Collection[str]
) -> list[UUID]:
    """Record an offer of each that is not among the `offered`, and return the new offers' ids."""
    with session.read() as tx:
        named = versions.of_named(tx, session.scope) if prompt else []
        made = offers.of_prefixes(tx, session.scope, offered) if named else []
    prompt, found = f"\n{session.clean(prompt)}\n" if named else "", []
    for id, version in named:
        text = "\n".join(step.action for step in version.content.steps).strip()
        if text and (text if len(text) >= _TELLING else f"\n{text}\n") in prompt:
            found.append((len(text), version.number, id))
    # A refinement may hold all of the version before it, so the longest is the one.
    used = {id: number for _, number, id in sorted(found)}
    new = [
        OfferRecord(kind="procedure", item_id=id, version=number, conversation=conversation)
        for id, number in used.items()
        if (id, number) not in {(offer.item_id, offer.version) for offer in made}
    ]
    if new:
        with session.append_only_write() as tx:
            offers.record(tx, session.scope, new)
    return [offer.id for offer in new]
