"""The lines of a shell step's output that may be its error, given the command that printed them."""

import re
from typing import NamedTuple

from wellworn.shell import Command, name, only_reads, purpose, split
from wellworn.steps.errors.lines import (
    MAX_ERRORS,
    MAX_LINE,
    SHELL_PREFIX,
    TRACEBACK,
    error_like_lines,
    error_lines,
    failed_check,
    is_brief,
    is_recognised,
    is_unmistakable,
    searched_part,
    task_failure_line,
)
from wellworn.text.memo import memoized
from wellworn.text.patterns import lazy

_LISTS_NAMES = frozenset(["ls", "pwd", "which", "whoami", "echo", "git status", "git rev-parse"])
_PROGRAM_PREFIX = lazy(r"(?:\S*/)?([\w.-]+) ?: ")
_QUOTED = lazy(r"""['"`]([^'"`\s]+)['"`]""")
_OWN_COMPLAINT = lazy(
    r"(?im)^(?:(?:\S*/)?[\w.-]+ ?:|\(eval\):|(?:cannot|unable to|could not|failed to) )[^\n]*"
)


class ErrorCandidate(NamedTuple):
    line: str
    is_sure: bool = True
    """False for a fallback line, and for a task runner's closing line such as "task failed"."""


@memoized(256)
def error_candidates(line: str, output: str, failed: bool) -> tuple[ErrorCandidate, ...]:
    """The candidates for the error of the command `line`, likeliest first; none if it passed.

    `failed` is what the exit status says, which a pipe or a wrapper can hide.
    """
    if not output:
        return ()
    if only_reads(line):
        return tuple(map(ErrorCandidate, _own_errors(split(line), output, failed)))
    closing = "" if shows_a_file(line) and not failed else task_failure_line(output)
    lines = error_lines(output, failed=failed)
    if not (failed or hides_status(line) or closing or failed_check(output)):
        lines = [each for each in lines if is_unmistakable(each)]
    elif not (lines or failed or shows_a_file(line)) and is_brief(output):
        lines = error_like_lines(output)  # behind a pipe, so little output suggests a failure
    found = [
        ErrorCandidate(each, is_brief(output) or is_recognised(each) or TRACEBACK in output)
        for each in lines
        if each != closing and (is_recognised(each) or not shows_a_file(line))
    ]
    return (*found, *([ErrorCandidate(closing, is_sure=False)] if closing else []))


@memoized(4096)
def hides_status(line: str) -> bool:
    """Whether a command of the line can fail while the line succeeds."""
    return any(command.joiner in ("|", "||", ";") for command in split(line))


@memoized(4096)
def shows_a_file(line: str) -> bool:
    """Whether the output may hold a file's text."""
    return any(
        purpose(command) == "read" and command.joiner != "|" and name(command) not in _LISTS_NAMES
        for command in split(line)
    )


def _own_errors(commands: tuple[Command, ...], output: str, failed: bool) -> list[str]:
    """The errors from the shell or these programs themselves; other lines may be a file's."""
    said = (found[0][:MAX_LINE].strip() for found in _OWN_COMPLAINT.finditer(searched_part(output)))
    own = [line for line in said if _is_own(line, commands, failed)]
    return list(dict.fromkeys(own))[:MAX_ERRORS]


def _is_own(line: str, commands: tuple[Command, ...], failed: bool) -> bool:
    words = {word for command in commands for word in command.words}
    if re.match(SHELL_PREFIX, line):
        pieces = (piece.strip("'`\":") for piece in line.split()[1:])
        return failed or any(len(p) > 1 and p in word for p in pieces for word in words)
    speaker = _PROGRAM_PREFIX.match(line)
    if speaker is None:
        return failed and not any(c.program in ("cat", "head", "tail", "sed") for c in commands)
    if any(c.program and speaker[1].endswith(c.program) for c in commands):
        return failed or bool(error_lines(line, failed=False))
    if speaker[1].lower() in ("error", "fatal"):
        return failed or not words.isdisjoint(_QUOTED.findall(line))
    return False
