"""Command lines of POSIX shells and PowerShell, and what each command is for. Nothing runs one.

`splitting` tells a line's dialect and has `posix` or `powershell` read it into `Command`s. `names`
looks through `wrappers`, and `purpose` and `writing` judge by the name, with the lists of
`programs`. `cmdlets` knows PowerShell's commands. `nesting.walk` finds the commands inside
commands; it is not exported here, since a hook seldom needs it.
"""

from wellworn.shell.commands import Command, Dialect, Span
from wellworn.shell.names import arguments, head_length, name, unwrapped
from wellworn.shell.purpose import CHECKS, Job, Purpose, job, new_folder, only_reads, purpose
from wellworn.shell.splitting import dialect_of, split
from wellworn.shell.writing import written_files

__all__ = [
    "CHECKS",
    "Command",
    "Dialect",
    "Job",
    "Purpose",
    "Span",
    "arguments",
    "dialect_of",
    "head_length",
    "job",
    "name",
    "new_folder",
    "only_reads",
    "purpose",
    "split",
    "unwrapped",
    "written_files",
]
