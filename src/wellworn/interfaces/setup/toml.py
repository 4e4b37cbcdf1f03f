"""Edits TOML in place. It has the three functions of `jsonc`, for tables only."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from wellworn.interfaces.setup.jsonc import Key


def loads(text: str) -> Any:
    return tomllib.loads(text)


def put(text: str, keys: Sequence[Key], value: object) -> str:
    document, table = _parse_to_table(text, keys[:-1])
    if isinstance(value, dict) and keys[-1] not in table and not isinstance(table, InlineTable):
        # At the very end: among dotted keys, tomlkit's new header would take in those after it.
        nested: dict[str, Any] = value
        for key in reversed(keys):
            nested = {str(key): nested}
        gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
        return _with_line_ends_of(text, text + gap + tomlkit.dumps(nested))
    if isinstance(table, InlineTable) and isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update(value)
        value = inline
    table[keys[-1]] = value
    return _with_line_ends_of(text, document.as_string())


def remove(text: str, keys: Sequence[Key]) -> str:
    document, table = _parse_to_table(text, keys[:-1])
    del table[keys[-1]]
    removed = _with_line_ends_of(text, document.as_string())
    # To tomlkit the comments above the next table are a part of this one, and go with it.
    header = r"\.".join(re.escape(str(key)) for key in keys)
    by_lines = re.sub(rf"(?m)(?:^\r?\n)?^\[{header}[.\]].*\n(?:[^\[#\r\n].*\n?)*", "", text)
    try:
        return (
            by_lines
            if _without_empty_tables(loads(by_lines)) == _without_empty_tables(loads(removed))
            else removed
        )
    except tomllib.TOMLDecodeError:
        return removed


def _parse_to_table(text: str, keys: Sequence[Key]) -> tuple[tomlkit.TOMLDocument, Any]:
    document = tomlkit.parse(text)
    table: Any = document
    for key in keys:
        if key not in table:
            table[key] = tomlkit.table(is_super_table=True)
        table = table[key]
    return document, table


def _without_empty_tables(document: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in document.items() if value != {}}


def _with_line_ends_of(before: str, text: str) -> str:
    all_windows = 0 < before.count("\r\n") == before.count("\n")
    return re.sub(r"\r?\n", "\r\n", text) if all_windows else text
