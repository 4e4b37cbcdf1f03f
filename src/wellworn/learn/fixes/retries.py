"""A command that was typed again differently: which of its changes may have ended the error."""

import re
from itertools import takewhile
from typing import NamedTuple

from wellworn.learn.fixes import attribution
from wellworn.learn.fixes.attempts import FIXER, CausalLink
from wellworn.learn.fixes.comparing import (
    WordChange,
    edits,
    names,
    resemble,
    shortened_command,
    similarity,
    tokens,
)
from wellworn.lessons.fixes.failure import is_timeout, named_values
from wellworn.lessons.fixes.forms import normal_word
from wellworn.model.fix import Change
from wellworn.shell import Command, arguments, head_length, job, name, purpose
from wellworn.shell.names import SUBCOMMAND
from wellworn.steps.errors import Signature
from wellworn.text.memo import memoized
from wellworn.text.words import parts

SAME_JOB = 0.5
"""Two commands at least this similar are tries at one job."""
SMALL = 3
"""With more words changed than this, one run cannot tell which of them mattered."""
MAX_FEATURES, MAX_CULPRIT = 8, 40

_PROSE = re.compile(r"(?s)^(\w+=)?[A-Z][a-z]+(?: [^\s|{}]+){4}.*")
_LOUDER = re.compile(r"-v+|--(?:verbose|debug|stacktrace|log-?level[ =]\w+)")
_OPTION = re.compile(r"--?[A-Za-z]|\+\w")


class FixObservation(NamedTuple):
    change: Change
    features: tuple[str, ...]
    link: CausalLink
    is_named: bool
    """The error names what was changed."""


def same_job(failed: Command, later: Command, error: Signature) -> float:
    """From 0 to 1, how surely `later` is another go at what `failed` was for."""
    if not (failed.words and later.words) or later.words[-1] == "--help":
        return 0.0
    if (
        name(failed) == name(later)
        or _is_wrapped(failed, later)
        or attribution.is_fixer(failed, later)
    ):
        return max(similarity(failed, later), SAME_JOB)
    if later.joiner == "|" and failed.joiner != "|":
        return 0.0  # it filters another command's output
    kinds = {purpose(failed), purpose(later)}
    if len(kinds) > 1 and not kinds.isdisjoint(["read", "setup"]):
        return 0.0
    if error.is_code_bug:  # under another runner, the same tests may not meet it
        is_rerun = error.exception and arguments(failed) == arguments(later)
        return similarity(failed, later) if is_rerun else 0.0
    if _names_the_program(failed, error):  # it is not to be had, so another took over its work
        alike = similarity(failed, later)
        takes_over = (
            alike >= SAME_JOB
            or _operands(failed) & _operands(later)
            or _is_same_check(failed, later)
            or failed.joiner == later.joiner == "|"
        )
        return SAME_JOB - 0.1 + alike / 10 if takes_over else 0.0
    if job(failed) == "act" and job(later) in ("look", "query"):
        return 0.0  # it only asks why
    given = {word for word in arguments(failed) if not _OPTION.match(word)}
    same_work = given and given <= {*later.words, *names(later.text)}
    return SAME_JOB - 0.1 if (same_work or _is_same_check(failed, later)) and error.is_sure else 0.0


def _is_same_check(failed: Command, later: Command) -> bool:
    return purpose(failed) == "check" and job(failed) == job(later)


def _is_wrapped(failed: Command, later: Command) -> bool:
    """Whether one is the other behind a wrapper that `name` has not heard of."""
    shorter, longer = sorted((failed.words, later.words), key=len)
    return len(shorter) > 1 and shorter[:2] in (longer[1:3], longer[2:4], longer[3:5])


@memoized(256)
def _names_the_program(command: Command, error: Signature) -> bool:
    """Whether the error is about the program or one of its options, and not about its work."""
    own = {command.program, *command.words[: head_length(command)]}
    own |= {word.partition("=")[0] for word in command.words if _OPTION.match(word)}
    values = named_values(error)
    return not own.isdisjoint(values) and (
        not error.line.startswith(f"{command.program}: ")
        or error.by_shell
        or "not found" in error.line
        or any(_OPTION.match(value) for value in values & own)
    )


