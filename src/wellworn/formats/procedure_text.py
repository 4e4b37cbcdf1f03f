"""A procedure as YAML, for a person to edit."""

from typing import Any

import yaml

from wellworn.errors import FormatError
from wellworn.formats.limits import MAX_DEPTH
from wellworn.lessons.content import Content
from wellworn.model.codec import to_data

_HEADING = """\
# Save and close to make a new version. A step is a line of text, or has the keys
# action, tool_hint, expected_result and optional. The kind is method or caution.
"""
_DERIVED = ("order", "kind", "command")
_CLEARED: dict[str, Any] = {"name": "", "situation": "", "steps": [], "warnings": [], "context": {}}


def write(content: Content) -> str:
    data = to_data(content)
    del data["graph"]  # it has a file format of its own
    steps = ({k: v for k, v in step.items() if v and k not in _DERIVED} for step in data["steps"])
    data["steps"] = [step["action"] if list(step) == ["action"] else step for step in steps]
    return _HEADING + yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)


def read(text: str) -> dict[str, Any]:
    """The fields that the text sets. One that was deleted or left blank is cleared."""
    try:
        _check_plain(text)
        data = yaml.safe_load(text)
    except FormatError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise FormatError(f"the text is not valid YAML: {error}") from error
    if not isinstance(data, dict):
        raise FormatError("the text must hold fields, such as `goal:` and `steps:`")
    return _CLEARED | {str(key): value for key, value in data.items() if value is not None}


def _check_plain(text: str) -> None:
    depth = 0
    for event in yaml.parse(text):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise FormatError("the text uses a YAML alias or tag; quote what begins with * or !")
        if depth > MAX_DEPTH:
            raise FormatError(f"a value is nested more than {MAX_DEPTH} levels deep")
