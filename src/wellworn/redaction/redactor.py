"""Puts a mark in the place of each secret in a text or a JSON value."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from wellworn.errors import InputError
from wellworn.redaction import commands, languages, names, places, shapes
from wellworn.redaction.own_patterns import OwnPatterns
from wellworn.redaction.values import MARK, Span
from wellworn.text.plain import plain

__all__ = ["MARK", "Redactor"]

MAX_DEPTH = 100
_SHORT = 200  # keys, tool names and short values come again and again
_SHORTEST = 4  # of a secret with its name
_SHORTEST_TOKEN = 20
_MAX_SOUGHT = 200  # each costs a pass over the text
_MAX_PASSES = 4  # removing one secret can, rarely, show the next for what it is
_NAMES = ("uuid", "id", "at", "conversation")  # of an episode, which a command may print too
_NEVER_SECRET = (type(None), bool, float)
_MARKS = re.compile(re.escape(MARK))


class Redactor:
    """Finds secrets by their shape, by the name they are given and by where they stand.

    All that one of `extra_patterns` matches is removed too.
    """

    def __init__(self, extra_patterns: Iterable[str] = ()) -> None:
        patterns = list(extra_patterns)
        self._extra = OwnPatterns(patterns) if patterns else None
        self._short_text = lru_cache(maxsize=4096)(self._text)

    def text(self, text: str) -> str:
        return self._short_text(text) if len(text) <= _SHORT else self._text(text)

    def _text(self, text: str) -> str:
        text = plain(text)
        for _ in range(_MAX_PASSES):
            if not (spans := [*_known_secrets(text), *self._extra_secrets(text)]):
                break
            text, before = _without(text, spans), text
            if text == before:
                break
        return text

    def data(self, value: Any) -> Any:
        """A copy of a JSON value. A key such as "password" is evidence against what it holds.

        What a step in it printed or was given as a secret is removed wherever it is repeated.
        """
        told: set[str] = set()
        redacted = self._data(value, "", 0, told)
        return _with_marks(redacted, _any_of(told)) if told else redacted

    def _data(self, value: Any, name: str, depth: int, told: set[str]) -> Any:
        if isinstance(value, str):
            text = self.text(value)
            return MARK if name and value and names.holds_secret(name, text) else text
        if depth > MAX_DEPTH:
            raise InputError(f"a value is nested more than {MAX_DEPTH} levels deep")
        if isinstance(value, Mapping):
            return self._mapping(value, depth + 1, told)
        if isinstance(value, list | tuple):
            named = zip(value, _item_names(value, name), strict=False)
            return [self._data(item, item_name, depth + 1, told) for item, item_name in named]
        return MARK if type(value) is int and names.is_password(name) else value

    def _mapping(self, mapping: Mapping[Any, Any], depth: int, told: set[str]) -> dict[Any, Any]:
        label = mapping.get("name") or mapping.get("key")  # {"name": "DB_PASSWORD", "value": …}
        redacted = {}
        for key, item in mapping.items():
            if type(item) not in _NEVER_SECRET and item != "":  # which most of a step is
                name = label if key == "value" else key
                item = self._data(item, name if isinstance(name, str) else "", depth, told)
            redacted[self.text(key) if isinstance(key, str) else key] = item
        if "action" in mapping and isinstance(mapping.get("input"), Mapping):
            self._step(mapping, redacted, told)
        return redacted

    def _step(self, step: Mapping[Any, Any], redacted: dict[Any, Any], told: set[str]) -> None:
        output, line = redacted.get("observation"), step["input"].get("command")
        output, failed = output if isinstance(output, str) else "", step.get("ok") is False
        secrets = commands.secrets_of_call(
            str(step["action"]), step["input"], output, failed=failed
        )
        if secrets:
            is_dump = len(secrets) > _MAX_SOUGHT
            redacted["observation"] = MARK if is_dump else _any_of(secrets).sub(MARK, output)
            if not isinstance(line, str) and step["input"].get("value") in [*secrets]:
                redacted["input"]["value"] = MARK
        if isinstance(line, str) and (given := commands.given_secrets(line := plain(line))):
            redacted["input"]["command"] = self.text(_without(line, given))
            secrets |= {line[start:end] for start, end in given}
        told.update(sorted(filter(commands.is_distinctive, secrets))[: _MAX_SOUGHT - len(told)])

    def _extra_secrets(self, text: str) -> Iterator[Span]:
        if not self._extra:
            return
        marked = {at for mark in _MARKS.finditer(text) for at in range(*mark.span())}
        yield from (span for span in self._extra.spans(text) if not marked.issuperset(range(*span)))


def _item_names(items: Sequence[Any], name: str) -> Iterator[str]:
    """In a list of arguments a flag names the next item; other items take the list's name."""
    yield name
    for item in items:
        yield item if isinstance(item, str) and item.startswith("--") else name


def _known_secrets(text: str) -> list[Span]:
    if len(text) < _SHORTEST or (
        len(text) < _SHORTEST_TOKEN and text.isidentifier() and text.isascii()
    ):
        return []
    # One byte a character, so that a position in this copy is a position in the text.
    narrow = text.encode("ascii", "replace")
    lower = narrow.lower().decode("ascii")
    finders = (names.find, places.find, languages.find, commands.find)
    return [*shapes.find(text, narrow), *(span for find in finders for span in find(text, lower))]


def _any_of(secrets: set[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))))


def _with_marks(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {k: v if k in _NAMES else _with_marks(v, secrets) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_marks(item, secrets) for item in value]
    return secrets.sub(MARK, value) if isinstance(value, str) else value


def _without(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MARK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
