"""Finds every value of a document that does not fit its field. The decoder stops at the first."""

from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from wellworn.graph.model.node import suggestion
from wellworn.graph.model.validation import Flaw, Place

_TYPE_NAMES = {
    "str": "a text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "nothing",
}


def type_errors(kind: Any, value: Any, place: Place = ()) -> Iterator[Flaw]:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        inner = list(_inner_type_errors(_without_none(kind), value, place))
        yield from inner or [Flaw(place, _explained(str(error), kind, value, place))]


def _inner_type_errors(kind: Any, value: Any, place: Place) -> Iterator[Flaw]:
    if get_origin(kind) is tuple and isinstance(value, list):
        for index, item in enumerate(value):
            yield from type_errors(get_args(kind)[0], item, (*place, index))
    elif get_origin(kind) is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from type_errors(get_args(kind)[1], item, (*place, key))
    elif isinstance(kind, type) and issubclass(kind, msgspec.Struct) and isinstance(value, dict):
        fields = {field.encode_name: field for field in msgspec.structs.fields(kind)}
        for key, item in value.items():
            if key in fields:
                yield from type_errors(fields[key].type, item, (*place, key))
            else:
                yield Flaw((*place, key), f"unknown field {key!r}{suggestion(key, fields)}")
        for name, field in fields.items():
            if field.required and name not in value:
                yield Flaw(place, f"the field {name!r} is missing")


def _without_none(kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        first, *others = (option for option in get_args(kind) if option is not NoneType)
        return kind if others else first
    return kind


def _explained(message: str, kind: Any, value: Any, place: Place) -> str:
    name = next((key for key in reversed(place) if isinstance(key, str)), "the graph")
    if get_origin(kind) is Literal:
        return f"{name}: {value!r:.60} is not one of {', '.join(get_args(kind))}"
    message = message.partition(" - at `")[0].replace(" | null", "")
    for technical, plain in _TYPE_NAMES.items():
        message = message.replace(f"`{technical}`", plain)
    advice = "; put quotes around it" if kind is str and value is not None else ""
    return f"{name}: {message[:1].lower()}{message[1:]}{advice}"