@memoized(4096)
def _operands(command: Command) -> frozenset[str]:
    given = (word for word in arguments(command) if not _OPTION.match(word))
    found = (part for word in given for part in parts(word.rpartition("/")[2]))
    return frozenset(part for part in found if len(part) > 2)


def observed_fix(failed: Command, retry: Command, error: Signature) -> FixObservation | None:
    """What the retry changed that may have ended the error; None if it is other work."""
    changed = edits(failed.words, retry.words)
    if not changed and failed.written != retry.written and error.by_shell:
        changed = edits(failed.written, retry.written)
    named = {token for value in named_values(error) for token in (value, *names(value))}
    is_fixer = attribution.is_fixer(failed, retry)
    if error.is_code_bug and not is_fixer and name(failed) == name(retry):
        return None
    told = [] if error.is_code_bug else [e for e in changed if _is_named(e, named, error)]
    if not told:  # another message, sent to another place, leaves only the place to compare
        changed = edits(_without_prose(failed), _without_prose(retry)) or changed
    telling = told or [edit for edit in changed if _changes_how(edit, failed, retry)]
    removed = _only_in([w for edit in telling for w in edit.removed], retry)
    added = _only_in([w for edit in telling for w in edit.added], failed)
    if telling and not (removed or added):  # another number, or the same words in another order
        removed, added = ([normal_word(w) if not told else w for w in side] for side in telling[0])
    if told and not named.isdisjoint(removed):
        removed = [token for token in removed if token in named]
    link = "sole_cause" if is_fixer else _link(failed, retry, error, changed, told)
    if not (link and telling and (removed or added or error.by_shell)):
        return None
    features = [f"-{token}" for token in removed] + [f"+{token}" for token in added]
    if name(retry) != name(failed) or is_fixer:
        features.insert(0, f"run {name(retry)}")
    near = [word for edit in telling for word in _around(edit, failed)]
    old, new = (
        shortened_command(failed.text, removed + added),
        shortened_command(retry.text, added + removed + near),
    )
    new = f"… | {new}" if retry.joiner == "|" and failed.joiner != "|" else new
    kept = tuple(features[:MAX_FEATURES]) or ("respell",)
    if is_fixer:
        kept = (FIXER, *kept)
    culprit = _culprit(failed, retry, error, told)
    return FixObservation(Change("replace", new, old, culprit), kept, link, bool(told) or is_fixer)


def _without_prose(command: Command) -> list[str]:
    return [_PROSE.sub(r"\1…", word) for word in command.words]


def _around(edit: WordChange, failed: Command) -> tuple[str, ...]:
    """The word before what was taken out: there a reader looks for it."""
    at = (
        failed.words.index(edit.removed[0])
        if edit.removed[:1] and edit.removed[0] in failed.words
        else 0
    )
    return failed.words[at - 1 : at]


def _culprit(failed: Command, retry: Command, error: Signature, told: list[WordChange]) -> str:
    """What the error named and the retry did without, if that is short."""
    dropped = [" ".join(edit.removed) for edit in told if not edit.added]
    named = [value for value in error.values if value in failed.text and value not in retry.text]
    return next((each for each in [*dropped, *named[::-1]] if len(each) <= MAX_CULPRIT), "")


def _is_named(edit: WordChange, named: set[str], error: Signature) -> bool:
    gone = names(" ".join(edit.removed)) - names(" ".join(edit.added))
    options = [" ".join(side) for side in edit if side and _OPTION.match(side[0]) and len(side) < 3]
    new = [word.partition("=")[0] for word in edit.added if _OPTION.match(word)]
    if not named.isdisjoint([*gone, *edit.removed, *new]):
        return True
    return bool(attribution.topic(" ".join(options)) & attribution.topic(error.line))


