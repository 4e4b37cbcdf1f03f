"""Which fixes answer a failure, or a command that is yet to run, and in what order."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wellworn.lessons.fixes.echoes import carries_over, former_values
from wellworn.lessons.fixes.failure import (
    FAILS,
    Failure,
    flat_arguments,
    has_inline_text,
    named_values,
)
from wellworn.lessons.fixes.forms import BARE_GROUP, has_bare_group, has_sign, normal_form
from wellworn.lessons.fixes.triggers import values_in
from wellworn.model.fix import Fix, Sign, Trigger
from wellworn.shell import Command, dialect_of, name, split
from wellworn.steps.errors import signature
from wellworn.text.patterns import lazy
from wellworn.text.plain import one_line, plain
from wellworn.text.sets import dice
from wellworn.text.slots import SLOT
from wellworn.text.words import parts

MIN_PHRASE = 10
MAX_VALUE = 80
WRITTEN_RUNS = 3
"""A hand-written fix ranks as if it had worked in this many runs."""
_WORD, _TELLING_WORDS = lazy(r"[a-z]{3,}"), 3


class FixMatch(NamedTuple):
    fix: Fix
    error: str = ""
    """The error as it has occurred now."""
    values: dict[str, str] | None = None
    """The values for the slots in the fix's error, and the arguments of the failed call."""
    command: Command | None = None
    """The command at fault in the current line."""
    sign: Sign | None = None
    """The fix's sign that this command has."""
    fit: float = 1.0
    """Greater the more this failure is like those that the fix was learned from."""

    @property
    def former_values(self) -> list[str]:
        """The values in the remedy that belong to another failure than this."""
        return former_values(self.fix, self.error, self.command)

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Higher is better: by agreement among runs, then by how offers of it turned out."""
        fix, support = self.fix, self.fix.support
        runs = support.verified + (0 if fix.origin == "learned" else WRITTEN_RUNS)
        held = (support.verified + 1) / (support.runs + 1)
        weight = math.log(2 + runs) * held**2 * fix.standing.trust**3 * self.fit
        if fix.changes[0].kind == "edit":  # which lines mattered is a guess; a command is not
            weight *= 0.8 if fix.changes[0].new else 0.6
        return not fix.standing.failing, fix.status == "live", weight


def matches(fixes: Iterable[Fix], failure: Failure) -> list[FixMatch]:
    """The fixes that match the failure, best first."""
    found = (max(_matches(fix, failure), key=lambda m: m.fit, default=None) for fix in fixes)
    return ranked(filter(None, found))


def matches_before_running(fixes: Iterable[Fix], line: str) -> list[FixMatch]:
    """The live fixes whose signs appear in a command line that has not run yet, best first."""
    usable = (fix for fix in fixes if fix.status == "live" and not fix.standing.failing)
    found = (next(_by_sign(fix, line), None) for fix in usable)
    return ranked(filter(None, found))


def ranked(found: Iterable[FixMatch]) -> list[FixMatch]:
    return sorted(found, key=lambda match: (match.rank, match.fix.id), reverse=True)


def recurring(fixes: Iterable[Fix]) -> list[Fix]:
    """The working fixes for errors that several runs met, commonest first, without repeats."""
    sound = (fix for fix in fixes if fix.status == "live" and not fix.standing.failing)
    often = [fix for fix in sound if max(fix.met, fix.support.verified) > 1]
    found, told = [], set[object]()
    for fix in sorted(often, key=lambda f: (f.met + f.support.verified, f.id), reverse=True):
        last = fix.changes[-1]
        says = {"folder" if last.kind == "folder" else last.new or fix.note, fix.error}
        found += [fix] * told.isdisjoint(says)
        told |= says
    return found


def matches_by_phrase(fixes: Iterable[Fix], phrase: str) -> list[FixMatch]:
    """The fixes whose error contains the phrase, for a person who types only part of it."""
    phrase = one_line(phrase).lower()
    found = (fix for fix in fixes if len(phrase) >= MIN_PHRASE and phrase in fix.error.lower())
    return ranked(FixMatch(fix) for fix in found)


def matches_error(fix: Fix, failure: Failure) -> bool:
    """Whether the failure holds the fix's error, whatever command gave it."""
    triggers = [Trigger(t.error, t.cause) for t in fix.triggers if t.cause != FAILS]
    return any(_by_trigger(fix, each, failure) for each in triggers or [Trigger(fix.error)])


def _matches(fix: Fix, failure: Failure) -> Iterator[FixMatch]:
    if not _is_for_this_tool(fix, failure):
        return
    for trigger in fix.triggers or [Trigger(fix.error, command=_required_command(fix))]:
        match = _by_trigger(fix, trigger, failure)
        if match and carries_over(fix, trigger, match.former_values):
            yield from _with_context(match, failure)
    # The error may be put in other words, have been thrown away, or be lost in a long output.
    is_unexplained = failure.failed and not any(e.by_shell or e.exception for e in failure.errors)
    for match in _by_sign(fix, failure.command):
        word = match.sign.word if match.sign else ""
        if is_unexplained or any(word in named_values(error) for error in failure.errors):
            yield match._replace(fit=0.5)


