"""The fix for a command or a tool that has just failed."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from wellworn.conversation.log import Listener, Said, quoting
from wellworn.lessons.fixes.matching import Match
from wellworn.model.fix import FixOffer
from wellworn.model.injection import Occasion
from wellworn.recall import fix_offers
from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import frame, offer_tag
from wellworn.text.plain import counted, plain

MOST_FIXES = 2
_HEADING = "Known fixes for this error:"


def known_fixes(
    listener: Listener,
    tool: str,
    command: str,
    output: str,
    *,
    failed: bool,
    input: Mapping[str, Any] | None = None,
) -> Said | None:
    if listener.is_excluded(tool, input or {"command": command}):
        return None
    session = listener.session
    failure = fix_offers.failure(plain(output), command, tool, failed=failed)
    found = fix_offers.matched(session, failure)
    if found and input:  # the arguments fill a fix's slots, and so reach the log
        found = fix_offers.matched(
            session, failure._replace(input=session.clean_value(dict(input)))
        )
    best = [match for match in found if not listener.is_told_otherwise(match.fix)][:MOST_FIXES]
    new = [match for match in best if not listener.has_seen(match.fix.id)]
    if not (new := within_budget(listener, _HEADING, new)):
        return None
    said = Said(_HEADING, f"recalled {counted(len(new), 'fix', 'fixes')} for this error")
    return tell_fixes(listener, "failure", said, new)


def within_budget(listener: Listener, heading: str, found: list[Match]) -> list[Match]:
    """The first of them that fit the budget under this heading."""
    found, budget = [*found], listener.budget
    while found and estimate_tokens(_text(heading, fix_offers.unrecorded(found))) > budget:
        found.pop()
    return found


def tell_fixes(
    listener: Listener, occasion: Occasion, said: Said, found: list[Match], *marks: UUID
) -> Said | None:
    """The fixes, offered and logged, with the text of `said` as their heading.

    `marks` are logged with them, so that a later event can tell what was done.
    """
    session, items = listener.session, quoting((match.fix for match in found), "whole")
    items |= dict.fromkeys(marks, "whole")
    with session.note():  # the offers and the log, in one commit
        offers = (
            fix_offers.unrecorded(found)
            if listener.shadow
            else fix_offers.offer(session, found, listener.conversation.id)
        )
        return listener.tell(occasion, said._replace(text=_text(said.text, offers)), items)


def _text(heading: str, offers: list[FixOffer]) -> str:
    return frame("\n".join([heading, *(f"{o.text} {offer_tag(o.id)}" for o in offers)]))
