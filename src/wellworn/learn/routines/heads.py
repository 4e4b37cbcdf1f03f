"""A command's head: the words that stay the same each time it does the same job."""

import re
from enum import IntEnum

from wellworn.learn.checks import job_of
from wellworn.learn.phrases import is_switch
from wellworn.shell import CHECKS, Command, arguments, job, name
from wellworn.shell.names import PLAIN_WORD, possible_subcommands
from wellworn.shell.purpose import request_method
from wellworn.text.sets import wordset


class Role(IntEnum):
    """What a command is for. A routine is led by its highest role, with steps of lower ones.

    Sightings hold these numbers, so they never change.
    """

    AID = 0
    """Only ever a step on the way to something else."""
    CHECK = 1
    RECORD = 2
    """Commits or pushes: the end of most tasks, and the point of few."""
    LOOKUP = 3
    ACT = 4


_GIT_CHORES = wordset("branch clean config init read-tree remote reset restore stash symbolic-ref")
"""With these an agent sets its clone up, or undoes its own work."""
_GIT_GIVES_UP = wordset("-- --abort --ours --skip --theirs")
_GIT_AIDS = wordset("add fetch mv rm")
_GIT_VARIANTS = wordset("-b -c --continue --amend")
_GIT_QUESTIONS = wordset("--diff-filter --follow --contains --grep --since")
_SELF_DESCRIPTION = wordset("doc env freeze help version")
_NO_JOB = wordset("""
    bash break case cd clear continue done esac exit kill local node perl php popd pushd python
    return ruby set sh sleep trap unset wait xargs zsh powershell pwsh py Start-Sleep Stop-Process
""")
_REHEARSAL = re.compile(r"--(?:dry-?run|check|noop|what-?if)(?==|$)")
_NEW_SNAPSHOTS = re.compile(r"--(?:update-?[sS]napshots?|snapshot-update)")
_REWRITES_EXPECTED = re.compile(r"(?:[A-Z]+_)*(?:RECORD|UPDATE|REGENERATE|BLESS)(?:_[A-Z]+)*(?==)")
"""A variable with which a test run writes down what it sees, and so is no check."""
_PREPARING = wordset("chmod cp export ln mkdir mv source") | {"conda activate", "nvm use"}
_RUN_IS_IMPLIED = re.compile(r"^(npm|pnpm|yarn|bun|mise) run(?= )")
_IN_A_CONTAINER = re.compile(r"(?:docker|podman|kubectl).* (?:exec|run)")
_VERSION = re.compile(r"v?\d+\.\d+")
_HASH = re.compile(r"\b[0-9a-f]{7,40}\b|HEAD[~^]")


def head_of(command: Command, *, guarded: bool) -> tuple[str, Role] | None:
    """The command's head and role; None if it only explores.

    A `guarded` head leaves out every word that could be someone's value.
    """
    command = _launched(command)
    found = _plain_head(command, guarded)
    if found is None or found[0].startswith("git "):
        return found
    head, role = found
    updates = "-u" in command.words and re.search(r"(?:jest|vitest|playwright|pm test)$", head)
    if updates or any(map(_NEW_SNAPSHOTS.fullmatch, command.words)):
        return f"{head} --update-snapshots", Role.ACT
    rewrites = next(filter(None, map(_REWRITES_EXPECTED.match, command.variables)), None)
    if rewrites and role == Role.CHECK:
        return f"{head} {rewrites[0]}", Role.ACT
    rehearsal = next(filter(None, map(_REHEARSAL.match, command.words)), None)
    return (f"{head} {rehearsal[0]}", Role.CHECK) if rehearsal and role == Role.ACT else found


def _launched(command: Command) -> Command:
    """The script that `yarn workspace web build` runs."""
    rest = arguments(command)[1:] if name(command) == "yarn workspace" else ()
    return command._replace(words=("yarn", *rest), written=("yarn", *rest)) if rest else command


