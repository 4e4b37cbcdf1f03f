"""Each failure in a task, with what the agent did about it.

This reads the steps for itself and asks nothing of the learner, whose work it is there to check.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wellworn.lessons.fixes.failure import MISSING_PATH, Failure
from wellworn.model.episode import Step
from wellworn.replay import moves
from wellworn.shell import Command, arguments, job, name, new_folder, split
from wellworn.steps import files
from wellworn.steps.errors import Signature
from wellworn.steps.errors.lines import is_brief, is_unmistakable
from wellworn.text.paths import PATH_KEYS, path_parts

MAX_STEPS = 12
"""A second try is looked for among so many steps."""
_ALIKE = 0.6
"""A line that keeps this share of another's words is another try at it."""
_AUTOFIX_JOBS = ("format", "lint", "check")
_PATH = re.compile(r"[^\s'\"`;,()=]+")

Try = tuple[Step, Failure | None]


class Recovery(NamedTuple):
    """A failure's identity, and how the agent got past it."""

    names: list[str]
    """Names for its error, equal between occurrences of one mistake."""
    kinds: list[str]
    """Vaguer names. Under these, only the same remedy shows that it is the same mistake."""
    retry: int | None = None
    """The index of the try that got past it."""
    remedy: frozenset[str] = frozenset()
    """The moves that led there; none if it went by itself, or with an edit of the source."""
    prepared: int | None = None
    """The index of the first step before the retry that made some of them."""
    in_vain: frozenset[str] = frozenset()
    """The moves after which it came again."""


def recovery_at(tries: Sequence[Try], index: int, failure: Failure) -> Recovery:
    """Look through the steps after the failure at `index` for the retry that got past it."""
    step, found, is_a_check = tries[index][0], _identify(failure), _is_a_check(failure)
    made, in_vain, edited, prepared = set[str](), set[str](), False, None
    partly: Recovery | None = None  # a try that met another error, or a formatter with no try after
    for at, (later, its) in enumerate(tries[index + 1 : index + 1 + MAX_STEPS], index + 1):
        counts = bool(found.names) or not edited  # else the edit may be all that it took
        if later.declined:
            continue
        if not _tries_again(step, failure, later):
            edited = edited or (files.did_edit(later) and not files.whole_files(later))
            if counts and (
                new := _preparing_moves(failure, later) - moves.gained(moves.words_of(step))
            ):
                made, prepared = made | new, prepared or at
                if is_a_check and not (partly or its):
                    partly = found._replace(retry=at, remedy=frozenset(made))
            continue
        made |= _changes(step, failure, later) if counts else set()
        solved = found._replace(retry=at, remedy=frozenset(made), prepared=prepared)
        if its and _is_met_again(failure, its):
            edited = False
            if not is_a_check:  # a formatter may mend only a part
                in_vain, made, prepared = in_vain | made, set(), None
        elif its and not _is_a_check(its):
            partly = partly or solved
        else:
            return solved
    return partly or found._replace(in_vain=frozenset(in_vain))


def _is_met_again(failure: Failure, again: Failure) -> bool:
    if missing := _missing(failure):
        return (its := _missing(again)) is not None and its[1] == missing[1]
    one, other = (_identify(each) for each in (failure, again))
    return (one.names + one.kinds)[:1] == (other.names + other.kinds)[:1]


def _identify(failure: Failure) -> Recovery:
    """The failure's names. Failing tests have none, nor does a fruitless search that exits 0."""
    if _is_a_check(failure):
        is_raised = any(error.exception for error in failure.errors[:1])  # by the code under test
        mendable = (c for c in failure.blamed(None) if job(c) in (*_AUTOFIX_JOBS, "act"))
        return Recovery([], [] if is_raised else [f"{name(command)} fails" for command in mendable])
    if missing := _missing(failure):
        is_a_probe = not failure.failed and job(missing[0]) in ("look", "setup")
        return Recovery([], [] if is_a_probe else [MISSING_PATH])
    names = [_name_of(failure, error) for error in failure.errors[:2]]
    if failure.errors and _has_many_causes(failure, failure.errors[0]):
        return Recovery([], names)
    return Recovery(names, [error.family for error in failure.errors[:1]])


