"""The fix for a command or a tool that has just failed."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from wellworn.conversation.log import InjectionLog, log_items
from wellworn.lessons.fixes.matching import FixMatch
from wellworn.model.fix import FixOffer
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Occasion
from wellworn.recall import fix_offers
from wellworn.recall.fix_advice import FIXES_HEADING, MAX_FIXES, FixAdvice, compose_fixes
from wellworn.text.plain import counted, plain


def known_fixes(
    log: InjectionLog,
    tool: str,
    command: str,
    output: str,
    *,
    failed: bool,
    input: Mapping[str, Any] | None = None,
) -> HookReply | None:
    """The logged reply with the fixes that the agent has not been told; None if there are none."""
    if log.is_excluded(tool, input or {"command": command}):
        return None
    session = log.session
    failure = fix_offers.failure(plain(output), command, tool, failed=failed)
    found = fix_offers.matched(session, failure)
    if found and input:  # the arguments fill a fix's slots, and so reach the log
        found = fix_offers.matched(
            session, failure._replace(input=session.clean_value(dict(input)))
        )
    best = [match for match in found if not log.overridden_by_instructions(match.fix)][:MAX_FIXES]
    new = [match for match in best if not log.has_seen(match.fix.id)]
    if not (advice := fixes_advice(log, FIXES_HEADING, new)).fixes:
        return None
    summary = f"recalled {counted(len(advice.fixes), 'fix', 'fixes')} for this error"
    return tell_fixes(log, "failure", HookReply(advice.text, summary), advice.fixes)


def fixes_advice(log: InjectionLog, heading: str, found: list[FixMatch]) -> FixAdvice:
    """Advice of those of the fixes that fit the agent's budget. Nothing is recorded."""
    return compose_fixes(heading, fix_offers.unrecorded(found), log.budget)


def tell_fixes(
    log: InjectionLog, occasion: Occasion, reply: HookReply, offers: list[FixOffer], *marks: UUID
) -> HookReply | None:
    """The reply, once it is logged and its offers are recorded; None in shadow mode.

    `marks` are logged with it, so that a later event can tell what was done.
    """
    items = log_items((offer.fix for offer in offers), "whole")
    items |= dict.fromkeys(marks, "whole")
    with log.session.append_only_write():  # the offers and the log, in one commit
        if not log.shadow:
            fix_offers.record(log.session, offers, log.conversation.id)
        return log.tell(occasion, reply, items)
