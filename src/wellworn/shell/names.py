"""The short name that people know a command by: "git push", "npm run lint", "pytest"."""

from itertools import takewhile

from wellworn.shell import programs
from wellworn.shell.cmdlets import full_name
from wellworn.shell.commands import Command, Dialect, Words, base_name, program_of
from wellworn.shell.wrappers import wrapped_program_index
from wellworn.text.memo import memoized
from wellworn.text.patterns import lazy

_FLAGS_WITH_A_VALUE = programs.named("""
    -C -c -F -f -n -p -R --context --cwd --dir --directory --env-file --file --filter --namespace
    --prefix --profile --project --region --repo --workspace
""")
_TWO_LEVELS = programs.named(
    "aws az gcloud gh glab run compose mod stash worktree remote submodule"
)
_RUNS_NO_SCRIPT = programs.named("cargo+run docker+run podman+run")
_PASSES_ON_ARGUMENTS = programs.WITH_SUBCOMMANDS - {"mise"}
"""Programs whose `--` is followed by arguments, or by a command that runs elsewhere."""
_TAKES_CODE = lazy(r"-(?!file)(?:[a-z0]{0,3}[ce]|(?i:c|command)|-eval)?")
_MODES_OF_A_CHECKER = programs.named("autoupdate check ci fmt format install lint uninstall")
PLAIN_WORD = lazy(r"[a-z][a-z:_-]+")
OPTION = lazy(r"(?<![\w-])--?[A-Za-z][\w-]*")
SUBCOMMAND = lazy(r"[a-z][\w:-]*")


def name(command: Command) -> str:
    """The program with the words that choose its job.

    Wrappers such as `sudo` and `uv run` are looked through, an interpreter gives way to its
    script or module, and a cmdlet is spelled in full. Of a program that we do not know, only a
    common verb counts as a subcommand, since any other word may be somebody's value.
    """
    return read_name(command.words, command.dialect)[0]


def head_length(command: Command) -> int:
    """How many leading words make up the command's name. The rest are its arguments."""
    return read_name(command.words, command.dialect)[2]


def arguments(command: Command) -> Words:
    """The words after its name, without their quotes."""
    return command.words[head_length(command) :]


def possible_subcommands(called: str, rest: Words) -> list[str]:
    """The arguments that may be further subcommands, such as `user add` after `shopctl`."""
    program, *subcommands = called.split() or [""]
    plain = list(takewhile(PLAIN_WORD.fullmatch, rest[:2]))
    if programs.checks_named(program):
        return []
    if not subcommands:
        if programs.is_known(program):
            return []
        return plain if programs.VERBS.intersection(plain[1:]) else plain[:1]
    if subcommands[-1] in ("run", "exec") and program not in programs.WITH_SUBCOMMANDS:
        return plain[:1]
    takes_names = programs.VERBS.intersection(subcommands)
    verbs = [i for i, word in enumerate(plain, 1) if word in programs.VERBS]
    goes_deep = program in ("az", "gcloud")
    return plain[: verbs[0]] if verbs and not takes_names and (verbs[0] == 1 or goes_deep) else []


def unwrapped(command: Command) -> Command:
    """The command without its wrappers: `rm x` for `sudo -u app timeout 5 rm x`."""
    start = read_name(command.words, command.dialect)[1]
    return command.part(start) if start else command


@memoized(16384)
def read_name(words: Words, dialect: Dialect) -> tuple[str, int, int]:
    """The name, the index of its program, and the index of its first argument."""
    if not words:
        return "", 0, 0
    start, program = 0, _program(words[0], dialect)
    while (inner := inner_program_index(program, words, start)) > start:
        start, program = inner, _program(words[inner], dialect)
    if (interpreter := program.rstrip("0123456789.")) in programs.INTERPRETERS:
        called, end = _script(interpreter, words, start + 1)
    else:
        called, end = _with_subcommands(
            "pip" if interpreter == "pip" else program, words, start + 1
        )
    return called, start, end


def inner_program_index(program: str, words: Words, start: int) -> int:
    """The index of the program that the one at `start` runs; `start` if it runs none.

    An unknown wrapper is recognised by `run -- …`, or by a known command after it.
    """
    if (inner := wrapped_program_index(program, words, start)) > start or len(words) < start + 3:
        return inner
    first, second = words[start + 1 : start + 3]
    if program in _PASSES_ON_ARGUMENTS or program in programs.BUILT_IN:
        return start
    # `run build -- -q` gives arguments to a task.
    runs = first in ("exec", "x") or (first == "run" and second.startswith("-"))
    if runs and "--" in words[start + 2 : -1]:
        inner = words.index("--", start + 2) + 1
        return start if words[inner].startswith("-") else inner
    is_a_command = first in programs.WITH_SUBCOMMANDS and SUBCOMMAND.fullmatch(second)
    return start + 1 if is_a_command and not programs.is_known(program) else start


def _program(word: str, dialect: Dialect) -> str:
    """The program's name. A project's `bin/test` keeps its folder, and `build.ps1` its ending."""
    if dialect == "powershell":
        if in_full := full_name(word):
            return in_full
    elif word.isalnum():
        return word
    base, program = base_name(word), program_of(word)
    program = program.partition("@")[0] or program  # npx prettier@3
    if (dialect == "powershell" or program != base) and programs.is_known(program.lower()):
        program = program.lower()
    is_known = programs.is_known(program) and program not in programs.BUILT_IN
    if base[len(program) :].lower() in (".ps1", ".bat") and not is_known:
        return base
    if program in programs.BUILT_IN and word != base and word[0] != "/" and word[1] != ":":
        return word.replace("\\", "/").removeprefix("./")
    return program


def _script(interpreter: str, words: Words, start: int) -> tuple[str, int]:
    """The name of the script or module that an interpreter runs, and the index after it."""
    is_powershell = interpreter in ("pwsh", "powershell")
    for i, word in enumerate(words[start:], start + 1):
        if is_powershell and word.lower().endswith(".ps1") and " " not in base_name(word):
            return base_name(word), i
        if word == "-m" and words[i:]:
            return _with_subcommands(words[i], words, i + 1)
        if word.startswith("-"):
            if _TAKES_CODE.fullmatch(word):
                break
        elif not is_powershell and words[i - 2] not in ("-W", "-X", "-o", "-r", "--import"):
            script = _program(word, "posix")
            has_one = words[i:] and _is_subcommand(script, words[i])
            return (f"{script} {words[i]}", i + 1) if has_one else (script, i)
    return interpreter, start


def _with_subcommands(program: str, words: Words, end: int) -> tuple[str, int]:
    if program not in programs.WITH_SUBCOMMANDS:
        has_one = words[end:] and _is_subcommand(program, words[end])
        return (f"{program} {words[end]}", end + 1) if has_one else (program, end)
    parts, skip = [program], False
    for i, word in enumerate(words[end:], end + 1):
        if skip or word.startswith(("-", "+")):  # a plus sign chooses a toolchain
            skip = word in _FLAGS_WITH_A_VALUE
            continue
        if not SUBCOMMAND.fullmatch(word):
            break
        parts.append(word)
        end = i
        if len(parts) > 2 or _TWO_LEVELS.isdisjoint(parts) or " ".join(parts) in _RUNS_NO_SCRIPT:
            break
    return " ".join(parts), end


def _is_subcommand(program: str, word: str) -> bool:
    if program in programs.CHECKERS:
        return word in _MODES_OF_A_CHECKER
    if word not in programs.VERBS or programs.is_known(program):
        return False
    # After a test runner, a verb such as `delete` names the tests to run.
    return word in programs.CHECK_WORDS or not programs.checks_named(program)
