"""Reads YAML or JSON into plain data, and remembers where in the text each value stands."""

import json
import math
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from wellworn.errors import FormatError
from wellworn.formats import limits
from wellworn.graph.model.validation import Place

NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?\Z", re.ASCII)
# Fewer than YAML 1.1 has, where `on` is true, `1:30` is 90 and `007` is 7.
_WORDS = {"true": True, "yes": True, "false": False, "no": False, "null": None, "~": None, "": None}
_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s\[\]{},:"]+')
LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LONGEST_NUMBER = 100
_TOO_DEEP = f"values are nested more than {limits.MAX_GRAPH_DEPTH} deep"
_TOO_MANY = f"a graph holds at most {limits.MAX_GRAPH_VALUES:,} values"


class LineAndColumn(NamedTuple):
    """Counted from 1."""

    line: int
    column: int


class TextError(FormatError):
    def __init__(self, position: LineAndColumn, message: str) -> None:
        super().__init__(message)
        self.position = position


@dataclass
class Located:
    data: Any = None
    positions: dict[Place, LineAndColumn] = field(default_factory=dict)
    """In a mapping it is the key's position."""

    def position(self, place: Place) -> LineAndColumn:
        """The position of the value, or else of its nearest parent in the text."""
        while place and place not in self.positions:
            place = place[:-1]
        return self.positions.get(place, LineAndColumn(1, 1))


@dataclass
class _Open:
    value: dict[str, Any] | list[Any]
    place: Place
    key: str | None = None


class _Builder:
    """Builds a `Located` from values in the order in which they are written."""

    def __init__(self) -> None:
        self.result = Located()
        self._open: list[_Open] = []

    @property
    def wants_key(self) -> bool:
        inner = self._open[-1] if self._open else None
        return inner is not None and isinstance(inner.value, dict) and inner.key is None

    def key(self, name: str, position: LineAndColumn) -> None:
        inner = self._open[-1]
        if name in inner.value:
            raise TextError(position, f"the key {name!r} is given twice")
        inner.key = name
        self.result.positions[*inner.place, name] = position

    def add(self, value: Any, position: LineAndColumn) -> Place:
        if self.wants_key:
            raise TextError(position, "a key must be a text; put quotes around a text with braces")
        if len(self.result.positions) > limits.MAX_GRAPH_VALUES:
            raise TextError(position, _TOO_MANY)
        place: Place = ()
        if not self._open:
            self.result.data = value
        elif isinstance((inner := self._open[-1]).value, list):
            place = (*inner.place, len(inner.value))
            inner.value.append(value)
        else:
            key, inner.key = inner.key or "", None
            place, inner.value[key] = (*inner.place, key), value
        self.result.positions.setdefault(place, position)
        return place

    def open(self, value: dict[str, Any] | list[Any], position: LineAndColumn) -> None:
        if len(self._open) >= limits.MAX_GRAPH_DEPTH:
            raise TextError(position, _TOO_DEEP)
        self._open.append(_Open(value, self.add(value, position)))

    def close(self) -> None:
        self._open.pop()

    def repeat(self, value: Any, position: LineAndColumn) -> int:
        """Adds a copy of a finished value, and says how many values that was."""
        if not isinstance(value, dict | list):
            self.add(value, position)
            return 1
        self.open(type(value)(), position)
        count = 1
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str):
                self.key(key, position)
            count += self.repeat(item, position)
        self.close()
        return count


def read_json(text: str) -> Located:
    if sum(map(text.count, ",[{")) > limits.MAX_RECORD_VALUES:  # before they are parsed
        raise TextError(LineAndColumn(1, 1), _TOO_MANY)
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        position = LineAndColumn(error.lineno, error.colno)
        raise TextError(position, f"bad JSON: {error.msg}{_fence_advice(text)}") from error
    except RecursionError:
        raise TextError(LineAndColumn(1, 1), _TOO_DEEP) from None
    builder, line, line_start, done = _Builder(), 1, 0, 0
    for token in _JSON_TOKEN.finditer(text):
        if breaks := text.count("\n", done, token.start()):
            line, line_start = line + breaks, text.rfind("\n", done, token.start()) + 1
        word, done = token[0], token.end()
        position = LineAndColumn(line, token.start() - line_start + 1)
        if word in ("{", "["):
            builder.open({} if word == "{" else [], position)
        elif word in ("}", "]"):
            builder.close()
        elif builder.wants_key:
            builder.key(_json_text(word), position)
        else:
            builder.add(_json_text(word) if word[0] == '"' else _bare_value(word), position)
    return builder.result