def _has_many_causes(failure: Failure, error: Signature) -> bool:
    """Whether it is a program's exception, or a line that a successful command may well print."""
    if error.by_shell or error.lacks_something:
        return False
    return bool(error.exception) or not (failure.failed or is_unmistakable(error.line))


def _name_of(failure: Failure, error: Signature) -> str:
    if cause := failure.cause(error):
        return cause[0]
    words = " ".join(error.words)
    if error.is_identified_by_words:
        return words
    if values := [token.plain for token in error.tokens if token.is_value]:
        return f"{words} {values[0]}"
    source = failure.tool or "".join(map(name, failure.blamed(error)[:1]))
    return f"{source}: {error.exact}"


def _is_a_check(failure: Failure) -> bool:
    """Whether the command ran properly, and the error is only a test's report or a log line."""
    if failure.tool or not failure.errors:
        return not failure.tool
    error = failure.errors[0]
    if error.by_shell or failure.cause(error):
        return False
    is_believed = error.is_sure and (failure.failed or is_brief(failure.output))
    return error.is_code_bug or not (is_believed or is_unmistakable(error.line))


def _missing(failure: Failure) -> tuple[Command, str] | None:
    """The command that did not find a path, and the path."""
    cause = failure.cause(failure.errors[0]) if failure.errors else None
    return cause[1:] if cause and cause[0] == MISSING_PATH else None


def _tries_again(step: Step, failure: Failure, later: Step) -> bool:
    if failure.tool:
        return later.action == failure.tool
    if (missing := _missing(failure)) and _mentions_path(later, missing[1]):
        return True
    if not files.is_shell(later):
        return False
    blamed = failure.blamed(next(iter(failure.errors), None))[:2]
    if any(_is_same_job(one, other) for one in blamed for other in split(later.command or "")):
        return True
    words = moves.words_of(step)
    return not _is_a_check(failure) and len(words & moves.words_of(later)) > _ALIKE * len(words)


def _is_same_job(one: Command, other: Command) -> bool:
    shared = _operands(one) & _operands(other)
    if name(one) == name(other):
        return bool(shared) or job(one) != "look" or name(one) == "echo"
    return job(one) == job(other) and 2 * len(shared) > len(_operands(one))


def _operands(command: Command) -> set[str]:
    return {moves.last_name(word) for word in arguments(command) if word[:1] != "-"} - {""}


def _mentions_path(step: Step, path: str) -> bool:
    """Whether the step names this path, from the same folder or from another."""
    text = step.command or files.text_argument(step, PATH_KEYS) or ""
    wanted, named = _from_anywhere(path), map(_from_anywhere, _PATH.findall(text))
    return any(each.endswith(wanted) or wanted.endswith(each) for each in named if each != "/")


def _from_anywhere(path: str) -> str:
    return "/" + "/".join(part for part in path_parts(path) if part.strip("."))


def _changes(step: Step, failure: Failure, retry: Step) -> set[str]:
    """The moves from the failed step to its retry that may have been the remedy."""
    if missing := _missing(failure):  # else its name was a wrong guess
        is_there = new_folder(missing[0]) or _mentions_path(retry, missing[1])
        return {moves.FOLDER} if is_there and not files.whole_files(retry) else set()
    if _is_a_check(failure):  # running fewer tests mends nothing
        return _preparing_moves(failure, retry) & moves.between(step, retry)
    changed, same = moves.between(step, retry), set(split(retry.command or ""))
    blamed = failure.blamed(next(iter(failure.errors), None))
    if blamed and same.issuperset(blamed) and not failure.failed:  # another filter mends nothing
        return (changed & {moves.FOLDER}) | (_preparing_moves(failure, retry) & changed)
    return changed


def _preparing_moves(failure: Failure, step: Step) -> set[str]:
    if _missing(failure):
        return set()
    if not _is_a_check(failure):
        return moves.of_preparation(step)
    mending = (c.text for c in split(step.command or "") if job(c) in _AUTOFIX_JOBS)
    return moves.gained(word for line in mending for word in moves.choices(line))
