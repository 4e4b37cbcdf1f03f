"""Everything that a program can reach from the public names, one promise a line."""

import ast
import dataclasses
import inspect
import sys
import types
import typing
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from datetime import datetime
from functools import cache
from importlib import import_module
from pathlib import Path

import msgspec

import wellworn
from wellworn.graph.model.node import Node

ADAPTERS = ("langchain", "openai_agents", "pydantic_ai")
BUILT_BY_USERS = (
    *("Memory", "Guide", "LLMReasoner", "Episode", "Start", "Step"),
    *("Procedure", "ProcedureStep", "TaskContext", "ToolCall", "WorkingMemory"),
)
"""The other classes are only ever returned, so their constructors are not promised."""
_NAMESAKES = {
    "wellworn.model.fix.Change": "FixChange",
    "wellworn.model.working.items.Decision": "TaskDecision",
}
_WIRE_TYPES = ("Effectiveness",)
_SPECIAL = ("__enter__", "__bool__", "__str__")
_NOTHING = inspect.Parameter.empty


class Surface:
    """`lines` are the promises, and `calls` the functions among them, by name.

    `fields` are those of each plain value, less a graph's nodes, which its JSON Schema describes.
    """

    def __init__(self, adapters: bool = True) -> None:
        self.calls: dict[str, Callable] = {}
        self.fields: dict[str, list[str]] = {}
        self._names: dict[type, str] = {}
        self._waiting: list[type] = []
        self.lines = [*self._package()]
        for adapter in ADAPTERS if adapters else ():
            self.lines += self._adapter(import_module(f"wellworn.adapters.{adapter}"))

    def _package(self) -> Iterator[str]:
        values = {name: getattr(wellworn, name) for name in wellworn.__all__}
        yield from (f"from wellworn import {name}" for name in values)
        for name, value in values.items():
            if inspect.isfunction(value):
                yield from self._function(name, value)
            elif (shown := self._shown(value)) != name:
                yield f"{name} = {shown}"
        while self._waiting:
            yield from self._class(self._waiting.pop(0))

    def _adapter(self, module: types.ModuleType) -> Iterator[str]:
        """What a class overrides for its framework follows the framework, and is no promise."""
        for name in module.__all__:
            cls = getattr(module, name)
            yield f"from {module.__name__} import {name}"
            yield from self._function(name, cls.__init__)
            for member in vars(cls):
                if not member.startswith("_") and not hasattr(cls.__bases__[-1], member):
                    yield f"{name}.{member}"

    def _class(self, cls: type) -> Iterator[str]:
        name, fields = self._names[cls], _hints(cls)
        if issubclass(cls, Exception):
            yield from (f"{name} is a {base.__name__}" for base in cls.__bases__)
        if name in BUILT_BY_USERS:
            yield from self._function(name, cls.__init__, fields if _is_data(cls) else None)
        has_methods = name in (*wellworn.__all__, *_WIRE_TYPES) or not _is_data(cls)
        readable = {key: hint for key, hint in (fields | _properties(cls)).items() if key[0] != "_"}
        yield from (f"{name}.{field}: {self._shown(hint)}" for field, hint in readable.items())
        if _is_data(cls) and not issubclass(cls, Node):
            self.fields[name] = [*readable]
        for member, value in _members(cls).items():
            if member in _SPECIAL:
                yield f"{name}.{member}"
            elif (
                has_methods
                and inspect.isroutine(value)
                and member not in fields
                and member[0] != "_"
            ):
                yield from self._function(f"{name}.{member}", getattr(cls, member))

    def _function(self, name: str, function: Callable, fields: dict | None = None) -> Iterator[str]:
        self.calls[name] = function
        hints = fields or _hints(inspect.unwrap(function))
        awaited = "awaits " if inspect.iscoroutinefunction(function) else ""
        if inspect.isgeneratorfunction(inspect.unwrap(function)) and hasattr(
            function, "__wrapped__"
        ):
            hints["return"] = AbstractContextManager[typing.get_args(hints["return"])[0]]
        if hints.get("return") is typing.Self and name.startswith("Guide."):
            hints["return"] = wellworn.Guide
        if function.__name__ != "__init__":
            yield f"{name}() -> {awaited}{self._shown(hints['return'])}"
        for place, each in enumerate(parameters_of(function), 1):
            lead = {each.POSITIONAL_OR_KEYWORD: f"{place}. ", each.VAR_KEYWORD: "**"}
            default = "" if each.default is _NOTHING else f" = {each.default!r}"
            hint = self._shown(hints[each.name])
            yield f"{name}({lead.get(each.kind, '')}{each.name}: {hint}{default})"

    def _shown(self, hint: object) -> str:
        """Written by hand, since `repr` of an annotation differs between versions of Python."""
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if isinstance(hint, list):
            return f"[{', '.join(map(self._shown, hint))}]"
        if origin is typing.Annotated:
            return self._shown(arguments[0])
        if origin is typing.Literal:
            return " | ".join(sorted(map(repr, arguments)))
        if origin in (typing.Union, types.UnionType):
            # Sorted, since `typing` caches a union in the order in which it first met it.
            return " | ".join(sorted(map(self._shown, arguments), key=lambda s: (s == "None", s)))
        if origin:
            return f"{self._shown(origin)}[{', '.join(map(self._shown, arguments))}]"
        if hint in (None, types.NoneType, ...):
            return "..." if hint is ... else "None"
        if inspect.isclass(hint) and issubclass(hint, datetime):
            return "datetime"
        if inspect.isclass(hint) and hint.__module__.startswith("wellworn."):
            return self._met(hint)
        return hint.__name__

    def _met(self, cls: type) -> str:
        if cls not in self._names:
            name = _NAMESAKES.get(f"{cls.__module__}.{cls.__name__}", cls.__name__)
            assert name not in self._names.values(), f"add {cls} to the namesakes"
            self._names[cls] = name
            self._waiting.append(cls)
        return self._names[cls]


def parameters_of(function: Callable) -> list[inspect.Parameter]:
    return [p for p in inspect.signature(function).parameters.values() if p.name != "self"]


def _members(cls: type) -> dict:
    """Its own, and those of the class that it completes, as `Guide` does `BaseGuide`."""
    namesakes = (b for b in cls.__mro__[::-1] if b.__name__.removeprefix("Base") == cls.__name__)
    return {name: value for base in namesakes for name, value in vars(base).items()}


def _properties(cls: type) -> dict:
    found = {name: value for name, value in _members(cls).items() if isinstance(value, property)}
    return {name: _hints(value.fget)["return"] for name, value in found.items()}


def _is_data(cls: type) -> bool:
    return dataclasses.is_dataclass(cls) or issubclass(cls, msgspec.Struct | tuple)


def _hints(owner: Callable) -> dict:
    return typing.get_type_hints(owner, localns=_names(owner.__module__))


@cache
def _names(module: str) -> dict:
    """A module's names, with those that it imports for type checkers alone."""
    names = dict(vars(sys.modules[module]))
    for node in ast.parse(Path(names["__file__"]).read_text("utf-8")).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(compile(ast.Module(node.body, []), module, "exec"), names)
    return names
