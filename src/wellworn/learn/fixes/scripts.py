"""How a one-off script, or a tool's configuration, changed between a failure and its retry."""

import re
from collections.abc import Sequence

from wellworn.learn.differences import Difference, difference, kept_differences, names
from wellworn.learn.fixes.attempts import Attempt
from wellworn.model.fix import Change
from wellworn.shell import Command, name, written_files
from wellworn.steps import files
from wellworn.steps.errors import Signature
from wellworn.steps.harm.programs import is_interpreter

SAME_SCRIPT = 0.5
"""The share of its names that an inline script keeps when it is mended rather than replaced."""

_SED = re.compile(
    r"""(?:^|[\d$/])(?: s([/|\#@]) (?P<old>(?:\\.|(?!\1)[^\\])*+) \1
    (?P<new>(?:\\.|(?!\1)[^\\])*+) \1
    | [aic][ \\](?P<added>.+) ) | ^/(?P<gone>[^/]+)/d$""",
    re.DOTALL | re.VERBOSE,
)


def inline(command: Command) -> str | None:
    """The script that an interpreter is given on its command line or as a heredoc."""
    if not is_interpreter(name(command)):
        return None
    flags = [i for i, word in enumerate(command.words[:-1]) if word in ("-c", "-e")]
    return command.words[flags[0] + 1] if flags else command.heredoc or None


def alike(failed: Command, later: Command) -> bool:
    before, after = names(inline(failed) or ""), names(inline(later) or "")
    return len(before & after) >= SAME_SCRIPT * len(before)


def is_one_off(command: Command, scratch: set[str]) -> bool:
    """Whether it runs an inline script, or one of the files that the episode itself wrote."""
    return name(command) in scratch or inline(command) is not None


def launchers(failed: Command, retry: Command) -> tuple[Command, Command]:
    """Both commands with "…" for their scripts, unless they name the same one."""

    def launcher(command: Command) -> Command:
        script = inline(command) or name(command)
        words = tuple("…" if word.endswith(script) else word for word in command.words)
        written = ("…" if word == "…" else command.written[i] for i, word in enumerate(words))
        return command._replace(words=words, written=tuple(written))

    is_one_file = name(failed) == name(retry) and inline(failed) is None
    return (failed, retry) if is_one_file else (launcher(failed), launcher(retry))


def edit(
    span: Sequence[Attempt], failed: Command, retry: Command, error: Signature
) -> Change | None:
    """A change with every changed line of the script. The runs later vote on which mattered."""
    if not (error.exception or span[0].step.ok is False):
        return None  # an error that the script caught and printed is what it was written to show
    old, new = inline(failed), inline(retry)
    if old is not None and new is not None:
        about = f"{error.line} {span[-1].step.note}"
        lines = difference(old.replace("; ", "\n"), new.replace("; ", "\n"), about)
        return _change([lines], "") if old != new else None
    found = _differences(span).get(name(retry))
    return _change(found, "") if found else configuration_edit(span)


def configuration_edit(span: Sequence[Attempt]) -> Change | None:
    """The change to a tool's configuration, if no other file was edited."""
    edited = {files.base_name(p) for attempt in span[1:] for p in files.edited_files(attempt.step)}
    path = edited.pop() if len(edited) == 1 else ""
    found = _differences(span).get(path) if files.is_configuration(path) else None
    return _change(found, path) if found else None


def _differences(span: Sequence[Attempt]) -> dict[str, list[Difference]]:
    found: dict[str, list[Difference]] = {}
    for attempt in span[1:]:
        for path, lines in [*kept_differences(attempt.step).items(), *_sed_edits(attempt)]:
            found.setdefault(files.base_name(path), []).append(lines)
    return found


def _change(differences: list[Difference], target: str) -> Change:
    added, removed = (
        "\n".join(line for lines in differences for line in lines[side])
        for side in ("added", "removed")
    )
    return Change("edit", added, removed, target)


def _sed_edits(attempt: Attempt) -> list[tuple[str, Difference]]:
    edits = []
    for command in attempt.commands:
        if command.program == "sed" and (paths := written_files(command)):
            for found in filter(
                None, (_SED.search(w) for w in command.words[1:] if w not in paths)
            ):
                old, new = found["old"] or found["gone"], found["new"] or found["added"]
                edits.append((paths[-1], difference(_unescaped(old), _unescaped(new), "")))
    return edits


def _unescaped(text: str | None) -> str:
    return re.sub(r"\\(.)", r"\1", (text or "").replace("\\n", "\n"), flags=re.S)
