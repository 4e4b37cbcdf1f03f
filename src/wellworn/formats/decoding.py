"""JSON as programs and people really write it."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from wellworn.errors import FormatError
from wellworn.formats.limits import MAX_RECORD_VALUES

# Takes what the fast parser refuses: half a surrogate pair, a raw tab in a string, NaN.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_WINDOWS_1252 = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(0x80, 0x100)}
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x00\x1a]*")


class JsonError(FormatError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def decode(data: bytes) -> Any:
    """The one value in the data."""
    found = [value for _, value in decode_all(data)]
    if len(found) != 1:
        raise JsonError(f"expected one JSON value, found {len(found)}")
    return found[0]


def decode_all(data: bytes) -> Iterator[tuple[int, Any]]:
    """Each value in the data, with the line on which it starts."""
    if len(data) > MAX_RECORD_VALUES and sum(map(data.count, b",[{")) > MAX_RECORD_VALUES:
        raise JsonError(f"holds more than {MAX_RECORD_VALUES:,} values, the limit for one record")
    try:
        value = msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        yield from _decode_leniently(_as_text(data))
    else:
        yield 1, value


def _as_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(errors="surrogateescape").translate(_WINDOWS_1252)


def _decode_leniently(text: str) -> Iterator[tuple[int, Any]]:
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = _LENIENT.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            message = f"not valid JSON: {cause[0].lower()}{cause[1:]} at column {error.colno}"
            raise JsonError(message, error.lineno) from error
        except RecursionError as error:
            raise JsonError("the JSON is nested too deeply", line) from error
        except ValueError as error:
            raise JsonError("the JSON holds a number with too many digits", line) from error
        yield line, value
