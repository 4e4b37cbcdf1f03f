"""Finds lines that run what they download, such as `curl … | sh`."""

from collections.abc import Sequence

from wellworn.steps.harm.files import paths_of
from wellworn.steps.harm.programs import SHELLS, is_interpreter, program_of
from wellworn.steps.shell import Command, unwrapped
from wellworn.text.patterns import lazy

_FETCHES = lazy(r"(?:curl|wget|fetch|iwr|irm|invoke-webrequest|invoke-restmethod|.*downloadstring)")


def harm_of_downloads(commands: Sequence[Command]) -> str:
    if not any(_fetches(each) for command in commands for each in (command, *command.inner)):
        return ""
    saved: set[str] = set()
    is_piped = False
    for whole in commands:
        is_piped = is_piped and whole.joiner == "|"
        is_inline = any(map(_fetches, whole.inner))
        if _runs(unwrapped(whole), saved, is_piped=is_piped, is_inline=is_inline):
            return "it runs a download unread"
        if is_inline or _fetches(whole):
            is_piped = True
            paths = [*paths_of(whole), *(path for _, path in whole.redirects)]
            saved.update(name for path in paths if "." in (name := path.rpartition("/")[2]))
    return ""


def _fetches(command: Command) -> bool:
    return bool(_FETCHES.fullmatch(program_of(unwrapped(command))))


def _runs(command: Command, saved: set[str], *, is_piped: bool, is_inline: bool) -> bool:
    program, operands = program_of(command), paths_of(command)
    is_shell = program in SHELLS or program in ("source", ".")
    if not is_shell and not is_interpreter(program):
        return command.program in saved
    reads_its_input = (not operands or "-s" in command.words) and not command.heredoc
    script = "".join(operands[:1])
    is_substituted = is_inline and script.startswith(("$(", "<(", "(", "`"))
    return (is_piped and reads_its_input) or is_substituted or script.rpartition("/")[2] in saved
