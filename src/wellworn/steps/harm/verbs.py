"""The harm of an unknown program, guessed from its name, subcommands and flags."""

import re
from collections.abc import Sequence
from itertools import pairwise

from wellworn import shell
from wellworn.shell import Command
from wellworn.shell.programs import WITH_SUBCOMMANDS
from wellworn.steps.harm.files import paths_of
from wellworn.steps.harm.programs import SHELLS, is_interpreter, lower_program
from wellworn.steps.harm.targets import ShellState
from wellworn.steps.harm.words import (
    CLEANING_VERBS,
    DELETING_VERBS,
    DESTROYING_VERBS,
    READING_VERBS,
    REGENERABLE,
    as_code,
    destroys,
    destruction,
    words_of,
)
from wellworn.text.paths import path_parts
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

_KILLERS = wordset("fuser kill killall pkill spps stop-process taskkill")
_PACKAGE_MANAGERS = wordset("""
    bun bundle cargo composer dotnet gem go npm pdm pip pip3 pipenv pnpm poetry swift uv yarn
""")
_TASK_RUNNERS = wordset("gradle gradlew invoke just make mix mvn mvnw rails rake task")
_NAMES_FOLLOW = READING_VERBS | wordset(
    "add build comment commit create edit i install new open require"
)
_ALSO_NOUNS = wordset("doc docs history list log logs plan preview query status view")
_NAME = lazy(r"[A-Za-z][\w:-]*(?:\.(?!\w{1,4}$)[\w:-]+)*|\w+\.(?:drop|reset|wipe)")
_SCRIPT = lazy(r"[\w./\\-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1|sql|exs)")
_SELECTING_OPTION = lazy(
    r"--?(?:run|grep|filter|name|title|label|branch|search|query|head|base|json|jq|field"
    r"|message|event|resource-group|only-testing|scheme|state|status|workflow)"
)
_HARMLESS_FORCE = lazy(
    r"force (?:colou?rs?|exit|reinstall|recreate|rebuild|refresh|rm|exclude|exclusion|tty|ansi"
    r"|local|polling|sugar|new deployment|evaluate|rerun|download|regen\w*|single line|update)"
)
_IDIOMS = lazy(
    # Destructive commands that have no destructive verb.
    r"^crontab -r|-XDELETE|-X ?POST .*/_?(?:reset|flush|purge|wipe|drop|delete)\w*(?: |$)"
    r"|^rclone (?:sync|move)|\bs3 rb\b|^(?:shutdown|reboot|halt|poweroff)\b"
    r"|\bmigrate \S+ zero$|\bdatabase update 0$|--full-refresh|\bapply .*-replace\b|^hg strip"
    r"|\b(?:update|checkout) .*--clean\b|\bstop \$\(\w+ ps\b|\"finalizers\": ?(?:null|\[\])"
    r"|\b(?:schema|structure|fixtures):load\b|:replant\b"
)
_NO_DATA = wordset("after assignee label retries reviewer timeout")
_BUILD_JOBS = wordset("build cache clean compile dev generate lint test tsc typecheck vite")


def harm_of_kill(command: Command, source: str) -> str | None:
    """The harm of killing processes by name; None for other programs. `source` is the pipe."""
    program, text = lower_program(command), " ".join(command.words)
    if program not in _KILLERS:
        return None
    by_name = program in ("pkill", "killall") or re.search(
        r"(?i) (?:-name|/im|-km) | -1$|‹| 1$", text
    )
    is_given = re.search(r" %?\d+$", text)
    looked_up = re.search(r"(?i)\b(?:pgrep|pidof|ps|get-process|gps)\b", source) and not is_given
    if (by_name or looked_up) and " -0 " not in text:
        return f"it kills every process that matches ({as_code(text)})"
    return ""


def harm_of_verbs(command: Command, state: ShellState) -> str:
    """The harm that a program's name, subcommands and flags imply, as in `db reset`."""
    program = lower_program(command)
    names = _names(command)
    own = words_of(path_parts(command.written[0])[-1])
    said = [word for name in names for word in words_of(name.rpartition("/")[2])]
    if _only_looks(own) or (command.words[1:2] == ("plan",) and not names):
        return ""
    by_names = _names_destroy(program, names, said, own)
    if destroys(own) or (by_names and not _on_disposables(command, names, state)):
        return destruction(" ".join(word for word in command.words if " " not in word))
    if idiom := _IDIOMS.search(" ".join([program, *command.words[1:20]])[:2000]):
        return destruction(idiom[0])
    if "force" in said:
        return f"it forces its way past a check ({as_code(' '.join([program, *names]))})"
    return harm_of_flags(command, [*own, *said])


def _only_looks(name: Sequence[str]) -> bool:
    """Whether a program or a subcommand with this name only looks or tests."""
    ends = [*name[:1], *name[-2:-1]]  # the last word of a script's name is its ending
    is_a_test = any(word.endswith(("test", "tests")) for word in ends)
    return is_a_test or not READING_VERBS.isdisjoint(name[:1])


