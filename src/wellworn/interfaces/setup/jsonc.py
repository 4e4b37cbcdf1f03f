"""Edits JSON in place, so that comments, order and layout stay as their author left them."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Key = str | int

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: Key
    start: int
    value: int
    end: int
    comma: int | None


class _Container(NamedTuple):
    opening: int
    members: list[_Member]
    closing: int


def loads(text: str) -> Any:
    """Parse JSON with comments and trailing commas. Raises ValueError with line and column."""
    return json.loads(_blanked(_blanked(text, _COMMENT), _TRAILING_COMMA))


def put(text: str, keys: Sequence[Key], value: object) -> str:
    """Set a value, or append it if the last key is past an array's end. Parents are made."""
    bare = _blanked(text, _COMMENT)
    parent, depth = _descend(bare, keys[:-1])
    for key in reversed(keys[depth + 1 :]):
        value = {key: value} if isinstance(key, str) else [value]
    if known := _member(parent, keys[depth]):
        indent = _indent(text, known.start) if _spans_lines(text, parent) else None
        return text[: known.value] + _dumped(text, value, indent) + text[known.end :]
    return _appended(text, parent, keys[depth], value)


def remove(text: str, keys: Sequence[Key]) -> str:
    """Remove a value, which must be there. It undoes `put`."""
    parent, _ = _descend(_blanked(text, _COMMENT), keys[:-1])
    member = {each.key: each for each in parent.members}[keys[-1]]
    start, after = len(text[: member.start].rstrip()), text[member.end :]
    if member.comma is not None:
        after = text[member.end : member.comma] + text[member.comma + 1 :]
    if not after.startswith(("\n", "\r")) and "\n" in text[start : member.start]:
        start = member.start  # the line before may end in a comment
    before = text[:start]
    if member.comma is None and len(parent.members) > 1:
        comma = parent.members[-2].comma or 0
        before = before[:comma] + before[comma + 1 :]
    if before.rstrip() == text[: parent.opening + 1] and after.lstrip()[0] in "]}":
        return before.rstrip() + after.lstrip()
    return before + after


def _blanked(text: str, pattern: re.Pattern[str]) -> str:
    """The text with spaces for the pattern's matches outside strings, so positions hold."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _descend(bare: str, keys: Sequence[Key]) -> tuple[_Container, int]:
    """The deepest container on the way, and how many keys lead to it."""
    strict = _blanked(bare, _TRAILING_COMMA)
    container = _container(bare, strict, _skip(bare, 0))
    for depth, key in enumerate(keys):
        if (member := _member(container, key)) is None:
            return container, depth
        container = _container(bare, strict, member.value)
    return container, len(keys)


def _container(bare: str, strict: str, opening: int) -> _Container:
    members: list[_Member] = []
    at = _skip(bare, opening + 1)
    while bare[at] not in "]}":
        key, start = len(members), at
        if bare[opening] == "{":
            key, at = _DECODER.raw_decode(strict, at)
            at = _skip(bare, _skip(bare, at) + 1)
        end = _DECODER.raw_decode(strict, at)[1]
        following = _skip(bare, end)
        has_comma = bare[following] == ","
        members.append(_Member(key, start, at, end, following if has_comma else None))
        at = _skip(bare, following + has_comma)
    return _Container(opening, members, at)


def _member(container: _Container, key: Key) -> _Member | None:
    """The member with this key. Of duplicates the last counts, as it does for the clients."""
    return next((each for each in reversed(container.members) if each.key == key), None)


def _skip(text: str, at: int) -> int:
    return next(_SPACE.finditer(text, at)).end()


def _appended(text: str, parent: _Container, key: Key, value: object) -> str:
    label = f"{json.dumps(key, ensure_ascii=False)}: " if isinstance(key, str) else ""
    at, outer = len(text[: parent.closing].rstrip()), _indent(text, parent.opening)
    last = parent.members[-1] if parent.members else None
    if last and not _spans_lines(text, parent):
        new = f" {label}{_dumped(text, value, None)}"
    else:
        indent = _indent(text, last.start) if last else outer + _unit(text)
        new = f"{_newline(text)}{indent}{label}{_dumped(text, value, indent)}"
    if last is None:
        closing = "" if "\n" in text[at : parent.closing] else _newline(text) + outer
        return text[:at] + new + closing + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{new},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{new}{text[at:]}"


def _dumped(text: str, value: object, indent: str | None) -> str:
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    lines = json.dumps(value, ensure_ascii=False, indent=_unit(text))
    return lines.replace("\n", _newline(text) + indent)


def _spans_lines(text: str, container: _Container) -> bool:
    return "\n" in text[container.opening : container.closing]


def _indent(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _unit(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
