"""Everything that changed before a retry, and which of it one run can credit with the cure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wellworn.learn.fixes import causes, scripts
from wellworn.learn.fixes.attempts import CausalLink, Remedy
from wellworn.learn.fixes.comparing import shortened_command, similarity
from wellworn.learn.fixes.interval import Interval
from wellworn.learn.fixes.preparations import MAX_COMMANDS, preparations
from wellworn.lessons.fixes.failure import is_missing_path, is_timeout, named_words
from wellworn.model.fix import Change
from wellworn.shell import Command
from wellworn.steps import files

MAX_VARIABLES = 3
_PASSING_FOLDER = re.compile(r"^\$|^(?:/private)?/tmp\b|[/\\]Temp[/\\]")
"""A temporary folder, which no later run could go to."""


def remedies(interval: Interval) -> list[Remedy]:
    """The changes that something points to, as one remedy; or else each change by itself."""
    changes = _changes(interval)
    pointed = [remedy for remedy in changes if remedy.link == "sole_cause"]
    others = [remedy for remedy in changes if remedy.link != "sole_cause"]
    if interval.edited_the_source or (interval.may_have_edited and not interval.is_script):
        return pointed
    if sum(remedy.changes[0].new.count(" && ") + 1 for remedy in pointed) > MAX_COMMANDS:
        return [
            replace(remedy, link="possible_cause") for remedy in pointed
        ]  # too much for one cure
    if pointed:
        # An error that names nothing points only vaguely, so an edit beside it stays a candidate.
        edits = [r for r in others if r.changes[0].kind == "edit" and not interval.error.values]
        return [_as_one(pointed), *edits]
    if len(others) == 1 and _speaks_for_itself(interval, others[0]):
        return [replace(others[0], link="sole_cause")]
    return [replace(remedy, closeness=remedy.closeness / len(others)) for remedy in others]


def untried(interval: Interval) -> list[Remedy]:
    """The first steps after a failure that was not tried again, if they were about it."""
    first = preparations(interval)[:2]
    return [replace(remedy, link="untried") for remedy in first if remedy.link == "sole_cause"]


def _as_one(parts: list[Remedy]) -> Remedy:
    return Remedy(
        tuple(change for part in parts for change in part.changes),
        tuple(feature for part in parts for feature in part.features),
        "sole_cause",
        tuple(sorted({step for part in parts for step in part.steps})),
        parts[-1].closeness,
        held=next(filter(None, (part.held for part in parts)), ""),
    )


def _speaks_for_itself(interval: Interval, only: Remedy) -> bool:
    """Whether the one change that was made amounts to the same command, mended."""
    match only.changes[0].kind:
        case "replace":
            return interval.mended is not None and interval.mended.link == "sole_cause"
        case "run":
            is_in_its_line = only.steps[0] == interval.later.index
            return is_in_its_line and interval.is_same and not interval.error.is_code_bug
        case kind:
            return kind in ("edit", "wait") or interval.is_same


def _changes(interval: Interval) -> list[Remedy]:
    if is_timeout(interval.error) and (settings := [*_settings(interval)]):
        return settings
    found, mended = preparations(interval), interval.mended
    if not interval.covers:
        found = [
            each for each in found if each.link == "sole_cause" and (interval.is_script or mended)
        ]
    if interval.is_script and not interval.is_same_script:
        return found
    if interval.covers or mended:
        found += [*_folder(interval), *_variables(interval), *_edit(interval)]
    found += _settings(interval)
    if mended:
        link: CausalLink = mended.link if mended.is_named else "possible_cause"
        closeness = similarity(interval.failed, interval.retry)
        here, harm = (interval.later.index,), interval.harm_of(interval.retry.text)
        found.append(Remedy((mended.change,), mended.features, link, here, closeness, held=harm))
    return found


def _folder(interval: Interval) -> Iterator[Remedy]:
    error, failure, failed = interval.error, interval.failure, interval.failed
    # A path that the command names is a cause of its own, or absolute and no folder's matter.
    is_named = is_missing_path(error) and named_words(failed, error)
    if is_named or error.is_code_bug or not (error.is_sure and interval.is_same):
        return
    before = causes.last_move(causes.leading_up_to(failure, failed))
    after = causes.last_move(interval.ran)
    if after and after != before and not _PASSING_FOLDER.search(after.words[-1]):
        attempts, later = interval.run.attempts, interval.later
        change = causes.folder_change(attempts, failure, failed, later, interval.retry)
        yield Remedy((change,), ("folder",), "possible_cause", (later.index,))


def _variables(interval: Interval) -> Iterator[Remedy]:
    before = _assigned(interval.failure.commands, interval.failed)
    lasting = (c for c in interval.ran if c.words or c in interval.before_retry)
    new = [word for word in _assigned(lasting, interval.retry) if word not in before]
    if not (new := new[:MAX_VARIABLES]):
        return
    keys = [word.partition("=")[0] for word in new]
    said = " ".join([interval.error.line, *(each.step.note for each in interval.span[1:])])
    yield Remedy(
        (Change("set", shortened_command(" ".join(new))),),
        tuple(f"set {key}" for key in keys),
        "sole_cause" if any(key in said for key in keys) else "possible_cause",
        (interval.later.index,),
        held=interval.harm_of(f"export {' '.join(new)}"),
    )


def _assigned(commands: Iterable[Command], last: Command) -> list[str]:
    """The `NAME=value` words that are in force for the last command."""
    setting = (c for c in commands if c.program == "export" or not c.words)
    words = [*(word for c in setting for word in (*c.variables, *c.written[1:])), *last.variables]
    return [word for word in dict.fromkeys(words) if re.match(r"[A-Z]\w*=", word)]


def _settings(interval: Interval) -> Iterator[Remedy]:
    """Another shell, or another of the tool's own arguments, such as its time limit."""
    before, after, here = interval.failure.step, interval.later.step, (interval.later.index,)
    if before.action != after.action and not interval.error.is_code_bug:
        change = Change("argument", after.action, before.action, "tool")
        yield Remedy((change,), (f"tool {after.action}",), "possible_cause", here)
    for key, value in after.input.items() if is_timeout(interval.error) else ():
        old = before.input.get(key)
        if isinstance(value, int) and value > (old if isinstance(old, int) else 0):
            change = Change("argument", str(value).lower(), "", key)
            yield Remedy((change,), (f"pass {key}",), "sole_cause", here)


def _edit(interval: Interval) -> Iterator[Remedy]:
    error, span = interval.error, interval.span
    if error.is_code_bug or interval.edited_the_source or interval.failure.failure.cause(error):
        return
    if interval.is_script:
        change = scripts.edit(span, interval.failed, interval.retry, error)
    else:
        change = scripts.configuration_edit(span)
    if change:
        # Lines that deal with the very thing that is missing are no use for another.
        named = [value for value in error.values if value in change.new + change.old]
        feature = " ".join(["edit", change.target, *named * error.lacks_something])
        edited = (each.index for each in span[1:] if files.edited_files(each.step))
        yield Remedy((change,), (feature,), "possible_cause", (*edited, interval.later.index))
