"""Finding the remedy for a shell command's error."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from wellworn.learn.fixes import causes, scripts, syntax
from wellworn.learn.fixes.attempts import FIXER, Attempt, AttemptLog, Recovery, Remedy, window
from wellworn.learn.fixes.comparing import likeness
from wellworn.learn.fixes.interval import Interval
from wellworn.learn.fixes.remedies import remedies, untried
from wellworn.learn.fixes.retries import same_job
from wellworn.lessons.fixes.failure import (
    MISSING_PATH,
    has_inline_text,
    is_missing_path,
    is_parse_error,
    is_timeout,
    named_values,
)
from wellworn.lessons.fixes.forms import UNQUOTED
from wellworn.shell import Command, name, purpose
from wellworn.steps.errors import Signature

SAME_LINE = 0.45
_NEARNESS = 0.95
"""A retry's score is multiplied by this for each step that it is further away."""


class Try(NamedTuple):
    """A later command that does the job of the one that failed."""

    score: float
    failed: Command
    later: Attempt
    retry: Command

    @property
    def is_same(self) -> bool:
        return self.failed.words == self.retry.words


def recover(run: AttemptLog, failure: Attempt, error: Signature) -> Recovery:
    """What came of a failure's error."""
    attempts, scratch = run.attempts, run.scratch
    span, blamed = window(attempts, failure.index), failure.failure.blamed(error)
    is_mangled = is_parse_error(error) and any(map(has_inline_text, blamed[:1]))
    if is_mangled and (moved := syntax.moved_to_a_file(span, blamed[0])):
        return Recovery([moved], True, blamed[0])
    if (cause := failure.failure.cause(error)) and (
        known := _by_cause(attempts, span, error, *cause)
    ):
        return known
    if is_missing_path(error) and all(purpose(c) in ("read", "write", "setup") for c in blamed):
        return Recovery()  # a wrong guess at a name needs no fix
    if not blamed:
        return Recovery()
    lapses: list[Remedy] = []
    past: list[Try] = []
    for each in _tries(span, blamed, error, scratch):
        if not each.later.meets(error):
            past += [each] * _got_past(each, error)
            if each.is_same and past[-1:] == [each]:
                break
        elif not past:
            lapses += _in_vain(remedies(Interval(run, failure, error, *each[1:])))
            if each.is_same:
                return Recovery(lapses, False, each.failed)  # the next failure takes it from here
    return _best(run, span, error, Recovery(lapses, False, blamed[0]), past)


def _in_vain(tried: list[Remedy]) -> list[Remedy]:
    """The remedies marked as failed, less edits, since two edits are seldom the same one."""
    meant = (each for each in tried if each.link == "sole_cause" or each.changes[0].kind == "run")
    return [replace(each, link="failed") for each in meant if each.changes[0].kind != "edit"]


def _by_cause(
    attempts: Sequence[Attempt],
    span: Sequence[Attempt],
    error: Signature,
    cause: str,
    failed: Command,
    word: str,
) -> Recovery | None:
    """The recovery from a known cause; None if a missing path was not about the folder."""
    found: Remedy | None
    if cause.startswith(UNQUOTED):
        found = causes.quoted_later(attempts, span[0], failed, word)
    elif cause != MISSING_PATH:
        found = syntax.respelled(span, error)
    else:
        found = causes.found_elsewhere(attempts, span, error, failed, word)
        is_a_guess = purpose(failed) in ("read", "write", "setup") or "no matches" in error.line
        if not (found or is_a_guess):
            return None
    return Recovery([found] if found else [], bool(found), failed)


def _best(
    run: AttemptLog, span: Sequence[Attempt], error: Signature, so_far: Recovery, past: list[Try]
) -> Recovery:
    """The remedies of the likeliest mended retry, and of the unchanged one."""
    mended = sorted((each for each in past if not each.is_same), key=lambda each: -each.score)
    found: list[Remedy] = []
    command = so_far.command
    for group in (mended[:3], [each for each in past if each.is_same]):
        for each in group:
            if new := remedies(Interval(run, span[0], error, *each[1:])):
                if each.is_same:  # it works unchanged, so what was typed before prepared it
                    found = [remedy for remedy in found if FIXER in remedy.features]
                found, command = found + new, each.failed
                break
    if not (found or past) and command is not None and error.is_sure:
        found = untried(Interval(run, span[0], error, command, span[-1], command))
    # With less run than before, the error may only have been left out.
    ended = any(each.is_same and each.later.passed for each in past) or bool(found and past)
    ended = ended and (bool(found) or not is_timeout(error))  # waiting ends those too
    return Recovery([*so_far.remedies, *found], ended, command)


def _tries(
    span: Sequence[Attempt], blamed: list[Command], error: Signature, scratch: set[str]
) -> Iterator[Try]:
    def score(failed: Command, retry: Command) -> float:
        if failed.words == retry.words and not scripts.inline(failed):
            return 2.0 if failed.words else 0.0
        if not scripts.is_one_off(failed, scratch):
            return same_job(failed, retry, error)
        is_namesake = name(failed) == name(retry)
        if scripts.is_one_off(retry, scratch):
            return 0.5 + 0.5 * (is_namesake and scripts.alike(failed, retry))
        return same_job(failed, retry, error) if is_namesake else 0.0

    for distance, later in enumerate(each for each in span[1:] if each.commands):
        if later.only_looks and not span[0].only_looks and error.is_code_bug:
            continue
        pairs = [(score(c, retry), c, retry) for c in blamed for retry in later.commands]
        best, failed, retry = max(pairs, key=lambda pair: pair[0])
        # Where several commands may be to blame, going on with one of them proves nothing.
        is_whole = (
            len(blamed) == 1
            or likeness(span[0].failure.command, later.failure.command) >= SAME_LINE
            or (retry.words and all(any(score(c, each) for each in later.commands) for c in blamed))
        )
        if best and is_whole and not later.step.declined:
            yield Try(best * _NEARNESS**distance, failed, later, retry)


def _got_past(each: Try, error: Signature) -> bool:
    """Whether the retry got past the error. It may fail on the next thing."""
    later = each.later
    if later.passed:
        return True
    if error.is_code_bug or not later.failure.errors:
        provided = any(v.partition("=")[0] in error.values for v in each.retry.variables)
        return later.ran_and_failed and (provided or name(each.retry) != name(each.failed))
    following = later.failure.errors[0]
    if following.exception in ("SyntaxError", "IndentationError") or following.by_shell:
        return each.retry not in later.failure.blamed(following)  # else it did not get as far
    if each.is_same or scripts.inline(each.failed):
        return True
    if following.family == error.family and not error.lacks_something:
        return False
    about_itself = not named_values(following).isdisjoint(
        w.partition("=")[0] for w in each.retry.words
    )
    return not about_itself and bool(
        later.ran_and_failed or following.is_code_bug or following.exception
    )
