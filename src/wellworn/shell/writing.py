"""The files that a command writes."""

from itertools import pairwise

from wellworn.shell.cmdlets import cmdlet, parameter, paths
from wellworn.shell.commands import Command, Words, program_of
from wellworn.text.patterns import lazy

_NO_FILE = ("/dev/null", "/dev/stderr", "/dev/stdout", "$null", "nul")
_IN_PLACE_EDITORS = ("sed", "perl")
_IN_PLACE = lazy(r"-[a-zA-Z0]{0,3}i|--in-place")
_WRITING_CMDLETS = ("Add-Content", "Clear-Content", "Out-File", "Set-Content", "Tee-Object")
_WRITING_METHOD = lazy(r"""(?i).*::(?:write|append)all\w+ \(\s*(?:'([^']*)|"([^"]*)|([^,]*))""")


def written_files(command: Command) -> list[str]:
    """The files whose text the command writes, as far as its words tell."""
    is_an_editor = command.dialect != "posix" or command.program in ("tee", *_IN_PLACE_EDITORS)
    if not (command.redirects or is_an_editor):
        return []
    files = [
        target for operator, target in command.redirects if operator in (">", ">>", ">|", "1>")
    ]
    if command.program == "tee" and command.dialect == "posix":
        files += [word for word in command.words[1:] if not word.startswith("-")]
    elif edits_in_place(command.words):
        operands = [w for before, w in pairwise(command.words) if w[:1] != "-" and before != "-e"]
        files += operands[-1:]
    elif command.dialect == "powershell":
        files += _written_by_powershell(command)
    return [file for file in files if file.lower() not in _NO_FILE]


def edits_in_place(words: Words) -> bool:
    is_an_editor = bool(words) and program_of(words[0]) in _IN_PLACE_EDITORS
    return is_an_editor and any(map(_IN_PLACE.match, words[1:]))


def _written_by_powershell(command: Command) -> list[str]:
    called = cmdlet(command)
    if called in _WRITING_CMDLETS or (called == "New-Item" and parameter(command, "value")):
        return paths(command)
    method = _WRITING_METHOD.match(" ".join(command.words))
    return ["".join(method.groups(""))] if method else []
