"""Lenient JSON decoding: NaN, half surrogate pairs, raw tabs and several values in a row."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from wellworn.formats.limits import MAX_RECORD_VALUES
from wellworn.utf8 import LineError, as_text

_BETWEEN_VALUES = re.compile(rb"(?:[\s,\x1a]|\xef\xbb\xbf)*+")
_STRING_OR_NO_NUMBER = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|NaN|-?Infinity')
# The first group is what stays: a whole surrogate pair, or an escaped backslash.
_HALF_A_PAIR = re.compile(r"(?i)(\\ud[89ab]\w\w\\ud[c-f]\w\w|\\\\)|\\ud[89a-f][0-9a-f]{2}")
_DECODER_MESSAGE = re.compile(
    r"(?:JSON is malformed: )?(.*?)(?: \(byte (\d+)\)| - at .*)?", re.DOTALL
)


def decode(data: bytes) -> Any:
    """The one value in the data."""
    found = [value for _, value in islice(decode_all(data), 2)]
    if len(found) != 1:
        raise LineError(1, "expected one JSON value")
    return found[0]


def decode_all(data: bytes, max_values: int = MAX_RECORD_VALUES) -> Iterator[tuple[int, Any]]:
    """Each value in the data, with the line on which it starts."""
    if len(data) > max_values and sum(map(data.count, b",[{")) > max_values:
        raise LineError(1, f"holds more than {max_values:,} values, the limit for one record")
    try:
        value = msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        text = as_text(data.strip(b"\0"))  # a crash can leave NULs around a record
        yield from _values(_STRING_OR_NO_NUMBER.sub(_repaired, text).encode())
    else:
        yield 1, value


def _repaired(token: re.Match[str]) -> str:
    """The token as valid JSON: null for NaN, U+FFFD for half an emoji, and tabs escaped."""
    if not token[0].startswith('"'):
        return "null"
    return _HALF_A_PAIR.sub(lambda found: found[1] or r"\ufffd", token[0]).replace("\t", r"\t")


def _values(data: bytes) -> Iterator[tuple[int, Any]]:
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(data, end)) and gap.end() < len(data):
        line += data.count(b"\n", start, gap.end())
        start = gap.end()
        value, end = _first_value(data, start, len(data), line)
        yield line, value


def _first_value(data: bytes, start: int, end: int, line: int) -> tuple[Any, int]:
    """The value that begins at `start`, on `line`, and where it ends."""
    try:
        return msgspec.json.decode(memoryview(data)[start:end]), end
    except RecursionError as error:
        raise LineError(line, "the JSON is nested too deeply") from error
    except msgspec.ValidationError as error:
        raise LineError(line, "the JSON holds a number with too many digits") from error
    except msgspec.DecodeError as error:
        cause, offset = (
            found.groups() if (found := _DECODER_MESSAGE.fullmatch(str(error))) else ("", "")
        )
        at = start + int(offset) if offset else len(data.rstrip())
        if cause == "trailing characters":
            return _first_value(data, start, at - 1, line)
        column = len(as_text(data[data.rfind(b"\n", 0, at) + 1 : at], "replace")) + 1
        cause = cause if offset else "it ends too early"
        message = f"not valid JSON: {cause} at column {column}"
        raise LineError(line + data.count(b"\n", start, at), message) from error
