"""The tool calls in a script, such as `await tools.exec_command({cmd: "make"})`.

Nothing is run. Literals, constants, `+`, templates, `join` and loops over lists are worked out;
any other value is None.
"""

import re
from typing import Any

from wellworn.formats.fields import integer
from wellworn.text.patterns import lazy

_TOKEN = lazy(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)
    |("(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`|[\w$]++|=>|[=!]==?|\+=|\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))"
_IN_STRING = lazy(_ESCAPE, re.DOTALL)
_IN_TEMPLATE = lazy(_ESCAPE + r"|\$\{([^{}]*+)\}", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OTHER_OPERATORS = frozenset("(.[?|&-*/%<>") | {"==", "===", "!=", "!==", "=>"}
_MAX_CHARACTERS = 2_000_000  # that a script may build: a few doublings make gigabytes
_MAX_TOKENS = 200_000  # that are looked at, again in each round of a loop


class TooComplexError(Exception):
    pass


def tool_calls(script: str) -> list[tuple[str, Any]]:
    """Each tool's name and argument, in the order written. Raises TooInvolvedError."""
    reader = _Script(script)
    try:
        reader.walk(0, len(reader.tokens))
    except RecursionError as error:
        raise TooComplexError from error
    return reader.calls


class _Script:
    def __init__(self, script: str) -> None:
        self.tokens: list[str] = list(filter(None, _TOKEN.findall(script)))
        self.calls: list[tuple[str, Any]] = []
        self._names: dict[str, Any] = {}
        self._ends: dict[int, int] = {}  # by where a bracket opens, where it closes
        self._characters, self._looks = -len(script), 0
        opened: list[int] = []
        for index, token in enumerate(self.tokens):
            if token in _CLOSERS:
                opened.append(index)
            elif opened and token == _CLOSERS[self.tokens[opened[-1]]]:
                self._ends[opened.pop()] = index

    def walk(self, at: int, end: int) -> None:
        while at < end:
            self._looks += 1
            if self._looks > _MAX_TOKENS:
                raise TooComplexError
            match self.tokens[at : at + 4]:
                case ["tools", ".", name, "("]:
                    self.calls.append((name, self._value(at + 4)[0]))
                case ["for", "(", "const" | "let" | "var", _]:
                    at = self._for(at + 1) - 1
                case [".", "map" | "forEach", "(", _]:
                    at = self._map(at) - 1
                case [name, "=" | "+=" as sign, *_]:
                    value = self._value(at + 2)[0]
                    is_plain = sign == "="
                    self._names[name] = value if is_plain else self._sum(self._name(name), value)
            at += 1

    def _for(self, opening: int) -> int:
        """Walks the loop, and returns where to go on."""
        last, body = self._end(opening + 2), self._end(opening) + 1
        items = self._value(last + 2)[0] if self._at(last + 1) == "of" else None
        end = self._end(body)
        while self._at(body) != "{" and self._at(end) not in (";", "}", ""):
            end = self._end(end + 1)
        if not isinstance(items, list):
            self._bind(opening + 2, None)
            return body
        return self._loop(items, opening + 2, body, end)

    def _map(self, dot: int) -> int:
        start = dot - 1
        if self._at(start) == "]":
            start = next((first for first, last in self._ends.items() if last == start), start)
        items = self._name(self._at(start)) if start == dot - 1 else self._simple(start)[0]
        pattern = dot + 3 + (self._at(dot + 3) == "async")
        body = self._end(pattern) + 1
        pattern += self._at(pattern) == "("
        if not isinstance(items, list) or self._at(body) != "=>":
            self._bind(pattern, None)
            return dot + 3
        return self._loop(items, pattern, body, self._end(dot + 2))

    def _loop(self, items: list[Any], pattern: int, body: int, end: int) -> int:
        for item in items:
            self._bind(pattern, item)
            self.walk(body, end)
        self._bind(pattern, None)
        return max(body, end)

    def _bind(self, at: int, value: Any) -> None:
        names = self.tokens[at + 1 : self._end(at) : 2]
        self._names |= dict.fromkeys(names)
        if self._at(at) == "[" and isinstance(value, list):
            self._names |= dict(zip(names, value, strict=False))
        elif self._at(at) == "{" and isinstance(value, dict):
            self._names |= {name: value.get(name) for name in names}
        elif not names:
            self._names[self._at(at)] = value

    def _value(self, at: int) -> tuple[Any, int]:
        """The value of the expression that starts here, and where it ends."""
        value, at = self._term(at)
        while self._at(at) == "+":
            more, at = self._term(at + 1)
            value = self._sum(value, more)
        return None if self._at(at) in _OTHER_OPERATORS else value, at

    def _term(self, at: int) -> tuple[Any, int]:
        value, at = self._simple(at)
        while self._at(at) == ".":
            member, at = self._at(at + 1), at + 2
            if self._at(at) != "(":
                value = value.get(member) if isinstance(value, dict) else None
                continue
            glue, at = self._value(at + 1)[0], self._end(at) + 1
            if member == "join" and isinstance(value, list):
                value = self._sum(*[x for item in value for x in (glue, item)][1:])
            else:
                value = value.strip() if member == "trim" and isinstance(value, str) else None
        return value, at

    def _simple(self, at: int) -> tuple[Any, int]:
        token, end = self._at(at), self._end(at)
        if self.tokens[at : at + 3] == ["String", ".", "raw"]:
            return self._text(self._at(at + 3), is_raw=True), at + 4
        if len(token) > 1 and token[0] in "\"'`":
            return self._text(token), at + 1
        if token == "(":
            return self._value(at + 1)[0], end + 1
        if token == "[":
            return [self._value(start)[0] for start in self._items(at)], end + 1
        if token == "{":
            return dict(map(self._member, self._items(at))), end + 1
        return self._name(token) if (number := integer(token)) is None else number, at + 1

    def _items(self, opening: int) -> list[int]:
        """Where each item between the brackets starts."""
        starts, at = [], opening + 1
        while at < self._end(opening):
            starts += [at] if at == opening + 1 or self._at(at - 1) == "," else []
            at = self._end(at) + 1
        return starts

    def _member(self, at: int) -> tuple[str, Any]:
        key = self._at(at).strip("\"'")
        return key, self._value(at + 2)[0] if self._at(at + 1) == ":" else self._name(key)

    def _text(self, token: str, *, is_raw: bool = False) -> str | None:
        pieces: list[Any] = []
        done = 1
        for found in (_IN_TEMPLATE if token[:1] == "`" else _IN_STRING).finditer(token, 1):
            pieces.append(token[done : found.start()])
            done = found.end()
            if found.lastindex == 5:
                name, *members = found[5].strip().split(".")
                pieces.append(self._name(name))
                for member in members:
                    pieces[-1] = pieces[-1].get(member) if isinstance(pieces[-1], dict) else None
            elif is_raw:
                pieces.append(found[0])
            elif code := found[1] or found[2] or found[3]:
                pieces.append(chr(int(code, 16)))
            else:
                pieces.append(_ESCAPED.get(found[4], found[4]))
        whole = self._sum(*pieces, token[done:-1])
        # An emoji may be written as two halves.
        return whole and whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _sum(self, *pieces: Any) -> str | None:
        if not all(type(piece) in (str, int) for piece in pieces):
            return None
        self._characters += sum(len(str(piece)) for piece in pieces)
        if self._characters > _MAX_CHARACTERS:
            raise TooComplexError
        return "".join(map(str, pieces))

    def _name(self, name: str) -> Any:
        return {"true": True, "false": False}.get(name, self._names.get(name))

    def _at(self, at: int) -> str:
        return self.tokens[at] if at < len(self.tokens) else ""

    def _end(self, at: int) -> int:
        return self._ends.get(at, at)
