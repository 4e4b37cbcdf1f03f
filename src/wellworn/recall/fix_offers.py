"""Finding the fixes for a failure, or for a command that is about to run."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import uuid4

from wellworn.curation.staleness import with_staleness
from wellworn.errors import InputError
from wellworn.lessons.fixes import matching
from wellworn.lessons.fixes.failure import Failure
from wellworn.lessons.fixes.matching import FixMatch
from wellworn.lessons.fixes.triggers import ANY_COMMAND, keys_of_failure
from wellworn.lessons.fixes.wording import offer_text
from wellworn.model.arguments import checked_flag, checked_kind
from wellworn.model.fix import Fix, FixOffer, Sign
from wellworn.model.offer import OfferRecord
from wellworn.session import Session
from wellworn.store import fixes, offers
from wellworn.store.dialect import Transaction
from wellworn.text.plain import head_and_tail, plain

MAX_PROMPT = 20_000
_MAX_SUPPORTED = 200
"""The mistakes that keep being made are sought among so many fixes."""

# In a sentence, an error stands in backticks or starts at the name of its class.
_QUOTED_ERROR = r"`+|(?<=[ :])(?=[\w.]{1,80}(?:Error|Exception): )"


def failure(
    output: str,
    command: str | None = None,
    tool: str | None = None,
    input: Mapping[str, Any] | None = None,
    *,
    failed: bool = True,
) -> Failure:
    """The failure that the caller's arguments describe. A tool with a `command` is a shell."""
    checked_flag(failed, "failed")
    if not isinstance(input, Mapping | None):
        raise InputError(f"input must be a mapping of arguments, not {type(input).__name__}")
    if not command and input and isinstance(input.get("command"), str):
        command = input["command"]
    for what, text in {"output": output, "command": command or "", "tool": tool or ""}.items():
        checked_kind(text, what, str)
    return Failure.of(output, command or "", "" if command else tool or "", input, failed=failed)


def matched(session: Session, failed: Failure) -> list[FixMatch]:
    """The fixes that answer a failure, best first. Nothing is recorded."""
    if not (failed.errors or (failed.command and failed.failed)):
        return []
    with session.read() as tx:
        candidates = fixes.in_use(
            tx, session.project, keys_of_failure(failed), session.scope.subject
        )
        found = matching.matches(candidates, failed)
        # The text quotes the failure, and a secret shows as one only in its whole line.
        if found and (cleaned := _cleaned(session, failed)) != failed:
            found = matching.matches((match.fix for match in found), cleaned)
        return _current(session, tx, found)


def foreseen(session: Session, command: str) -> list[FixMatch]:
    """The fixes for a command that is known to fail, best first. Nothing is recorded."""
    line = plain(checked_kind(command, "command", str))
    with session.read() as tx:
        found = matching.matches_before_running(with_signs(session), line)
        if found and (cleaned := session.clean(line)) != line:
            found = matching.matches_before_running((match.fix for match in found), cleaned)
        return [match for match in _current(session, tx, found) if match.fix.status == "live"]


def with_signs(session: Session) -> list[Fix]:
    """The fixes in use that can be given before a command runs."""
    with session.read() as tx:
        return fixes.in_use(tx, session.project, [ANY_COMMAND], session.scope.subject)


def signs(session: Session) -> list[Sign]:
    """Every sign by which `foreseen` may know a command."""
    return [sign for fix in with_signs(session) for sign in fix.signs]


def in_prompt(session: Session, prompt: str) -> list[FixOffer]:
    """The fixes for any error pasted into a redacted prompt, best first. Nothing is recorded."""
    lines = re.sub(_QUOTED_ERROR, "\n", head_and_tail(prompt, MAX_PROMPT))
    return unrecorded(matched(session, Failure.of(lines)))


def recurring(session: Session) -> list[Fix]:
    """The mistakes that keep being made, with remedies that still hold, commonest first."""
    with session.read() as tx:
        found = fixes.listed(
            tx,
            session.project,
            statuses=["live"],
            limit=_MAX_SUPPORTED,
            subject=session.scope.subject,
        )
        current = [with_staleness(session, tx, fix) for fix in matching.recurring(found)]
    return [fix for fix in current if fix.status == "live"]


def offer(session: Session, found: Iterable[FixMatch], conversation: str = "") -> list[FixOffer]:
    """Offers of these, recorded."""
    record(session, made := unrecorded(found), conversation)
    return made


def record(session: Session, made: Iterable[FixOffer], conversation: str) -> None:
    """Store the offers, but not their text, which quotes what the caller passed in."""
    records = [
        OfferRecord(
            id=each.id,
            kind="fix",
            item_id=each.fix.id,
            version=each.fix.version,
            query=each.fix.error,
            conversation=conversation,
        )
        for each in made
    ]
    if records:
        with session.append_only_write() as tx:
            offers.record(tx, session.scope, records)


def unrecorded(found: Iterable[FixMatch]) -> list[FixOffer]:
    return [FixOffer(uuid4(), match.fix, offer_text(match)) for match in found]


def _current(session: Session, tx: Transaction, found: Iterable[FixMatch]) -> list[FixMatch]:
    return matching.ranked(m._replace(fix=with_staleness(session, tx, m.fix)) for m in found)


def _cleaned(session: Session, failed: Failure) -> Failure:
    output, command = session.clean(failed.output), session.clean(failed.command)
    if (output, command) == (failed.output, failed.command):
        return failed
    return Failure.of(output, command, failed.tool, failed.input, failed=failed.failed)