def _required_command(fix: Fix) -> str:
    return fix.command if fix.origin == "written" else ""


def _is_for_this_tool(fix: Fix, failure: Failure) -> bool:
    if failure.command:  # an episode may give a command line as the step's action
        return fix.tool in ("", failure.command.strip())
    if not failure.tool or fix.tool == failure.tool:
        return True
    # A limit on one tool is likely to hold for its siblings.
    only_waits = all(change.kind == "wait" for change in fix.changes)
    return only_waits if fix.tool else fix.origin == "written"


def _by_trigger(fix: Fix, trigger: Trigger, failure: Failure) -> FixMatch | None:
    if trigger.cause == FAILS:
        return _by_command(fix, trigger, failure)
    for rank, error in enumerate(failure.errors):
        fit = 1 / (1 + rank / 2 + (not error.is_sure))
        if trigger.cause:
            cause = failure.cause(error)
            if cause and cause[0] == trigger.cause and trigger.command in ("", name(cause[1])):
                return FixMatch(fix, error.line, {}, cause[1], fit=1.5 * fit)
            if failure.cause_without_command(error) == trigger.cause:
                return FixMatch(fix, error.line, {}, fit=fit)
        elif not _shares_a_word(trigger.error, error.line):
            continue
        elif (values := values_in(signature(trigger.error), error)) is not None:
            blamed = [c for c in failure.blamed(error) if _has_name(c, trigger.command, fix)]
            if blamed or not (trigger.command and failure.command):
                command = max(blamed, key=lambda each: _likeness(fix, each), default=None)
                fit *= 2 if error.exact in fix.seen_with else 1
                fit *= 1.2 if _has_own_values(trigger) else 1
                return FixMatch(fix, error.line, values, command, fit=fit)
    # A person may have written down only a part of the line.
    is_part = trigger.error and trigger.error.lower() in " ".join(failure.output.lower().split())
    if is_part and not fix.triggers and fix.origin != "learned":
        called = [c for c in failure.commands if _has_name(c, trigger.command, fix)]
        return FixMatch(fix, fix.error, fit=2) if called or not failure.command else None
    return None


def _shares_a_word(known: str, seen: str) -> bool:
    """A cheap prefilter: every written fix is tried on each failure, and parsing is slow."""
    words, seen = _WORD.findall(known.lower()), seen.lower()
    shares = any(word.removesuffix("s") in seen for word in words)
    return shares or "<" in known or len(words) < _TELLING_WORDS


def _has_own_values(trigger: Trigger) -> bool:
    return any(not SLOT.search(value) for value in signature(trigger.error).values)


def _by_command(fix: Fix, trigger: Trigger, failure: Failure) -> FixMatch | None:
    if not failure.errors or any(e.is_sure and not e.is_code_bug for e in failure.errors):
        return None
    command = next((c for c in failure.blamed(None) if name(c) == trigger.command), None)
    return FixMatch(fix, "", {}, command, fit=0.5) if command else None


def _has_name(command: Command, called: str, fix: Fix) -> bool:
    """Whether the command has this name; or just its program, unless the error is vague."""
    if not called or name(command) == called:
        return True
    is_vague = fix.origin != "written" and len(signature(fix.error).words) < 3
    return not is_vague and name(command).split()[:1] == called.split()[:1]


def _likeness(fix: Fix, command: Command) -> float:
    return dice(parts(fix.failed), parts(command.text[:300]))


def _by_sign(fix: Fix, line: str) -> Iterator[FixMatch]:
    for sign in fix.signs:
        if sign.start == BARE_GROUP and has_bare_group(line) and dialect_of(line) == "posix":
            yield FixMatch(fix, sign=sign, fit=1 + sign.certain)
        for command in (each for each in split(line) if has_sign(sign, normal_form(each))):
            match = FixMatch(fix, "", {}, command, sign, 1 + sign.certain)
            if carries_over(fix, Trigger(), match.former_values):
                yield match


def _with_context(match: FixMatch, failure: Failure) -> Iterator[FixMatch]:
    """The match, with its values and fit adjusted for the failed call or command."""
    if failure.tool:
        given = {
            f"<{key}>": one_line(plain(str(value)), MAX_VALUE)
            for key, value in flat_arguments(failure.input or {}).items()
        }
        yield match._replace(values=given | (match.values or {}))
    elif match.fix.changes[0].kind == "file" and failure.command:
        yield from [match] * any(map(has_inline_text, failure.commands))
    elif match.command is not None:
        signed = next(_by_sign(match.fix, failure.command), None)
        fit = match.fit * (0.5 + _likeness(match.fix, match.command)) * (2 if signed else 1)
        yield match._replace(fit=fit, sign=signed.sign if signed else None)
    else:
        yield match
