"""What a step does to files, whichever client's tools it used."""

import re
from collections.abc import Iterable

from wellworn.model.episode import Step
from wellworn.shell import name, split, written_files
from wellworn.shell.commands import base_name as base_name
from wellworn.steps.tools import kind_of, tool_words
from wellworn.text.memo import memoized
from wellworn.text.paths import PATH_KEYS, path_parts
from wellworn.text.patterns import lazy

WHOLE_TEXT_KEYS = ("content", "contents", "file_text")
NEW_TEXT_KEYS = ("new_string", "new_str", "new_text", "newText", "new_source", "insert_text")
OLD_TEXT_KEYS = ("old_string", "old_str", "old_text", "oldText")
TEXT_KEYS = frozenset([*WHOLE_TEXT_KEYS, *NEW_TEXT_KEYS, *OLD_TEXT_KEYS, "edits", "patch", "diff"])
PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)

_EDITING_WORDS = frozenset(["edit", "insert", "patch", "replace", "write"])
_APPENDS = frozenset(["-a", "--append", "-Append"])
_WRITE_WHOLE = ("cat", "tee", "Set-Content", "Out-File")
_HERE_STRING = lazy(r"""(@(['"])\r?\n).*?(\n\2@|\Z)""", re.S)
_CONFIGURATION = re.compile(
    r"(?:^|/)(?:[^/]+\.(?:toml|ini|cfg|conf|properties|gradle)|[^/]*config[^/]*\.(?:json|[cm]?[jt]s)"
    r"|\.\w+rc(?:\.\w+)?|package\.json|requirements[^/]*\.txt|go\.mod|Gemfile|pom\.xml)$"
)


def text_argument(step: Step, keys: Iterable[str]) -> str | None:
    for key in keys:
        if key in step.input and isinstance(value := step.input[key], str):
            return value
    return None


def is_shell(step: Step) -> bool:
    # One editing tool calls its operation "command" too.
    return step.command is not None and not (
        step.action.startswith("str_replace") or kind_of(step.action) == "reading"
    )


def is_edit(step: Step) -> bool:
    """Whether the step sets out to change a file's text, even one that it does not name."""
    return _is_editor(step) or bool(edited_files(step))


def did_edit(step: Step) -> bool:
    """Whether it is an edit that was not refused. A failed line may have written its file first."""
    was_refused = step.declined or (step.ok is False and step.exit_code is None)
    return not was_refused and is_edit(step)


def _is_editor(step: Step) -> bool:
    if step.command == "view":
        return False
    if kind_of(step.action) == "editing":
        return True
    if is_shell(step) or not text_argument(step, PATH_KEYS):
        return False
    says_so = _EDITING_WORDS.intersection(map(str.lower, tool_words(step.action)))
    return bool(says_so) or not TEXT_KEYS.isdisjoint(step.input)


def edited_files(step: Step) -> list[str]:
    """The files whose text the step sets out to change."""
    patched = [
        path
        for value in step.input.values()
        if isinstance(value, str) and "*** " in value
        for path in PATCHED_FILE.findall(value)
    ]
    if is_shell(step):
        return [*patched, *_written_by(step.command or "")]
    path = text_argument(step, PATH_KEYS)
    return [path] if path and _is_editor(step) else patched


@memoized(4096)
def _written_by(line: str) -> tuple[str, ...]:
    return tuple(path for command in split(line) for path in written_files(command))


def whole_files(step: Step) -> dict[str, str]:
    """The files that the step writes from start to end, with their text."""
    if is_shell(step):
        return {
            path: command.heredoc
            for command in split(step.command or "")
            if command.heredoc and name(command) in _WRITE_WHOLE
            for path in written_files(command)
            if (">>", path) not in command.redirects and _APPENDS.isdisjoint(command.words)
        }
    path, text = text_argument(step, PATH_KEYS), text_argument(step, WHOLE_TEXT_KEYS)
    return {path: text} if path and text is not None else {}


def without_here_strings(line: str, mark: str) -> str:
    """The line with `mark` for the text of each PowerShell here-string, if it writes a file."""
    commands = split(line) if "@" in line and _HERE_STRING.search(line) else ()
    if any(each.dialect == "powershell" and written_files(each) for each in commands):
        return _HERE_STRING.sub(lambda found: found[1] + mark + found[3], line)
    return line


def is_file_tool(step: Step) -> bool:
    """Whether this is a client's own tool for reading or editing files and pages."""
    if is_shell(step) or not step.input:
        return False
    return kind_of(step.action) == "reading" or step.command is not None or is_edit(step)


def is_configuration(path: str) -> bool:
    """Whether the file sets a project's tools up, as opposed to being its source."""
    return bool(_CONFIGURATION.search(path))


def relative(text: str, folder: str) -> str:
    """The text with paths relative to the folder: `/work/app/src` becomes `src` in `/work/app`."""
    folder = folder.rstrip("/\\")
    if folder[1:2] == ":":  # on Windows, where C:\work is also c:/work and, in Git Bash, /c/work
        drive, below = re.escape(folder[0]), map(re.escape, path_parts(folder[2:]))
        pattern = rf"(?i)(?<![\w.])(?:{drive}:|/{drive})" + r"[/\\]+".join(below)
    elif len(folder) < 2 or folder not in text:
        return text
    else:
        pattern = re.escape(folder)
    pattern += r"(?:([/\\]|\\\\)(?=[^\s'\"\\])|[/\\]?(?![\w.-]))"
    return re.sub(pattern, lambda found: "" if found[1] else ".", text)


def relative_command(line: str, folder: str) -> str:
    """Like `relative`, for a command line: `/work/app/run.sh` becomes `./run.sh`."""
    if len(folder := folder.rstrip("/\\")) > 1:
        program = rf"((?:^|& |; )(?:\w+=\S* )*){re.escape(folder)}(?=[/\\][^\s/\\]+(?:\s|$))"
        line = re.sub(program, r"\1.", line)
    return relative(line, folder)
