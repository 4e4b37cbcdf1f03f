"""The harm of a whole command line."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from wellworn.shell import Command, purpose, split, written_files
from wellworn.shell.commands import MAX_COMMANDS, MAX_LINE
from wellworn.shell.nesting import commands_started_by
from wellworn.steps.harm import files, verbs
from wellworn.steps.harm.code import commands_in_code, harm_of_code, harm_of_query, harm_of_settings
from wellworn.steps.harm.downloads import runs_a_download
from wellworn.steps.harm.git import harm_of_git
from wellworn.steps.harm.programs import (
    PROGRAMS,
    ROOT,
    SHELLS,
    index_behind_wrapper,
    is_interpreter,
    lower_program,
)
from wellworn.steps.harm.safeguards import harm_of_arguments, harm_to_safeguards
from wellworn.steps.harm.targets import ShellState
from wellworn.steps.harm.words import as_code, safeguard_off
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

MAX_DEPTH = 8
TOO_LONG = "it is too long or too deeply nested to be checked"

_SLOT = lazy(r"<([A-Za-z][\w-]*(?: [a-z]+){0,2})>")
_DRY_RUN = lazy(r"(?i)--?(?:dry-?run(?:=(?:client|server|true))?|whatif|help)")
_PROSE_FLAG = lazy(
    r"-[a-z]?m|--(?:body|message|title|description|notes|comment|prompt|search|grep)"
)
_ONLY_NAMES = wordset("case cd code in mkdir new-item open popd pushd set-location touch")
_ECHOES = wordset("add-content cat echo printf set-content write-output")
_GRANTS_ACCESS = lazy(r"sudoers|authorized_keys|known_hosts")
_PROSE_ENDINGS = (".md", ".rst", ".txt", ".log")


def harm_of_command(line: str, *, folder: str = "", made: Collection[str] = ()) -> str:
    """Why the line must not be advised, or "" if it is harmless.

    `folder` is the project's top folder, and `made` the paths that the run itself created, which
    are its own to remove. A `<slot>` is an unknown target, and so a precious one.
    """
    return _harm_of_command(line, folder, frozenset(made))


@lru_cache(maxsize=1024)
def _harm_of_command(line: str, folder: str, made: frozenset[str]) -> str:
    state = ShellState(folder)
    state.made = {state.resolved(path) for path in made}
    reason = _harm_of_line(_SLOT.sub(r"‹\1›", line), state, 0)
    return reason.replace("‹", "<").replace("›", ">")


def _harm_of_line(line: str, state: ShellState, depth: int) -> str:
    if len(line) > MAX_LINE:
        return TOO_LONG
    return _harm_of_all(split(line), [], replace(state, is_unsure="(cd " in line), depth)


def _harm_of_all(
    commands: Sequence[Command], fed: list[Command], state: ShellState, depth: int
) -> str:
    """The first harm among the commands. `fed` are the commands piped into the first one."""
    if commands and (depth > MAX_DEPTH or len(commands) >= MAX_COMMANDS):
        return TOO_LONG
    state, outer, pipe = replace(state), state.cwd, fed
    for command in commands:
        pipe = pipe if command.joiner == "|" else fed
        # A `cd` into a disposable folder may have failed or ended with its subshell: undo it.
        if state.cwd != outer and (command.joiner == ";" or state.is_unsure):
            state.cwd = outer if state.is_disposable(".") else state.cwd
        if reason := next(filter(None, _reasons(command, pipe, state, depth + 1)), ""):
            return reason
        files.update_state(command, state)
        pipe = [*pipe, command]
    return "it runs a download unread" if runs_a_download(commands) else ""


def _reasons(command: Command, pipe: list[Command], state: ShellState, depth: int) -> Iterator[str]:
    """A reason, or "", for each way in which one command may harm; the gravest first."""
    program = lower_program(command)
    yield _harm_of_all(command.inner, pipe if command.dialect != "posix" else [], state, depth)
    yield files.harm_of_redirects(command, state)
    yield from _reasons_of_writing(command, pipe, state, depth)
    if command.words and not any(map(_DRY_RUN.fullmatch, command.words)):
        yield from _reasons_of_program(command, pipe, state, depth)
    yield harm_of_arguments(command.variables) or verbs.harm_of_variables(command.variables)
    if program in ROOT:
        yield f"it runs as root ({as_code(program)})"


def _reasons_of_program(
    command: Command, pipe: list[Command], state: ShellState, depth: int
) -> Iterator[str]:
    program, words = lower_program(command), _without_prose(command)
    inner = [each._replace(redirects=command.redirects) for each in commands_started_by(command)]
    if not inner and (start := index_behind_wrapper(command)) and not _only_mentions(command):
        inner = [command.part(start)]
    yield _harm_of_all(inner, [command] if program == "find" else pipe, state, depth)
    if program == "find":
        yield state.loss("deletes", files.listed_paths(command)) if "-delete" in words else ""
    elif inner:
        own = sum(end <= inner[0].span[0] for _, end in command.spans) or len(words)
        yield harm_of_arguments(words[:own]) or harm_to_safeguards(program, words[:own])
        yield verbs.harm_of_flags(command.part(0, own))
    elif program == "git":
        yield harm_of_git(command.words)
        yield "" if _only_mentions(command) else harm_of_arguments(words)
    elif not _only_mentions(command):
        yield from _reasons_of_act(command, words, pipe, state, depth)


def _reasons_of_act(
    command: Command, words: list[str], pipe: list[Command], state: ShellState, depth: int
) -> Iterator[str]:
    yield harm_to_safeguards(lower_program(command), words)
    fed = files.listed_paths(pipe[0]) if pipe else []
    source = " ".join(word for each in (*pipe, command) for word in each.words)
    if (to_files := files.harm_to_files(command, state, fed)) is not None:
        yield to_files
    elif (by_killing := verbs.harm_of_kill(command, source)) is not None:
        yield by_killing
    else:
        yield from _reasons_of_input(command, words, pipe, state, depth)
        yield verbs.harm_of_verbs(command, state)
        yield harm_of_arguments(words)


def _reasons_of_input(
    command: Command, words: list[str], pipe: list[Command], state: ShellState, depth: int
) -> Iterator[str]:
    """The harm of the scripts, code and queries that it gets as arguments or on its input."""
    program = lower_program(command)
    here = [target for operator, target in command.redirects if operator == "<<<"]
    given = [word for word in words[1:] if re.search(r"[ (]", word) and not word.startswith("$(")]
    texts = list(filter(None, [*given, command.heredoc, *_echoed(pipe), *here]))
    if program in SHELLS:
        yield from (_harm_of_line(text, state, depth) for text in _echoed(pipe))
    elif is_interpreter(program) or "::" in program:
        for text in texts if "::" not in program else ["".join(command.words)]:
            yield harm_of_code(text, state)
            yield from (_harm_of_line(line, state, depth) for line in commands_in_code(text))
    elif purpose(command) != "check" and not any(w.startswith(("body=", "--body")) for w in words):
        yield from map(harm_of_query, texts)
        runs_one = not {"exec", "run", "ssh", "-c", "--command"}.isdisjoint(words)
        lines = (text for text in given if runs_one or text.partition(" ")[0] in PROGRAMS)
        yield from (_harm_of_line(line, state, depth) for line in lines)


def _reasons_of_writing(
    command: Command, pipe: list[Command], state: ShellState, depth: int
) -> Iterator[str]:
    """The harm of the text that it writes into a configuration or a script."""
    for path in written_files(command):
        if _GRANTS_ACCESS.search(path):
            yield safeguard_off(f"writing to {path}")
        texts = _echoed([*pipe, command]) + [w for w in command.words if command.program == "sed"]
        for text in () if path.endswith(_PROSE_ENDINGS) else texts:
            yield harm_of_settings(text)
            yield _harm_of_line(text, state, depth) if path.endswith(".sh") else ""


def _echoed(commands: Sequence[Command]) -> list[str]:
    echoes = (each for each in commands if lower_program(each) in _ECHOES)
    return [each.heredoc or " ".join(each.words[1:]) for each in echoes]


def _only_mentions(command: Command) -> bool:
    """Whether its arguments are only names and patterns, as those of `grep` and `echo` are."""
    if lower_program(command) in _ONLY_NAMES or command.words[:2] in (("bash", "-n"), ("sh", "-n")):
        return True
    return purpose(command._replace(redirects=())) == "read" or command.program in ("sed", "awk")


def _without_prose(command: Command) -> list[str]:
    """Its words, with messages and titles left blank."""
    if is_interpreter(command.program):
        return list(command.words)
    return ["" if _PROSE_FLAG.fullmatch(a) else b for a, b in pairwise(["", *command.words])]