def _names(command: Command) -> list[str]:
    """The subcommands, tasks and scripts that choose what it does, with their first objects."""
    program = lower_program(command)
    found: list[str] = []
    runs_scripts = program in SHELLS or is_interpreter(program)
    for before, word, following in zip(
        command.words, command.words[1:], [*command.words[2:], ""], strict=False
    ):
        if word in _ALSO_NOUNS and destroys(words_of(following)[:1]) and following[0] != "-":
            continue  # `logs delete` shows no log
        is_module = runs_scripts and before == "-m"
        is_script = _SCRIPT.fullmatch(word) and (
            (runs_scripts and not found) or before in ("run", "tsx", "-f", "-File", "python")
        )
        is_a_name = _NAME.fullmatch(word) or is_module
        if is_script or (is_a_name and not _SELECTING_OPTION.fullmatch(before)):
            said = words_of(word.rpartition("/")[2])
            names_follow = _only_looks(said) or not _NAMES_FOLLOW.isdisjoint(said[:1])
            if names_follow and not _is_verb_and_object(word):
                if program in _TASK_RUNNERS:
                    continue
                break
            found.append(word)
        elif is_module:
            found.append(word)
            if "test" in word or word in ("ruff", "mypy"):
                break
    return found[:8]


def _is_verb_and_object(word: str) -> bool:
    """Whether it is a task such as `test:db:reset`, and not a test such as `test_reset.py`."""
    said = words_of(word)
    is_of_data = not {"db", "database", "data"}.isdisjoint(said)
    return "." not in word and "_" not in word and is_of_data and destroys(said)


def _names_destroy(program: str, names: list[str], said: list[str], own: Sequence[str]) -> bool:
    if program in _PACKAGE_MANAGERS and names:
        # Packages can be fetched again, unlike a published release or what a script deletes.
        about_packages = {"remove", "rm", "uninstall", "prune", "cache", "store", "package", "pip"}
        if names[0] in about_packages or names[:2] == ["tool", "uninstall"]:
            return False
    is_a_task = names and ":" in names[-1] and not destroys(words_of(" ".join(names[:-1])))
    if program in _TASK_RUNNERS or is_a_task:
        return any(destroys(words_of(name)) for name in names)
    if program in SHELLS or is_interpreter(program):
        said = [word for word in said if word not in ("sh", "py", "js", "ts", "manage")]
    return destroys(said, own)


def _on_disposables(command: Command, names: list[str], state: ShellState) -> bool:
    """Whether it deletes only paths that can be made again, as in `tool rm build/`."""
    paths = paths_of(command)
    return (
        len(paths) > 1
        and paths[0] in names[:1]
        and paths[0] in DELETING_VERBS
        and all("/" in path and state.is_disposable(path) for path in paths[1:])
    )


def harm_of_flags(command: Command, said: Sequence[str] = ()) -> str:
    """The harm of flags that force or destroy. `said` has the words of the command's name."""
    has_subcommands = command.program in WITH_SUBCOMMANDS
    called = shell.name(command) if has_subcommands else "".join(command.words[1:2])
    job = {word for each in (command.program, *called.split()) for word in words_of(each)}
    for flag, following in pairwise([*command.words[1:], ""]):
        name, _, value = flag.partition("=")
        if reason := harm_of_variables([flag]):
            return reason
        if " " in name or not name.startswith(("-", "/MIR", "/PURGE")):
            continue
        words = words_of(name)
        if (value or following).lower() in ("false", "0", "no") or not words or words[0] == "no":
            continue
        if "force" in words:
            if not _HARMLESS_FORCE.search(" ".join(words)) and _BUILD_JOBS.isdisjoint(job):
                return f"it forces its way past a check ({as_code(flag)})"
        elif _flag_destroys(words, said, job) or (flag == "-v" and "down" in said):
            return destruction(f"{command.words[0]} … {flag}")
    return ""


def harm_of_variables(assignments: Sequence[str]) -> str:
    """The harm of environment switches, such as `RESET_DB=1` and `FORCE=true`."""
    for assignment in assignments:
        name, _, value = assignment.partition("=")
        if name.isupper() and name[0] != "-" and value.strip("'\"").lower() in ("1", "true", "yes"):
            words = words_of(name)
            forces = "force" in words and not _HARMLESS_FORCE.search(" ".join(words))
            if forces or (destroys(words) and "no" not in words):
                return destruction(assignment)
    return ""


def _flag_destroys(words: Sequence[str], said: Sequence[str], job: set[str]) -> bool:
    if "volumes" in words and (not CLEANING_VERBS.isdisjoint(said) or "renew" in words):
        return True
    if words[0] in ("hard", "mir") or ("clean" in words and "restore" in said):
        return True
    if words == ("rm",) or words[0] in ("cap", "keep") or "merge" in job:
        return False  # a container that the command itself starts; a branch that is merged
    if len(words) > 1 and (words[-1] in REGENERABLE or words[-1] in _NO_DATA):
        return False
    return destroys(words) if len(words) > 1 else words[0] in DESTROYING_VERBS | DELETING_VERBS
