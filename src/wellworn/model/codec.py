"""Model values to and from JSON, checked against their type annotations."""

from __future__ import annotations

import json
from collections.abc import Hashable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar, cast

import msgspec

from wellworn.errors import InputError
from wellworn.model.instant import Instant, rfc3339
from wellworn.text.plain import head_and_tail, one_line

T = TypeVar("T")

_MESSAGE_CHARACTERS = 240


def _write_other(value: object) -> object:
    if isinstance(value, datetime):
        return rfc3339(value)
    if callable(as_plain := getattr(value, "tolist", None)):  # NumPy's, as in a robot's readings
        return as_plain()
    raise InputError(f"a value of type {type(value).__name__} cannot be written as JSON")


def _read_other(kind: type, value: object) -> Instant:
    if kind is Instant and isinstance(value, str):
        return Instant.parse(value)
    if kind is Instant and isinstance(value, datetime):
        return Instant.of(value)
    raise TypeError(f"Expected a time as text, got `{type(value).__name__}`")


_ENCODER = msgspec.json.Encoder(enc_hook=_write_other)


@cache
def _decoder(kind: Hashable) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_other)


def to_json(value: object) -> str:
    return _encoded(value).decode()


def _encoded(value: object) -> bytes:
    try:
        return _ENCODER.encode(value)
    except (TypeError, RecursionError, UnicodeError) as error:
        raise _input_error("a value cannot be written as JSON", error) from error


def _input_error(what: str, error: Exception) -> InputError:
    """An `InputError` with both ends of msgspec's message, which names the place last."""
    return InputError(f"{what}: {one_line(head_and_tail(str(error), _MESSAGE_CHARACTERS))}")


def to_builtins(value: object) -> Any:
    """Like `to_data`, but accepts text that cannot be encoded yet. Tuples stay tuples."""
    try:
        # Bytes are left to be refused where text is due, and not taken for their base64.
        return msgspec.to_builtins(value, enc_hook=_write_other, builtin_types=(bytes,))
    except (TypeError, RecursionError, UnicodeError) as error:
        raise _input_error("a value cannot be written as JSON", error) from error


def to_data(value: object) -> Any:
    """Plain dicts, lists, strings and numbers: what `json.loads` would give."""
    return msgspec.json.decode(_encoded(value))


def from_json(kind: type[T], text: str | bytes, what: str) -> T:
    try:
        return cast("T", _decoder(cast("Hashable", kind)).decode(text))
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise _input_error(what, error) from error


def from_data(kind: type[T], data: object, what: str) -> T:
    """Build a `kind` from plain data. An error names `what` and the path to the bad value."""
    try:
        return msgspec.convert(data, kind, dec_hook=_read_other)
    except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
        raise _input_error(what, error) from error


def json_or_text(value: object) -> Any:
    """The data that a text of JSON holds. Any other value is returned as it is."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value
