"""The few programs whose arguments we parse, and how to find one behind a wrapper."""

from wellworn.shell import Command
from wellworn.shell.programs import INTERPRETERS, POSIX_SHELLS
from wellworn.text.sets import wordset

SHELLS = POSIX_SHELLS | wordset("cmd eval iex invoke-expression powershell pwsh")
ROOT = wordset("doas gsudo pkexec run0 runas su sudo")
REMOVERS = wordset("del del-cli erase rd remove-item ri rimraf rm rmdir shred srm trash unlink")
PROGRAMS = (SHELLS | ROOT | REMOVERS).union(
    wordset("chmod chown cp curl dd find git kill killall mv pkill truncate wget")
)
"""The programs that are recognised among another's arguments, or in a sentence."""

_STARTS_ANOTHER = wordset("-- -x busybox exec foreach gsudo parallel pkexec run shell shx ssh")


def lower_program(command: Command) -> str:
    return command.program.lower()


def is_interpreter(program: str) -> bool:
    """Whether it runs source in a language other than a shell's."""
    bare = program.rpartition("/")[2].rstrip("0123456789.")
    return bare not in SHELLS and (bare in INTERPRETERS or bare in ("bun", "deno", "tsx"))


def index_behind_wrapper(command: Command) -> int:
    """The index of one of the `PROGRAMS` behind an unknown wrapper; else 0.

    `box exec web rm x` runs `rm`, and `box volume rm x` does not.
    """
    opened = lower_program(command) in _STARTS_ANOTHER | ROOT
    for i, word in enumerate(command.words[1:], 1):
        if opened and word == command.written[i] and word.lower().removeprefix("/bin/") in PROGRAMS:
            return i
        opened = opened or word.lower() in _STARTS_ANOTHER
    return 0
