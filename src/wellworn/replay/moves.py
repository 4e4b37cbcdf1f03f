"""What changed between two tries, in terms that let a fix be compared with what the agent did.

A move is `+word` for what was added or run first, `-word` for what was dropped, or a change's kind.
"""

import re
from collections.abc import Iterable, Set

from wellworn.lessons.fixes.failure import flat_arguments
from wellworn.lessons.fixes.forms import quoting_hazard
from wellworn.model.episode import Step
from wellworn.model.fix import Change, Fix
from wellworn.shell import job, name, new_folder, only_reads, split
from wellworn.shell.commands import base_name
from wellworn.steps import files

FOLDER, QUOTE, FILE, WAIT = "folder", "quote", "file", "wait"
_WORD = re.compile(r"-{0,2}[^\W\d][\w:.-]*|\d+")
_LONGEST_VALUE = 200


def advises(fix: Fix, moves: Set[str]) -> bool:
    """Whether the moves include at least half of those of one of the fix's changes."""
    advised = [each for change in fix.changes for each in (_advised(change), _swap(change))]
    return any(2 * len(each & moves) >= len(each) for each in advised if each)


def are_alike(one: Set[str], other: Set[str]) -> bool:
    return 3 * len(one & other) > len(one | other)


def between(failed: Step, retry: Step) -> set[str]:
    """The moves that make the second try out of the first."""
    moves = _gained_and_lost(words_of(failed), words_of(retry))
    if files.is_shell(failed) and files.is_shell(retry):
        moves |= _between_lines(failed.command or "", retry.command or "")
    return moves | ({FILE} if files.whole_files(retry) else set())


def of_preparation(step: Step) -> set[str]:
    """The moves of a step that comes between the two tries."""
    moves = {FILE} if files.whole_files(step) else set()
    if not files.is_shell(step):
        return moves if files.is_file_tool(step) else gained([step.action])
    line = step.command or ""
    moves |= {FOLDER for command in split(line) if new_folder(command)}
    moves |= {WAIT for command in split(line) if command.program == "sleep"}
    return moves if only_reads(line) else moves | gained(choices(line))


def words_of(step: Step) -> set[str]:
    """The words of a command line or of a tool's arguments, with the arguments' names."""
    given = flat_arguments(step.input)
    given.pop("description", None)
    line = step.command if files.is_shell(step) else None
    values = line or " ".join(str(value)[:_LONGEST_VALUE] for value in given.values())
    return {*given, *_WORD.findall(values)} - {"command"}


def choices(line: str) -> set[str]:
    """The programs, subcommands, options and variables of a line, without their values."""
    words = []
    for command in split(line):
        if job(command) != "setup" and command.program not in ("head", "tail", "echo"):
            words += [command.program, *name(command).split(), *command.variables]
            words += [word for word in command.words if word.startswith("-")]
    return {found[0] for word in words if (found := _WORD.match(word))}


def gained(words: Iterable[str]) -> set[str]:
    return {f"+{word}" for word in words}


def last_name(path: str) -> str:
    return base_name(path.rstrip("/\\"))


def _advised(change: Change) -> set[str]:
    old, new = change.old, change.new
    match change.kind:
        case "folder" | "quote" | "file" | "wait":
            return {change.kind}
        case "replace":
            dropped = {f"-{word}" for word in choices(old) - choices(new)}
            return gained(choices(new) - choices(old)) or dropped or _between_texts(old, new)
        case "argument":
            moves = gained([change.target, *_WORD.findall(new)[:1]])
            return moves if new else {f"-{change.target}"}
        case "run":
            return gained(word for command in split(new) for word in name(command).split()[-1:])
        case "set":
            return gained([new.partition("=")[0]])
        case "call":
            return gained([new.partition("(")[0]])
        case _:
            return _between_texts(old, new)


def _swap(change: Change) -> set[str]:
    """The move that replaces one program with another, ignoring their options."""
    old, new = (
        split(line)[:1] if change.kind == "replace" else () for line in (change.old, change.new)
    )
    return gained({c.program for c in new if job(c) != "setup"} - {c.program for c in old} - {""})


def _between_lines(old: str, new: str) -> set[str]:
    was, now = split(old), split(new)
    moves = set()
    if [*filter(None, map(new_folder, was))] != [*filter(None, map(new_folder, now))]:
        moves.add(FOLDER)
    hazards = [
        {quoting_hazard(word) for c in commands for word in c.written[1:]}
        for commands in (was, now)
    ]
    return moves | ({QUOTE} if hazards[0] - hazards[1] - {""} else set())


def _between_texts(old: str, new: str) -> set[str]:
    return _gained_and_lost(set(_WORD.findall(old)), set(_WORD.findall(new)))


def _gained_and_lost(old: set[str], new: set[str]) -> set[str]:
    return gained(new - old) | {f"-{word}" for word in old - new}
