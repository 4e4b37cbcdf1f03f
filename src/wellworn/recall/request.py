"""From what someone typed to the text that is searched for."""

import re

from wellworn.steps.errors.lines import error_lines
from wellworn.text.plain import head_and_tail
from wellworn.text.smalltalk import is_acknowledgement, is_follow_up, is_small_talk

MAX_CHARACTERS = 900
"""About what a small encoder reads. Past that a request is mostly pasted matter."""
_OPENING, _ERRORS, _ENDING = 400, 300, 200  # characters kept of a longer one
_THEN = re.compile(r"[,;.]? (?:and )?then |[,;.] (?:and )?after that,? ", re.IGNORECASE)
_MAX_TASKS, _LONGEST_LIST = 3, 200


def searched_text(text: str, earlier: str = "") -> str:
    """The text to search for, with the earlier request if this is a follow-up; "" for none."""
    if earlier and is_follow_up(text) and not is_small_talk(earlier):
        return f"{gist(earlier)}\n{text.strip()}"
    return "" if is_acknowledgement(text) else gist(text)


def tasks_in(text: str) -> list[str]:
    """The tasks of a short request that asks for several in turn; else none."""
    parts = _THEN.split(text) if len(text) <= _LONGEST_LIST else []
    tasks = [part for part in parts if not is_small_talk(part)] if len(parts) > 1 else []
    return tasks if 1 < len(tasks) <= _MAX_TASKS else []


def gist(text: str) -> str:
    """The text, or of a long one its start, its error lines and its end.

    People ask before or after what they paste, and what matters in a log is its errors.
    """
    text = text.strip()
    if len(text) <= MAX_CHARACTERS:
        return text
    opening, ending = _whole_lines(text[:_OPENING]), _whole_lines(text[: -_ENDING - 1 : -1])[::-1]
    errors = [line for line in error_lines(text, failed=False) if line not in opening + ending]
    return "\n".join(filter(None, [opening, head_and_tail("\n".join(errors), _ERRORS), ending]))


def _whole_lines(text: str) -> str:
    return text.rpartition("\n")[0] or text
