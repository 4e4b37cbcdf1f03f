"""The few lines by which a script differs from its last version."""

import re
from typing import Any

from wellworn.model.episode import Step

DIFFERENCES = "differences"
"""The key under which a trimmed step's input keeps them, by file."""
MAX_ADDED, MAX_REMOVED, MAX_LINE = 20, 5, 160

Difference = dict[str, list[str]]
"""The lines "added" and "removed"."""

_COMMENT = re.compile(r"(?:#|//|--) ?")
_REMARK = re.compile(r"(?<=\S) +(?:#|//) .*")
_ONLY_TALKS = re.compile(r"(?:print|console\.log|puts|echo|fmt\.Print\w*)\b|\W*$|\w+:$")
_NAME = re.compile(r"[A-Za-z_]\w{2,}")


def names(text: str) -> set[str]:
    return set(_NAME.findall(text))


def difference(old: str, new: str, about: str) -> Difference:
    """Of many lines, those are kept that share most names with `about`: the error and the note."""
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
    """What trimming kept of the step's edits. An input of any other shape is someone's own."""
    kept = step.input.get(DIFFERENCES)
    return {k: v for k, v in kept.items() if _is_difference(v)} if isinstance(kept, dict) else {}


def _is_difference(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == {"added", "removed"}
        and all(isinstance(x, list) and all(isinstance(y, str) for y in x) for x in value.values())
    )