def read_yaml(text: str) -> Located:
    reader = _YamlReader()
    try:
        for event in yaml.parse(text, LOADER):
            reader.take(event)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        position = LineAndColumn(mark.line + 1, mark.column + 1) if mark else LineAndColumn(1, 1)
        raise TextError(position, f"bad YAML: {error.problem}{_advice(text, position)}") from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(error.character)), 0)) + 1
        raise TextError(LineAndColumn(line, 1), f"bad YAML: {error.reason}") from error
    return reader.builder.result


class _YamlReader:
    def __init__(self) -> None:
        self.builder = _Builder()
        self._anchors: dict[str | None, Any] = {}
        self._unfinished: list[tuple[str | None, Any]] = []
        self._aliased = self._aliased_characters = 0

    def take(self, event: Any) -> None:
        position = LineAndColumn(event.start_mark.line + 1, event.start_mark.column + 1)
        if getattr(event, "tag", None):
            raise TextError(position, "YAML tags are not read; put quotes around a text with `!`")
        if isinstance(event, yaml.ScalarEvent) and self.builder.wants_key:
            self.builder.key(event.value, position)
        elif isinstance(event, yaml.ScalarEvent):
            self._anchors[event.anchor] = event.value if event.style else _bare_value(event.value)
            self.builder.add(self._anchors[event.anchor], position)
        elif isinstance(event, yaml.CollectionStartEvent):
            value: Any = {} if isinstance(event, yaml.MappingStartEvent) else []
            self._unfinished.append((event.anchor, value))
            self.builder.open(value, position)
        elif isinstance(event, yaml.CollectionEndEvent):
            self._anchors.update([self._unfinished.pop()])
            self.builder.close()
        elif isinstance(event, yaml.AliasEvent):
            self._alias(event.anchor, position)
        elif isinstance(event, yaml.DocumentStartEvent) and self.builder.result.positions:
            raise TextError(position, "a file holds one graph, and a second document begins here")

    def _alias(self, anchor: str | None, position: LineAndColumn) -> None:
        if anchor not in self._anchors:
            raise TextError(position, f"the alias *{anchor} names nothing that is complete above")
        self._aliased += self.builder.repeat(self._anchors[anchor], position)
        self._aliased_characters += limits.measure(self._anchors[anchor])
        values, characters = limits.MAX_ALIASED_VALUES, limits.MAX_ALIASED_CHARACTERS
        if self._aliased > values or self._aliased_characters > characters:
            most = f"{values:,} values or {characters:,} characters"
            raise TextError(position, f"aliases stand for more than {most}")


def _bare_value(word: str) -> Any:
    if len(word) <= _LONGEST_NUMBER and NUMBER.match(word) and math.isfinite(float(word)):
        return int(word) if word.lstrip("+-").isdigit() else float(word)
    return _WORDS.get(word.lower(), word)


def _json_text(word: str) -> str:
    text: str = json.loads(word)
    return text.encode(errors="replace").decode()


def _advice(text: str, position: LineAndColumn) -> str:
    line = "".join(text.split("\n", position.line)[position.line - 1 : position.line])
    if "\xa0" in text:
        return "; the file holds a no-break space, which YAML does not take for a space"
    if "\t" in line:
        return "; indent with spaces, not tabs"
    if ": {" in line or line.count(": ") > 1:
        return "; put quotes around a text that starts with a brace or holds a colon"
    return _fence_advice(text)


def _fence_advice(text: str) -> str:
    return "; take away the ``` lines around it" if text.lstrip().startswith("```") else ""
