"""The fix for a command or a tool that has just failed."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from wellworn.conversation.log import InjectionLog, quoting
from wellworn.lessons.fixes.matching import FixMatch
from wellworn.model.fix import FixOffer
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Occasion
from wellworn.recall import fix_offers
from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import frame, offer_tag
from wellworn.text.plain import counted, plain

MOST_FIXES = 2
_HEADING = "Known fixes for this error:"


def known_fixes(
    log: InjectionLog,
    tool: str,
    command: str,
    output: str,
    *,
    failed: bool,
    input: Mapping[str, Any] | None = None,
) -> HookReply | None:
    if log.is_excluded(tool, input or {"command": command}):
        return None
    session = log.session
    failure = fix_offers.failure(plain(output), command, tool, failed=failed)
    found = fix_offers.matched(session, failure)
    if found and input:  # the arguments fill a fix's slots, and so reach the log
        found = fix_offers.matched(
            session, failure._replace(input=session.clean_value(dict(input)))
        )
    best = [match for match in found if not log.overridden_by_instructions(match.fix)][:MOST_FIXES]
    new = [match for match in best if not log.has_seen(match.fix.id)]
    if not (new := within_budget(log, _HEADING, new)):
        return None
    said = HookReply(_HEADING, f"recalled {counted(len(new), 'fix', 'fixes')} for this error")
    return tell_fixes(log, "failure", said, new)


def within_budget(log: InjectionLog, heading: str, found: list[FixMatch]) -> list[FixMatch]:
    """The first of them that fit the budget under this heading."""
    found, budget = [*found], log.budget
    while found and estimate_tokens(_text(heading, fix_offers.unrecorded(found))) > budget:
        found.pop()
    return found


def tell_fixes(
    log: InjectionLog, occasion: Occasion, said: HookReply, found: list[FixMatch], *marks: UUID
) -> HookReply | None:
    """The fixes, offered and logged, with the text of `said` as their heading.

    `marks` are logged with them, so that a later event can tell what was done.
    """
    session, items = log.session, quoting((match.fix for match in found), "whole")
    items |= dict.fromkeys(marks, "whole")
    with session.append_only_write():  # the offers and the log, in one commit
        offers = (
            fix_offers.unrecorded(found)
            if log.shadow
            else fix_offers.offer(session, found, log.conversation.id)
        )
        return log.tell(occasion, said._replace(text=_text(said.text, offers)), items)


def _text(heading: str, offers: list[FixOffer]) -> str:
    return frame("\n".join([heading, *(f"{o.text} {offer_tag(o.id)}" for o in offers)]))
