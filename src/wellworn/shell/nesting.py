"""Every command that a line runs, including those inside wrappers, scripts and substitutions."""

import base64
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wellworn.shell.cmdlets import cmdlet, parameter, parameters, paths
from wellworn.shell.commands import MAX_NESTING, Command, Dialect, Span
from wellworn.shell.names import inner_program_index
from wellworn.shell.programs import POSIX_SHELLS, named
from wellworn.shell.splitting import split
from wellworn.shell.wrappers import after_options, container_program_index

Nested = tuple[Command, tuple[Command, ...]]

_SSH_OPTIONS = named("-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w")
_FIND_ACTIONS = named("-exec -execdir -ok -okdir")


def walk(line: str, dialect: Dialect | None = None) -> Iterator[Nested]:
    """Each command of the line and each one nested in it, with those that start it.

    `ssh host 'sudo rm x'` gives `ssh` alone, `sudo` with (`ssh`,), and `rm` with (`ssh`, `sudo`).
    A substitution is run by the shell, and so is not started by the command that it stands in.
    Spans are those of the line; where quoting hides them, each is that of the enclosing word.
    """
    return _walk(split(line, dialect), ())


def _walk(commands: Iterable[Command], starters: tuple[Command, ...]) -> Iterator[Nested]:
    for command in commands:
        yield command, starters
        blocks = _blocks(command) if command.dialect != "posix" else []
        for inner in command.inner:
            is_started = any(start <= inner.span[0] < end for start, end in blocks)
            yield from _walk([inner], (*starters, command) if is_started else starters)
        if command.words and len(starters) < MAX_NESTING:
            yield from _walk(commands_started_by(command), (*starters, command))


def without_wrappers(line: str) -> str:
    """The line with each command that starts others replaced by those.

    `timeout 5 ssh host 'gh auth token' | wc` gives `gh auth token | wc`.
    """
    commands = [each for whole in split(line) for each in (*whole.inner, whole) if each.words]
    pieces, done = [], 0
    for command in sorted(commands, key=lambda command: command.spans[0]):
        if command.spans[0][0] >= done and (started := _started_line(command, 0)):
            pieces += [line[done : command.spans[0][0]], started]
            done = command.spans[-1][1]
    return "".join([*pieces, line[done:]])


def _started_line(command: Command, depth: int) -> str:
    words: list[str] = []
    for inner in commands_started_by(command) if command.words and depth < MAX_NESTING else ():
        own = [each for each in inner.redirects if each not in command.redirects]
        words += [inner.joiner or ";"] if words else []
        words += [_started_line(inner, depth + 1) or inner.text, *map("".join, own)]
    return " ".join(words)


def _blocks(command: Command) -> list[Span]:
    words = zip(command.written, command.spans, strict=True)
    return [span for word, span in words if word[0] == "{"]


def commands_started_by(command: Command) -> Iterable[Command]:
    """The commands that this one runs: a shell's script, a wrapper's program and so on."""
    program, words = cmdlet(command) or command.program.lower(), command.words
    if program in POSIX_SHELLS or program == "su":
        return _shell(command)
    if program in ("pwsh", "powershell"):
        return _powershell(command)
    if program == "cmd":
        flags = (i for i, word in enumerate(words, 1) if word.lower() in ("/c", "//c", "/k"))
        return _script(command, next(flags, len(words)), None, "powershell")
    if program in ("eval", "Invoke-Expression"):
        at = after_options(words, 1, ()) if program != "eval" else 1
        return _script(command, at, None, command.dialect) or _input(command, command.dialect)
    if program == "ssh":
        at = after_options(words, after_options(words, 1, _SSH_OPTIONS) + 1, _SSH_OPTIONS)
        return _script(command, at, None, None) if words[at:] else _input(command, None)
    if program == "Start-Process":
        given = parameter(command, "argumentlist", "args") or " ".join(parameters(command)[1][1:])
        line = " ".join([*(f"& '{path}'" for path in paths(command)), given.replace(",", " ")])
        return _with_span(split(line, "powershell"), command.span)
    if program == "find":
        return _find_actions(command)
    at = container_program_index(words) or inner_program_index(program, words, 0)
    if program in ("watch", "flock") and at == len(words) - 1:
        return _script(command, at, None, "posix")
    return [command.part(at)] if 0 < at < len(words) else []


def _shell(command: Command) -> list[Command]:
    for i, word in enumerate(command.words, 1):
        if re.fullmatch(r"-(?=[a-z]*c)[a-z]+", word):
            at = i + (command.words[i : i + 1] == ("--",))
            return _script(command, at, at + 1, "posix")
    return _input(command, "posix")


def _find_actions(find: Command) -> Iterator[Command]:
    start = 0
    for i, word in enumerate([*find.words, ";"]):
        if not start and word in _FIND_ACTIONS:
            start = i + 1
        elif start and word in (";", "+", "\\"):
            yield from [find.part(start, i)] if start < i else []
            start = 0


def _powershell(command: Command) -> list[Command]:
    for i, word in enumerate(map(str.lower, command.words[1:]), 2):
        has_value = len(word) > 1 and command.words[i:] not in ((), ("-",))
        if has_value and "-command".startswith(word):
            return _script(command, i, None, "powershell")
        if has_value and (word == "-ec" or "-encodedcommand".startswith(word)):
            try:
                line = base64.b64decode(command.words[i]).decode("utf-16-le")
            except ValueError:
                return []
            return _with_span(split(line, "powershell"), command.spans[i])
        if i == len(command.words) and " " in word and not word.endswith(".ps1"):
            return _script(command, i - 1, None, "powershell")
    return _input(command, "powershell")


def _script(
    command: Command, start: int, end: int | None, dialect: Dialect | None
) -> list[Command]:
    """The commands of the script that is passed as the words from `start` to `end`."""
    given = command.part(start, end)
    if not given.words or (given.dialect == "powershell" and given.written[0][0] == "{"):
        return []  # a script block is among the command's `inner`
    line = " ".join(given.words)
    gaps = {b[0] - a[1] for a, b in pairwise(given.spans)}
    offset = " ".join(given.written).find(line) if gaps <= {1} else -1
    is_placed = offset >= 0 and given.spans[0][1] - given.spans[0][0] == len(given.written[0])
    commands = split(line, dialect)
    if not is_placed:
        return _with_span(commands, given.span)
    return _shifted(commands, given.span[0] + offset)


def _input(command: Command, dialect: Dialect | None) -> list[Command]:
    """The commands that a shell is given on its input."""
    strings = [target for operator, target in command.redirects if operator == "<<<"]
    return _with_span(split("\n".join([command.heredoc, *strings]), dialect), command.span)


def _with_span(commands: Iterable[Command], span: Span) -> list[Command]:
    return [
        c._replace(span=span, spans=(span,) * len(c.spans), inner=tuple(_with_span(c.inner, span)))
        for c in commands
    ]


def _shifted(commands: Iterable[Command], by: int) -> list[Command]:
    return [
        c._replace(
            span=(c.span[0] + by, c.span[1] + by),
            spans=tuple((start + by, end + by) for start, end in c.spans),
            inner=tuple(_shifted(c.inner, by)),
        )
        for c in commands
    ]
