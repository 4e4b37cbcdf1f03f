"""One spelling for a shell step: the command line, as text, under "command"."""

import re
import shlex

from wellworn.formats.fields import Record

_SHELL_TOOL = re.compile(r"(?i)bash|shell|terminal|exec|command|cmd|^(?:sh|run)$")
_KEYS = ("command", "cmd", "commands", "command_line", "commandLine", "CommandLine")
_SHELL = re.compile(r"(?i)(?:.*[/\\])?(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)(?:\.exe)?")
_RUN_FLAGS = ("-c", "-lc", "-command", "/c")


def with_command(action: str, arguments: Record) -> Record:
    if isinstance(arguments.get("command"), str) or not _SHELL_TOOL.search(action):
        return arguments
    for key in _KEYS:
        if line := _line(key, arguments.get(key)):
            return {"command": line} | {k: v for k, v in arguments.items() if k not in _KEYS}
    line = _line("input", arguments["input"]) if arguments.keys() == {"input"} else ""
    if line and not line.startswith('{"'):  # which would be arguments that were cut short
        return {"command": line}
    return arguments


def _line(key: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, list) or not all(isinstance(word, str) for word in value):
        return ""
    if key == "commands":
        return "\n".join(value)
    if len(value) > 2 and _SHELL.fullmatch(value[0]) and value[-2].lower() in _RUN_FLAGS:
        return str(value[-1])
    return str(value[0]) if len(value) == 1 else shlex.join(value)
