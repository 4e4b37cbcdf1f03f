"""What a simple command is for: exactly, as its `job`, and roughly, as its `purpose`."""

from itertools import pairwise
from typing import Literal, get_args

from wellworn.shell import programs
from wellworn.shell.cmdlets import paths
from wellworn.shell.commands import Command, Dialect, Words
from wellworn.shell.names import arguments, name, possible_subcommands, read_name
from wellworn.shell.splitting import split
from wellworn.shell.wrappers import container_program_index
from wellworn.shell.writing import edits_in_place, written_files
from wellworn.text.memo import memoized
from wellworn.text.patterns import lazy

Check = Literal["build", "format", "lint", "type-check", "test", "check"]
"""A kind of check. "check" is for a name that does not say which, such as `make verify`."""
Job = Literal["look", "query", "write", "setup", "act"] | Check
"""A "look" only shows something. A "query" asks a service and seems to change nothing.

`gh pr view` and a GET are queries. "write" changes files directly, "setup" changes the shell itself
(`cd`, `export`), and anything else is an "act".
"""
Purpose = Literal["read", "write", "check", "setup", "other"]
"""A coarser `Job`. Only a look is a "read": a query's words do not prove it harmless."""

CHECKS: tuple[Check, ...] = get_args(Check)
_PURPOSES: dict[Job, Purpose] = {"look": "read", "write": "write", "setup": "setup"}
_PURPOSES |= dict.fromkeys(CHECKS, "check")
_BY_WEIGHT: tuple[Job, ...] = ("act", *CHECKS, "write", "query", "look")
_READING_CMDLET = lazy(r"(?i)(?:compare|convert(?:from|to)|get|measure|resolve|select|test)-[a-z]+")
_GIT_LISTS = programs.named("git+branch git+config git+remote git+symbolic-ref git+tag")
_GIT_ASKS = programs.named("""
    -l --contains --get --get-all --get-regexp --list --merged --no-merged --points-at get list
""")
_GIT_CHANGES = programs.named("-e --edit --unset --unset-all --unset-upstream --set-upstream-to")
_SENDS = programs.named("""
    -d -F -T --data --data-binary --data-raw --data-urlencode --field --form --input --json
    --post-data --raw-field --upload-file -Body -Form -InFile POST PUT PATCH DELETE
""")


def job(command: Command) -> Job:
    """What the command does. One that only runs a script block does what the block does."""
    if not command.words and not command.redirects:
        return "setup"
    own = _job(command.words, command.dialect)
    if own != "look" or not (command.redirects or command.inner):
        return own
    if written_files(command):
        return "write"
    inside = {own, *map(job, command.inner)} if command.dialect == "powershell" else {own}
    return next(each for each in _BY_WEIGHT if each in inside)


def purpose(command: Command) -> Purpose:
    return _PURPOSES.get(job(command), "other")


@memoized(16384)
def _job(words: Words, dialect: Dialect) -> Job:
    called, start, end = read_name(words, dialect)
    rest = words[end:]
    if called in programs.SETUP:
        return "setup"
    if called in programs.WRITES or edits_in_place(words):
        return "write"
    if called in programs.READS or not words:
        if called == "go env" and "-w" in rest:
            return "act"
        return "write" if called == "find" and "-delete" in rest else "look"
    if words[-1] in ("--help", "--version") or words[:2] == ("command", "-v"):
        return "look"
    if dialect == "powershell" and _READING_CMDLET.fullmatch(called):
        return "look"
    if dialect == "powershell" and "::" in called:
        return "write" if written_files(Command(words, words, dialect=dialect)) else "act"
    if called.lower() in ("format", "format-volume"):  # a disk, not the code
        return "act"
    if called.startswith("git "):
        return "look" if _git_only_lists(called, rest) else "act"
    if method := request_method(called, rest):
        return "query" if method in ("GET", "HEAD") else "act"
    if inside := container_program_index(words[start:]):
        inner = _job(words[start:][min(inside, len(words) - start - 1) :], "posix")
        return inner if inner in CHECKS else "query" if inner in ("look", "query") else "act"
    return _job_by_name(called, possible_subcommands(called, rest))


def _job_by_name(called: str, further: list[str]) -> Job:
    """The job by the last known verb, as `view` in `gh release view`; else by the checks named."""
    program, *subcommands = called.split() or [""]
    for word in reversed(subcommands + further):
        verb = word.partition("-")[0] if program == "aws" else word
        if verb in programs.QUERY_VERBS and called != "go get":
            return "query"
        if verb in programs.ACTION_VERBS:
            return "act"
    kinds = programs.checks_named(" ".join([called, *further[-1:]]))
    return next((each for each in CHECKS if each in kinds), "act")


def _git_only_lists(called: str, rest: Words) -> bool:
    """Whether a command like `git branch` only lists, being given nothing to change."""
    if called not in _GIT_LISTS:
        return called.split()[-1] in ("list", "show", "status", "get-url")
    if _GIT_CHANGES.intersection(word.partition("=")[0] for word in rest):
        return False
    operands = sum(not word.startswith("-") for word in rest)
    names_a_key = called in ("git config", "git symbolic-ref")
    return operands <= names_a_key or bool(_GIT_ASKS.intersection(rest))


def request_method(called: str, rest: Words) -> str:
    """The HTTP method of a `curl`, a `gh api` or their like; empty for any other command."""
    is_api = "api" in called.split()[1:2]
    if called not in programs.FETCHERS and not is_api:
        return ""
    for option, value in pairwise([*rest, ""]):
        if option.lower() in ("--method", "--request", "-method") or option == "-X":
            return value.upper()
        if option.startswith(("-X", "--method=", "--request=")):
            return option.removeprefix("-X").rpartition("=")[2].upper()
    if called == "curl" and ("-G" in rest or "--get" in rest):
        return "GET"
    sends = _SENDS.intersection(word.partition("=")[0] for word in rest)
    return "POST" if sends or (is_api and "-f" in rest) else "GET"


def new_folder(command: Command) -> str | None:
    """The folder that a `cd` or the like goes to ("-" is back, "~" home); else None."""
    called = name(command)
    if called not in programs.CHANGES_FOLDER:
        return None
    if called.lower().startswith("pop"):
        return "-"
    if command.dialect == "powershell":
        return ",".join(paths(command)) or "~"
    return next((word for word in arguments(command) if word == "-" or word[:1] != "-"), "~")


@memoized(4096)
def only_reads(line: str, dialect: Dialect | None = None) -> bool:
    """Whether the whole line does nothing but look, and perhaps change folder."""
    commands = split(line, dialect) if dialect else split(line)
    return all(job(each) == "look" or new_folder(each) is not None for each in commands)
