"""Whether a line runs what it downloads, as in `curl … | sh`."""

from collections.abc import Sequence

from wellworn.shell import Command, unwrapped
from wellworn.shell.programs import is_fetcher
from wellworn.steps.harm.files import paths_of
from wellworn.steps.harm.programs import SHELLS, is_interpreter, lower_program


def runs_a_download(commands: Sequence[Command]) -> bool:
    if not any(fetches(each) for command in commands for each in (command, *command.inner)):
        return False
    saved: set[str] = set()
    is_piped = False
    for whole in commands:
        is_piped = is_piped and whole.joiner == "|"
        is_inline = any(map(fetches, whole.inner))
        if _runs(unwrapped(whole), saved, is_piped=is_piped, is_inline=is_inline):
            return True
        if is_inline or fetches(whole):
            is_piped = True
            paths = [*paths_of(whole), *(path for _, path in whole.redirects)]
            saved.update(name for path in paths if "." in (name := path.rpartition("/")[2]))
    return False


def fetches(command: Command) -> bool:
    program = lower_program(unwrapped(command))
    return is_fetcher(program) or program == "fetch" or program.endswith("downloadstring")


def _runs(command: Command, saved: set[str], *, is_piped: bool, is_inline: bool) -> bool:
    program, operands = lower_program(command), paths_of(command)
    is_shell = program in SHELLS or program in ("source", ".")
    if not is_shell and not is_interpreter(program):
        return command.program in saved
    reads_its_input = (not operands or "-s" in command.words) and not command.heredoc
    script = "".join(operands[:1])
    is_substituted = is_inline and script.startswith(("$(", "<(", "(", "`"))
    return (is_piped and reads_its_input) or is_substituted or script.rpartition("/")[2] in saved
