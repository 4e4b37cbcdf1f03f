"""The few lines by which a script differs from its last version."""

import re
from collections.abc import Sequence
from typing import Any

from wellworn.model.episode import Step
from wellworn.shell import only_reads
from wellworn.steps import files
from wellworn.steps.errors import find_error
from wellworn.text.paths import PATH_KEYS

DIFFERENCES = "differences"
"""The key under which a trimmed step's input keeps them, by file."""
MAX_ADDED, MAX_REMOVED, MAX_LINE = 20, 5, 160
LOOK_BACK = 8
"""An edit within so many steps of an error may be its remedy."""
SAME_SCRIPT = 0.4
"""A new file with more than this share of its lines from an earlier one is a version of it."""
CUT = "…"

Difference = dict[str, list[str]]
"""The lines "added" and "removed"."""

_COMMENT = re.compile(r"(?:#|//|--) ?")
_REMARK = re.compile(r"(?<=\S) +(?:#|//) .*")
_ONLY_TALKS = re.compile(r"(?:print|console\.log|puts|echo|fmt\.Print\w*)\b|\W*$|\w+:$")
_NAME = re.compile(r"[A-Za-z_]\w{2,}")


def names(text: str) -> set[str]:
    return set(_NAME.findall(text))


def difference(old: str, new: str, about: str) -> Difference:
    """The lines added and removed. Of many, those that share most names with `about` are kept."""
    before, after = _lines(old), _lines(new)
    added = [
        line
        for line in after
        # A comment matters only when it puts a line out of use.
        if line not in before and (not _COMMENT.match(line) or _uncommented(line) in before)
    ]
    removed = [line for line in before if line not in after and not _COMMENT.match(line)]
    topic = names(about)
    return {
        "added": [after[line] for line in _best(added, topic, MAX_ADDED)],
        "removed": _best(removed, topic, MAX_REMOVED),
    }


def _lines(text: str) -> dict[str, str]:
    """The lines that do something: each without its indentation, and with it."""
    lines = (_REMARK.sub("", line).rstrip()[:MAX_LINE] for line in text.splitlines())
    return {line.strip(): line for line in lines if not _ONLY_TALKS.match(line.strip())}


def _uncommented(line: str) -> str:
    return _COMMENT.sub("", line, count=1)


def _best(lines: list[str], topic: set[str], limit: int) -> list[str]:
    kept = set(sorted(lines, key=lambda line: -len(names(line) & topic))[:limit])
    return [line for line in lines if line in kept]


def kept_differences(step: Step) -> dict[str, Difference]:
    """The differences that trimming stored in the step's input, by file."""
    kept = step.input.get(DIFFERENCES)
    return {k: v for k, v in kept.items() if _is_difference(v)} if isinstance(kept, dict) else {}


def _is_difference(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == {"added", "removed"}
        and all(isinstance(x, list) and all(isinstance(y, str) for y in x) for x in value.values())
    )


def differences_after_errors(steps: Sequence[Step]) -> dict[int, dict[str, Difference]]:
    """By step and file, how a failed script or a tool's configuration changed after an error."""
    texts: dict[str, str] = {}
    found: dict[int, dict[str, Difference]] = {}
    for i, step in enumerate(steps):
        whole = files.whole_files(step)
        versions = [
            (earlier, path, texts[earlier], text)
            for path, text in whole.items()
            if (earlier := _last_version(path, text, texts))
        ]
        path = files.text_argument(step, PATH_KEYS)
        new = files.text_argument(step, files.NEW_TEXT_KEYS)
        if path and new is not None and (path in texts or files.is_configuration(path)):
            versions.append((path, path, files.text_argument(step, files.OLD_TEXT_KEYS) or "", new))
        for earlier, path, old, new in versions:
            if new.strip() != CUT and (error := _error_before(steps, i, earlier)):
                found.setdefault(i, {})[path] = difference(old, new, f"{error} {step.note}")
        texts.update(whole)
    return found


def _last_version(path: str, text: str, texts: dict[str, str]) -> str | None:
    """The file that this one rewrites, or of which it is a mended copy under a new name."""
    if path in texts:
        return path
    lines = set(text.splitlines())
    for earlier in [*texts][: -LOOK_BACK - 1 : -1]:
        if len(lines.intersection(texts[earlier].splitlines())) > SAME_SCRIPT * len(lines):
            return earlier
    return None


def _error_before(steps: Sequence[Step], index: int, path: str) -> str:
    """The error that this file caused in the last few steps; "" if there was none."""
    for step in reversed(steps[max(index - LOOK_BACK, 0) : index]):
        line = step.command or ""
        if (files.base_name(path) in line or files.is_configuration(path)) and not only_reads(line):
            if error := find_error(step.observation, failed=step.ok is False):
                return "" if error.is_code_bug else error.line
            if path not in files.edited_files(step) and not files.is_configuration(path):
                break
    return ""
