"""The remedies for two causes that any command can have: the wrong folder, and missing quotes."""

import re
from collections.abc import Iterable, Sequence

from wellworn.learn.fixes.attempts import MAX_STEPS, Attempt, CausalLink, Remedy
from wellworn.learn.fixes.comparing import shortened_command, similarity, tokens
from wellworn.lessons.fixes.forms import BACKTICKS, quoting_hazard
from wellworn.model.fix import Change
from wellworn.shell import Command, new_folder
from wellworn.steps.errors import Signature
from wellworn.text.paths import is_absolute


def is_move(command: Command) -> bool:
    """Whether the command changes to a named folder."""
    return new_folder(command) is not None and len(command.words) > 1


def last_move(commands: Iterable[Command]) -> Command | None:
    return next((command for command in reversed([*commands]) if is_move(command)), None)


def leading_up_to(attempt: Attempt, command: Command) -> Sequence[Command]:
    return attempt.commands[: attempt.commands.index(command)]


def folder_change(
    attempts: Sequence[Attempt], failure: Attempt, failed: Command, later: Attempt, retry: Command
) -> Change:
    """A change that shows both commands, each after its `cd`, and names the `cd` to blame."""
    moved = last_move(leading_up_to(failure, failed))
    since = [c for each in attempts[failure.index + 1 : later.index] for c in each.commands]
    back = last_move([*since, *leading_up_to(later, retry)])
    earlier = last_move(c for each in attempts[: failure.index] for c in each.commands)
    is_placed = is_move(retry) and is_absolute(retry.words[-1])
    old = [moved, failed, *_led_to(failure, failed)]
    new = [None if is_placed else back, retry, *_led_to(later, retry)]
    before, after = (" && ".join(c.text for c in line if c) for line in (old, new))
    is_to_blame = earlier and not moved and (is_move(failed) or earlier != back)
    return Change("folder", after, before, earlier.text if earlier and is_to_blame else "")


def _led_to(attempt: Attempt, command: Command) -> Sequence[Command]:
    """The command that a `cd` was for, without which it says little."""
    return attempt.commands[attempt.commands.index(command) + 1 :][:1] if is_move(command) else ()


def found_elsewhere(
    attempts: Sequence[Attempt],
    span: Sequence[Attempt],
    error: Signature,
    failed: Command,
    path: str,
) -> Remedy | None:
    """The remedy, if the missing path was then reached from another folder or by another route."""
    failure = span[0]
    rest = _led_to(failure, failed)
    moved = False
    for later in span[1:]:
        if later.step.declined or later.meets(error):
            continue
        for retry in later.commands:
            same = [word for word in _paths(retry) if _is_same_file(word, path)]
            reached = bool(same) and (moved or _plain(same[0]) != _plain(path))
            left_out = any(similarity(retry, each) > 0.6 for each in rest)
            if (reached or left_out) and (later.step.ok is not False or later.ran_and_failed):
                change = folder_change(attempts, failure, failed, later, retry)
                guessed = same and len(same[0]) > len(path) and not is_absolute(same[0])
                link: CausalLink = (
                    "possible_cause" if guessed and not (moved or change.target) else "sole_cause"
                )
                work = (*_led_to(later, retry), retry)[0]
                closeness = max(similarity(work, each) for each in rest or (failed,))
                return Remedy((change,), ("folder",), link, (later.index,), closeness)
            moved = moved or is_move(retry)
    return None


def _paths(command: Command) -> list[str]:
    """Its words, and the strings inside a script that it is given."""
    return [piece for word in command.words[1:] for piece in word.replace('"', "'").split("'")]


def _plain(path: str) -> str:
    return re.sub(r"^(?:\.\.?/)+", "", path.replace("\\", "/")).rstrip("/") + "." * path.count(
        "../"
    )


def _is_same_file(word: str, path: str) -> bool:
    shorter, longer = sorted((_plain(each).rstrip(".") for each in (word, path)), key=len)
    return len(shorter) > 2 and f"/{longer}".endswith(f"/{shorter}")


def quoted_later(
    attempts: Sequence[Attempt], failure: Attempt, failed: Command, written: str
) -> Remedy:
    """The remedy: a word of the same kind that got through in quotes, if the run has one."""
    kind = quoting_hazard(written)
    found = [
        (similarity(failed, retry), -later.index, retry, typed)
        for later in attempts[failure.index + 1 : failure.index + MAX_STEPS]
        if later.passed or later.ran_and_failed
        for retry in later.commands
        for word, typed in zip(retry.words[1:], retry.written[1:], strict=True)
        if word != typed and not quoting_hazard(typed) and quoting_hazard(word) == kind
        if retry.program == failed.program
    ]
    old = shortened_command(failed.text, tokens(written))
    written = "`…`" if kind == BACKTICKS else written
    if not found:
        return Remedy(
            (Change("quote", "", old, written),), ("quote",), "untried", (failure.index,), 0
        )
    closeness, index, retry, typed = max(found, key=lambda each: each[:2])
    new = shortened_command(retry.text, tokens(typed))
    return Remedy(
        (Change("quote", new, old, written),), ("quote",), "sole_cause", (-index,), closeness
    )
