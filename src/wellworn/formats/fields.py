"""Typed access to untrusted JSON: each function gives a default for a value of the wrong type."""

import json
import re
from typing import Any

from wellworn.errors import InputError
from wellworn.formats.decoding import decode
from wellworn.model.instant import Instant

Record = dict[str, Any]

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")
_BARE_OFFSET = re.compile(r"(?<=\d[+-]\d\d)(?=\d\d$)")


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def integer(value: object) -> int | None:
    """The value as an int, or None. Data frames and scripts write 1 as 1.0 or "1"."""
    if isinstance(value, str) and _WHOLE_NUMBER.fullmatch(value):
        return int(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and abs(value) < 2**63 else None


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_rfc3339(time: str) -> str:
    """The time with an offset like +0100, as `strftime` writes it, changed to +01:00."""
    return time if time.endswith("Z") else _BARE_OFFSET.sub(":", time)


def instant(value: object) -> Instant | None:
    try:
        return Instant.parse(as_rfc3339(value)) if isinstance(value, str) else None
    except InputError:
        return None


def content_text(content: object) -> str:
    """The text of a message's content, which is a string or a list of parts."""
    if not isinstance(content, list):
        return text(content)
    parts = (
        part.get("text") if isinstance(part, dict) and not part.get("thought") else part
        for part in content
    )
    return "\n".join(filter(None, map(text, parts)))


def output_text(output: object) -> str:
    """What a tool returned, as text: its parts' text, or else its JSON."""
    if output is None or isinstance(output, str):
        return output or ""
    if isinstance(output, list) and (parts := mappings(output)) and all(map(_is_part, parts)):
        return content_text(parts)
    return json.dumps(output, ensure_ascii=False)


def _is_part(item: Record) -> bool:
    kind = text(item.get("type")).removeprefix("input_").removeprefix("output_")
    return kind in ("text", "image", "image_url", "document", "file", "tool_reference")


def json_object(value: object) -> Record:
    """An object, or one written as a JSON string; empty for anything else."""
    if not isinstance(value, str) or not value.lstrip().startswith("{"):
        return mapping(value)
    try:
        return mapping(decode(value.encode(errors="replace")))
    except InputError:
        return {}


def arguments(value: object) -> Record:
    """A call's arguments. Those that are no JSON object are kept under "input"."""
    if (parsed := json_object(value)) or value in (None, "", "{}", {}):
        return parsed
    return {"input": value}
