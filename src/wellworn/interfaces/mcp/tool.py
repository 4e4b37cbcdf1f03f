"""What a tool is: a class whose fields are its arguments, and whose docstring the model reads."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import msgspec

from wellworn.api.memory import Memory
from wellworn.errors import InputError
from wellworn.text.plain import one_line

PREFIX = "wellworn_"
"""The start of every tool's name, by which a transcript's reader recognises our calls."""

Answer = dict[str, Any]
"""A tool's result. Its `text` must say all that a model needs: some clients show only that."""


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    read_only: ClassVar[bool] = False
    if_not_found: ClassVar[str] = ""
    """Tells the model where to get an id that works."""

    @abstractmethod
    def call(self, memory: Memory) -> Answer: ...

    @classmethod
    def tool_name(cls) -> str:
        return PREFIX + cls.__name__.lower()

    @classmethod
    def description(cls) -> str:
        return one_line(cls.__doc__ or "")

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """The arguments' JSON Schema, without references, unions or defaults, which some reject."""
        whole = msgspec.json.schema(cls)["$defs"][cls.__name__]
        properties = {name: _bare(part) for name, part in whole["properties"].items()}
        required = {"required": whole["required"]} if whole["required"] else {}
        return {"type": "object", "properties": properties, **required}

    @classmethod
    def parse(cls, arguments: Mapping[str, Any]) -> Self:
        # Models write null for what they leave out, and "true" for true.
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return msgspec.convert(given, cls, strict=False)
        except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
            problem = one_line(str(error), 300)
            raise InputError(f"{problem}. The arguments are: {cls._usage()}") from error

    @classmethod
    def _usage(cls) -> str:
        schema = cls.schema()
        return ", ".join(
            f"{name} ({_kind(part)}{', required' if name in schema.get('required', ()) else ''})"
            for name, part in schema["properties"].items()
        )


def _bare(part: dict[str, Any]) -> dict[str, Any]:
    first = next(each for each in part.get("anyOf", [part]) if each.get("type") != "null")
    typed = {"type": "string", **first}
    return {key: typed[key] for key in ("type", "items", "enum") if key in typed}


def _kind(part: dict[str, Any]) -> str:
    return " or ".join(part.get("enum", [])) or part["type"].replace("array", "array of strings")
