"""Whether the steps after an offer followed its fix, and whether the error went away."""

from collections.abc import Sequence

from wellworn.learn.differences import kept_differences
from wellworn.learn.fixes.attempts import Attempt, attempt, window
from wellworn.learn.fixes.comparing import names
from wellworn.learn.fixes.edits import features
from wellworn.lessons.fixes.commands import matches_template, split_template
from wellworn.lessons.fixes.failure import flat_arguments
from wellworn.lessons.fixes.forms import QUOTED, normal_form, quoting_hazard
from wellworn.lessons.fixes.matching import matches_error
from wellworn.model.episode import Step
from wellworn.model.fix import Change, Fix
from wellworn.shell import Command, name, new_folder, purpose
from wellworn.steps import files
from wellworn.text.sentences import CODE_SPAN
from wellworn.text.slots import SLOT


def followed(fix: Fix, steps: Sequence[Step]) -> bool | None:
    """True if it was followed and the error went, False if it came back, None if we cannot tell.

    `steps` are the trimmed steps after the offer.
    """
    attempts = window(
        [attempt(i, step) for i, step in enumerate(steps[:50]) if not step.declined], 0
    )
    for change in fix.changes[-1:]:
        for i, each in enumerate(attempts):
            if _applies(change, each, fix):
                retries = (a for n, a in enumerate(attempts[i:]) if _retries(a, fix, change, n))
                return next((not matches_error(fix, retry.failure) for retry in retries), None)
    return None


def _applies(change: Change, each: Attempt, fix: Fix) -> bool:
    step = each.step
    match change.kind:
        case "folder":
            return any(map(new_folder, each.commands))
        case "file":
            return bool(files.whole_files(step))
        case "quote":
            return any(
                QUOTED + quoting_hazard(change.target) in normal_form(c).split()
                for c in each.commands
            )
        case "replace" if not fix.tool:
            return any(_is_mended(change, command) for command in each.commands)
        case "run":
            return any(matches_template(change.new, command) for command in each.commands)
        case "set":
            return f"{change.new.partition('=')[0]}=" in (step.command or "")
        case "edit":
            added = [line for d in kept_differences(step).values() for line in d["added"]]
            return bool(features(change.new) & features("\n".join([*added, step.command or ""])))
        case "reword":
            passed = str(flat_arguments(step.input).get(change.target, "")).lower()
            return step.action == fix.tool and change.new.lower() in passed
        case "argument":
            arguments = {**step.input, **flat_arguments(step.input)}
            passed = str(arguments.get(change.target, "")).lower()
            literal = SLOT.split(change.new.lower())[0] if change.new[:1] != "<" else ""
            given = (change.target in arguments) == bool(change.new)
            return step.action == fix.tool and given and passed.startswith(literal)
        case "advice":
            quoted = CODE_SPAN.findall(change.new)
            spelled_out = any(" " in c.text and c.text in change.new for c in each.commands)
            return spelled_out or any(matches_template(q, c) for q in quoted for c in each.commands)
        case "wait":
            return step.action == fix.tool or any(c.program == "sleep" for c in each.commands)
        case _:
            return step.action == change.new.partition("(")[0]


def _is_mended(change: Change, command: Command) -> bool:
    """Whether it has what the command that worked gained, and lacks what that one lost."""
    old, new, typed = (names(text) for text in (change.old, change.new, command.text))
    is_the_job = any(name(each) == name(command) for each in split_template(change.new))
    gained = {word for word in new - old if word[0] == "-" or word in change.new.split()[:2]}
    lost = {word for word in old - new if word[0] == "-" or word in change.old.split()[:1]}
    return is_the_job and gained <= typed and lost.isdisjoint(typed)


def _retries(each: Attempt, fix: Fix, change: Change, steps_since: int) -> bool:
    """Whether this attempt shows if the error is still there."""
    if change.kind in ("replace", "folder", "quote", "argument", "reword") or matches_error(
        fix, each.failure
    ):
        return True
    if fix.tool:
        return each.step.action == fix.tool
    if not files.is_shell(each.step):
        return False
    doing = [c for c in each.commands if purpose(c) in ("check", "other")]
    if not steps_since and change.kind in ("run", "advice", "wait"):
        doing = doing[1:]
    return any(not fix.command or name(c) == fix.command or purpose(c) == "check" for c in doing)
