"""A failed step, parsed: its error lines, the command at fault and the cause."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from wellworn.lessons.fixes.forms import (
    BACKTICKS,
    BARE_GROUP,
    UNQUOTED,
    has_bare_group,
    quoting_hazard,
)
from wellworn.shell import Command, purpose, split
from wellworn.shell.names import OPTION
from wellworn.steps.errors import Signature, error_lines, failed_check, signature
from wellworn.steps.errors.candidates import ErrorCandidate, error_candidates
from wellworn.steps.errors.lines import SEARCHED_CHARACTERS, is_unmistakable
from wellworn.text.memo import memoized
from wellworn.text.paths import is_absolute
from wellworn.text.patterns import lazy
from wellworn.text.plain import head_and_tail, plain

MISSING_PATH, SYNTAX = "missing path", "syntax"
FAILS = "fails"
"""The cause of a command's failure when nothing more is known of it."""
MAX_BLAMED = 4

_GROUPS = frozenset(["headers", "params", "query", "options", "body", "json"])
_NO_SUCH_PATH = lazy(
    r"(?i)no such file|no matches found|did not match any file|path not in the working tree"
    r"|(?:cannot|could not) find (?:the )?(?:path|file)"
    r"|(?:path|file|directory)\b.{0,200}(?:does not exist|not found)"
)
_PARSE_ERROR = lazy(
    r"(?i)^(?:parse|syntax) error|^unmatched|^read-?only variable|^bad (?:pattern|subst)"
    r"|^unexpected EOF|^ParserError"
)
_CONTROL_FLOW = frozenset(["sleep", "break", "continue", "exit", "return", "wait"])
_PIECE = lazy(r"[^\s'\"`,;()]+")


class Failure(NamedTuple):
    output: str
    errors: tuple[Signature, ...]
    """The lines that may be its error, likeliest first."""
    command: str = ""
    tool: str = ""
    input: Mapping[str, Any] | None = None
    failed: bool = True
    """What its exit status says."""

    @classmethod
    def of(
        cls,
        output: str,
        command: str = "",
        tool: str = "",
        input: Mapping[str, Any] | None = None,
        *,
        failed: bool = True,
    ) -> "Failure":
        output, command = plain(head_and_tail(output, 2 * SEARCHED_CHARACTERS)), plain(command)
        if command:
            found = error_candidates(command, output, failed)
        else:
            found = tuple(map(ErrorCandidate, error_lines(output, failed=failed)))
        errors: dict[str, Signature] = {}
        for candidate in found:
            if (error := _signature(candidate, output)).line and error.words != ("exit", "code"):
                errors.setdefault(error.exact, error)
        telling = tuple(errors.values())
        return cls(output, telling, command, tool, input, failed)

    @property
    def commands(self) -> list[Command]:
        return [command for command in split(self.command) if command.words or command.variables]

    def blamed(self, error: Signature | None) -> list[Command]:
        """The commands of the line that may have given this error, likeliest first."""
        commands = self.commands
        doing = [c for c in commands[::-1] if purpose(c) in ("check", "other") and c.words]
        doing = [c for c in doing if c.program not in _CONTROL_FLOW] or doing
        if error is not None:  # the one that the error quotes most of comes first
            said = set(error.line.replace(": ", " ").split())
            doing.sort(key=lambda command: -len(said.intersection(command.words)))
        if (
            error is not None
            and is_parse_error(error)
            and (scripts := [*filter(has_inline_text, doing)])
        ):
            return scripts[:MAX_BLAMED]
        if error is None or error.is_code_bug:
            doing = [c for c in doing if purpose(c) == "check"] or doing
        else:
            speakers = [c for c in commands if c.words and _is_error_prefix(c, error)]
            naming = [c for c in speakers or doing + commands if named_words(c, error)]
            if not error.by_shell:  # any `echo` or `grep` may hold a word of a program's error
                naming = [c for c in naming if c in speakers or c in doing or not doing]
            if found := naming or speakers:
                return list(dict.fromkeys(found))[:MAX_BLAMED]
        rest = [c for c in commands if c.joiner != "|" and c.program not in ("cd", "echo")]
        return (doing or rest[::-1])[:MAX_BLAMED]

    def cause(self, error: Signature) -> tuple[str, Command, str] | None:
        """A cause that is independent of the program, as (cause, command, word at fault).

        For example, an unquoted glob or a missing path. None if there is no such cause.
        """
        for command in self.commands if error.by_shell else ():
            for word, written in zip(command.words[1:], command.written[1:], strict=True):
                # A shell that reads `=name` as a program's path reports the name alone.
                told = (word.removeprefix("="), word.replace("\\", ""))
                kind = quoting_hazard(written)
                was_run = kind == BACKTICKS and any(f"`{value}" in word for value in error.values)
                if was_run or (kind and any(each in error.line for each in told)):
                    return UNQUOTED + kind, command, written
        blamed = self.blamed(error)
        if (
            blamed
            and error.by_shell
            and has_bare_group(self.command)
            and ("(" in error.line or ")" in error.line)
        ):
            return BARE_GROUP, blamed[0], ""
        if blamed and _PARSE_ERROR.search(error.line) and (error.by_shell or error.exception):
            return " ".join([SYNTAX, *error.words[:1]]), blamed[0], ""
        if is_missing_path(error):
            named = [(command, word) for command in blamed for word in named_words(command, error)]
            named = [(command, word) for command, word in named if word != command.program]
            # A script names its paths in its own text.
            named += [
                (c, v) for c in blamed[:1] for v in error.values[-1:] if "/" in v and not named
            ]
            if named and not (is_absolute(named[0][1]) or named[0][1].startswith("-")):
                return MISSING_PATH, *named[0]
        return None

    def cause_without_command(self, error: Signature) -> str:
        """For an error given alone: the cause, if the shell names a word that needed quotes."""
        is_alone = error.by_shell and not (self.command or self.tool)
        kind = is_alone and quoting_hazard(error.line.rpartition(" ")[2])
        return UNQUOTED + kind if kind else ""