def _plain_head(command: Command, guarded: bool) -> tuple[str, Role] | None:
    called, does = name(command), job(command)
    program = called.partition(" ")[0]
    if not re.match(r"\w", program) or program in _NO_JOB or "$" in program or _asks_help(command):
        return None
    if (
        "=" in program
        or "REDACTED" in program
        or ("-c" in command.words and command.program.startswith("python"))
    ):
        return None
    rest = arguments(command)
    if program == "git":
        looks = job(command._replace(redirects=())) == "look"
        if looks and command.program != "git":  # a wrapper of the project's own
            return called, Role.LOOKUP
        return _git_head(called, rest, guarded, looks=looks)
    if does in ("setup", "write"):
        return _aid_head(called, rest, guarded)
    if does == "look" and (" " not in called or _SELF_DESCRIPTION.intersection(called.split())):
        return None
    role = Role.CHECK if does in CHECKS else Role.ACT if does == "act" else Role.LOOKUP
    if method := request_method(called, rest):
        head = _request_head(" ".join([*called.split()[:2], method]), rest, guarded)
    else:
        head = _other_head(_RUN_IS_IMPLIED.sub(r"\1", called), rest, guarded, role)
    return (head, role) if head else None


def _asks_help(command: Command) -> bool:
    return "--help" in command.words or command.words[-1] in ("--version", "-h", "-V", "help")


def _other_head(called: str, rest: tuple[str, ...], guarded: bool, role: Role) -> str:
    if guarded:
        return called
    chosen = _choosing_words(called, rest)
    if role == Role.CHECK:
        is_whole = job_of(called)  # then the rest says what to check
        return called if is_whole else " ".join([called, *chosen])
    switches = [w for w in rest if w not in chosen and is_switch(re.split("=|--", w)[-1])]
    return " ".join([called, *chosen, *switches[:1]])


def _choosing_words(called: str, rest: tuple[str, ...]) -> list[str]:
    """The arguments that choose the job: subcommands, or the program run in a container."""
    if _IN_A_CONTAINER.fullmatch(called):
        return [word for word in rest if PLAIN_WORD.fullmatch(word)][:3]
    if called in ("kubectl get", "kubectl describe"):
        return [word for word in rest[:1] if word.isalpha()]
    return possible_subcommands(called, rest)


def _aid_head(called: str, rest: tuple[str, ...], guarded: bool) -> tuple[str, Role] | None:
    target = next((word for word in rest if not word.startswith("-")), "")
    if guarded or not target or called not in _PREPARING:
        return None
    return f"{called} {target.partition('=')[0]}", Role.AID


def _git_head(
    called: str, rest: tuple[str, ...], guarded: bool, *, looks: bool
) -> tuple[str, Role] | None:
    verb = [*called.split(), ""][1]
    if looks and verb == "tag":
        return "git tag --list", Role.LOOKUP
    if looks:
        question = _git_question(verb, rest, guarded)
        return (f"{called} {question}", Role.LOOKUP) if question else None
    if not verb or verb in _GIT_CHORES or _GIT_GIVES_UP.intersection(rest):
        return None
    if variant := next((word for word in rest if word in _GIT_VARIANTS), ""):
        return f"{called} {variant}", Role.AID if variant == "--continue" else Role.RECORD
    if verb in _GIT_AIDS or verb in ("checkout", "switch"):
        return called, Role.AID
    if verb in ("commit", "push"):
        return called, Role.RECORD
    return called, Role.ACT


def _git_question(verb: str, rest: tuple[str, ...], guarded: bool) -> str:
    """What sets a pointed question to git apart from looking around."""
    for word in rest:
        if (option := word.partition("=")[0]) in _GIT_QUESTIONS:
            return word if option == "--diff-filter" and not guarded else option
        start, dots, _ = word.partition("..")
        if dots and start and verb in ("diff", "log") and not _HASH.search(word):
            if _VERSION.match(start):
                return "<tag>.."
            return "" if start == "HEAD" or start.endswith("/") else "<base>.."
    return ""


def _request_head(request: str, rest: tuple[str, ...], guarded: bool) -> str:
    """The head of a call to a web API: its method and the end of its path; "" without a path."""
    address = next((word for word in rest if re.fullmatch(r"[^\s=-]\S*/.*|graphql", word)), None)
    if address is None:
        return ""
    segments = re.sub(r"\$\(.*\)", "$", address).partition("?")[0].strip("/").split("/")
    path = "/".join(s if re.fullmatch(r"[a-z_-]+", s) else "*" for s in segments[-3:])
    return request if guarded else f"{request} {path}"
