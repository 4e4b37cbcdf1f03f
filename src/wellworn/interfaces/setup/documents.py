"""A client's settings file, in JSON or TOML: read whole, edited as text, written atomically.

A plugin is only read.
"""

import json
import os
import re
import stat
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wellworn.environment import replace_file
from wellworn.errors import FormatError
from wellworn.interfaces.setup import jsonc, toml
from wellworn.interfaces.setup.jsonc import Key
from wellworn.utf8 import NOT_UTF8, LineError, as_editable_text

MAX_BYTES = 50_000_000
_BOM = "\ufeff"


PLUGIN_HOOK = "the plugin's hook"


class SettingsFile:
    """A parsed settings file. `content` is None if the file does not exist."""

    def __init__(self, path: Path, content: bytes | None) -> None:
        self.path, self.content = path, content
        self._syntax = toml if path.suffix == ".toml" else jsonc
        try:
            text = as_editable_text(content or b"")
        except LineError as error:
            raise FormatError(f"{path} is {NOT_UTF8}") from error
        self._mark, self._text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
        if self._syntax is jsonc and not self._text.strip():
            self._text = "{}\n"
        self.data = self._parsed(self._text)

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        return cls(path, content_of(path))

    def get(self, keys: Sequence[Key]) -> Any:
        """The value under these nested keys; None if there is none."""
        value: Any = self.data
        for key in keys:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            else:
                return None
        return value

    def put(self, keys: Sequence[Key], value: object) -> None:
        for depth, key in enumerate(keys[1:], 1):
            holder, wanted = self.get(keys[: depth - 1]), list if isinstance(key, int) else dict
            is_there = isinstance(holder, dict) and keys[depth - 1] in holder
            if is_there and not isinstance(self.get(keys[:depth]), wanted):
                place, kind = (
                    ".".join(map(str, keys[:depth])),
                    "a list" if wanted is list else "a table",
                )
                raise FormatError(f"{self.path}: {place} should be {kind}")
        if self.get(keys) != value:
            self._replace_text(self._syntax.put(self._text, keys, value), keys)

    def remove(self, keys: Sequence[Key]) -> None:
        self._replace_text(self._syntax.remove(self._text, keys), keys)

    def _replace_text(self, text: str, edited: Sequence[Key]) -> None:
        data = self._parsed(text)
        if _all_but(edited[0], data) != _all_but(edited[0], self.data):
            raise FormatError(f"{self.path} is laid out in a way that cannot be edited safely")
        self.data, self._text, self.content = data, text, (self._mark + text).encode()

    def _parsed(self, text: str) -> dict[str, Any]:
        try:
            data = _plugin_hook(text) if self.path.suffix == ".js" else self._syntax.loads(text)
        except RecursionError as error:
            raise FormatError(f"{self.path} is nested too deeply") from error
        except ValueError as error:
            raise FormatError(f"{self.path} cannot be parsed: {error}") from error
        if not isinstance(data, dict):
            raise FormatError(f"{self.path} should hold an object, between {{ and }}")
        return data


def _all_but(key: Key, data: dict[str, Any]) -> str:
    """The data without `key`, as text, so that NaN compares equal to itself."""
    return repr(sorted((name, repr(value)) for name, value in data.items() if name != key))


def content_of(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise FormatError(f"{path} should be a file of at most {MAX_BYTES:,} bytes")
    return path.read_bytes()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file, following a link and keeping its permissions. A new one is private."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        replace_file(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _plugin_hook(text: str) -> dict[str, list[str]]:
    """The command that a plugin written by setup starts; empty for any other script."""
    found = re.search(r'(?m)^const HOOK = (\[".*"\]);\r?$', text)
    return {PLUGIN_HOOK: [*map(str, json.loads(found[1]))]} if found else {}
