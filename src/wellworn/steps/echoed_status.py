"""The exit status that a command line prints in place of returning it: `make; echo "exit $?"`."""

import re
from collections.abc import Sequence

from wellworn.shell import job, split
from wellworn.shell.commands import Command
from wellworn.shell.programs import PRINTERS
from wellworn.text.patterns import lazy

_STATUS = r"\?|(?:PIPESTATUS|pipestatus)(?:\[\d\])?|LASTEXITCODE|LastExitCode|status"
_READS_STATUS = lazy(rf"\$\{{?(?:{_STATUS})")
_SAVES_STATUS = lazy(rf"(?<!\w)(\w+)=\"?\$\{{?(?:{_STATUS})")
_ECHOES_FAILURE = lazy(r"\|\| *echo [^\n|;&]{0,100}?(?i:fail)")
_ANY_TEXT = lazy(r"\$\{[^}]*\}|\$\([^)]*\)|\$\w+|%s")
_PIPE_FILTERS = ("cat", "head", "tail", "tee")
_NUMBER = "\0"
_MAX_CHARACTERS = 200


def echoed_failure(line: str, output: str) -> int | None:
    """The status of a command that failed, though its line went on to say so and exit with 0.

    It is 1 where the line only says that in words: `make || echo FAILED`.
    """
    reads_status = "$" in line and _READS_STATUS.search(line)
    if not (reads_status or ("||" in line and _ECHOES_FAILURE.search(line))):
        return None
    commands = split(line)
    names = "|".join([_STATUS, *_SAVES_STATUS.findall(line)[:10]])
    kept_at = 0
    for index, command in enumerate(commands):
        if not command.words and _SAVES_STATUS.search(command.text):
            kept_at = index
        taken_at = kept_at if kept_at and not _READS_STATUS.search(command.text) else index
        if command.program not in PRINTERS or not _follows_an_act(commands[:taken_at]):
            continue
        said, is_last = _printed(command, names), index == len(commands) - 1
        if _NUMBER not in said:
            if is_last and command.joiner == "||" and output.rstrip().rpartition("\n")[2] == said:
                return 1 if "fail" in said.lower() else None
        elif said != _NUMBER or is_last:  # a bare number could be any later command's output
            found = _pattern(said).findall(output)
            if found and (status := int(found[-1])):
                return status
    return None


def _follows_an_act(before: Sequence[Command]) -> bool:
    """Whether the last real command changes something. A search's status 1 is no failure."""
    for command in reversed(before):
        passes_on = command.joiner == "|" and command.program in _PIPE_FILTERS
        if command.words and not passes_on and command.program not in PRINTERS:
            return job(command) not in ("look", "query")
    return False


def _printed(command: Command, names: str) -> str:
    """The line that it prints, with a mark in the place of the status."""
    words = [word for word in command.words[1:] if word not in ("-e", "-n")]
    if command.program == "printf" and len(words) == 2:
        words = [re.sub("%[ds]", lambda _: words[1], words[0], count=1)]
    status = rf"\$(?:\{{(?:{names})\}}|(?:{names})(?!\w))"
    said = re.sub(status, _NUMBER, " ".join(words), count=1)
    lines = said.replace("\\n", "\n").split("\n")
    return next((each for each in lines if _NUMBER in each), said).strip()[:_MAX_CHARACTERS]


def _pattern(said: str) -> re.Pattern[str]:
    before, _, after = said.partition(_NUMBER)
    label, ending = _ANY_TEXT.split(before)[-1], _ANY_TEXT.split(after)[0]
    if label.strip() or ending.strip():
        return re.compile(rf"{re.escape(label)}(?<!\d)(\d{{1,3}})(?!\d){re.escape(ending)}")
    return re.compile(r"(?:\A|\n)(\d{1,3})\s*\Z" if said == _NUMBER else "(?!)")