def _changes_how(edit: WordChange, failed: Command, retry: Command) -> bool:
    """Whether it changes how the job is done, and not merely what it is done to."""
    if not edit.removed and _LOUDER.fullmatch(" ".join(edit.added)):
        return False  # it was added to see the error, which then happened not to come
    heads = {word for each in (failed, retry) for word in each.words[: head_length(each)]}
    if any(_OPTION.match(word) or word in heads for word in edit.removed + edit.added):
        return True
    if len(edit.removed) != 1 or len(edit.added) != 1:
        return False
    old, new = tokens(edit.removed[0]), tokens(edit.added[0])
    is_address_or_query = len(old) > 6 and (purpose(failed) == "other" or " " in edit.removed[0])
    return is_address_or_query and len(old) != len(new) and resemble(*edit.removed, *edit.added)


def _only_in(words: list[str], other: Command) -> list[str]:
    """The tokens of these words that the other command lacks, less numbers and punctuation."""
    known = set(tokens(" ".join(other.words)))
    found = (token for token in tokens(" ".join(words)) if token not in known)
    return [*dict.fromkeys(t for t in found if re.search(r"[^\W\d]|[!=]=|\$\(", t))]


def _link(
    failed: Command,
    retry: Command,
    error: Signature,
    changed: list[WordChange],
    told: list[WordChange],
) -> CausalLink | None:
    """How surely the change ended the error; None if so much changed that it is other work."""
    if any(_is_other_job(edit, failed, retry) for edit in told or changed):
        return None if told or name(failed) == name(retry) else "possible_cause"
    if told and name(failed) == name(retry) and failed.program == retry.program:
        others = [edit for edit in changed if edit not in told]
        job = _subcommands(failed)
        return (
            "possible_cause"
            if any(set(edit.removed) & set(job) for edit in others)
            else "sole_cause"
        )
    if told:
        return (
            "sole_cause"
            if similarity(failed, retry) >= SAME_JOB or _runs(retry, failed)
            else "possible_cause"
        )
    size = sum(max(len(edit.removed), len(edit.added)) for edit in changed)
    operands = [{w for w in arguments(c) if not _OPTION.match(w)} for c in (failed, retry)]
    if name(failed) != name(retry) and not _is_wrapped(failed, retry):
        is_close = size <= SMALL and _operands(failed) & _operands(retry)
        return "sole_cause" if is_close and failed.program != retry.program else "possible_cause"
    if size > SMALL or (is_timeout(error) and any(edit.removed for edit in changed)):
        return None
    old, new = (" ".join(word for edit in changed for word in edit[side]) for side in (0, 1))
    if len(names(old) ^ names(new)) > MAX_FEATURES:
        return "possible_cause"
    narrowed = purpose(failed) == "check" and operands[0] != operands[1]
    is_all = all(_changes_how(edit, failed, retry) for edit in changed)
    return "sole_cause" if is_all and not narrowed else "possible_cause"


def _subcommands(command: Command) -> list[str]:
    return [*takewhile(SUBCOMMAND.fullmatch, command.words[1:])]


def _is_other_job(edit: WordChange, failed: Command, retry: Command) -> bool:
    """Whether one name gave way to an unlike one, with little else kept: `make a`, `make b`."""
    if not all(edit) or any(map(_OPTION.match, edit.removed + edit.added)):
        return False
    if failed.program != retry.program or _runs(retry, failed):
        return False
    kept = names(" ".join(failed.words[1:])) & names(" ".join(retry.words[1:]))
    return not resemble(" ".join(edit.removed), " ".join(edit.added)) and len(kept - {"run"}) < 2


def _runs(retry: Command, failed: Command) -> bool:
    """Whether another program, or the same in another way, was set to the very same work."""
    if retry.program == failed.program and name(retry).split()[0] == name(failed).split()[0]:
        return False
    if _is_same_check(failed, retry):
        return True
    work = _operands(failed) | {*parts(name(failed))} - {failed.program}
    return 2 * len(work & (_operands(retry) | {*parts(name(retry))})) >= max(len(work), 1)
