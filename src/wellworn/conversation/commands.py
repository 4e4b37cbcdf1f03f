"""What is done about a command before it runs.

A person's rule comes first. A certain failure is corrected, or else stopped once for each fix; any
other gets a warning. A line that was stopped for a fix, or corrected, runs when it comes again.
"""

from collections.abc import Collection
from uuid import UUID

from wellworn.conversation import rules
from wellworn.conversation.failures import fixes_advice, tell_fixes
from wellworn.conversation.log import InjectionLog
from wellworn.lessons import forbidding
from wellworn.lessons.fixes.forms import cues_of_sign
from wellworn.lessons.fixes.matching import FixMatch, matches_before_running
from wellworn.lessons.fixes.rewriting import corrected_line
from wellworn.model.fix import Sign
from wellworn.model.hook_reply import HookReply
from wellworn.model.ids import derived_id
from wellworn.model.injection import Measure
from wellworn.recall import fix_offers
from wellworn.recall.fix_advice import MAX_FIXES
from wellworn.recall.rules_in_force import broken_by, in_force
from wellworn.session import Session
from wellworn.text.frame import CORRECTED, STOPPED, WARNED
from wellworn.text.plain import counted, one_line

_MAX_CORRECTIONS = 10
_SHOWN = 80  # characters of a command, so that the user's line stays one line
_WARNING = f"{WARNED}. If it does, these fixes are known:"
_STOP = (
    f"{STOPPED}, because commands like it keep failing here. Nobody has refused it: to run it "
    "anyway, send the same command again, and it will go through."
)
_CORRECTION = (
    f"{CORRECTED}, because commands like it keep failing here. To run it unchanged, send the same "
    "command again, and it will go through. It became:"
)


def signs(session: Session) -> list[Sign]:
    """Every sign by which `before_command` may know a command."""
    ruled = (sign for rule in in_force(session) if rule.command for sign in forbidding.signs(rule))
    return [*fix_offers.signs(session), *ruled]


def sign_cues(session: Session) -> list[list[str]]:
    return [sorted(cues_of_sign(sign)) for sign in signs(session)]


def before_command(
    log: InjectionLog, tool: str, command: str, measures: Collection[Measure]
) -> HookReply | None:
    """A stop, a correction or a warning for the command; None lets it run in silence.

    `measures` are those that the client and the user's settings allow.
    """
    if not (broken := broken_by(log.session, command)):
        return _of_failure(log, tool, command, measures)
    if any(rule.stops for rule in broken):
        return rules.stop(log, broken)
    return _of_failure(log, tool, command, measures) or (
        rules.remind(log, broken) if "warning" in measures else None
    )


def _of_failure(
    log: InjectionLog, tool: str, command: str, measures: Collection[Measure]
) -> HookReply | None:
    # Without a conversation, a command that comes again would not be known, and be stopped again.
    if not log.conversation.id or log.is_excluded(tool, {"command": command}):
        return None
    found = fix_offers.foreseen(log.session, command)
    if not (found := [match for match in found if not log.overridden_by_instructions(match.fix)]):
        return None
    line = log.session.clean(command)
    if _mark(line) in log.ever_told:
        return None
    certain = [match for match in found if match.sign and match.sign.certain]
    # Redaction has taken a part out of any other line, and that part must run as it was typed.
    if "correction" in measures and line == command and (mended := _corrected_line(line, certain)):
        advice = fixes_advice(log, f"{_CORRECTION}\n{mended}", certain)
        if len(advice.fixes) == len(certain) and not broken_by(log.session, mended):
            summary = f"corrected `{_short(line)}` to `{_short(mended)}`"
            reply = HookReply(advice.text, summary, corrected=mended)
            return tell_fixes(log, "correction", reply, advice.fixes, _mark(line))
    unheeded = [match for match in certain if _mark(match.fix.id) not in log.ever_told]
    if "stop" in measures and (advice := fixes_advice(log, _STOP, unheeded[:MAX_FIXES])).fixes:
        summary = f"stopped `{_short(line)}` once, since it keeps failing"
        reply = HookReply(advice.text, summary, stops=True)
        marks = (_mark(offer.fix.id) for offer in advice.fixes)
        return tell_fixes(log, "stop", reply, advice.fixes, _mark(line), *marks)
    new = [match for match in found[:MAX_FIXES] if not log.has_seen(match.fix.id)]
    if "warning" in measures and (advice := fixes_advice(log, _WARNING, new)).fixes:
        fixes = counted(len(advice.fixes), "fix", "fixes")
        reply = HookReply(advice.text, f"recalled {fixes} for a command that may fail")
        return tell_fixes(log, "warning", reply, advice.fixes)
    return None


def _corrected_line(line: str, certain: list[FixMatch]) -> str | None:
    """The line without any of these failures; None unless each has a mechanical remedy."""
    fixes, left = [match.fix for match in certain], certain
    for _ in range(_MAX_CORRECTIONS):
        if not (left and (at_fault := left[0].command)):
            return None
        if not (line := corrected_line(left[0].fix, line, at_fault) or ""):
            return None
        if not (
            left := [m for m in matches_before_running(fixes, line) if m.sign and m.sign.certain]
        ):
            return line
    return None


def _mark(of: str | UUID) -> UUID:
    """The id under which the log notes that a line, or a line for a fix, was stopped."""
    return derived_id("stopped", of)


def _short(line: str) -> str:
    return one_line(line, _SHOWN)
