"""Commands that delete files, or write over them."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from wellworn.shell import Command
from wellworn.steps.harm.programs import REMOVERS, lower_program
from wellworn.steps.harm.targets import UNKNOWN, ShellState
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

_COPIERS = wordset("copy copy-item cp install ln move move-item mv")
_WRITERS = wordset("out-file set-content tee")
_EMPTIERS = wordset("clear-content truncate")
_VALUE_OF_A_FLAG = lazy(r"(?i)-(?:erroraction|ea|filter|include|exclude|value|encoding|s|-size)")
_NOT = ("!", "-not")


def paths_of(command: Command) -> list[str]:
    """The command's operands, keeping the backslashes of Windows paths."""
    found: list[str] = []
    for (before, word), written in zip(pairwise(command.words), command.written[1:], strict=False):
        is_flag = re.fullmatch(r"-.*|/[sqfSQF]|[+;}]", word)
        if not is_flag and not _VALUE_OF_A_FLAG.fullmatch(before):
            path = written.strip("'\"") if re.search(r"\\[\w.*]", written) else word
            found += [path] if "{" in path else filter(None, path.split(","))
    return found


def harm_to_files(command: Command, state: ShellState, fed: list[str]) -> str | None:
    """The harm of a program that removes or writes its operands; None for other programs.

    `fed` are the paths that reach it through a pipe or from `find`.
    """
    program = lower_program(command)
    if program not in REMOVERS | _COPIERS | _WRITERS | _EMPTIERS | {"dd"}:
        return None
    paths = paths_of(command)
    if program == "rmdir" and not re.search(r"(?i) (?:/s|-r)", " ".join(command.words)):
        return ""  # it refuses a folder that holds anything
    if program in REMOVERS | _EMPTIERS:
        named = [path for path in paths if path not in ("{}", "$_", "$_.FullName")]
        targets = named + fed if named == paths and named else named + (fed or [UNKNOWN])
        return state.loss("empties" if program in _EMPTIERS else "deletes", targets)
    if program == "dd":
        written = [path[3:] for path in paths if path.startswith("of=") and path != "of=/dev/null"]
        return state.loss("overwrites", written)
    if program in _WRITERS:
        appends = not {"-a", "--append", "-Append"}.isdisjoint(command.words)
        return "" if appends else _overwritten(paths[:1], state)
    return _harm_of_copy(command, paths, state)


def _harm_of_copy(command: Command, paths: list[str], state: ShellState) -> str:
    if len(paths) < 2 or {"-n", "-i", "--no-clobber"} & set(command.words):
        return ""
    *sources, target = paths
    if "/dev/null" in paths:
        moves = lower_program(command) == "mv"
        return state.loss("empties", sources if moves else [p for p in paths if p != "/dev/null"])
    if lower_program(command) == "mv" and target in ("/tmp", "/tmp/"):
        return state.loss("throws away", sources)
    forced = any(re.fullmatch(r"-[a-zA-Z]*f[a-z]?|--force|-Force", word) for word in command.words)
    from_template = re.search(r"(?i)example|sample|template|\.dist$", sources[0])
    into_folder = target.endswith("/") or "/bin/" in f"{target}/"
    if not forced and (from_template or into_folder or lower_program(command) == "ln"):
        return ""
    return _overwritten([target], state)


def _overwritten(paths: Sequence[str], state: ShellState) -> str:
    return state.loss("overwrites", [path for path in paths if state.is_sensitive(path)])


def harm_of_redirects(command: Command, state: ShellState) -> str:
    paths = [path for operator, path in command.redirects if operator in (">", ">|", "1>", "&>")]
    says_nothing = " ".join(command.words).strip() in ("", ":", "true", "echo", "echo -n", "printf")
    ends_a_group = not command.words and command.joiner == ";"
    if (says_nothing and not ends_a_group) or command.words == ("cat", "/dev/null"):
        return state.loss("empties", [path for path in paths if path != "/dev/null"])
    return _overwritten(paths, state)


def listed_paths(command: Command) -> list[str]:
    """Patterns for the paths that `find` or a listing prints."""
    program, words = lower_program(command), command.words[1:]
    if program == "find":
        roots = list(takewhile(lambda word: word[:1] not in "-(!", words)) or ["."]
        tests = zip(("", *words), words, words[1:], strict=False)
        names = [v for no, k, v in tests if re.fullmatch(r"-i?(?:name|path)", k) and no not in _NOT]
    elif program in ("get-childitem", "gci", "ls", "dir"):
        roots = paths_of(command) or ["."]
        names = [v for k, v in pairwise(words) if k.lower() in ("-filter", "-include")]
        names = [name for each in names for name in each.split(",")]
    else:
        return [UNKNOWN]
    return [f"{root}/{name}" for root in roots for name in names] or roots


def update_state(command: Command, state: ShellState) -> None:
    """Update `state` with the folder, variables and new paths that the command leaves."""
    program, paths = lower_program(command), paths_of(command)
    if program in ("cd", "pushd", "set-location", "sl"):
        state.cwd = state.resolved(paths[-1] if paths else "~")
    elif program == "mkdir" and len(paths) == len(command.words) - 1:  # -p may find it there
        state.made.update(map(state.resolved, paths))
    elif program == "for" and len(paths) > 2:
        each = (path for path in paths[2:] if not state.is_disposable(path))
        state.variables[paths[0]] = next(each, paths[2])
    elif program in ("", "export", "local"):
        for assignment in (*command.variables, *command.words[1:]):
            name, _, value = assignment.partition("=")
            value = "/tmp/new" if "mktemp" in value else value.strip("'\"")
            state.variables[name.lstrip("$")] = value
    state.made.update(state.resolved(path) for how, path in command.redirects if how == ">")
