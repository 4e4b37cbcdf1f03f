"""The commands that a person has forbidden, or refused with a reason."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellworn.errors import InputError
from wellworn.learn.rules.typed import messages
from wellworn.lessons.forbidding import checked_command
from wellworn.model.episode import Episode, Step
from wellworn.shell import Command, name, purpose
from wellworn.shell.nesting import walk
from wellworn.shell.programs import WITH_SUBCOMMANDS, is_known
from wellworn.steps.harm import harm_of_command
from wellworn.steps.objections.protests import (
    ForbiddenCommand,
    condemns_for_good,
    forbidden_in,
    runs_command,
)
from wellworn.text.plain import one_line
from wellworn.text.sentences import sentences

MAX_QUOTE = 160
_OF_GIT = ("push", "commit", "rebase", "stash")


@dataclass(frozen=True, slots=True)
class Forbidden:
    text: str
    """In the person's words."""
    command: str


def forbidden(episode: Episode) -> Iterator[Forbidden]:
    """What was forbidden for good, and what was objected to by name and then left alone."""
    for position, message in messages(episode):
        before, after = episode.steps[: max(position, 0)], episode.steps[max(position, 0) :]
        found = [(each, _command(each, message, before, after)) for each in forbidden_in(message)]
        for each, command in found:
            if _is_a_command(command):
                yield Forbidden(_quote(message, each.words[-1]), command)
        if not found and before and before[-1].declined and condemns_for_good(message):
            for command in filter(_is_a_command, _refused(before[-1])):
                yield Forbidden(_quote(message, ""), command)


def _command(
    named: ForbiddenCommand, message: str, before: Sequence[Step], after: Sequence[Step]
) -> str:
    """The words as a rule's command; empty if they are no command, or were meant for the moment."""
    words = named.words
    steps = (step for step in before if runs_command(words, step.command or ""))
    tried = [c for step in steps for c in _commands(step) if runs_command(words, c.text)]
    if not named.lasting:
        was_refused = (
            before and before[-1].declined and runs_command(words, before[-1].command or "")
        )
        is_run_later = any(runs_command(words, step.command or "") for step in after)
        return _as_run(words, tried[-1]) if was_refused and tried and not is_run_later else ""
    if tried:
        return _as_run(words, tried[-1])
    if not (spelled := re.search(r"\s+".join(map(re.escape, words)), message, re.IGNORECASE)):
        spelled = re.search(r"(?i)force.push|push", message) if "push" in words else None
    is_code = bool(spelled) and f"`{words[0]}" in message.lower().replace("`./", "`")
    if spelled and " ".join(words) == spelled[0].lower():
        is_program = is_known(words[0]) and (words[0] in WITH_SUBCOMMANDS or "-" in spelled[0])
        is_run = re.search(rf"(?i)\b(?:run|running) `?(?:\./)?{re.escape(words[0])}", message)
        if is_program or words[0][:2] == "--" or (is_code and (is_run or is_known(words[0]))):
            return spelled[0]
    if words[:2] == ("force", "push"):
        return " ".join(["git push --force", *(w for w in words[2:] if w in ("main", "master"))])
    if (
        words[0] in _OF_GIT
        and {*words[1:]} <= {"main", "master"}
        and (words[0] == "push" or not words[1:])
    ):
        return " ".join(["git", *words])
    return ""


def _commands(step: Step) -> Iterator[Command]:
    return (command for command, _ in walk(step.command or "") if command.words)


def _as_run(words: Sequence[str], command: Command) -> str:
    """The command's name, as far as the words go, with those of its other words that they name."""
    head = name(command).split()
    reach = max((i for i, part in enumerate(head, 1) if part.lower() in words), default=0)
    rest = [
        word
        for word in (*command.variables, *command.words[1:])
        if word not in head and {word.lower(), word.lower().lstrip("-")} & {*words}
    ]
    is_bare = not reach and all(word.startswith("--") or "=" in word for word in words)
    return " ".join([*([] if is_bare else head[: None if rest else reach]), *rest])


def _refused(step: Step) -> list[str]:
    """The one act of a refused line, by its name and what makes it harmful."""
    acts = [each for each in _commands(step) if purpose(each) in ("write", "other")]
    acts = [each for each in acts if harm_of_command(each.text)] or acts
    return [acts[0].text] if len(acts) == 1 and len(acts[0].text) <= MAX_QUOTE // 2 else []


def _is_a_command(command: str) -> bool:
    try:
        return "[REDACTED" not in checked_command(command)
    except InputError:
        return False


def _quote(message: str, word: str) -> str:
    """The whole message if it is short, and else the sentence that has the word."""
    if len(message) > MAX_QUOTE // 2:
        own = (
            each
            for each in sentences(message)
            if word in each.lower() and (not word or forbidden_in(each))
        )
        message = next(own, message)
    return one_line(message, MAX_QUOTE)
