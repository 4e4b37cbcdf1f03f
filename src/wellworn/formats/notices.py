"""Notices that occur both in clients' transcripts and in their hooks' events. Cheap to import."""

import re

from wellworn.text.patterns import lazy

TASK_NOTIFICATION = "<task-notification>"
_FIELD = lazy(r"<([a-z-]+)>([^\n]{0,2000}?)</\1>")
_COPILOT_EXIT = lazy(
    r"(?m)^<(?:[^<>\n]{0,100} )?(?:completed|exited) with exit code (-?\d{1,10})>$"
)


def task_notifications(text: str) -> list[dict[str, str]]:
    """The fields of each notice in which Claude Code says that a background task has ended."""
    notices = text.split(TASK_NOTIFICATION)[1:] if text.startswith(TASK_NOTIFICATION) else []
    return [dict(reversed(_FIELD.findall(notice[:10_000]))) for notice in notices]


def copilot_exit(output: str) -> re.Match[str] | None:
    """The line that Copilot CLI adds to a command's output. Its group is the exit status."""
    return [None, *_COPILOT_EXIT.finditer(output)][-1]