def is_parse_error(error: Signature) -> bool:
    """Whether a script or command line failed to parse, as when the shell mangled it."""
    is_of_a_script = error.exception in ("SyntaxError", "IndentationError")
    return is_of_a_script or (error.by_shell and bool(_PARSE_ERROR.search(error.line)))


def has_inline_text(command: Command) -> bool:
    """Whether the command is given a heredoc, or a long script or message as an argument."""
    return bool(command.heredoc) or any("\n" in w or w.count(" ") > 8 for w in command.words)


def is_timeout(error: Signature) -> bool:
    """Whether the agent's client gave up waiting for the command."""
    return "command timed out" in error.line.lower()


def is_missing_path(error: Signature) -> bool:
    return bool(_NO_SUCH_PATH.search(error.line))


def _signature(candidate: ErrorCandidate, output: str) -> Signature:
    """The line's signature. Next to a failed check it is a code bug, unless it says otherwise."""
    error = signature(candidate.line)._replace(is_sure=candidate.is_sure)
    says_otherwise = error.exception or error.lacks_something or is_unmistakable(candidate.line)
    has_run = "setup failed" not in output
    if failed_check(output) and has_run and not says_otherwise:
        return error._replace(is_code_bug=True)
    return error


def _is_error_prefix(command: Command, error: Signature) -> bool:
    """Whether the error starts with the command's program, as in `grep: bad option`."""
    speaker = error.line.partition(":")[0].strip()
    return " " not in speaker and speaker.endswith(command.program) and ":" in error.line


@memoized(1024)
def named_values(error: Signature) -> frozenset[str]:
    """The names, paths and options that the error is about."""
    options = OPTION.findall(error.line)
    pieces = (piece for value in error.values for piece in _PIECE.findall(value))
    letters = (f"-{letter}" for letter in re.findall(r" -- '?(\w)\b", error.line))
    modules = (value.removesuffix(".__main__") for value in error.values if "__main__" in value)
    return frozenset([*options, *letters, *modules, *(each for each in pieces if len(each) > 1)])


def named_words(command: Command, error: Signature) -> list[str]:
    """The command's words that the error names, whole or as the end of a path."""
    values = named_values(error)
    paths = [value.replace("\\", "/").rstrip("/") for value in values]

    def is_named(word: str) -> bool:
        if word in values or word.partition("=")[0] in values:
            return True
        path = word.replace("\\", "/").removeprefix("./").rstrip("/")
        return len(path) > 2 and any(f"/{each}".endswith(f"/{path}") for each in paths)

    return [word for word in (*command.words, *command.variables) if is_named(word)]


def flat_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Tool arguments with nested groups flattened to names like `headers.Accept`."""
    flat: dict[str, Any] = {}
    for key, value in arguments.items():
        if key in _GROUPS and isinstance(value, Mapping):
            flat |= {f"{key}.{inner}": item for inner, item in value.items()}
        else:
            flat[key] = value
    return flat
